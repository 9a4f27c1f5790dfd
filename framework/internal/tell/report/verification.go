package report

import (
	"io"

	"github.com/consul-repro/consul-repro/framework/internal/shared/deep"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// Verification writes a look at a kept lab for a person to read.
func Verification(w io.Writer, v result.Verification) error {
	v = deep.MapStrings(v, mask.Printable)
	s, colour := newSheet(w), map[result.State]tone{result.StateHealthy: good, result.StateSymptom: bad, result.StateNeither: warning}
	s.line(s.paint(neutral, v.Lab), ": ", s.paint(colour[v.State], string(v.State)))
	s.prose("  ", v.Scenario+" on chart "+v.Chart)
	list := ""
	for _, check := range v.Checks {
		if check.List != list {
			list = check.List
			s.heading("The checks of " + list)
		}
		if check.Detail == "" {
			s.prose("  "+pad(check.Status, 9), check.At)
		} else {
			s.prose("  "+pad(check.Status, 9), check.Detail)
		}
		s.evidence("           ", check.Evidence)
	}
	return s.flush(w)
}
