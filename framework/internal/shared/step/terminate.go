package step

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Terminate selects pods whose end is what a scenario is about.
type Terminate struct {
	Pods  Pods `yaml:"pods" check:"required" help:"The pods, including those that are already being deleted."`
	Force bool `yaml:"force" help:"Remove them from Kubernetes at once, whether or not their containers have stopped."`
}

// Help implements Kind.
func (*Terminate) Help() string {
	return "Deletes pods, and goes on while they stop. Until they are gone, an `object` check still sees them. It is an error if nothing matches."
}

func (t *Terminate) do(ctx context.Context, env *Env, in scope) error {
	pods, err := t.Pods.Objects().some(ctx, in)
	if err != nil {
		return err
	}
	var options []client.DeleteOption
	if t.Force {
		options = append(options, client.GracePeriodSeconds(0))
	}
	for i := range pods {
		if err := client.IgnoreNotFound(env.Mutator.Kube().Delete(ctx, &pods[i], options...)); err != nil {
			return rejection(err)
		}
	}
	return nil
}

func (t *Terminate) write(b *block) bool {
	command := t.Pods.Objects().kubectl("delete", b.target) + " --wait=false"
	if t.Force {
		command += " --force --grace-period=0"
	}
	b.requireObjects(t.Pods.Objects())
	b.run("%s", command)
	return true
}
