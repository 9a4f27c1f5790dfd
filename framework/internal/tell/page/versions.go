package page

import (
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

const aboutMinimal = "The minimal chart is this project's own: a run on it proves a mechanism, and says nothing about a released version."

// describe puts a set of charts in words.
func describe(set labspec.Charts) string {
	var terms []string
	for term := range strings.SplitSeq(string(set), "||") {
		switch term = strings.TrimSpace(term); term {
		case "":
			return "every chart"
		case labspec.Minimal:
			terms = append(terms, "the minimal chart")
		case "published":
			terms = append(terms, "published charts")
		default:
			terms = append(terms, "charts "+literal(term))
		}
	}
	return strings.Join(terms, " or ")
}

func versions(s *scenario.Scenario) (items []string) {
	if s.Charts.Affected != "" {
		items = append(items, "Affected: "+describe(s.Charts.Affected)+".")
	}
	if s.Charts.Occurs != "" {
		items = append(items, "The failure can happen on "+describe(s.Charts.Occurs)+".")
	}
	items = append(items, "The scenario is written for "+describe(s.Charts.Applies)+", and its default is "+s.Charts.Default+". "+s.Charts.Why)
	run, checked := withVerdicts(s, s.Proven()), withVerdicts(s, onlyChecked(s))
	if run == "" {
		items = append(items, "Proven on no chart.")
	} else {
		items = append(items, "Proven on: "+run+", and on no other chart.")
	}
	if stale := s.Stale(); len(stale) > 0 {
		items = append(items, "Last run before its experiment was changed on: "+strings.Join(stale, ", ")+".")
	}
	if checked != "" {
		items = append(items, "Rendered and compared with the source, and never run, on: "+checked+".")
	}
	if slices.Contains(s.Proven(), labspec.Minimal) {
		items = append(items, aboutMinimal)
	}
	return items
}

// withVerdicts joins the charts on which a scenario applies, and marks those that are not affected.
func withVerdicts(s *scenario.Scenario, charts []string) string {
	var names []string
	for _, chart := range charts {
		switch s.Expects(chart) {
		case result.NotApplicable:
		case result.NotAffected:
			names = append(names, chart+" (not affected)")
		default:
			names = append(names, chart)
		}
	}
	return strings.Join(names, ", ")
}

// onlyChecked lists the charts with which a scenario was compared, and on which it is not proven.
func onlyChecked(s *scenario.Scenario) []string {
	proven := s.Proven()
	return slices.DeleteFunc(s.Checked(), func(chart string) bool {
		return slices.Contains(proven, chart) || s.Expects(chart) == result.NotApplicable
	})
}
