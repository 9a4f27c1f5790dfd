package step

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DeletePods selects pods to delete.
type DeletePods Pods

// Help implements Kind.
func (*DeletePods) Help() string {
	return "Deletes pods gracefully, and waits until they are gone. It does not wait for their replacements."
}

// Validate reports a malformed selector.
func (d *DeletePods) Validate() error { return Pods(*d).Validate() }

func (*DeletePods) stateless() {}

func (d *DeletePods) do(ctx context.Context, env *Env) error {
	var objects []client.Object
	// A controller may be between two pods.
	err := env.await(ctx, func() Finding {
		pods, err := Pods(*d).list(ctx, env)
		if err != nil {
			return unknown(err)
		}
		if len(pods) == 0 {
			return empty(string(*d))
		}
		for i := range pods {
			objects = append(objects, &pods[i])
		}
		return Finding{Status: Pass}
	})
	if err != nil {
		return err
	}
	return deleteAndWait(ctx, env, objects)
}

func (d *DeletePods) shell() string { return fmt.Sprintf("kubectl delete pod%s", Pods(*d).flags()) }
