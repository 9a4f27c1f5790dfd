package lint

import (
	"fmt"
	"io"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// WriteText writes each finding under its file and line, as compilers do. command is how the user starts this program.
func (r *Report) WriteText(w io.Writer, command string) error {
	var text strings.Builder
	for _, f := range r.Findings {
		if f.File != "" {
			fmt.Fprintf(&text, "%s:%d: ", f.File, f.Line)
		}
		fmt.Fprintf(&text, "%s\n  %s\n", strings.TrimSuffix(string(f.Kind)+": "+f.Key, ": "), f.Message)
		if f.Scenario != "" {
			fmt.Fprintf(&text, "  See: %s show %s\n", command, f.Scenario)
		}
	}
	charts := "chart " + r.Chart
	if r.To != "" {
		charts = "the upgrade from " + charts + " to " + r.To
	}
	count := map[int]string{0: "No finding", 1: "1 finding"}[len(r.Findings)]
	if count == "" {
		count = fmt.Sprint(len(r.Findings), " findings")
	}
	fmt.Fprintf(&text, "%s for %s.\n", count, charts)
	_, err := io.WriteString(w, mask.Printable(text.String()))
	return err
}
