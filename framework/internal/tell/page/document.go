// Package page turns scenarios into text for people: a page for each, the index of a catalogue, and the reference of
// the format.
package page

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// document is text under way, as Markdown or for a terminal. Prose is Markdown in both.
type document struct {
	// chart, unless empty, is the reader's.
	chart string
	// width is the terminal's, or 0 for Markdown.
	width  int
	blocks []string
}

func (d *document) String() string { return mask.Printable(strings.Join(d.blocks, "\n\n") + "\n") }

func (d *document) add(block string) { d.blocks = append(d.blocks, block) }

func (d *document) heading(level int, text string) {
	switch text = oneLine(text); {
	case d.width == 0:
		d.add(strings.Repeat("#", level) + " " + noHTML(text))
	case level == 2:
		d.add(strings.ToUpper(text))
	case level == 3:
		d.add(d.wrap("* ", text))
	default:
		d.add(d.wrap("", text))
	}
}

// paragraphStart finds the line breaks that an author means: blank lines, and the items of a list.
var paragraphStart = regexp.MustCompile(`\n\s*\n|\n([-*] )`)

func (d *document) prose(text string) {
	switch text = strings.TrimSpace(text); {
	case text == "":
	case d.width == 0:
		d.add(noHTML(text))
	default:
		for paragraph := range strings.SplitSeq(paragraphStart.ReplaceAllString(text, "\n\n$1"), "\n\n") {
			d.add(d.wrap("  ", paragraph))
		}
	}
}

// note is prose that must not be overlooked.
func (d *document) note(label, text string) {
	if d.width == 0 {
		d.add("> **" + label + ":** " + noHTML(oneLine(text)))
	} else {
		d.add(d.wrap("  ", strings.ToUpper(label)+": "+text))
	}
}

func (d *document) list(items []string) {
	var lines []string
	for _, item := range items {
		if d.width == 0 {
			lines = append(lines, "- "+noHTML(oneLine(item)))
		} else {
			lines = append(lines, d.wrap("  - ", item))
		}
	}
	if lines != nil {
		d.add(strings.Join(lines, "\n"))
	}
}

// code is neither wrapped nor indented, so that a here-document can be copied.
func (d *document) code(language, text string) {
	switch text = strings.TrimSpace(text); {
	case text == "":
	case d.width == 0:
		fence := backticks(text, 3)
		d.add(fence + language + "\n" + text + "\n" + fence)
	default:
		d.add(text)
	}
}

// table is for Markdown only.
func (d *document) table(head []string, rows [][]string) {
	line := func(cells []string) string {
		text := "|"
		for _, cell := range cells {
			text += " " + strings.ReplaceAll(noHTML(oneLine(cell)), "|", `\|`) + " |"
		}
		return text
	}
	lines := []string{line(head), "|" + strings.Repeat("---|", len(head))}
	for _, row := range rows {
		lines = append(lines, line(row))
	}
	d.add(strings.Join(lines, "\n"))
}

func (d *document) wrap(lead, text string) string {
	wrapped := wordwrap.WrapString(oneLine(text), uint(d.width-len(lead)))
	return lead + strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", len(lead)))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var codeOrTag = regexp.MustCompile("(?s)```.*?```|``.*?``|`[^`]*`|<[A-Za-z/!?]")

// noHTML keeps a word such as <name> from being read as a tag, which would hide it.
func noHTML(text string) string {
	return codeOrTag.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '<' {
			return "&lt;" + match[1:]
		}
		return match
	})
}

// backticks returns a run of them that text does not hold.
func backticks(text string, least int) string {
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}

// literal makes a code span.
func literal[T ~string](value T) string {
	text := oneLine(string(value))
	if run := backticks(text, 1); len(run) > 1 {
		return fmt.Sprintf("%s %s %s", run, text, run)
	}
	return "`" + text + "`"
}
