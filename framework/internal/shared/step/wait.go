package step

import (
	"context"
	"errors"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Wait is a list of checks.
type Wait Checks

// Help implements Kind.
func (*Wait) Help() string { return "Waits until a list of checks passes." }

// Validate refuses an empty list.
func (w *Wait) Validate() error {
	if len(*w) == 0 {
		return errors.New("give at least one check")
	}
	return nil
}

func (*Wait) expandsLate() {}

func (w *Wait) do(ctx context.Context, env *Env, in scope) error {
	_, err := Checks(*w).Await(ctx, env, in.View)
	return err
}

func (*Wait) instruction(labspec.Target) (words, example string) {
	return "Wait until that has taken effect.", ""
}
