package scenario

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// syntax reports the parser's error at the line that it names, which may be the start of the enclosing block.
func (d *decoder) syntax(err error, data []byte) {
	parts := syntaxError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	message := parts[2]
	if strings.Contains(message, "cannot start any token") {
		message += " (a tab in the indentation, a Markdown fence, or an unquoted @ or %)"
	} else if bytes.ContainsRune(data, '\u00a0') {
		message += " (the file has a no-break space, as text from a web page often does)"
	}
	d.problems.add(step.Position{File: d.file, Line: max(line, 1), Column: 1}, "not valid YAML: %s", message)
}
