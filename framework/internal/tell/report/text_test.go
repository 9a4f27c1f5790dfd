package report

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

func text(t *testing.T, r *result.Run) string {
	t.Helper()
	var out strings.Builder
	if err := Text(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `acl-token-deleted: reproduced (defect), as expected
  The injector loses its ACL token after a liveness restart
  chart 0.49.4, Kubernetes 1.34.3, Consul 1.13.9, 1m35s

Symptom
  pod/injector
  | ` + symptom + `

Remedy                          Claimed     Observed
  Recreate the application pod  no-effect   no-effect
  Restart the injector          workaround  workaround
`
	if have := text(t, sample()); have != want {
		t.Errorf("have:\n%s\nwant:\n%s", have, want)
	}
}

func TestTextCases(t *testing.T) {
	instead := []result.Evidence{{Source: "pod/web", Text: "no route to host"}}
	for name, c := range map[string]struct {
		change       func(*result.Run)
		want, absent []string
	}{
		"unexpected": {func(r *result.Run) { r.Expected, r.AsExpected = result.NotAffected, false },
			[]string{"reproduced (defect), expected not-affected"}, []string{"as expected"}},
		"refuted": {func(r *result.Run) {
			r.AsExpected, r.Remedies[1].Claim, r.Remedies[1].Evidence = false, result.Fix, instead
		}, []string{"but 1 claim did not hold", "workaround  does not hold", "no route to host"}, []string{"as expected"}},
		"inconclusive remedy": {func(r *result.Run) { r.AsExpected, r.Remedies[1].Observed = false, result.InconclusiveOutcome },
			[]string{"but 1 claim could not be judged", "inconclusive  could not be judged"}, []string{"not hold", "as expected"}},
		"refuted and inconclusive": {func(r *result.Run) {
			r.AsExpected, r.Remedies[0].Observed, r.Remedies[1].Observed = false, result.Fix, result.InconclusiveOutcome
		}, []string{"but 1 claim did not hold and 1 claim could not be judged"}, nil},
		"different failure": {func(r *result.Run) {
			r.Remedies[0] = result.Remedy{Name: "x", Claim: result.DifferentFailure, Observed: result.DifferentFailure, Detail: "swapped", Evidence: instead}
		}, []string{"swapped", "no route to host"}, []string{"does not hold"}},
		"interrupted":  {func(r *result.Run) { r.Interrupted = true }, []string{"interrupted"}, []string{"reproduced", "as expected"}},
		"uncontrolled": {func(r *result.Run) { r.Controlled = false }, []string{"controlled: false"}, nil},
		"minimal":      {func(r *result.Run) { r.Chart = "minimal" }, []string{"nothing about a released"}, nil},
		"lab error": {func(r *result.Run) {
			r.Verdict, r.AsExpected, r.Controlled, r.Reason = result.LabError, false, false, "no engine"
		}, []string{"lab-error, this says nothing about Consul", "no engine"}, []string{"controlled", "defect"}},
		"kept": {func(r *result.Run) {
			r.KeptLabs, r.Output = []result.Kept{{Arm: "untreated", Name: "repro-1", Kubeconfig: "/a b/config", Containers: []string{"repro-1-node"}}}, "out/x"
		}, []string{"KUBECONFIG='/a b/config'", "docker exec -it repro-1-node", "reproduce clean repro-1", "out/x"}, nil},
		"changes to the lab": {func(r *result.Run) {
			r.Images = []result.Image{{Role: "envoy", Wanted: "envoy:1", Ran: "local:2"}, {Role: "node", Wanted: "same", Ran: "same"}}
			r.Overrides = []result.Override{{Key: "server.replicas", From: "5", To: "1", Reason: "one node"}}
			r.SpeedUps = []string{"short back-off"}
		}, []string{"envoy: local:2 in place of envoy:1", "server.replicas: 5 -> 1 (one node)", "Speed-ups  1 applied"}, []string{"same"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := sample()
			c.change(r)
			has(t, text(t, r), c.want...)
			lacks(t, text(t, r), c.absent...)
		})
	}
}

func TestTextWrapsProse(t *testing.T) {
	r, long := sample(), strings.Repeat("many words ", 30)+"end"
	r.Evidence, r.Reason, r.Notes = nil, long, []string{long}
	r.Remedies[0] = result.Remedy{Name: long, Claim: result.DifferentFailure, Observed: result.InconclusiveOutcome, Detail: long}
	out := text(t, r)
	for line := range strings.SplitSeq(out, "\n") {
		if len(line) > pageWidth {
			t.Errorf("%d columns: %s", len(line), line)
		}
	}
	if n := strings.Count(out, "many"); n != 4*30 {
		t.Errorf("%d of 120 words are left", n)
	}
}

func TestOneRunIsCleanedAndLeftAlone(t *testing.T) {
	r := hostileRun()
	isClean(t, text(t, r))
	var out strings.Builder
	if err := JSON(&out, r); err != nil {
		t.Fatal(err)
	}
	lacks(t, out.String(), secret, `\u001b`, `\u0000`)
	if !reflect.DeepEqual(r, hostileRun()) {
		t.Error("writing a run changed it")
	}
}

func TestJSON(t *testing.T) {
	r := sample()
	r.Remedies = nil
	var out strings.Builder
	if err := JSON(&out, r); err != nil {
		t.Fatal(err)
	}
	has(t, out.String(), `"remedies": []`)
	var back result.Run
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil {
		t.Fatal(err)
	}
	if back.Remedies = nil; !reflect.DeepEqual(&back, r) {
		t.Errorf("have %+v, want %+v", back, r)
	}
}
