package step

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Patch changes live objects.
type Patch struct {
	Object    Objects `yaml:"object" check:"required" help:"The objects to patch."`
	Merge     string  `yaml:"merge" help:"A JSON merge patch, as YAML or JSON text."`
	Strategic string  `yaml:"strategic" help:"A strategic merge patch, as YAML or JSON text."`
	JSON      string  `yaml:"json" help:"A JSON patch, as YAML or JSON text."`
	Rollout   bool    `yaml:"rollout" help:"Wait until the workload has rolled out."`
}

// Help implements Kind.
func (*Patch) Help() string { return "Patches objects. It is an error if nothing matches." }

func (p *Patch) form() (flag string, kind types.PatchType, text string) {
	switch {
	case p.Merge != "":
		return "merge", types.MergePatchType, p.Merge
	case p.Strategic != "":
		return "strategic", types.StrategicMergePatchType, p.Strategic
	default:
		return "json", types.JSONPatchType, p.JSON
	}
}

// Validate requires one well-formed patch.
func (p *Patch) Validate() error {
	if count(p.Merge != "", p.Strategic != "", p.JSON != "") != 1 {
		return errors.New("give exactly one of merge, strategic and json")
	}
	_, _, text := p.form()
	_, err := yaml.YAMLToJSON([]byte(text))
	return err
}

func (p *Patch) do(ctx context.Context, env *Env, in scope) error {
	_, kind, text := p.form()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return err
	}
	objects, err := p.Object.some(ctx, in)
	if err != nil {
		return err
	}
	for i := range objects {
		err := env.throughWebhooks(ctx, func() error { return env.Mutator.Kube().Patch(ctx, &objects[i], client.RawPatch(kind, data)) })
		if err != nil {
			return err
		}
	}
	if !p.Rollout {
		return nil
	}
	return env.await(ctx, func() Finding { return rolledOut(ctx, in, p.Object) })
}

func (p *Patch) write(b *block) bool {
	flag, _, text := p.form()
	ref, _ := p.Object.Parse(b.target)
	if ref.Name == "" {
		return false // kubectl patches only by name
	}
	b.requireObjects(p.Object)
	b.run("%s --type %s -p %s", p.Object.kubectl("patch", b.target), flag, b.word(strings.TrimSpace(text)))
	if p.Rollout {
		b.run("%s", p.Object.kubectl("rollout status", b.target))
	}
	return true
}

func (p *Patch) instruction(labspec.Target) (words, example string) {
	flag, _, text := p.form()
	return fmt.Sprintf("Apply this %s patch to each `%s`.", flag, p.Object), text
}
