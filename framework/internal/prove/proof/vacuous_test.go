package proof_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// Each test here has steps that run without an error, and do not do what their scenario says.

func TestStepsThatWhenFiltersOut(t *testing.T) {
	const elsewhere = "{when: minimal, exec: {node: control-plane, run: mend}}"
	for _, steps := range []string{"[" + elsewhere + "]", "[" + elsewhere + ", wait: [object: {of: pod/injector}]]"} {
		trial{keys: remedies("claim: no-effect, do: " + steps)}.run(t).
			want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "when leaves the remedy no step").usedLabs(t, 1)
	}
	noRecreate := keys{"fault": "{kind: state, landed: [object: {of: pod/injector}], recreate: [" + elsewhere + "]}"}
	trial{keys: fromTheStart.with(noRecreate).with(remedies(remedy("fix", "restart")))}.run(t).
		want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "when leaves recreate no step")
	noFault := keys{"fault": "{kind: event, do: [" + elsewhere + "], landed: [object: {of: pod/injector}]}"}
	trial{keys: noFault, chart: fixed}.run(t).want(t, 1, result.Inconclusive).says(t, "when leaves the fault no step").usedLabs(t, 0)
}

func TestHelmKeyThatTheChartLacks(t *testing.T) {
	ignored := []string{"client.typo"}
	trial{keys: remedies("claim: no-effect, do: [helm: {values: {client: {typo: 1}}}]"), ignoredKeys: ignored}.run(t).
		want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "no value client.typo")
	trial{keys: remedies("claim: no-effect, do: [helm: {values: {client: {typo: 1}}, unknownKeys: [client.typo]}]"), ignoredKeys: ignored}.run(t).
		want(t, 0, result.Reproduced, result.NoEffect)
}

func recreating(steps string) keys {
	return fromTheStart.with(keys{"fault": "{kind: state, landed: [object: {of: pod/injector}], recreate: " + steps + "}"})
}

func TestRecreateThatReplacesNothing(t *testing.T) {
	for _, steps := range []string{do("nothing"), "[wait: [object: {of: pod/injector}]]"} {
		trial{keys: recreating(steps).with(remedies(remedy("fix", "restart")))}.run(t).
			want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "everything as it was")
	}
}

func TestConfirmLooksAtThePodsThatItRecreated(t *testing.T) {
	// The remedy mends the victim's pod and every later workload, but not the template from which the victim comes back.
	w := &world{ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken && pod.UID != "web-1/1" }}
	k := recreating(do("replace-app")).with(remedies(remedy("fix", "mend"))).with(keys{"symptom": "[pod: {pods: app=web, lacks: Ready}]"})
	trial{keys: k, world: w}.run(t).want(t, 1, result.Reproduced, result.Workaround)
	trial{keys: k}.run(t).want(t, 0, result.Reproduced, result.Fix)
}

func TestControlOfAFaultInTheTrigger(t *testing.T) {
	k := keys{
		"control": honest["trigger"],
		"trigger": "[exec: {node: control-plane, run: fail-probe}, " + honest["trigger"][1:],
		"fault":   "{kind: state, landed: [event: {pods: component=injector, reason: Unhealthy}]}",
	}
	if end := (trial{keys: k, untilSymptom: true}).run(t).want(t, 0, result.Reproduced); !end.Controlled {
		t.Error("the run is not controlled")
	}
	trial{keys: k.with(keys{"control": k["trigger"]})}.run(t).want(t, 1, result.Inconclusive).says(t, "the symptom is there before the fault")
}

func TestMistakeShowsWithinSeconds(t *testing.T) {
	for says, k := range map[string]keys{
		"no such key: nope":       {"healthy": "[object: {of: pod/injector, expect: it.spec.nope == 1}]"},
		"no such key: phaze":      {"symptom": "[object: {of: pod/injector, expect: it.status.phaze == 'Failed'}]"},
		"has no kind":             {"lab": "{after: [wait: [object: {of: po}]]}"},
		"typo: not found":         {"healthy": "[command: {node: control-plane, run: typo}]"},
		"no check applies to cha": {"healthy": "[{when: minimal, object: {of: pod}}]"},
	} {
		end := trial{keys: k.with(everyPart), world: &world{room: 1}}.run(t)
		end.want(t, 1, result.Inconclusive, result.Skipped, result.Skipped, result.Skipped).says(t, "a mistake in the scenario").says(t, says)
		if end.took > 25*time.Second {
			t.Errorf("%s took %s of simulated time to show", says, end.took)
		}
	}
	// A status that Kubernetes has yet to fill in is no mistake.
	early := keys{"lab": "{after: [wait: [object: {of: pod/injector, expect: it.status.podIP != ''}]]}"}
	trial{keys: early}.run(t).want(t, 1, result.Inconclusive).says(t, "after 3m0s")
}

func TestPodThatNeverGetsReadyIsShownWithItsErrors(t *testing.T) {
	w := &world{
		ready: func(*lab, *corev1.Pod) bool { return false },
		logs: func(l *lab) string {
			if l.clock.Unix()%30 == 0 {
				return "[ERROR] cannot open the data directory"
			}
			return "routine"
		},
	}
	trial{world: w}.run(t).want(t, 1, result.Inconclusive).says(t, `"source":"pod/injector/main","text":"[ERROR] cannot open the data directory"`)
}
