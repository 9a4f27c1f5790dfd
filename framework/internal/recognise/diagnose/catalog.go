package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// FailuresOf gives diagnosis its view of a catalogue. command is how the user starts this program.
func FailuresOf(catalog scenario.Catalog, command string) (failures []Failure) {
	for _, s := range catalog {
		failure := failureOf(s, "", command)
		failure.For = func(target labspec.Target, chart string) (Failure, error) {
			named, err := s.For(target)
			if err != nil {
				return Failure{}, err
			}
			return failureOf(named, chart, command), nil
		}
		failures = append(failures, failure)
	}
	return failures
}

// KindsOf lists the kinds of object that the detectors of a catalogue read.
func KindsOf(catalog scenario.Catalog) (kinds []string) {
	for _, s := range catalog {
		kinds = append(kinds, s.Detect.Kinds()...)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// failureOf takes the remedies for a chart or, if that is unknown, for the scenario's default.
func failureOf(s *scenario.Scenario, chart, command string) Failure {
	failure := Failure{
		ID: s.ID, Title: s.Title, Cause: strings.TrimSpace(s.Cause), Words: s.Words(), Signatures: s.Signatures, Detect: s.Detect,
		Detected: Confidence(s.Detected), Charts: s.OccursOn(), Proven: s.Proven(), Reproduce: command + " --scenario " + s.ID,
	}
	if chart != "" && s.Expects(chart) == result.Reproduced {
		failure.Reproduce += " --chart " + chart
	}
	if len(s.Confirm) > 0 {
		shows := strings.Join(strings.Fields(s.Confirm[0].Shows), " ")
		failure.Confirm = strings.TrimSpace(s.Confirm[0].Run) + "\n# " + shows
	}
	on := cmp.Or(chart, s.Charts.Default)
	var destructive []Remedy
	for _, r := range s.Remedies {
		remedy := Remedy{Name: r.Name, Claim: r.Claim, Why: strings.TrimSpace(r.Why), Commands: step.Shell(r.Parts(on, s.Target))}
		switch {
		case !r.When.Holds(on):
		case r.DestroysData:
			remedy.Warning = "confirm the diagnosis, and save what you can (consul snapshot save), before you do this."
			destructive = append(destructive, remedy)
		default:
			failure.Remedies = append(failure.Remedies, remedy)
		}
	}
	failure.Remedies = append(failure.Remedies, destructive...)
	return failure
}
