package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster"
	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/prove/lab"
	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/uservalues"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// prepare does all that can fail before a container starts: it finds the charts, the values and the images.
func (r *runner) prepare(ctx context.Context) error {
	s := r.scenario
	r.run.Chart = cmp.Or(r.Chart, s.Charts.Default)
	r.run.Expected = s.Expects(r.run.Chart)
	if err := r.Images.Validate(); err != nil {
		return usageError{err}
	}
	underTest, err := r.chooseChart(ctx)
	if err != nil {
		return err
	}
	r.run.Chart, r.run.ChartOrigin, r.run.Expected = underTest.Name, underTest.Origin, s.Expects(underTest.Name)
	if r.run.Expected == result.NotApplicable {
		r.notApplicable(strings.TrimSpace(fmt.Sprintf("The scenario runs on %s. %s", s.Charts.Applies, s.Charts.Why)))
		return nil
	}
	if err := r.fitValues(underTest); err != nil {
		return usageError{err}
	}
	if _, err := docker.Info(ctx); err != nil {
		return err
	}
	node, unsuited, err := r.chooseNode(ctx, underTest)
	if err != nil {
		return err
	}
	if r.run.Kubernetes = node.Kubernetes; unsuited != "" {
		r.notApplicable(unsuited)
		return nil
	}

	r.spec = lab.Spec{
		Label: s.ID, Hosts: slices.Sorted(maps.Keys(s.Lab.Hosts)), Charts: map[string]*chart.Chart{"": underTest}, Masker: &r.masker,
		Cluster: cluster.Spec{Kubernetes: node.Kubernetes, LocalImage: node.Local, Workers: s.Lab.Workers, RealTime: r.RealTime},
	}
	wanted, err := r.findImages(ctx)
	if err != nil {
		return err
	}
	for _, image := range append([]result.Image{node.Image}, wanted...) {
		if image, err = r.Images.Ensure(ctx, image, r.Progress.Status); err != nil {
			return err
		}
		r.run.Images = append(r.run.Images, image)
	}
	r.spec.Cluster.NodeImage, r.spec.Images = r.run.Images[0].Ran, r.run.Images[1:]
	r.run.SpeedUps = lab.SpeedUps(r.spec.Cluster)

	if s.Caveat != "" {
		r.note("%s", strings.Join(strings.Fields(s.Caveat), " "))
	}
	if underTest.Name == labspec.Minimal {
		r.note("A run on the minimal chart proves a mechanism, and says nothing about a released version.")
	}
	if removed, _, _ := cluster.Clean(ctx, nil); len(removed) > 0 { // an orphan that resists does not stop this run
		r.Progress.Note("Removed labs that a killed run had left: " + strings.Join(removed, ", "))
	}
	return nil
}

func (r *runner) notApplicable(reason string) {
	r.run.Verdict, r.run.Expected, r.run.AsExpected, r.run.Reason = result.NotApplicable, result.NotApplicable, true, reason
}

// chooseChart loads the chart under test. The minimal chart stands in for the default only if the local images exist
// and the default is out of reach; a download that fails stays an error.
func (r *runner) chooseChart(ctx context.Context) (*chart.Chart, error) {
	r.Progress.Status("chart " + r.run.Chart)
	loaded, err := r.Source.Load(ctx, r.run.Chart)
	if r.Chart != "" || !errors.Is(err, chart.ErrUnreachable) {
		return loaded, err
	}
	if _, down := docker.Info(ctx); down != nil {
		return nil, down
	}
	if built, _ := localimage.Built(ctx); !built {
		return nil, fmt.Errorf("%w; to run on the minimal chart instead, run `reproduce images build` (or `make images`)", err)
	}
	why := "the chart repository cannot be reached"
	if r.Source.Offline {
		why = "the run is offline"
	}
	r.note("The minimal chart stands in for %s, because %s.", r.run.Chart, why)
	r.Progress.Note(r.run.Notes[len(r.run.Notes)-1])
	r.Images.PreferLocal = true
	return r.Source.Load(ctx, labspec.Minimal)
}

// chooseNode finds a version of Kubernetes that suits the chart: the one asked for, or else the first on offer.
func (r *runner) chooseNode(ctx context.Context, underTest *chart.Chart) (node images.Node, unsuited string, err error) {
	if underTest.Name == labspec.Minimal {
		r.Images.PreferLocal = true
	}
	if node, err = r.Images.Node(ctx, r.Kubernetes); err != nil {
		return node, "", err
	}
	refused := underTest.SupportsKubernetes(node.Kubernetes)
	if refused == nil {
		return node, "", nil
	}
	for _, version := range images.KubernetesVersions() {
		if other, err := r.Images.Node(ctx, version); err == nil && underTest.SupportsKubernetes(other.Kubernetes) == nil {
			r.note("Kubernetes %s ran in place of %s: %v.", other.Kubernetes, node.Kubernetes, refused)
			return other, "", nil
		}
	}
	return node, refused.Error(), nil
}

// fitValues lays the user's values over the scenario's.
func (r *runner) fitValues(underTest *chart.Chart) (err error) {
	own := r.scenario.Values(underTest.Name)
	r.values = own
	if len(r.Values) > 0 {
		plan := r.scenario.Plan(underTest.Name, own, false)
		has := uservalues.Lab{Nodes: max(1, r.scenario.Lab.Workers), Secrets: plan.Makes("Secret"), ConfigMaps: plan.Makes("ConfigMap")}
		if r.values, r.run.Overrides, err = uservalues.Fit(r.Values, own, has); err != nil {
			return err
		}
		if changed := uservalues.Changes(r.values, own); len(changed) > 0 {
			r.note("Your values change the scenario's own, so the expected verdict may not hold: %s.", strings.Join(changed, ", "))
		}
	}
	if unknown := underTest.UnknownKeys(r.values); len(unknown) > 0 {
		r.note("Chart %s has no such keys, and Helm ignores them: %s.", underTest.Name, strings.Join(unknown, ", "))
	}
	return nil
}

// findImages loads every chart that a step will install, and lists the images of them all.
func (r *runner) findImages(ctx context.Context) (wanted []result.Image, err error) {
	remedies := !r.UntilSymptom
	for i, release := range r.scenario.Plan(r.run.Chart, r.values, remedies).Releases {
		if r.spec.Charts[release.Chart] == nil {
			if r.spec.Charts[release.Chart], err = r.Source.Load(ctx, release.Chart); err != nil {
				return nil, fmt.Errorf("%s: %w", release.At, err)
			}
		}
		found, err := images.Find(r.spec.Charts[release.Chart], scenario.WithStandIns(release.Values), r.run.Kubernetes)
		if err != nil && i == 0 {
			return nil, usageError{fmt.Errorf("chart %s refuses the values: %w", r.run.Chart, err)}
		}
		// A later release that does not render will be seen as rejected.
		for _, image := range found {
			if !slices.Contains(wanted, image) {
				wanted = append(wanted, image)
			}
		}
	}
	return wanted, nil
}
