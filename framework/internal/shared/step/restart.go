package step

import (
	"context"
	"fmt"
	"strings"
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

func (r *Restart) plan(p *Plan, at Position) { Objects(*r).plan(p, at) }

func (r *Restart) do(ctx context.Context, env *Env, in scope) error {
	return (&Patch{Object: Objects(*r), Rollout: true, Merge: fmt.Sprintf(
		`{"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}}`,
		in.Reader.Now().Format(time.RFC3339Nano))}).do(ctx, env, in)
}

func (r *Restart) write(b *block) bool {
	b.requireObjects(Objects(*r))
	for _, verb := range []string{"rollout restart", "rollout status"} {
		b.run("%s", strings.TrimSuffix(Objects(*r).kubectl(verb, b.target), " --all"))
	}
	return true
}
