package step

import (
	"context"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// CNI changes what the cluster's network plugin can do.
type CNI struct {
	HostPort bool `yaml:"hostPort" check:"required" help:"Whether the portmap plugin, which implements hostPort, is in the chain."`
}

// Help implements Kind.
func (*CNI) Help() string {
	return "Rewrites the CNI configuration on every node. Pods that already run keep the network they have."
}

func (c *CNI) do(ctx context.Context, env *Env, _ scope) error {
	if err := env.Mutator.SetHostPort(ctx, c.HostPort); err != nil {
		return access.LabError{Err: err}
	}
	return nil
}

func (c *CNI) instruction(labspec.Target) (words, example string) {
	if c.HostPort {
		return "On every node, add this to the plugins in /etc/cni/net.d/*.conflist.", `{"type": "portmap", "capabilities": {"portMappings": true}}`
	}
	return "On every node, use a CNI configuration without the portmap plugin.", ""
}
