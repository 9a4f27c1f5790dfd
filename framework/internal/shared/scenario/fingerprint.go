package scenario

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// notPartOfTheExperiment are the keys of steps and remedies that only tell people something.
var notPartOfTheExperiment = []string{"when", "why", "instruction", "destroysData", "show", "undo"}

// Fingerprint identifies what the scenario does on a chart. An edit to its prose, or to steps for other charts, leaves it as
// it is, and so does the choice of names.
func (s *Scenario) Fingerprint(chart string) string {
	s, _ = s.For(labspec.DefaultTarget) // which is how it was first loaded
	digest := sha256.New()
	describe(digest, reflect.ValueOf(Scenario{
		Lab: s.Lab, Control: s.Control, Fault: s.Fault, Trigger: s.Trigger, Symptom: s.Symptom, Healthy: s.Healthy, Remedies: s.Remedies, Timing: s.Timing,
	}), chart)
	for _, use := range s.Plan(chart, nil, true).Signatures {
		_, _ = fmt.Fprintf(digest, "%q", s.Signatures[use.Value].Match)
	}
	_, _ = fmt.Fprint(digest, s.Expects(chart))
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}

// describe writes the keys that are set, by their names in the file. So a key that a later release adds changes nothing.
func describe(w io.Writer, v reflect.Value, chart string) {
	switch v.Kind() {
	case reflect.Pointer:
		describe(w, v.Elem(), chart)
	case reflect.Slice:
		_, _ = fmt.Fprint(w, "[")
		for i := range v.Len() {
			describe(w, v.Index(i), chart)
		}
		_, _ = fmt.Fprint(w, "]")
	case reflect.Struct:
		if when := v.FieldByName("When"); when.IsValid() && !labspec.Charts(when.String()).Holds(chart) {
			return
		}
		for _, field := range Fields(v.Type()) {
			if value := v.FieldByIndex(field.index); !value.IsZero() && !slices.Contains(notPartOfTheExperiment, field.Name) {
				_, _ = fmt.Fprint(w, field.Name, ":")
				describe(w, value, chart)
			}
		}
		_, _ = fmt.Fprint(w, ";")
	default:
		text, _ := json.Marshal(v.Interface()) // the loader admits nothing that cannot be written
		_, _ = w.Write(text)
	}
}
