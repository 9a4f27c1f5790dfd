package cli

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/diagnose"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/signature"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// leastLikely is how many scenarios must be likely from their own snapshot. The others have nothing in the cluster that
// tells them from their look-alikes.
const leastLikely = 41

// showsOnlyInConsul is true of a defect that leaves no sign in Kubernetes or in a log. Lint tells of it.
func showsOnlyInConsul(s *scenario.Scenario) bool {
	return logsNothing(s) && len(s.Detect) == 0 && s.Exposed != nil
}

// logsNothing is true if no line that a run asserts is a sign of the failure.
func logsNothing(s *scenario.Scenario) bool {
	return !slices.ContainsFunc(s.Plan(s.Charts.Default, nil, true).Signatures, func(use step.Use[string]) bool {
		return s.Signatures[use.Value].Strength != signature.None
	})
}

// Every snapshot meets the whole catalogue, so each scenario tests the detectors and signatures of all the others.
func TestSnapshotsAreDiagnosed(t *testing.T) {
	catalog, failures, likely := builtInCatalog(t), builtInFailures(t), 0
	diagnosed := func(t *testing.T, folder string) *diagnose.Report {
		t.Helper()
		diagnosis, err := diagnose.New(failures)
		if err == nil {
			err = diagnosis.ReadPath(t.Context(), folder)
		}
		if err != nil {
			t.Fatalf("`reproduce record` makes the snapshots: %v", err)
		}
		return reportOf(t, diagnosis)
	}

	for _, s := range catalog {
		samples := filepath.Join(filepath.Dir(s.At.File), "samples")
		t.Run(s.ID+"/broken", func(t *testing.T) {
			report := diagnosed(t, filepath.Join(samples, "broken"))
			if showsOnlyInConsul(s) {
				if slices.ContainsFunc(report.Matches, func(m diagnose.Match) bool { return m.Scenario != s.ID }) {
					t.Errorf("it is taken for another failure:%s", listMatches(report))
				}
				return
			}
			if len(report.Matches) == 0 && slices.ContainsFunc(report.Risks, func(risk diagnose.Risk) bool { return risk.Scenario == s.ID }) {
				return // Only the application's own log shows the failure.
			}
			own := matchOf(report, s.ID)
			if own == nil || own.Rank != 1 || own.Detected != (len(s.Detect) > 0) {
				t.Fatalf("the scenario is not first, or its detector did not pass: have%s", listMatches(report))
			}
			if own.Confidence == diagnose.Likely {
				likely++
			}
			for _, other := range report.Matches {
				if other.Scenario != s.ID && (other.Rank == 1 || other.Confidence == diagnose.Likely) {
					t.Errorf("%s ties with it, or is likely too: have%s", other.Scenario, listMatches(report))
				}
			}
		})

		entries, _ := os.ReadDir(samples)
		healthy := slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() || entry.Name() == "broken" })
		if len(healthy) == 0 {
			t.Errorf("%s has no snapshot of a healthy lab", s.ID)
		}
		for _, folder := range healthy {
			t.Run(s.ID+"/"+folder.Name(), func(t *testing.T) {
				if report := diagnosed(t, filepath.Join(samples, folder.Name())); len(report.Matches) > 0 {
					t.Errorf("a healthy lab has a current failure:%s", listMatches(report))
				}
			})
		}
	}
	if t.Logf("%d of %d are likely", likely, len(catalog)); likely < leastLikely {
		t.Errorf("want at least %d", leastLikely)
	}
}
