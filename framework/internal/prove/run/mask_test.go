package run

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/prove/proof"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

func TestResultHoldsNoSecret(t *testing.T) {
	const secret = "a value with no telling shape"
	evidence := []result.Evidence{{Source: "pod/a", Text: secret}}
	p := &preparation{scenario: &scenario.Scenario{}, masker: &mask.Masker{}, notes: []string{secret}}
	p.masker.Add(secret)
	text, err := json.Marshal(p.assemble(proof.Outcome{
		Reason: secret, Evidence: evidence,
		Phases:   []result.Phase{{Detail: secret, Evidence: evidence}},
		Remedies: []result.Remedy{{Detail: secret, Evidence: evidence, CuredAfterSeconds: new(0.0)}},
	}, time.Now()))
	if err != nil || strings.Contains(string(text), secret) || strings.Count(string(text), mask.Hidden) != 7 {
		t.Errorf("want it masked in seven places; have %s, %v", text, err)
	}
}
