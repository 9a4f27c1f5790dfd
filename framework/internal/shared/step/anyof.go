package step

import (
	"context"
	"errors"
	"strings"
)

// AnyOf is a list of checks.
type AnyOf Checks

// Help implements Kind.
func (*AnyOf) Help() string {
	return "Passes when one of a list of checks does, for a failure that takes several forms."
}

// Validate refuses an empty list.
func (a *AnyOf) Validate() error {
	if len(*a) == 0 {
		return errors.New("give at least one check")
	}
	return nil
}

func (a *AnyOf) look(ctx context.Context, env *Env) Finding {
	if len(Checks(*a).On(env.Chart)) == 0 {
		return Checks(*a).Look(ctx, env) // which says that no check applies
	}
	status := Empty
	var details []string
	for _, c := range Checks(*a).On(env.Chart) {
		found := c.look(ctx, env)
		if found.Status == Pass {
			return found
		}
		status = min(status, found.Status)
		details = append(details, found.Detail)
	}
	return Finding{Status: status, Detail: strings.Join(details, "; or ")}
}
