package run

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

func TestResultHoldsNoSecret(t *testing.T) {
	const secret = "a value with no telling shape"
	evidence := []result.Evidence{{Source: "pod/a", Text: secret}}
	r := &runner{run: &result.Run{
		Reason: secret, Evidence: evidence,
		Phases:   []result.Phase{{Detail: secret, Evidence: evidence}},
		Remedies: []result.Remedy{{Detail: secret, Evidence: evidence}},
	}}
	r.masker.Add(secret)
	r.maskResult()
	text, err := json.Marshal(r.run)
	if err != nil || strings.Contains(string(text), secret) || strings.Count(string(text), mask.Hidden) != 6 {
		t.Errorf("want it masked in six places; have %s, %v", text, err)
	}
}
