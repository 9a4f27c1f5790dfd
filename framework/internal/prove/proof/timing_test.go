package proof_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// Each test here is about a truth that only time shows.

// inEveryShape runs a test for each shape of fault, side by side and with room for one lab.
func inEveryShape(t *testing.T, test func(t *testing.T, run func(k keys, hidden truth) ended)) {
	for name, shape := range faultShapes {
		for _, room := range []int{0, 1} {
			t.Run(fmt.Sprint(name, ", room ", room), func(t *testing.T) {
				test(t, func(k keys, hidden truth) ended {
					return trial{keys: shape.with(k), world: &world{truth: hidden, room: room}}.run(t)
				})
			})
		}
	}
}

func TestSlowCureIsNotCreditedToAnotherRemedy(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		run(remedies(remedy("no-effect", "mend@30s"), remedy("fix", "nothing")), truth{}).
			want(t, 1, result.Reproduced, result.Fix, result.NoEffect).says(t, "no effect within 3m0s")
	})
}

func TestSlowCureIsAFix(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		for _, seconds := range []float64{0, 30, 100} {
			k := remedies(remedy("no-effect", "nothing"), remedy("fix", fmt.Sprintf("mend@%vs", seconds)))
			end := run(k, truth{}).want(t, 0, result.Reproduced, result.NoEffect, result.Fix).says(t, "cured after")
			if cured := end.Remedies[1].CuredAfterSeconds; cured == nil || *cured < seconds || *cured > seconds+5 {
				t.Errorf("the cure took %vs; have %s", seconds, end)
			}
			if least := max(45, seconds); end.Remedies[0].WatchedSeconds < least || end.Window.Seconds() < least || end.Untreated.Seconds() < least {
				t.Errorf("the other arms were watched for less than %vs: %s", least, end)
			}
		}
	})
}

func TestWindowStretchesForEveryRemedy(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		run(remedies(remedy("no-effect", "mend@100s"), remedy("fix", "mend@100s")), truth{}).want(t, 1, result.Reproduced, result.Fix, result.Fix)
	})
}

func TestWindowIsTheAuthorsAndNotTheTimeout(t *testing.T) {
	late := remedies(remedy("no-effect", "mend@70s"))
	trial{keys: late}.run(t).want(t, 0, result.Reproduced, result.NoEffect).says(t, "no effect within 45s")
	for _, timing := range []string{"{window: 90s}", "{patience: 90s}"} {
		trial{keys: late.with(keys{"timing": timing})}.run(t).want(t, 1, result.Reproduced, result.Fix)
	}
	trial{keys: remedies(remedy("no-effect", "mend@30s")).with(keys{"timing": "{timeout: 10s, patience: 1s}"})}.run(t).want(t, 1, result.Reproduced, result.Fix)
}

func TestANewInjectorIsNotJudgedWhileItWaitsForItsLease(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		waits := truth{handover: 90 * time.Second}
		run(remedies(remedy("fix", "mend")), waits).want(t, 0, result.Reproduced, result.Fix)
		run(remedies(remedy("workaround", "restart")), waits).want(t, 0, result.Reproduced, result.Workaround)
		run(remedies(remedy("no-effect", "mend recreate")), waits).want(t, 1, result.Reproduced, result.Fix)
		run(remedies(remedy("no-effect", "recreate")), waits).want(t, 0, result.Reproduced, result.NoEffect)
	})
}

func TestALeaseThatCannotBeReadKeepsTheWindowOpen(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		unseen := truth{handover: 90 * time.Second, leaseUnreadable: true}
		run(remedies(remedy("no-effect", "mend recreate")), unseen).want(t, 1, result.Reproduced, result.Fix)
	})
}

func TestFaultThatEndsByItself(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		for _, lasts := range []time.Duration{20 * time.Second, 35 * time.Second, 100 * time.Second, 170 * time.Second} {
			run(remedies(remedy("fix", "nothing")), truth{endsAfter: lasts}).
				want(t, 1, result.Inconclusive, result.InconclusiveOutcome).says(t, "the fault ends by itself")
		}
		run(nil, truth{endsAfter: 35 * time.Second}).want(t, 1, result.Inconclusive).says(t, "the fault ends by itself")
		// One that outlasts a true cure by far does not spoil it.
		run(remedies(remedy("fix", "mend")), truth{endsAfter: 150 * time.Second}).want(t, 0, result.Reproduced, result.Fix)
	})
}

