// Package lint finds what is wrong with a user's Helm values, from the chart and the catalogue alone.
//
// keys.go reports the keys that the chart ignores, types.go the values of the wrong type, and upgrade.go what a move to
// another chart would break. This file renders the chart, and asks each scenario whether the result leads to its failure.
package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/uservalues"
)

// Kind sorts the findings.
type Kind string

// The kinds.
const (
	IgnoredKey Kind = "ignored-key"
	WrongType  Kind = "wrong-type"
	// Refused is what the chart will not render, or Kubernetes will not change.
	Refused Kind = "refused"
	// Exposed is harm that the values or the version lead to.
	Exposed Kind = "exposed"
)

// Report is the answer. Its JSON form is a contract: fields are added, never changed.
type Report struct {
	Chart    string    `json:"chart"`
	To       string    `json:"to,omitempty"`
	Findings []Finding `json:"findings"`
}

// Finding is one problem. It has no file and line 0 if the user's files do not have its key.
type Finding struct {
	Kind     Kind   `json:"kind"`
	Key      string `json:"key"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line"`
	Scenario string `json:"scenario,omitempty"`
	Message  string `json:"message"`
}

// Linter holds what values are checked against.
type Linter struct {
	Chart *chart.Chart
	// To, unless nil, is the chart to which the user means to upgrade.
	To         *chart.Chart
	Catalog    scenario.Catalog
	Kubernetes string
}

// inspection is one run of a linter.
type inspection struct {
	Linter
	files    uservalues.Files
	findings []Finding
}

// Lint checks the values. It fails only if a scenario's exposed cannot be evaluated on values that have no other finding.
func (l Linter) Lint(files uservalues.Files) (*Report, error) {
	in := &inspection{Linter: l, files: files, findings: []Finding{}}
	in.ignoredKeys()
	in.wrongTypes()

	report := &Report{Chart: l.Chart.Name}
	installed, upgraded := in.render(l.Chart), (*scenario.Rendered)(nil)
	if l.To != nil {
		report.To, upgraded = l.To.Name, in.render(l.To)
	}
	if installed != nil && upgraded != nil {
		in.upgrade(installed.Objects, upgraded.Objects)
	}
	if err := in.knownFailures(installed, upgraded); err != nil {
		return nil, err
	}

	place := func(f Finding) int {
		if f.File == "" {
			return len(files.Paths)
		}
		return slices.Index(files.Paths, f.File)
	}
	slices.SortStableFunc(in.findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Line, b.Line)) })
	report.Findings = in.findings
	return report, nil
}

// add words a finding. Neither a key nor a chart's refusal is trusted to be printable, or free of secrets.
func (in *inspection) add(f Finding, format string, args ...any) {
	place := in.files.Places[f.Key]
	f.File, f.Line, f.Key = place.File, place.Line, mask.Printable(f.Key)
	f.Message = strings.Join(strings.Fields(mask.Printable(mask.Text(fmt.Sprintf(format, args...)))), " ")
	in.findings = append(in.findings, f)
}

var (
	// renderingFrame is what Helm and we put before a chart's own words.
	renderingFrame = regexp.MustCompile(`^chart \S+ does not render: (?:execution error at \([^)]*\): )?`)
	dottedKey      = regexp.MustCompile(`\w+(?:\.\w+)*`)
)

// render returns nil, and adds a finding, if the chart refuses the values.
func (in *inspection) render(c *chart.Chart) *scenario.Rendered {
	objects, err := c.Render(in.files.Values, in.Kubernetes)
	if err == nil {
		return &scenario.Rendered{Chart: c.Name, Values: c.Defaults().Merge(in.files.Values), Objects: objects}
	}
	words := renderingFrame.ReplaceAllString(err.Error(), "")
	in.add(Finding{Kind: Refused, Key: in.keyNamedIn(words)}, "Chart %s does not render, so its known failures were not looked for: %s", c.Name, words)
	return nil
}

// keyNamedIn returns the first of the user's keys that a message names. A plain word counts only if no dotted key does.
func (in *inspection) keyNamedIn(message string) (plain string) {
	for _, key := range dottedKey.FindAllString(message, -1) {
		key = strings.TrimPrefix(key, "Values.")
		if _, given := in.files.Places[key]; given && strings.Contains(key, ".") {
			return key
		} else if given {
			plain = cmp.Or(plain, key)
		}
	}
	return plain
}

func (in *inspection) knownFailures(installed, upgraded *scenario.Rendered) error {
	mistyped := slices.ContainsFunc(in.findings, func(f Finding) bool { return f.Kind == WrongType })
	for _, s := range in.Catalog {
		var exposed [2]bool
		for i, rendered := range []*scenario.Rendered{installed, upgraded} {
			if rendered == nil {
				continue
			}
			var err error
			if exposed[i], err = s.Exposes(*rendered); err != nil && !mistyped {
				return err
			}
		}
		upgrade := ""
		switch now, later := exposed[0], exposed[1]; {
		case !now && !later:
			continue
		case now && !later && upgraded != nil:
			upgrade = "The upgrade to " + upgraded.Chart + " mends this."
		case !now && installed != nil:
			upgrade = "The upgrade to " + upgraded.Chart + " brings this."
		}
		in.add(Finding{Kind: Exposed, Key: s.Exposed.Key, Scenario: s.ID}, "%s %s", s.Exposed.Message, upgrade)
	}
	return nil
}
