package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// EvidenceFile stands beside a scenario.yaml. `reproduce evidence` writes it.
const EvidenceFile = "evidence.yaml"

// Evidence is what has been done with a scenario, by chart.
type Evidence struct {
	Proven map[string]Proof `json:"proven,omitempty"`
	// Checked holds the fingerprint with which the scenario passed `reproduce check --source`.
	Checked map[string]string `json:"checked,omitempty"`
}

// Proof is a whole run that ended as expected.
type Proof struct {
	Fingerprint string `json:"fingerprint"`
	Date        string `json:"date"`
	Kubernetes  string `json:"kubernetes"`
	Consul      string `json:"consul"`
	// Envoy is the proxy's image, if the chart needed one.
	Envoy string `json:"envoy,omitempty"`
	// Substituted holds the images that ran in place of the chart's own, by role.
	Substituted map[string]string `json:"substituted,omitempty"`
	AsPrinted   bool              `json:"asPrinted,omitempty"`
}

// loadEvidence reads the evidence in a folder, if there is any.
func (s *Scenario) loadEvidence(tree fs.FS, dir string) error {
	data, err := fs.ReadFile(tree, path.Join(dir, EvidenceFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = yaml.Unmarshal(data, &s.Evidence)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(filepath.Dir(s.At.File), EvidenceFile), err)
	}
	return nil
}

// Proven lists the charts on which the scenario, as it now is, has ended as expected, with any that its file lists itself.
func (s *Scenario) Proven() []string {
	return sortedCharts(s.Charts.Proven, s.Evidence.Proven, func(chart string, p Proof) bool { return p.Fingerprint == s.Fingerprint(chart) })
}

// Stale lists the charts on which it ended as expected before its experiment was changed.
func (s *Scenario) Stale() []string {
	return sortedCharts(nil, s.Evidence.Proven, func(chart string, p Proof) bool { return p.Fingerprint != s.Fingerprint(chart) })
}

// Checked lists the charts that the scenario, as it now is, has been compared with.
func (s *Scenario) Checked() []string {
	return sortedCharts(s.Charts.Checked, s.Evidence.Checked, func(chart, fingerprint string) bool { return fingerprint == s.Fingerprint(chart) })
}

func sortedCharts[T any](listed []string, entries map[string]T, counts func(chart string, entry T) bool) []string {
	charts := append([]string{}, listed...)
	for chart, entry := range entries {
		if counts(chart, entry) {
			charts = append(charts, chart)
		}
	}
	slices.SortFunc(charts, labspec.CompareCharts)
	return slices.Compact(charts)
}
