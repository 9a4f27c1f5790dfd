package report

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

// pageWidth is the column at which prose is wrapped.
const pageWidth = 100

// tone is how a piece of a result should strike the reader.
type tone string

const (
	neutral tone = "neutral"
	good    tone = "good"
	bad     tone = "bad"
	warning tone = "warning"
	quiet   tone = "quiet"
)

var colours = map[tone]string{neutral: "1", good: "32", bad: "1;31", warning: "33", quiet: "2"}

// columns is the width of w, or 0 when it is no terminal that takes escape sequences.
func columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}

// palette colours text, or leaves it alone when false.
type palette bool

func (p palette) paint(t tone, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + colours[t] + "m" + text + "\x1b[0m"
}

// sheet gathers text for a terminal, so that there is one write and one error.
type sheet struct {
	strings.Builder
	palette
	width int
}

func newSheet(w io.Writer) *sheet {
	if width := columns(w); width > 0 {
		return &sheet{palette: true, width: min(max(width, 40), pageWidth)}
	}
	return &sheet{width: pageWidth}
}

func (s *sheet) flush(w io.Writer) error {
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *sheet) line(parts ...string) {
	s.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

func (s *sheet) heading(text string) { s.line("\n", s.paint(neutral, text)) }

// prose wraps text after lead and indents the further lines to match. Lines that the text already has are kept.
func (s *sheet) prose(lead, text string) {
	indent := strings.Repeat(" ", runewidth.StringWidth(lead))
	for paragraph := range strings.Lines(strings.TrimSpace(text)) {
		for _, line := range wrap(paragraph, s.width-len(indent)) {
			s.line(lead, line)
			lead = indent
		}
	}
}

// wrap breaks text between words. A word that is longer than width stays whole.
func wrap(text string, width int) []string {
	return strings.Split(wordwrap.WrapString(oneLine(text), uint(max(width, 1))), "\n")
}

func pad(text string, width int) string { return runewidth.FillRight(text, width) }

// duration words a time with about as many digits as matter.
func duration(seconds float64) string {
	whole := int(math.Round(seconds))
	switch {
	case seconds < 9.95:
		return fmt.Sprintf("%.1fs", seconds)
	case whole < 60:
		return fmt.Sprintf("%ds", whole)
	case whole < 3600:
		return fmt.Sprintf("%dm%02ds", whole/60, whole%60)
	default:
		return fmt.Sprintf("%dh%02dm", whole/3600, whole%3600/60)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
