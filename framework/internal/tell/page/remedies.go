package page

import (
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

var claims = map[result.Outcome]string{
	result.Fix:              "A fix.",
	result.Workaround:       "A workaround: the failure can come back.",
	result.Prevention:       "A prevention: it must be in place before the failure.",
	result.NoEffect:         "It has no effect.",
	result.DifferentFailure: "It swaps this failure for another.",
	result.Rejected:         "It is refused.",
}

func (d *document) remedies(s *scenario.Scenario) {
	section := func(title string, of ...result.Outcome) {
		for _, claim := range of {
			for _, r := range s.Remedies {
				if r.Claim != claim || d.chart != "" && !r.When.Holds(d.chart) {
					continue
				}
				if title != "" {
					d.heading(2, title)
					title = ""
				}
				d.remedy(s, r)
			}
		}
	}
	section("Fixes", result.Fix, result.Workaround, result.Prevention)
	section("Fixes that do not work", result.NoEffect, result.DifferentFailure, result.Rejected)
}

func (d *document) remedy(s *scenario.Scenario, r scenario.Remedy) {
	d.heading(3, r.Name)
	standing := claims[r.Claim]
	if r.When != "" {
		standing += " Only for " + describe(r.When) + "."
	}
	// A run tries a remedy only where it has reproduced the failure.
	tried := slices.DeleteFunc(s.Proven(), func(chart string) bool {
		return !r.When.Holds(chart) || s.Expects(chart) != result.Reproduced
	})
	switch {
	case len(tried) == 0 && slices.ContainsFunc(s.Stale(), r.When.Holds):
		standing += " This claim has not been proven since the scenario was changed."
	case len(tried) == 0:
		standing += " This claim has never been run."
	default:
		standing += " Proven on " + strings.Join(tried, ", ") + "."
		asPrinted := slices.DeleteFunc(tried, func(chart string) bool {
			return !s.Evidence.Proven[chart].AsPrinted || r.Claim == result.Prevention ||
				!slices.ContainsFunc(r.Parts(chart, s.Target), func(part step.Part) bool { return part.Block != "" })
		})
		if len(asPrinted) > 0 {
			standing += " The commands below were run as they stand on " + strings.Join(asPrinted, ", ") + "."
		}
	}
	d.prose(standing)
	d.prose(r.Why)
	if r.DestroysData {
		d.note("Warning", "This destroys data. Confirm the diagnosis first, and save what you can (`consul snapshot save`).")
	}
	var shown []string
	charts := chartsFor(s, r)
	if d.chart != "" {
		charts = []string{d.chart}
	}
	for _, chart := range charts {
		if parts := r.Parts(chart, s.Target); len(parts) > 0 && !slices.Contains(shown, step.Shell(parts)) {
			shown = append(shown, step.Shell(parts))
			d.steps(condition(r, chart), parts)
		}
	}
}

// steps writes blocks to paste and instructions, after some words that introduce them.
func (d *document) steps(lead string, parts []step.Part) {
	if len(parts) > 0 {
		d.prose(lead)
	}
	for _, part := range parts {
		d.prose(part.Instruction)
		d.code("text", part.Example)
		d.code("sh", part.Block)
	}
}

// condition introduces the commands of a remedy whose steps differ by chart.
func condition(r scenario.Remedy, chart string) string {
	var met, unmet []string
	for _, action := range r.Do {
		switch when := describe(action.When); {
		case action.When == "" || slices.Contains(met, when) || slices.Contains(unmet, when):
		case action.When.Holds(chart):
			met = append(met, when)
		default:
			unmet = append(unmet, when)
		}
	}
	switch {
	case met != nil:
		return "On " + strings.Join(met, " and ") + ":"
	case unmet != nil:
		return "Except on " + strings.Join(unmet, " or ") + ":"
	}
	return ""
}

var versionInRange = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// chartsFor returns charts on which a remedy applies, one at least from each era that its steps tell apart. The
// minimal chart serves only if no published one does, since no reader runs it.
func chartsFor(s *scenario.Scenario, r scenario.Remedy) []string {
	ranges := []labspec.Charts{r.When, s.Charts.Applies, s.Charts.Affected}
	for _, action := range r.Do {
		ranges = append(ranges, action.When)
	}
	published := []string{s.Charts.Default}
	for _, set := range ranges {
		for _, bound := range versionInRange.FindAllString(string(set), -1) {
			if v, err := semver.NewVersion(bound); err == nil {
				published = append(published, v.String(), v.IncPatch().String(), v.IncMinor().String())
			}
		}
	}
	published = append(published, "0.0.1")

	for _, mustFail := range []bool{true, false} {
		for _, charts := range [][]string{published, {labspec.Minimal}} {
			if charts = slices.DeleteFunc(slices.Clone(charts), func(chart string) bool {
				return !r.When.Holds(chart) || mustFail && s.Expects(chart) != result.Reproduced
			}); len(charts) > 0 {
				return charts
			}
		}
	}
	return nil
}
