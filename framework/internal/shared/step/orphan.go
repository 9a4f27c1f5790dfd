package step

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Orphan names objects to delete without what they own.
type Orphan Objects

// Help implements Kind.
func (*Orphan) Help() string {
	return "Deletes objects and leaves their pods running, as `kubectl delete --cascade=orphan` does. It is an error if nothing matches."
}

// Validate reports a malformed reference.
func (o *Orphan) Validate() error { return Objects(*o).Validate() }

func (o *Orphan) do(ctx context.Context, env *Env, in scope) error {
	return Objects(*o).delete(ctx, env, in, metav1.DeletePropagationOrphan)
}

func (o *Orphan) write(b *block) bool {
	b.requireObjects(Objects(*o))
	b.run("%s --cascade=orphan", Objects(*o).kubectl("delete", b.target))
	return true
}

func (o *Orphan) plan(p *Plan, at Position) { Objects(*o).plan(p, at) }
