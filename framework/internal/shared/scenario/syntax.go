package scenario

import (
	"bytes"
	"regexp"
	"slices"
	"sort"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

var syntaxPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// syntax reports a parser's error at the first character of the line that causes it. The parser names no line for some
// errors, and the start of the enclosing block for others, so this finds how few lines give the same error.
func (d *decoder) syntax(err error, data []byte) {
	if text, _, bad := transform.Bytes(unicode.BOMOverride(transform.Nop), data); bad == nil {
		data = text
	}
	lines := slices.Collect(bytes.Lines(data))
	i := sort.Search(len(lines)-1, func(last int) bool {
		return parseError(bytes.Join(lines[:last+1], nil)).Error() == err.Error()
	})
	at, message := step.Position{File: d.file, Line: 1, Column: 1}, syntaxPrefix.ReplaceAllString(err.Error(), "")
	if len(lines) > 0 {
		rest := bytes.TrimLeft(lines[i], " ")
		at.Line, at.Column = i+1, 1+len(lines[i])-len(rest)
		switch {
		case bytes.HasPrefix(rest, []byte("\t")):
			message = "the line is indented with a tab; use spaces"
		case bytes.HasPrefix(rest, []byte("```")):
			message = "the line is a Markdown fence; remove it"
		case bytes.ContainsRune(rest, '\u00a0') || i > 0 && bytes.ContainsRune(lines[i-1], '\u00a0'):
			message += "; this line or the one above has a no-break space, as text from a web page often does"
		}
	}
	d.problems.add(at, "not valid YAML: %s", message)
}

// parseError returns what ends the parsing of text, which is io.EOF if it is valid.
func parseError(text []byte) error {
	for stream := yaml.NewDecoder(bytes.NewReader(text)); ; {
		if err := stream.Decode(&yaml.Node{}); err != nil {
			return err
		}
	}
}
