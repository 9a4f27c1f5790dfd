package action

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// Delete names objects to delete.
type Delete struct {
	Of     step.Objects `yaml:"of" check:"required,shorthand" help:"The objects. Written alone, it stands for the whole mapping."`
	Phase  string       `yaml:"phase" enum:"Pending" help:"Delete only those whose status has this phase, which may be none."`
	Orphan bool         `yaml:"orphan" help:"Leave their pods running, as kubectl delete --cascade=orphan does."`
}

// Help implements Kind.
func (*Delete) Help() string {
	return "Deletes objects, and waits until they and their pods are gone. Without `phase`, it is an error if nothing matches."
}

func (d *Delete) do(ctx context.Context, env *Env, in check.Scope) error {
	list := in.ListSome
	if d.Phase != "" {
		list = in.List // a controller may be replacing the only one
	}
	found, err := list(ctx, d.Of)
	if err != nil {
		return err
	}
	var objects []client.Object
	for i := range found {
		if phase, _, _ := unstructured.NestedString(found[i].Object, "status", "phase"); d.Phase == "" || d.Phase == phase {
			objects = append(objects, &found[i])
		}
	}
	dependents := metav1.DeletePropagationForeground
	if d.Orphan {
		dependents = metav1.DeletePropagationOrphan
	}
	return deleteAndWait(ctx, env, objects, client.PropagationPolicy(dependents))
}

// deleteAndWait goes by UID, since a controller may at once make another object of the same name.
func deleteAndWait(ctx context.Context, env *Env, objects []client.Object, options ...client.DeleteOption) error {
	kube := env.Mutator.Kube()
	for _, object := range objects {
		if err := client.IgnoreNotFound(kube.Delete(ctx, object, options...)); err != nil {
			return rejection(err)
		}
	}
	return env.await(ctx, func() check.Finding {
		for _, object := range objects {
			now := object.DeepCopyObject().(client.Object)
			switch err := kube.Get(ctx, client.ObjectKeyFromObject(object), now); {
			case apierrors.IsNotFound(err):
			case err != nil:
				return check.Unanswered(err)
			case now.GetUID() == object.GetUID():
				return check.Failed(fmt.Sprintf("%s gone", object.GetName()), "it still there")
			}
		}
		return check.Finding{Status: check.Pass}
	})
}
