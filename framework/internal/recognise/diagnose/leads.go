package diagnose

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/snapshot"
)

const (
	// errorsKept bounds the kinds of error that are remembered, and errorsKeptOfOne those of one origin.
	errorsKept, errorsKeptOfOne = 20_000, 200
	leadsShown, nearestShown    = 5, 3
)

// errorLines holds each kind of error line, for when no failure explains the input.
type errorLines struct {
	all []errorKind
	// marks are the words that make a line an error. They are plain words, which the filter finds at no further cost.
	marks     []*pattern
	lastPiece int
}

type errorKind struct {
	*sighting
	key uint64
	// signatures are those that matched its first line.
	signatures []*tally
}

// The filter ignores case, and these do not.
var errorMarks = []string{"ERROR", "[ERR]", "Error:", "Error ", "FATAL", "panic:", `level":"error`, `level="error`, "level=error", "Warning ", "(exit code ", "BackOff"}

func (e *errorLines) watch(f *filter) {
	for _, mark := range errorMarks {
		p, _ := f.add(regexp.QuoteMeta(mark), func(*view) {}) // a quoted text always compiles
		e.marks = append(e.marks, p)
	}
}

// search tallies a view of one line, and notes it if it is an error.
func (d *Diagnosis) search(v *view) {
	t, e := d.tallies, &d.tallies.errors
	t.search(v)
	isError := false
	for i, mark := range e.marks {
		isError = isError || mark.possible && bytes.Contains(v.text, []byte(errorMarks[i]))
	}
	if !isError || e.lastPiece >= v.first {
		return
	}
	e.lastPiece = v.last
	key := kindOf(v.text)
	seen := v.origin.errors[key]
	if seen == nil {
		if len(e.all) == errorsKept || len(v.origin.errors) == errorsKeptOfOne {
			return
		}
		if seen = (&sighting{origin: v.origin}); v.origin.errors == nil {
			v.origin.errors = map[uint64]*sighting{}
		}
		v.origin.errors[key], e.all = seen, append(e.all, errorKind{seen, key, t.matching(v)})
	}
	seen.add(v)
}

// kindOf hashes the words of a line that have no digit and no slash, which leaves out times, addresses and the names of objects.
func kindOf(line []byte) uint64 {
	const prime = 1099511628211
	var sum, word uint64
	varies := false
	for _, b := range line[:min(len(line), 400)] {
		if b != ' ' && b != '\t' {
			word, varies = word*31+uint64(b), varies || '/' <= b && b <= '9'
			continue
		}
		if !varies && word != 0 {
			sum = (sum ^ word) * prime
		}
		word, varies = 0, false
	}
	if !varies {
		sum = (sum ^ word) * prime
	}
	return sum
}

var errorMark = regexp.MustCompile(`(?i)error|fatal|panic|warning`)

// leads lists the commonest errors that are current, and that no match explains.
func (a *analysis) leads(report *Report) []Lead {
	type group struct {
		source string
		key    uint64
	}
	var (
		firsts []judged
		groups []group
		counts = map[group]int{}
	)
	for _, kind := range a.tallies.errors.all {
		j, isOurs := a.judge(kind.sighting, nil)
		aboutOthers := j.component == snapshot.Other && !bytes.Contains(j.shown.text, []byte("consul"))
		if !isOurs || aboutOthers || j.current == 0 || slices.ContainsFunc(kind.signatures, func(t *tally) bool {
			id := a.failures[t.failure].ID
			ended := t.Over != "" && a.now[t].count == 0 && a.past[t].count > 0
			return ended || slices.ContainsFunc(report.Matches, func(m Match) bool { return m.Scenario == id })
		}) {
			continue
		}
		g := group{cmp.Or(j.component, j.pod.Name, j.source), kind.key}
		if counts[g] == 0 {
			firsts, groups = append(firsts, j), append(groups, g)
		}
		counts[g] += j.current
	}
	order := make([]int, len(groups))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(counts[groups[j]], counts[groups[i]]) })
	leads := []Lead{}
	for _, i := range order[:min(len(order), leadsShown)] {
		leads = append(leads, Lead{Text: excerpt(&firsts[i].shown.view, errorMark), Source: safe(groups[i].source), Count: counts[groups[i]]})
	}
	return leads
}

var word = regexp.MustCompile(`[a-z][a-z0-9]{2,}`)

// nearest names the failures that share the most words with the leads. A word counts for more the fewer failures have it.
func (a *analysis) nearest(report *Report) (nearest []Near) {
	var text strings.Builder
	for _, lead := range report.Leads {
		text.WriteString(strings.ToLower(lead.Text) + " ")
	}
	wanted := word.FindAllString(text.String(), -1)
	slices.Sort(wanted)
	scores := make([]float64, len(a.failures))
	vocabularies := make([][]string, len(a.failures))
	for i, failure := range a.failures {
		vocabularies[i] = word.FindAllString(strings.ToLower(failure.Words), -1)
	}
	for _, w := range slices.Compact(wanted) {
		var having []int
		for i, vocabulary := range vocabularies {
			if slices.Contains(vocabulary, w) {
				having = append(having, i)
			}
		}
		for _, i := range having {
			scores[i] += math.Log(float64(len(a.failures)) / float64(len(having)))
		}
	}
	// The least is one word that no other failure has, and a little more.
	least := math.Log(float64(len(a.failures))) * 1.5
	for len(nearest) < nearestShown && len(scores) > 0 && slices.Max(scores) > least {
		i := slices.Index(scores, slices.Max(scores))
		if failure := a.failures[i]; !slices.ContainsFunc(report.Matches, func(m Match) bool { return m.Scenario == failure.ID }) {
			nearest = append(nearest, Near{Scenario: failure.ID, Title: failure.Title})
		}
		scores[i] = 0
	}
	return nearest
}
