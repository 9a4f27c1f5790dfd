package report

import (
	"strings"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

const (
	secret  = "3f2c9a1e-7b44-4d0a-9c55-0e8d6a1b2c3d"
	symptom = `[ERROR] controller.endpoints: failed to register service: error="Unexpected response code: 403 (ACL not found)"`
	// hostile is a log line that means something in every format.
	hostile = "</pre></td><script>alert(1)</script> ]]> &amp; `x` ``` | [a](javascript:b) ![i](http://h/i) \x1b[2J\x1b]0;t\x07\r\x00\u202e\xff\uffff" +
		" token=\x1b[1m" + secret + "\n```\n# heading\n::error::x\n<img src=x onerror=y>"
)

func sample() *result.Run {
	return &result.Run{
		FormatVersion: result.FormatVersion, Scenario: "acl-token-deleted", Nature: "defect",
		Title: "The injector loses its ACL token after a liveness restart",
		Chart: "0.49.4", Kubernetes: "1.34.3", Consul: "1.13.9",
		Verdict: result.Reproduced, Expected: result.Reproduced, AsExpected: true, Controlled: true,
		Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Seconds: 95,
		Phases: []result.Phase{
			{Name: "cluster", Seconds: 12}, {Name: "install", Seconds: 21}, {Name: "control", Seconds: 8},
			{Name: "fault", Seconds: 20}, {Name: "observe", Seconds: 14, Evidence: []result.Evidence{{Source: "pod/injector", Text: symptom}}},
			{Name: "remedy: Restart the injector", Seconds: 18}, {Name: "cleanup", Seconds: 2},
		},
		Evidence: []result.Evidence{{Source: "pod/injector", Text: symptom}},
		Remedies: []result.Remedy{
			{Name: "Recreate the application pod", Claim: result.NoEffect, Observed: result.NoEffect},
			{Name: "Restart the injector", Claim: result.Workaround, Observed: result.Workaround},
		},
	}
}

// hostileRun holds the hostile line in every field of free text.
func hostileRun() *result.Run {
	evidence := []result.Evidence{{Source: hostile, Text: hostile}}
	return &result.Run{
		FormatVersion: result.FormatVersion, Scenario: hostile, Title: hostile, Nature: hostile,
		Chart: hostile, ChartOrigin: hostile, Kubernetes: hostile, Consul: hostile,
		Verdict: result.Inconclusive, Expected: hostile, Reason: hostile, Evidence: evidence,
		Phases:    []result.Phase{{Name: hostile, Seconds: 1, Failed: true, Detail: hostile, Evidence: evidence}},
		Remedies:  []result.Remedy{{Name: hostile, Claim: hostile, Observed: hostile + "!", Detail: hostile, Evidence: evidence}},
		Images:    []result.Image{{Role: hostile, Wanted: hostile, Ran: hostile + "!"}},
		Overrides: []result.Override{{Key: hostile, From: hostile, To: hostile, Reason: hostile}},
		SpeedUps:  []string{hostile}, Notes: []string{hostile}, Output: hostile,
		KeptLabs: []result.Kept{{Arm: hostile, Name: hostile, Kubeconfig: hostile, Containers: []string{hostile}}},
	}
}

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			t.Errorf("%q is in:\n%q", bad, text)
		}
	}
}

func isClean(t *testing.T, text string) {
	t.Helper()
	lacks(t, text, secret, "\x1b", "\r", "\x00", "\x07", "\u202e", "\xff")
}
