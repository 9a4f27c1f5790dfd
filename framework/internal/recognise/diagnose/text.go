package diagnose

import (
	"fmt"
	"io"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// WriteText writes the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	var p page
	switch {
	case r.Searched == 0:
		p.line(0, "No text was found to search.")
	case len(r.Matches) == 0:
		p.line(0, "No known failure matches. The cause may be another, or its lines may be elsewhere:")
		p.line(0, "try the logs of every Consul pod, init containers included, with `kubectl get events`.")
	case r.Matches[0].Confidence != Likely:
		p.line(0, "These lines have more than one cause. Confirm a match before you apply its fix.\n")
	}
	for i := range r.Matches {
		p.match(&r.Matches[i])
	}

	if len(r.Charts) > 0 {
		from := map[string]string{"flag": "--chart", "label": "a chart label in the input"}[r.ChartsFrom]
		p.line(0, "Chart %s, from %s.", strings.Join(r.Charts, " and "), from)
	}
	for _, out := range r.RuledOut {
		p.line(2, "This rules out %s, though some of its lines were seen.", out.Scenario)
	}
	for _, unread := range r.Unread {
		p.line(0, "%s: %s", unread.Source, unread.Reason)
	}
	if r.MoreUnread > 0 {
		p.line(0, "%d more inputs were skipped or ended early.", r.MoreUnread)
	}
	_, err := io.WriteString(w, mask.Printable(strings.TrimRight(p.String(), "\n"))+"\n")
	return err
}

type page struct{ strings.Builder }

// line writes indented text, which may have several lines.
func (p *page) line(indent int, format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		p.WriteString(strings.TrimRight(strings.Repeat(" ", indent)+line, " ") + "\n")
	}
}

// section writes a heading and its text, if there is any.
func (p *page) section(heading, text string) {
	if text = strings.TrimSpace(text); text != "" {
		p.line(2, "%s", heading)
		p.line(4, "%s", text)
	}
}

func (p *page) match(m *Match) {
	p.line(0, "%d. %s (%s): %s", m.Rank, m.Scenario, m.Confidence, m.Title)
	p.line(2, "Seen")
	for _, e := range m.Evidence {
		p.line(4, "%s:%d%s", e.Source, e.Line, remarks(e))
		p.line(6, "%s", e.Text)
	}
	if m.Confidence == Possible && len(m.SharedWith) > 0 {
		p.section("To tell it from "+strings.Join(m.SharedWith, ", "), m.Confirm)
	} else {
		p.section("To confirm", m.Confirm)
	}
	p.section("Cause", m.Cause)
	p.remedies("What works", m.Remedies, true)
	p.remedies("What does not work", m.Remedies, false)
	proven := "no run is on record"
	if len(m.Proven) > 0 {
		proven = "proven on chart " + strings.Join(m.Proven, ", ")
	}
	p.section("To reproduce ("+proven+")", m.Reproduce)
	p.line(0, "")
}

func remarks(e Evidence) string {
	var all []string
	if e.Count >= enough {
		all = append(all, fmt.Sprintf("%d or more such lines", enough))
	} else if e.Count > 1 {
		all = append(all, fmt.Sprintf("%d such lines", e.Count))
	}
	if e.Reported {
		all = append(all, "this wording is reported, not reproduced")
	}
	if all == nil {
		return ""
	}
	return " (" + strings.Join(all, "; ") + ")"
}

func (p *page) remedies(heading string, remedies []Remedy, helping bool) {
	for _, remedy := range remedies {
		if remedy.Claim.Helps() != helping {
			continue
		}
		if heading != "" {
			p.line(2, "%s", heading)
			heading = ""
		}
		p.line(4, "%s (%s)", remedy.Name, remedy.Claim)
		if remedy.Warning != "" {
			p.line(6, "WARNING, destroys data: %s", strings.TrimSpace(remedy.Warning))
		}
		if remedy.Why != "" {
			p.line(6, "%s", strings.TrimSpace(remedy.Why))
		}
		// They are not indented, since the end of a here-document must start its line.
		if helping && remedy.Commands != "" {
			p.line(0, "%s", strings.TrimSpace(remedy.Commands))
		}
	}
}
