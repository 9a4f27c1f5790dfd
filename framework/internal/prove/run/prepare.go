package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/prove/budget"
	"github.com/consul-repro/consul-repro/framework/internal/prove/chartcheck"
	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster"
	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/prove/lab"
	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/uservalues"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// preparation is all that is settled before a container starts.
type preparation struct {
	Options
	scenario *scenario.Scenario
	masker   *mask.Masker

	chart, chartOrigin, kubernetes string
	// notApplicable, unless empty, is why the chart cannot run the scenario.
	notApplicable string
	values        labspec.Values
	overrides     []result.Override
	ignoredKeys   map[step.Position][]string
	images        []result.Image
	spec          lab.Spec
	budget        budget.Budget
	notes         []string
	// misdetections holds the scenario's exposed, if that is wrong.
	misdetections []string
}

func (p *preparation) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// prepare finds the names, the charts, the values and the images.
func (p *preparation) prepare(ctx context.Context) error {
	p.chart = cmp.Or(p.Chart, p.scenario.Charts.Default)
	if err := p.chooseTarget(); err != nil {
		return usageError{err}
	}
	s := p.scenario
	if err := p.Images.Validate(); err != nil {
		return usageError{err}
	}
	underTest, err := p.chooseChart(ctx)
	if err != nil {
		return err
	}
	p.chart, p.chartOrigin = underTest.Name, underTest.Origin
	if s.Expects(p.chart) == result.NotApplicable {
		p.notApplicable = strings.TrimSpace(fmt.Sprintf("The scenario runs on %s. %s", s.Charts.Applies, s.Charts.Why))
		return nil
	}
	if err := p.fitValues(underTest); err != nil {
		return usageError{err}
	}
	if p.AsPrinted {
		if err := lab.FindTools(); err != nil {
			return usageError{err}
		}
	}
	engine, err := docker.Info(ctx)
	if err != nil {
		return err
	}
	if p.budget, err = budget.ForEngine(engine, p.Labs); err != nil {
		return usageError{err}
	}
	node, unsuited, err := p.chooseNode(ctx, underTest)
	if err != nil {
		return err
	}
	if p.kubernetes = node.Kubernetes; unsuited != "" {
		p.notApplicable = unsuited
		return nil
	}

	p.spec = lab.Spec{
		Label: s.ID, Target: s.Target, Hosts: slices.Sorted(maps.Keys(s.Lab.Hosts)), Charts: map[string]*chart.Chart{"": underTest}, Masker: p.masker,
		Cluster: cluster.Spec{Kubernetes: node.Kubernetes, LocalImage: node.Local, Workers: s.Workers(p.chart), RealTime: p.RealTime},
	}
	wanted, err := p.findImages(ctx)
	if err != nil {
		return err
	}
	if len(p.Values) == 0 && !p.UntilSymptom {
		if err := chartcheck.Exposure(ctx, s, underTest, p.Source, p.kubernetes); err != nil {
			p.misdetections = []string{err.Error()}
		}
	}
	for _, image := range append([]result.Image{node.Image}, wanted...) {
		if image, err = p.Images.Ensure(ctx, image, func(text string) { p.Progress.Status("", text) }); err != nil {
			return err
		}
		p.images = append(p.images, image)
	}
	p.spec.Cluster.NodeImage, p.spec.Images = p.images[0].Ran, p.images[1:]

	if s.Caveat != "" {
		p.note("%s", strings.Join(strings.Fields(s.Caveat), " "))
	}
	if underTest.Name == labspec.Minimal {
		p.note("%s", result.MinimalOnly)
	}
	if removed, _, _ := cluster.Clean(ctx, nil); len(removed) > 0 { // an orphan that resists does not stop this run
		p.Progress.Note("Removed labs that a killed run had left: " + strings.Join(removed, ", "))
	}
	return nil
}

// chooseTarget writes the installation's names into the scenario. A global.name among the user's values counts only if
// the scenario can follow it: one that spells out consul-server has it overridden.
func (p *preparation) chooseTarget() error {
	globalName := p.GlobalName
	if given, _ := p.Values.Get("global.name"); globalName == "" && p.scenario.UsesPrefix {
		globalName, _ = given.(string)
	}
	target, err := labspec.NewTarget(p.Release, p.Namespace, globalName)
	if err == nil {
		p.scenario, err = p.scenario.For(target)
	}
	return err
}

// chooseChart loads the chart under test. The minimal chart stands in for the default only if the local images exist
// and the default is out of reach; a download that fails stays an error.
func (p *preparation) chooseChart(ctx context.Context) (*chart.Chart, error) {
	p.Progress.Status("", "chart "+p.chart)
	loaded, err := p.Source.Load(ctx, p.chart)
	if p.Chart != "" || !errors.Is(err, chart.ErrUnreachable) {
		return loaded, err
	}
	if _, down := docker.Info(ctx); down != nil {
		return nil, down
	}
	if built, _ := localimage.Built(ctx); !built {
		return nil, fmt.Errorf("%w; to run on the minimal chart instead, run `reproduce images build` (or `make images`)", err)
	}
	why := "the chart repository cannot be reached"
	if p.Source.Offline {
		why = "the run is offline"
	}
	p.note("The minimal chart stands in for %s, because %s.", p.chart, why)
	p.Progress.Note(p.notes[len(p.notes)-1])
	p.Images.PreferLocal = true
	return p.Source.Load(ctx, labspec.Minimal)
}

