package chartcheck

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// WriteText writes a table of the reports, and then each finding.
func WriteText(w io.Writer, reports []Report) error {
	table := "SCENARIO\tCHART\tRESULT\tRELEASES\tSELECTIONS\tTEXTS\tUNCHECKED\n"
	var findings strings.Builder
	for _, r := range reports {
		outcome := "fits"
		switch {
		case !r.Applicable:
			table += fmt.Sprintf("%s\t%s\tnot-applicable\t-\t-\t-\t-\n", r.Scenario, r.Chart)
			continue
		case len(r.Findings) > 0:
			outcome = "DOES NOT FIT"
			fmt.Fprintf(&findings, "\n%s on %s\n", r.Scenario, r.Chart)
		}
		table += fmt.Sprintf("%s\t%s\t%s\t%d\t%d\t%d\t%d\n", r.Scenario, r.Chart, outcome, r.Releases, r.Selections, r.Texts, len(r.Unchecked))
		for _, finding := range r.Findings {
			fmt.Fprintf(&findings, "  %s: %s\n", finding.At, finding.Text)
		}
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, table); err != nil {
		return err
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s\nNo cluster was made: this says nothing of whether a failure exists on a chart.\n", mask.Printable(mask.Text(findings.String())))
	return err
}
