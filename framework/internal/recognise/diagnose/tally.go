package diagnose

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
)

// enough is where counting stops. A log that repeats one error for hours then costs no more than a healthy one.
const enough = 100

// view is one reading of some input: a line as it came or cleaned up, or wrapped lines joined.
type view struct {
	text   []byte
	origin *origin
	line   int
	// first and last number the pieces of input that the text covers, so that no piece is counted twice.
	first, last int
	// cut marks a text that starts in the middle of a long line.
	cut bool
	// object names what the surrounding lines describe.
	object string
	// objectIsCertain says that the text was made from that object, whatever others it names.
	objectIsCertain bool
}

// tally is what was seen of one signature.
type tally struct {
	signature.Signature
	failure     int
	name        string
	match       *pattern
	about, from *regexp.Regexp
	objects     objectFinder
	// Each of these is nil if the signature sets no such condition, and else says whether a line matched it.
	with, doubt, unless *bool

	sightings []*sighting
	// sharers are the signatures that matched every line that this one matched.
	sharers   []*tally
	lastPiece int
}

type tallies struct {
	filter   *filter
	all      []*tally
	versions versions
	errors   errorLines
	objects  objectFinder
	// contexts holds one flag for each expression, since many signatures ask for the same.
	contexts map[string]*bool
	hits     []*tally
	pieces   int
}

func newTallies() *tallies {
	t := &tallies{filter: newFilter(), contexts: map[string]*bool{}, objects: newObjectFinder()}
	t.versions.watch(t.filter)
	t.errors.watch(t.filter)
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
	if sig.Over != "" {
		var over *pattern
		if over, err = t.filter.add(sig.Over, func(v *view) { s.end(v, over) }); err != nil {
			return err
		}
	}
	var bad [5]error
	s.about, bad[0] = optionalRegexp(sig.About)
	s.from, bad[1] = optionalRegexp(sig.From)
	s.with, bad[2] = t.context(sig.With)
	s.doubt, bad[3] = t.context(sig.Doubt)
	s.unless, bad[4] = t.context(sig.Unless)
	return cmp.Or(bad[:]...)
}

func optionalRegexp(source string) (*regexp.Regexp, error) {
	if source == "" {
		return nil, nil
	}
	return regexp.Compile(source)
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
	sharers := t.matching(v)
	for _, s := range t.hits {
		s.record(v, sharers)
	}
}

// matching returns the signatures that match the view last searched, also those that are no longer counted.
func (t *tallies) matching(v *view) (matching []*tally) {
	for _, s := range t.all {
		if s.match.possible && (slices.Contains(t.hits, s) || s.matches(v)) {
			matching = append(matching, s)
		}
	}
	return matching
}

// wants reports whether the view matches and would add to what is known. Of a container's log the last lines always do.
func (s *tally) wants(v *view) bool {
	seen := v.origin.sightings[s]
	if seen == nil || seen.count < max(enough, s.Repeats) || v.origin.container != "" {
		return s.matches(v)
	}
	return s.about != nil && !seen.named && s.objects.of(v) != "" && s.matches(v)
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
	if s.lastPiece == 0 {
		s.sharers = slices.Clone(sharers)
	}
	s.sharers, s.lastPiece = slices.DeleteFunc(s.sharers, func(other *tally) bool { return !slices.Contains(sharers, other) }), v.last

	seen := v.origin.sightings[s]
	if seen == nil {
		if seen = (&sighting{origin: v.origin}); v.origin.sightings == nil {
			v.origin.sightings = map[*tally]*sighting{}
		}
		v.origin.sightings[s], s.sightings = seen, append(s.sightings, seen)
	}
	seen.add(v)
	if s.about != nil && !seen.named && s.objects.of(v) != "" {
		// The line that names its object is the better evidence.
		seen.named, seen.first.view, seen.first.text = true, *v, slices.Clone(v.text)
	}
}

// end closes the origin's sighting if the view shows it to be over. Only the last of an origin that ended is kept.
func (s *tally) end(v *view, over *pattern) {
	seen := v.origin.sightings[s]
	if seen == nil || s.lastPiece >= v.first || !over.in(v.text) {
		return
	}
	s.sightings = slices.DeleteFunc(s.sightings, func(other *sighting) bool { return other.origin == v.origin && other.endedBy != "" })
	seen.endedBy = excerpt(v, over.Regexp)
	delete(v.origin.sightings, s)
}
