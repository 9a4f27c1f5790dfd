package step

import (
	"context"
	"errors"

	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// OtherRelease is a second release of the chart.
type OtherRelease struct {
	Name   string         `yaml:"name" check:"required,label" help:"The release's name, which is also its global.name."`
	Values labspec.Values `yaml:"values" check:"required" help:"All of its values. Nothing is taken from the lab's, or from an earlier step."`
}

// Help implements Kind.
func (*OtherRelease) Help() string {
	return "Installs or upgrades a second release of the chart under test in the same namespace, and waits until it is ready."
}

func (o *OtherRelease) values() labspec.Values { return o.Values.With("global.name", o.Name) }

func (o *OtherRelease) plan(p *Plan, at Position) {
	p.Releases = append(p.Releases, PlannedRelease{At: at, Values: o.values(), Added: o.Values})
}

func (o *OtherRelease) do(ctx context.Context, env *Env, in scope) error {
	if o.Name == in.Target.Release {
		return errors.New("the release under test has that name")
	}
	if err := env.Mutator.Helm(ctx, access.Release{Name: o.Name, Values: o.values(), HookTimeout: env.Timeout}); err != nil {
		return err
	}
	in.Target.Release = o.Name
	return env.await(ctx, func() Finding { return releaseReady(ctx, in) })
}

func (o *OtherRelease) instruction(labspec.Target) (words, example string) {
	values, _ := yaml.Marshal(o.Values)
	return "Upgrade the other release, with values such as these.", string(values)
}
