package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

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
	run, checked := record(s, func(string) bool { return true })
	if run == "" {
		items = append(items, "Proven on no chart: it has never been run.")
	} else {
		items = append(items, "Proven on: "+run+". It has never been run on any other chart.")
	}
	if checked != "" {
		items = append(items, "Rendered and compared with the source, and never run, on: "+checked+".")
	}
	if slices.Contains(s.Charts.Proven, labspec.Minimal) {
		items = append(items, aboutMinimal)
	}
	return items
}

// record lists those of the chosen charts on which a scenario was run, and those on which it was only checked.
func record(s *scenario.Scenario, chosen func(chart string) bool) (run, checked string) {
	join := func(charts, except []string) string {
		var names []string
		for _, chart := range charts {
			switch verdict := s.Expects(chart); {
			case !chosen(chart) || verdict == result.NotApplicable || slices.Contains(except, chart):
			case verdict == result.NotAffected:
				names = append(names, chart+" (not affected)")
			default:
				names = append(names, chart)
			}
		}
		return strings.Join(names, ", ")
	}
	return join(s.Charts.Proven, nil), join(s.Charts.Checked, s.Charts.Proven)
}

// lineOf returns a version's minor line, such as 0.49.x. The minimal chart is a line of its own.
func lineOf(chart string) string {
	v, err := semver.NewVersion(chart)
	if err != nil {
		return chart
	}
	return fmt.Sprintf("%d.%d.x", v.Major(), v.Minor())
}

// lines returns the columns of the table of runs: the two that most labs use, and every other that has a record.
func lines(catalog scenario.Catalog) []string {
	var all []*semver.Version
	for _, s := range catalog {
		for _, chart := range slices.Concat(s.Charts.Proven, s.Charts.Checked) {
			if v, err := semver.NewVersion(chart); err == nil {
				all = append(all, v)
			}
		}
	}
	slices.SortFunc(all, (*semver.Version).Compare)
	columns := []string{labspec.Minimal, "0.49.x"}
	for _, v := range all {
		if line := lineOf(v.String()); !slices.Contains(columns, line) {
			columns = append(columns, line)
		}
	}
	return columns
}

// cell says what was done with a scenario on one line of charts.
func cell(s *scenario.Scenario, line string) string {
	run, checked := record(s, func(chart string) bool { return lineOf(chart) == line })
	var parts []string
	if run != "" {
		parts = append(parts, strings.Replace("run: "+run, ": "+labspec.Minimal, "", 1))
	}
	if checked != "" {
		parts = append(parts, "checked, never run: "+checked)
	}
	nothing := "n/a"
	for patch := range 100 {
		if s.Charts.Applies.Holds(strings.Replace(line, ".x", fmt.Sprint(".", patch), 1)) {
			nothing = "never run"
			break
		}
	}
	return cmp.Or(strings.Join(parts, "; "), nothing)
}
