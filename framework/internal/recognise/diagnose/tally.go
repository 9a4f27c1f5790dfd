package diagnose

import (
	"regexp"
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
)

const (
	// enough is where counting stops. A log that repeats one error for hours then costs no more than a healthy one.
	enough = 100
	// sourcesShown is how many inputs give a line of evidence for one signature.
	sourcesShown = 2
	// labelsKept bounds the chart versions that are remembered.
	labelsKept = 16
)

// chartLabel finds a version in the label "chart" or "helm.sh/chart", in describe, YAML and JSON form.
const chartLabel = `(?:^|[^\w./-]|helm\.sh/)chart["']?\s*[=:]\s*["']?consul-(\d+\.\d+\.\d+)(?:[^\d.]|$)`

// view is one reading of some input: a line as it came or cleaned up, or wrapped lines joined.
type view struct {
	text   []byte
	source string
	line   int
	// first and last number the pieces of input that the text covers, so that no piece is counted twice.
	first, last int
	// cut marks a text that starts in the middle of a long line.
	cut bool
	// object names what the surrounding lines describe.
	object string
}

// tally is what was seen of one signature.
type tally struct {
	signature.Signature
	failure int
	name    string
	match   *pattern
	about   *regexp.Regexp
	objects objectFinder
	// Each of these is nil if the signature sets no such condition, and else says whether a line matched it.
	with, doubt, unless *bool

	count int
	// named is true once a line was about an object that About accepts.
	named bool
	// sharers are the signatures that matched every line that this one matched.
	sharers   []*tally
	evidence  []Evidence
	lastPiece int
}

type tallies struct {
	filter  *filter
	all     []*tally
	labels  []string
	objects objectFinder
	// contexts holds one flag for each expression, since many signatures ask for the same.
	contexts map[string]*bool
	hits     []*tally
	pieces   int
}

func newTallies() *tallies {
	t := &tallies{filter: newFilter(), contexts: map[string]*bool{}, objects: newObjectFinder()}
	var label *pattern
	label, err := t.filter.add(chartLabel, func(v *view) {
		if !label.in(v.text) {
			return
		}
		for _, found := range label.FindAllSubmatch(v.text, -1) {
			if version := string(found[1]); len(t.labels) < labelsKept && !slices.Contains(t.labels, version) {
				t.labels = append(t.labels, version)
			}
		}
	})
	if err != nil {
		panic(err)
	}
	return t
}

func (t *tallies) add(failure int, name string, sig signature.Signature) (err error) {
	s := &tally{Signature: sig, failure: failure, name: name, objects: t.objects}
	t.all = append(t.all, s)
	s.match, err = t.filter.add(sig.Match, func(v *view) {
		if s.lastPiece < v.first && s.wants(v) {
			t.hits = append(t.hits, s)
		}
	})
	if err != nil {
		return err
	}
	if sig.About != "" {
		if s.about, err = regexp.Compile(sig.About); err != nil {
			return err
		}
	}
	if s.with, err = t.context(sig.With); err != nil {
		return err
	}
	if s.doubt, err = t.context(sig.Doubt); err != nil {
		return err
	}
	s.unless, err = t.context(sig.Unless)
	return err
}

// context returns a flag that is set when some line matches the expression.
func (t *tallies) context(source string) (*bool, error) {
	if seen, known := t.contexts[source]; known || source == "" {
		return seen, nil
	}
	seen := new(bool)
	t.contexts[source] = seen
	var p *pattern
	p, err := t.filter.add(source, func(v *view) { *seen = *seen || p.in(v.text) })
	return seen, err
}

// search tallies one view.
func (t *tallies) search(v *view) {
	t.hits = t.hits[:0]
	for _, p := range t.filter.scan(v.text) {
		p.user(v)
	}
	if len(t.hits) == 0 {
		return
	}
	// Signatures that are no longer counted still share lines.
	var sharers []*tally
	for _, s := range t.all {
		if s.match.possible && s.matches(v) {
			sharers = append(sharers, s)
		}
	}
	for _, s := range t.hits {
		s.record(v, sharers)
	}
}

// wants reports whether the view matches and would add to what is known.
func (s *tally) wants(v *view) bool {
	if s.count < max(enough, s.Repeats) {
		return s.matches(v)
	}
	return s.about != nil && !s.named && s.objects.of(v) != "" && s.matches(v)
}

func (s *tally) matches(v *view) bool {
	if !s.match.in(v.text) {
		return false
	}
	if s.about == nil {
		return true
	}
	object := s.objects.of(v)
	return object == "" || s.about.MatchString(object)
}

func (s *tally) record(v *view, sharers []*tally) {
	if s.count == 0 {
		s.sharers = slices.Clone(sharers)
	}
	s.sharers = slices.DeleteFunc(s.sharers, func(other *tally) bool { return !slices.Contains(sharers, other) })
	s.count, s.lastPiece = s.count+1, v.last
	if s.about != nil && !s.named && s.objects.of(v) != "" {
		// The line that names its object is the better evidence.
		s.named, s.evidence = true, nil
	}
	if len(s.evidence) < sourcesShown && !slices.ContainsFunc(s.evidence, func(e Evidence) bool { return e.Source == v.source }) {
		s.evidence = append(s.evidence, Evidence{
			Source: v.source, Line: v.line, Text: excerpt(v, s.match.Regexp), Signature: s.name, Reported: s.Reported,
		})
	}
}
