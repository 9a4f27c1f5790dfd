package scenario

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// Plan is what a scenario would do on one chart, as far as can be told without a lab.
type Plan struct {
	// Releases are the states through which the release goes, the first installation first.
	Releases []PlannedRelease
	// Pods and Objects are the selections that steps make.
	Pods    []Use[step.Pods]
	Objects []Use[step.Objects]
	// Signatures are the names of those that checks assert.
	Signatures []Use[string]
	// Apps, Manifests and Secrets are what the scenario makes itself.
	Apps      []string
	Manifests []*step.Apply
	Secrets   []string
}

// Makes returns the names of the objects of a kind that the scenario makes in the release's namespace.
func (p Plan) Makes(kind string) (names []string) {
	if kind == "Secret" {
		names = slices.Clone(p.Secrets)
	}
	for _, manifest := range p.Manifests {
		objects, _ := manifest.Objects() // validated when the scenario was loaded
		for _, object := range objects {
			if object.GetKind() == kind && cmp.Or(object.GetNamespace(), labspec.Namespace) == labspec.Namespace {
				names = append(names, object.GetName())
			}
		}
	}
	return names
}

// PlannedRelease is one installation or upgrade. Its values still hold their placeholders.
type PlannedRelease struct {
	At step.Position
	// Chart is empty for the chart under test.
	Chart       string
	Values      labspec.Values
	UnknownKeys []string
	// ExpectsFailure marks a release that is meant to be refused.
	ExpectsFailure bool
}

// Use is a value and the step that holds it.
type Use[T any] struct {
	At    step.Position
	Value T
}

// Plan walks the steps that run on a chart. values are those of the first installation, usually s.Values(chart).
// With remedies false it stops at the symptom.
func (s *Scenario) Plan(chart string, values labspec.Values, remedies bool) Plan {
	p := &planner{chart: chart, first: values}
	p.walk(s.Setup(Install{}), s.Fault.Do, s.Trigger, s.Fault.Landed, s.Symptom, s.Healthy)
	if !remedies {
		return p.Plan
	}
	broken, unknown := p.release, p.unknown
	for _, r := range s.Remedies {
		if r.When.Holds(chart) {
			p.release, p.unknown = broken, unknown
			p.walk(r.Do, r.Trigger, r.Instead, s.Fault.Recreate, r.Undo)
		}
	}
	return p.Plan
}

type planner struct {
	Plan
	chart   string
	first   labspec.Values
	release step.Release
	unknown []string
}

func (p *planner) walk(lists ...any) {
	for _, list := range lists {
		p.visit(reflect.ValueOf(list), step.Position{})
	}
}

func (p *planner) visit(v reflect.Value, at step.Position) {
	if v.IsZero() {
		return
	}
	switch it := v.Interface().(type) {
	case step.Action:
		if at = it.At; !it.When.Holds(p.chart) {
			return
		}
	case step.Check:
		if at = it.At; !it.When.Holds(p.chart) {
			return
		}
	case *step.Helm:
		p.release, p.unknown = it.After(p.release, p.first), slices.Concat(p.unknown, it.UnknownKeys)
		p.Releases = append(p.Releases, PlannedRelease{at, p.release.Chart, p.release.Values, p.unknown, it.Expect == "failure"})
	case *step.MeshApp:
		p.Apps = append(p.Apps, it.Name)
	case *step.Apply:
		p.Manifests = append(p.Manifests, it)
	case *step.Secret:
		p.Secrets = append(p.Secrets, it.Name)
	case step.Pods, step.DeletePods:
		p.Pods = append(p.Pods, Use[step.Pods]{at, step.Pods(v.String())})
	case step.Objects, step.Delete, step.Restart:
		p.Objects = append(p.Objects, Use[step.Objects]{at, step.Objects(v.String())})
	}
	switch v.Kind() {
	case reflect.Pointer:
		p.visit(v.Elem(), at)
	case reflect.Slice:
		for i := range v.Len() {
			p.visit(v.Index(i), at)
		}
	case reflect.Struct:
		for _, field := range Fields(v.Type()) {
			value := v.FieldByIndex(field.index)
			if slices.Contains(field.Rules, "signature") && !value.IsZero() {
				p.Signatures = append(p.Signatures, Use[string]{at, value.String()})
			}
			p.visit(value, at)
		}
	default:
	}
}

// WithStandIns returns values whose placeholders are replaced by an address, so that a chart can render them.
func WithStandIns(values labspec.Values) labspec.Values {
	filled, _ := step.MapStrings(values, func(text string) (string, error) {
		return step.ReplacePlaceholders(text, func(step.Placeholder, string) (string, error) { return "192.0.2.1", nil })
	})
	return filled
}
