package step

import (
	"context"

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

func (d *DeletePods) plan(p *Plan, at Position) { Pods(*d).plan(p, at) }

func (d *DeletePods) do(ctx context.Context, env *Env, in scope) error {
	var objects []client.Object
	// A controller may be between two pods.
	err := env.await(ctx, func() Finding {
		pods, err := Pods(*d).list(ctx, in)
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

func (d *DeletePods) write(b *block) bool {
	b.run("%s", Pods(*d).Objects().kubectl("delete", b.target))
	return true
}
