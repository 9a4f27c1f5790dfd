package step

import (
	"context"
	"fmt"
	"time"
)

// Restart names workloads to restart.
type Restart Objects

// Help implements Kind.
func (*Restart) Help() string {
	return "Does a `kubectl rollout restart` of a Deployment, DaemonSet or StatefulSet, and waits until the new pods are ready."
}

// Validate reports a malformed reference.
func (r *Restart) Validate() error { return Objects(*r).Validate() }

func (*Restart) stateless() {}

func (r *Restart) do(ctx context.Context, env *Env) error {
	return (&Patch{Object: Objects(*r), Rollout: true, Merge: fmt.Sprintf(
		`{"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}}`,
		env.Lab.Now().Format(time.RFC3339Nano))}).do(ctx, env)
}

func (r *Restart) shell() string { return "kubectl rollout restart" + Objects(*r).flags() }
