package step

import (
	"context"
	"errors"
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

func (*Wait) stateless() {}

func (w *Wait) do(ctx context.Context, env *Env) error {
	_, err := Checks(*w).Await(ctx, env)
	return err
}

func (*Wait) shell() string { return "" }
