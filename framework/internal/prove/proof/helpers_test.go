package proof_test

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/consul-repro/consul-repro/framework/internal/prove/proof"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

// trial is the honest scenario, with some keys changed, in a world.
type trial struct {
	keys         keys
	world        *world
	chart        string
	untilSymptom bool
}

// ended is how a trial ended.
type ended struct {
	*result.Run
	world    *world
	panicked any
}

// run makes the trial in simulated time. However that ends, each lab must have been closed once.
func (tr trial) run(t *testing.T) ended {
	t.Helper()
	all, text := honest.with(tr.keys), ""
	for _, key := range slices.Sorted(maps.Keys(all)) {
		text += key + ": " + all[key] + "\n"
	}
	s, err := scenario.Parse([]byte(text), "scenario.yaml")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	w := tr.world
	if w == nil {
		w = &world{}
	}
	if w.chart = tr.chart; w.chart == "" {
		w.chart = affected
	}
	end := ended{Run: &result.Run{}, world: w}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		defer func() { end.panicked = recover() }()
		w.cancel = cancel
		proof.Experiment{
			Scenario: s, Chart: w.chart, Values: s.Values(w.chart), UntilSymptom: tr.untilSymptom, Open: w.open, Progress: w,
		}.Run(ctx, end.Run)
	})
	if end.panicked != nil && end.panicked != onPurpose {
		t.Fatalf("panic: %v", end.panicked)
	}
	for i, l := range w.labs {
		if len(l.closes) != 1 || l.closes[0] && i < len(w.labs)-1 {
			t.Errorf("lab %d of %d was closed with last = %v", i+1, len(w.labs), l.closes)
		}
	}
	return end
}

const onPurpose = "a panic on purpose"

func (e ended) String() string {
	text, _ := json.Marshal(e.Run)
	return string(text)
}

// want checks the exit code, the verdict, and what was observed of each remedy.
func (e ended) want(t *testing.T, code int, verdict result.Verdict, observed ...result.Outcome) ended {
	t.Helper()
	var have []result.Outcome
	for _, r := range e.Remedies {
		have = append(have, r.Observed)
	}
	if e.ExitCode() != code || e.Verdict != verdict || !slices.Equal(have, observed) {
		t.Errorf("want exit %d, %s, %v; have exit %d, %s, %v\n%s", code, verdict, observed, e.ExitCode(), e.Verdict, have, e)
	}
	return e
}

// says checks that the result gives a reason.
func (e ended) says(t *testing.T, text string) {
	t.Helper()
	if !strings.Contains(e.String(), text) {
		t.Errorf("the result does not say %q\n%s", text, e)
	}
}

func (e ended) usedLabs(t *testing.T, want int) {
	t.Helper()
	if len(e.world.labs) != want {
		t.Errorf("want %d labs; have %d: %q", want, len(e.world.labs), e.world.phases)
	}
}