// chooseNode finds a version of Kubernetes that suits the chart: the one asked for, or else the first on offer.
func (p *preparation) chooseNode(ctx context.Context, underTest *chart.Chart) (node images.Node, unsuited string, err error) {
	if underTest.Name == labspec.Minimal {
		p.Images.PreferLocal = true
	}
	if node, err = p.Images.Node(ctx, p.Kubernetes); err != nil {
		return node, "", err
	}
	refused := underTest.SupportsKubernetes(node.Kubernetes)
	if refused == nil {
		return node, "", nil
	}
	for _, version := range images.KubernetesVersions() {
		if other, err := p.Images.Node(ctx, version); err == nil && underTest.SupportsKubernetes(other.Kubernetes) == nil {
			p.note("Kubernetes %s ran in place of %s: %v.", other.Kubernetes, node.Kubernetes, refused)
			return other, "", nil
		}
	}
	return node, refused.Error(), nil
}

// fitValues lays the user's values over the scenario's.
func (p *preparation) fitValues(underTest *chart.Chart) (err error) {
	p.masker.AddValues(p.Values)
	own := p.scenario.Values(underTest.Name)
	p.values = own
	if len(p.Values) > 0 {
		plan := p.scenario.Plan(underTest.Name, own, false)
		has := uservalues.Lab{Nodes: max(1, p.scenario.Workers(p.chart)), Secrets: plan.Makes("Secret"), ConfigMaps: plan.Makes("ConfigMap")}
		has.Ignored = underTest.IgnoredKeys(p.Values)
		// An agent outside the cluster would not be given a made-up key or token.
		has.MakesStandIns = len(p.scenario.Lab.Hosts) == 0
		if p.values, p.overrides, err = uservalues.Fit(p.Values, own, has); err != nil {
			return err
		}
		if has.MakesStandIns {
			p.makeFirst(uservalues.StandInSecrets(p.values, has.Secrets, p.scenario.Target))
		}
		if changed := uservalues.Changes(p.values, own); len(changed) > 0 {
			p.note("Your values change the scenario's own, so the expected verdict may not hold: %s.", strings.Join(changed, ", "))
		}
	}
	if unknown := underTest.IgnoredKeys(own.Merge(p.Values)); len(unknown) > 0 {
		p.note("Chart %s has no such keys, and Helm ignores them: %s.", underTest.Name, strings.Join(unknown, ", "))
	}
	return nil
}

// makeFirst has each lab make some Secrets before the scenario's own steps.
func (p *preparation) makeFirst(secrets []*step.Secret) {
	extended := *p.scenario
	for _, secret := range secrets {
		extended.Lab.Before = append(step.Actions{{At: extended.At, Secret: secret}}, extended.Lab.Before...)
		p.note("The lab makes a stand-in for the Secret %s, with a random value.", mask.Printable(secret.Name))
	}
	p.scenario = &extended
}

// findImages loads every chart that a step will install, and lists the images of them all. On the way it finds the
// keys that each step sets in vain.
func (p *preparation) findImages(ctx context.Context) (wanted []result.Image, err error) {
	remedies := !p.UntilSymptom
	p.ignoredKeys = map[step.Position][]string{}
	for i, release := range p.scenario.Plan(p.chart, p.values, remedies).Releases {
		if p.spec.Charts[release.Chart] == nil {
			if p.spec.Charts[release.Chart], err = p.Source.Load(ctx, release.Chart); err != nil {
				return nil, fmt.Errorf("%s: %w", release.At, err)
			}
		}
		p.ignoredKeys[release.At] = release.Undeclared(p.spec.Charts[release.Chart].UnknownKeys(release.Added))
		found, err := images.Find(p.spec.Charts[release.Chart], scenario.WithStandIns(release.Values), p.kubernetes)
		if err != nil && i == 0 && len(p.Values) == 0 {
			return nil, usageError{fmt.Errorf("%w: chart %s refuses its values: %w", ErrUnfit, p.chart, err)}
		} else if err != nil && i == 0 {
			return nil, usageError{fmt.Errorf("chart %s refuses the values: %w", p.chart, err)}
		}
		// A later release that does not render will be seen as rejected.
		for _, image := range found {
			// What only a refused release would run need not be had.
			if !slices.Contains(wanted, image) && (!release.MayBeRefused || image.Role != images.RoleOther) {
				wanted = append(wanted, image)
			}
		}
	}
	return wanted, nil
}
