package step

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Delete names objects to delete.
type Delete Objects

// Help implements Kind.
func (*Delete) Help() string {
	return "Deletes objects, and waits until they and their pods are gone. It is an error if nothing matches."
}

// Validate reports a malformed reference.
func (d *Delete) Validate() error { return Objects(*d).Validate() }

func (d *Delete) do(ctx context.Context, env *Env, in scope) error {
	return Objects(*d).delete(ctx, env, in, metav1.DeletePropagationForeground)
}

func (o Objects) delete(ctx context.Context, env *Env, in scope, dependents metav1.DeletionPropagation) error {
	found, err := o.some(ctx, in)
	if err != nil {
		return err
	}
	objects := make([]client.Object, len(found))
	for i := range found {
		objects[i] = &found[i]
	}
	return deleteAndWait(ctx, env, objects, client.PropagationPolicy(dependents))
}

func (d *Delete) write(b *block) bool {
	b.requireObjects(Objects(*d))
	b.run("%s --cascade=foreground", Objects(*d).kubectl("delete", b.target))
	return true
}

func (d *Delete) plan(p *Plan, at Position) { Objects(*d).plan(p, at) }

// deleteAndWait goes by UID, since a controller may at once make another object of the same name.
func deleteAndWait(ctx context.Context, env *Env, objects []client.Object, options ...client.DeleteOption) error {
	kube := env.Mutator.Kube()
	for _, object := range objects {
		if err := client.IgnoreNotFound(kube.Delete(ctx, object, options...)); err != nil {
			return rejection(err)
		}
	}
	return env.await(ctx, func() Finding {
		for _, object := range objects {
			now := object.DeepCopyObject().(client.Object)
			switch err := kube.Get(ctx, client.ObjectKeyFromObject(object), now); {
			case apierrors.IsNotFound(err):
			case err != nil:
				return unknown(err)
			case now.GetUID() == object.GetUID():
				return failed(fmt.Sprintf("%s gone", object.GetName()), "it still there")
			}
		}
		return Finding{Status: Pass}
	})
}
