package diagnose

import (
	"fmt"
	"io"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// WriteMarkdown writes the report as a reply to the person whose cluster it is.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var p reply
	if headline := r.headline(); headline != "" {
		p.paragraph("%s", strings.Join(strings.Fields(headline), " "))
	}
	for i := range r.Matches {
		p.match(&r.Matches[i])
	}
	if len(r.Leads) > 0 {
		p.paragraph("## Errors that no known failure explains")
		for _, lead := range r.Leads {
			p.block("text", fmt.Sprintf("%s%s\n%s", lead.Source, times(lead.Count), lead.Text))
		}
	}
	for _, near := range r.Nearest {
		p.paragraph("It may be worth reading `%s`: %s.", near.Scenario, near.Title)
	}
	if risks := r.riskLines(); risks != "" {
		p.paragraph("## " + risksHeading)
		p.block("text", risks)
	}
	if past := r.pastLines(); past != "" {
		p.paragraph("## Seen, and over")
		p.block("text", past)
	}
	if footnotes := r.footnotes(); len(footnotes) > 0 {
		p.paragraph("## What was read")
		p.block("text", strings.Join(footnotes, "\n"))
	}
	_, err := io.WriteString(w, mask.Printable(strings.TrimSpace(p.String()))+"\n")
	return err
}

type reply struct{ strings.Builder }

func (p *reply) paragraph(format string, args ...any) {
	if text := strings.TrimSpace(fmt.Sprintf(format, args...)); text != "" {
		p.WriteString(text + "\n\n")
	}
}

// block fences a text. All that comes from the input stands in one, so that none of it is read as Markdown.
func (p *reply) block(language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	p.paragraph("%s%s\n%s\n%s", fence, language, strings.TrimSpace(text), fence)
}

func (p *reply) match(m *Match) {
	p.paragraph("## %s", m.Title)
	p.paragraph("This is **%s** (`%s`). The commands below are for the release `%s` in the namespace `%s`.", m.Confidence, m.Scenario, m.Release, m.Namespace)
	var lines []string
	for _, e := range m.Evidence {
		lines = append(lines, e.place(), "  "+e.Text)
	}
	p.paragraph("### What we saw")
	p.block("text", strings.Join(lines, "\n"))
	p.paragraph("### Why it happens\n\n%s", m.Cause)
	if m.Confirm != "" {
		p.paragraph("### How to confirm it")
		p.block("sh", m.Confirm)
	}
	for _, remedy := range m.Remedies {
		if !remedy.Claim.Helps() {
			continue
		}
		p.paragraph("### %s (%s)", remedy.Name, remedy.Claim)
		if remedy.Warning != "" {
			p.paragraph("> **Warning, this destroys data:** %s", remedy.Warning)
		}
		if p.paragraph("%s", remedy.Why); remedy.Commands != "" {
			p.block("sh", remedy.Commands)
		}
	}
	heading := "### What does not help\n\n"
	for _, remedy := range m.Remedies {
		if !remedy.Claim.Helps() {
			p.paragraph("%s- **%s.** %s", heading, remedy.Name, strings.Join(strings.Fields(remedy.Why), " "))
			heading = ""
		}
	}
	p.paragraph("`%s` shows the failure and its fixes in a lab (%s).", m.Reproduce, m.proof())
}
