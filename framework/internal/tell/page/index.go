package page

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

// index is the front page of the catalogue in dir.
func index(dir string, catalog scenario.Catalog) (string, error) {
	links := map[*scenario.Scenario]string{}
	byTopic, byMessage := map[string][][]string{}, map[string][]string{}
	for _, s := range catalog {
		target, err := filepath.Rel(dir, pathOf(s))
		if err != nil {
			return "", err
		}
		links[s] = "[" + s.ID + "](" + (&url.URL{Path: filepath.ToSlash(target)}).String() + ")"
		byTopic[Topic(s)] = append(byTopic[Topic(s)], []string{links[s], s.Title, s.Nature})
		for _, sig := range distinct(s) {
			byMessage[sig.Message] = append(byMessage[sig.Message], links[s]+remarks(sig))
		}
	}

	d := &document{blocks: []string{marker}}
	d.heading(1, "Failures of Consul on Kubernetes")
	d.prose("Look a failure up [by topic](#by-topic) or [by error message](#by-error-message), or give your logs to\n" +
		"`reproduce diagnose`. The last table says [what was run](#what-was-run) on which chart.")
	d.heading(2, "By topic")
	for _, topic := range alphabetical(byTopic) {
		d.heading(3, topic)
		d.table([]string{"Scenario", "Failure", "Nature"}, byTopic[topic])
	}

	d.heading(2, "By error message")
	var rows [][]string
	for _, message := range alphabetical(byMessage) {
		rows = append(rows, []string{literal(message), strings.Join(byMessage[message], ", ")})
	}
	d.table([]string{"Message", "Scenarios"}, rows)

	d.heading(2, "What was run")
	d.list([]string{
		"**run**: the experiment was made in a lab on that chart, and ended as the scenario expects.",
		"**checked**: `reproduce check` rendered the chart with the scenario's values, matched its selectors, and found its messages in that release's source. No lab was made.",
		"**never run**: the scenario is written for those charts, and that is all. The same goes for every version that the table does not name.",
		"**n/a**: the scenario cannot run on those charts.",
	})
	d.prose(aboutMinimal)
	d.prose("A run may have used substitutes for the chart's images; its result lists them. For the built-in scenarios,\n" +
		"docs/minimal-chart.md says how the runs differed from a user's.")
	columns := lines(catalog)
	rows = nil
	for _, s := range catalog {
		row := []string{links[s]}
		for _, line := range columns {
			row = append(row, cell(s, line))
		}
		rows = append(rows, row)
	}
	d.table(append([]string{"Scenario"}, columns...), rows)
	return d.String(), nil
}

func alphabetical[V any](entries map[string]V) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	})
}
