package diagnose

import (
	"cmp"
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
)

// evidenceShown bounds the lines of one match.
const evidenceShown = 6

// weight is what a signature proves, given everything else that was read.
type weight int

const (
	nothing weight = iota
	hint           // a weak line, or a strong one that is in doubt
	lead           // a strong line that lacks its context, or that is another failure's too
	proof
)

func (s *tally) weight() weight {
	seen := func(flag *bool) bool { return flag != nil && *flag }
	doubted := seen(s.doubt) || s.count < s.Repeats
	// A message that Kubernetes gives about any object has no context unless something names the object.
	inContext := s.named || seen(s.with) || s.with == nil && s.about == nil
	switch {
	case s.count == 0, seen(s.unless), s.Strength != signature.Strong && (doubted || !inContext):
		return nothing
	case s.Strength != signature.Strong, doubted:
		return hint
	case !inContext:
		return lead
	default:
		return proof
	}
}

// candidate is a match with the figures that order it.
type candidate struct {
	Match
	best weight
	// own counts the signatures seen that no other match shares, and missing those that a run sees and the input lacks.
	own, missing int
}

func (c *candidate) compare(other *candidate) int {
	return cmp.Or(cmp.Compare(other.best, c.best), cmp.Compare(other.own, c.own), cmp.Compare(c.missing, other.missing))
}

// Report weighs what was read. Chart is the user's chart version, or "" to go by the chart labels in the input.
func (d *Diagnosis) Report(chart string) *Report {
	report := &Report{Matches: []Match{}, Searched: d.texts, Unread: d.unread, MoreUnread: d.omitted}
	if chart != "" {
		report.Charts, report.ChartsFrom = []string{chart}, "flag"
	} else if len(d.tallies.labels) > 0 {
		report.Charts, report.ChartsFrom = d.tallies.labels, "label"
	}

	weights := map[*tally]weight{}
	for _, s := range d.tallies.all {
		failure, w := d.failures[s.failure], s.weight()
		out := RuledOut{Scenario: failure.ID, Charts: string(failure.Charts)}
		if report.Charts == nil || slices.ContainsFunc(report.Charts, failure.Charts.Holds) {
			weights[s] = w
		} else if w > nothing && !slices.Contains(report.RuledOut, out) {
			report.RuledOut = append(report.RuledOut, out)
		}
	}

	var candidates []*candidate
	for i := range d.failures {
		if c := d.weigh(i, weights); c.best > nothing {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b *candidate) int { return cmp.Or(a.compare(b), cmp.Compare(a.Scenario, b.Scenario)) })
	for i, c := range candidates {
		if c.Rank = i + 1; i > 0 && c.compare(candidates[i-1]) == 0 {
			c.Rank = candidates[i-1].Rank
		}
		report.Matches = append(report.Matches, c.Match)
	}
	return report
}

func (d *Diagnosis) weigh(index int, weights map[*tally]weight) *candidate {
	failure := d.failures[index]
	c := &candidate{Match: Match{
		Scenario: failure.ID, Title: failure.Title, Confidence: Possible, Confirm: failure.Confirm, Cause: failure.Cause,
		Remedies: failure.Remedies, Proven: failure.Proven, Reproduce: failure.Reproduce,
	}}
	var seen []*tally
	for _, s := range d.tallies.all {
		switch {
		case s.failure != index:
		case weights[s] > nothing:
			seen = append(seen, s)
		case !s.Reported:
			c.missing++
		}
	}
	// Of two signatures that match one line, the stronger stands for it, and then the one that was reproduced.
	slices.SortStableFunc(seen, func(a, b *tally) int {
		if weights[a] != weights[b] || a.Reported == b.Reported {
			return cmp.Compare(weights[b], weights[a])
		}
		if b.Reported {
			return -1
		}
		return 1
	})
	for _, s := range seen {
		w, shared := weights[s], false
		for _, other := range s.sharers {
			if other.failure == index || weights[other] == nothing {
				continue
			}
			shared = true
			c.SharedWith = append(c.SharedWith, d.failures[other.failure].ID)
			if weights[other] == proof {
				w = min(w, lead)
			}
		}
		if c.best = max(c.best, w); !shared {
			c.own++
		}
		c.show(s)
	}
	slices.Sort(c.SharedWith)
	c.SharedWith = slices.Compact(c.SharedWith)
	if c.best == proof {
		c.Confidence = Likely
	}
	return c
}

func (c *candidate) show(s *tally) {
	for _, e := range s.evidence {
		e.Count = min(s.count, enough)
		shown := slices.ContainsFunc(c.Evidence, func(other Evidence) bool {
			return other.Text == e.Text || other.Source == e.Source && other.Line == e.Line
		})
		if !shown && len(c.Evidence) < evidenceShown {
			c.Evidence = append(c.Evidence, e)
		}
	}
}
