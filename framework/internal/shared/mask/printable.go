package mask

import (
	"regexp"
	"strings"
	"unicode"
)

var escapes = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// Printable removes what a terminal would obey instead of showing: escape sequences, control characters other than
// newline and tab, changes of writing direction, and other characters of no width.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)) {
			return -1
		}
		return r
	}, escapes.ReplaceAllString(text, ""))
}
