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
		"`reproduce diagnose`. The last tables say [what was run](#what-was-run) on which chart.")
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

	d.whatWasRun(catalog, links)
	return d.String(), nil
}

func alphabetical[V any](entries map[string]V) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	})
}