func TestTriggerThatCures(t *testing.T) {
	// Whatever the remedy, the third run of the trigger ends the failure.
	w := &world{ready: func(l *lab, pod *corev1.Pod) bool {
		if pod.Name == "web-3" {
			l.broken, l.mended = false, true
		}
		return !l.broken
	}}
	trial{keys: remedies(remedy("fix", "nothing")), world: w}.run(t).want(t, 1, result.Inconclusive, result.InconclusiveOutcome).says(t, "ends by itself")
}

func TestFaultThatBitesLate(t *testing.T) {
	late := truth{onset: 20 * time.Second}
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		run(keys{"charts": "{default: 1.0.0, affected: <1.0.0}"}, late).want(t, 1, result.Reproduced)
		run(remedies(remedy("fix", "restart"), remedy("prevention", "nothing"), remedy("fix", "mend")), late).
			want(t, 1, result.Reproduced, result.Workaround, result.NoEffect, result.Fix)
		// A prevention must outlast an onset that is beyond the window.
		run(remedies(remedy("prevention", "nothing")), truth{onset: 70 * time.Second}).want(t, 1, result.Reproduced, result.NoEffect)
	})
	// This one spares what is running, so that only a new workload shows it.
	w := &world{truth: late, ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken || pod.Name == "web-2" }}
	k := keys{"charts": "{default: 1.0.0, affected: <1.0.0}", "symptom": "[pod: {pods: app=web, lacks: Ready}]"}
	trial{keys: k, world: w, untilSymptom: true}.run(t).want(t, 1, result.Reproduced)
}

func TestCureThatWearsOff(t *testing.T) {
	inEveryShape(t, func(t *testing.T, run func(keys, truth) ended) {
		run(remedies(remedy("fix", "mend unmend@40s")), truth{}).want(t, 1, result.Reproduced, result.Workaround)
	})
}

func TestStartUpIsNoSymptom(t *testing.T) {
	// With no control, and even when the run is to stop at the symptom.
	trial{keys: fromTheStart, world: &world{truth: truth{endsAfter: 25 * time.Second}}, untilSymptom: true}.run(t).
		want(t, 1, result.Inconclusive).says(t, "ends by itself")

	// The line is logged for ten seconds, and the lab stays unready for another reason.
	once := func() *world {
		return &world{logs: func(l *lab) string {
			if l.broken && l.startsUntil["line"].IsZero() {
				l.startsUntil["line"] = l.clock.Add(10 * time.Second)
			}
			if l.clock.Before(l.startsUntil["line"]) {
				return symptomLine
			}
			return "routine"
		}}
	}
	trial{keys: fromTheStart, world: once()}.run(t).want(t, 1, result.Inconclusive).says(t, "did not last")
	trial{keys: laterState, world: once()}.run(t).want(t, 0, result.Reproduced)
	stillTrue := keys{"symptom": "[log: {pods: component=injector, signature: rejected}, pod: {pods: app=web, lacks: Ready}]"}
	trial{keys: fromTheStart.with(stillTrue), world: once()}.run(t).want(t, 0, result.Reproduced)
}

func TestUntilSymptomStopsEarly(t *testing.T) {
	if end := (trial{untilSymptom: true}).run(t).want(t, 0, result.Reproduced); end.took > 25*time.Second {
		t.Errorf("it took %s of simulated time", end.took)
	}
}

func TestNoiseThatIsRarerThanTheHold(t *testing.T) {
	noisy := truth{noise: 25 * time.Second}
	trial{world: &world{truth: noisy}}.run(t).want(t, 1, result.Inconclusive).says(t, "the control failed")
	trial{world: &world{truth: noisy}, keys: remedies(remedy("fix", "mend"))}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "both pass")
}

func TestGapInTimeSpoilsTheArm(t *testing.T) {
	frozen := func(arm, phase string) *world {
		return &world{truth: truth{onset: 30 * time.Second}, onPhase: func(l *lab) {
			if l.arm == arm && l.phase == phase {
				l.freezeAtNextLook = 40 * time.Second
			}
		}}
	}
	k := remedies(remedy("workaround", "restart"))
	trial{keys: k, world: frozen("r1", "confirm")}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "stood still for 40s")
	// While the lab is set up, nothing is being timed.
	earlier := &world{onPhase: func(l *lab) {
		if l.phase == "install" {
			l.freeze(40 * time.Second)
		}
	}}
	trial{keys: k, world: earlier}.run(t).want(t, 0, result.Reproduced, result.Workaround)
	trial{chart: fixed, world: frozen(result.Untreated, "observe")}.run(t).want(t, 1, result.Inconclusive).says(t, "stood still")
}
