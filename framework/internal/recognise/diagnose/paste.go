package diagnose

import (
	"bufio"
	"io"
)

// readText searches one text. Each line is tried as it came, which is how a run sees it, and then as it was before
// a logger, a terminal or a forum changed it.
func (d *Diagnosis) readText(source string, r io.Reader) error {
	var (
		t               = d.tallies
		splitter        lineSplitter
		objects         objectTracker
		origins         = newOriginTracker(source)
		wrapped         wrappedLines
		cleaned, logged []byte
		v               view
	)
	lines := bufio.NewScanner(d.objects.Extract(source, r))
	lines.Buffer(d.buffer, len(d.buffer))
	lines.Split(splitter.split)
	for lines.Scan() {
		raw := lines.Bytes()
		if t.pieces++; len(raw) == 0 {
			wrapped.flush(t)
			continue
		}
		line, dirty := raw, needsCleaning(raw)
		if dirty {
			cleaned = clean(cleaned[:0], raw)
			line = cleaned
		}
		if !wrapped.continuedBy(line) {
			wrapped.flush(t)
		}
		objects.follow(line)

		from := v.origin // the rest of a long line has no prefix of its own
		if from == nil || splitter.line != v.line {
			from = origins.follow(line)
		}
		if from.container != "" {
			d.objects.Saw(timeOf(line))
		}
		v = view{text: raw, origin: from, line: splitter.line, first: t.pieces, last: t.pieces, cut: splitter.overlaps, object: objects.name}
		if v.cut {
			v.first--
		}
		d.search(&v)
		if logged = jsonAsText(logged[:0], raw); len(logged) > 0 {
			v.text = logged
			d.search(&v)
			continue
		}
		if v.text = line; dirty {
			d.search(&v)
		}
		wrapped.add(&v)
	}
	wrapped.flush(t)
	return lines.Err()
}
