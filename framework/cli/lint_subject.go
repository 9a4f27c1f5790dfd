package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/collect"
	"github.com/consul-repro/consul-repro/framework/internal/recognise/lint"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/releases"
	"github.com/consul-repro/consul-repro/framework/internal/shared/uservalues"
)

// subjectFlags name what lint and rehearse are asked about: some values, their chart, and the chart to come.
type subjectFlags struct {
	paths                  []string
	chart, to, repo, under string
	release, namespace     string
}

func addSubjectFlags(cmd *cobra.Command) *subjectFlags {
	f := &subjectFlags{}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return errors.New("give each values file with -f")
		}
		return nil
	}
	cmd.Flags().StringArrayVarP(&f.paths, "values", "f", nil, "a `file` of Helm values, a Flux HelmRelease or an Argo CD Application, or - for standard input; may be repeated")
	cmd.Flags().StringVar(&f.under, "under", "", "the `key` under which a parent chart's values hold Consul's, if that is not found by itself")
	cmd.Flags().StringVar(&f.chart, "chart", "", "the chart that the values are for (`VERSION|1.5.x|PATH`); the default is the one that a HelmRelease or an Application names")
	cmd.Flags().StringVar(&f.to, "to", "", "the chart to upgrade to (`VERSION|1.9.x|PATH`)")
	cmd.Flags().StringVar(&f.repo, "chart-repo", "", "another chart repository, or a folder of chart archives (`URL|DIR`)")
	cmd.Flags().StringVar(&f.release, "release", "", "the Helm release's `name`; the default is consul")
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", "the release's `namespace`; the default is default")
	return f
}

// fromFiles reads the values, and loads the charts.
func (f *subjectFlags) fromFiles(ctx context.Context, a *app) (lint.Linter, uservalues.Files, error) {
	files, err := a.readValues(f.paths, f.under)
	if err != nil {
		return lint.Linter{}, files, err
	}
	wrapper := files.Wrapper
	if strings.Contains(wrapper.Release+wrapper.Namespace, "{") { // its tool fills in the names
		wrapper.Release, wrapper.Namespace = "", ""
	}
	switch {
	case f.chart == "" && wrapper.Chart == "":
		return lint.Linter{}, files, errors.New("--chart is missing; `helm list` shows your version")
	case f.chart == "" && strings.ContainsAny(wrapper.Chart, "<>^~ |{"):
		return lint.Linter{}, files, fmt.Errorf("%s is given the chart versions %q. Say with --chart which is installed", wrapper.Tool, wrapper.Chart)
	}
	linter, err := f.linter(ctx, a, cmp.Or(f.release, wrapper.Release), cmp.Or(f.namespace, wrapper.Namespace))
	if err == nil {
		linter.Chart, err = a.loadChart(ctx, linter.Source, cmp.Or(f.chart, wrapper.Chart))
	}
	return linter, files, err
}

// fromCluster takes the values, the chart and the version of Kubernetes from a live release. It also returns the context's name.
func (f *subjectFlags) fromCluster(ctx context.Context, a *app, cluster *clusterFlags) (linter lint.Linter, files uservalues.Files, name string, err error) {
	if len(f.paths) > 0 || f.chart != "" {
		return linter, files, "", errors.New("--cluster takes the values and the chart from the release, so it goes without -f and --chart")
	}
	var opened collect.Options
	config, err := cluster.open(&opened, a.stderr)
	if name = opened.Context; err != nil {
		return linter, files, "", err
	}
	release, err := collect.ReadRelease(ctx, config, f.release, f.namespace)
	switch {
	case errors.Is(err, collect.ErrWhichRelease):
		return linter, files, "", err
	case apierrors.IsForbidden(err) && f.namespace == "":
		return linter, files, "", labError(fmt.Errorf("the context %s: %w. If you may read only Consul's namespace, name that with -n", name, err))
	case err != nil:
		return linter, files, "", labError(fmt.Errorf("the context %s: %w", name, err))
	}
	if linter, err = f.linter(ctx, a, release.Name, release.Namespace); err != nil {
		return linter, files, "", err
	}
	linter.Release, linter.Chart, files.Values = release, chart.OfRelease(release.Chart), release.Values
	if release.Kubernetes != "" { // without it, the findings that depend on the version say so
		linter.Kubernetes, err = chart.ParseKubernetes(release.Kubernetes)
	}
	if err != nil || release.Under == "" {
		return linter, files, name, err
	}
	// Helm stores no dependency with a release.
	if linter.Chart, err = a.loadChart(ctx, linter.Source, release.Version); err == nil {
		files.Values = labspec.Values{cmp.Or(f.under, release.Under): map[string]any{}}.Merge(files.Values)
		err = files.Narrow(cmp.Or(f.under, release.Under))
	}
	return linter, files, name, err
}

// linter returns one that lacks only the installed chart.
func (f *subjectFlags) linter(ctx context.Context, a *app, release, namespace string) (linter lint.Linter, err error) {
	linter.Source = chart.Source{Repo: f.repo, Offline: a.offline}
	if linter.Target, err = labspec.NewTarget(release, namespace, ""); err != nil {
		return linter, err
	}
	if linter.Catalog, err = a.catalog(); err == nil && f.to != "" {
		linter.To, err = a.loadChart(ctx, linter.Source, f.to)
	}
	return linter, err
}

// loadChart says which release it takes for a whole line, and what is known of one that is not on offer.
func (a *app) loadChart(ctx context.Context, source chart.Source, ref string) (loaded *chart.Chart, err error) {
	version, err := source.Resolve(ctx, ref)
	if err == nil {
		if !strings.HasSuffix(ref, version) {
			_, _ = fmt.Fprintf(a.stderr, "Taking chart %s for %s.\n", version, mask.Printable(ref))
		}
		loaded, err = source.Load(ctx, version)
	}
	if !errors.Is(err, chart.ErrBadRef) {
		return loaded, labError(err)
	}
	for _, fault := range releases.Faults(releases.Installation{Chart: version}) {
		err = fmt.Errorf("%w. %s", err, strings.TrimSuffix(fault.Says, "."))
	}
	return nil, err
}
