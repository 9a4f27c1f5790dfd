package diagnose

import (
	"cmp"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// FailuresOf gives diagnosis its view of a catalogue, for a chart that may be unknown. Remedies are those for that chart,
// or else for the scenario's default. command is how the user starts this program.
func FailuresOf(catalog scenario.Catalog, chart, command string) []Failure {
	var failures []Failure
	for _, s := range catalog {
		failure := Failure{
			ID: s.ID, Title: s.Title, Cause: strings.TrimSpace(s.Cause), Signatures: s.Signatures,
			Charts: s.OccursOn(), Proven: s.Proven(), Reproduce: command + " --scenario " + s.ID,
		}
		if chart != "" && s.Expects(chart) == result.Reproduced {
			failure.Reproduce += " --chart " + chart
		}
		if len(s.Confirm) > 0 {
			shows := strings.Join(strings.Fields(s.Confirm[0].Shows), " ")
			failure.Confirm = strings.TrimSpace(s.Confirm[0].Run) + "\n# " + shows
		}
		on := cmp.Or(chart, s.Charts.Default)
		for _, r := range s.Remedies {
			if !r.When.Holds(on) {
				continue
			}
			remedy := Remedy{Name: r.Name, Claim: r.Claim, Why: strings.TrimSpace(r.Why), Commands: step.Shell(r.Parts(on, s.Target))}
			if r.DestroysData {
				remedy.Warning = "confirm the diagnosis, and save what you can (consul snapshot save), before you do this."
			}
			failure.Remedies = append(failure.Remedies, remedy)
		}
		failures = append(failures, failure)
	}
	return failures
}
