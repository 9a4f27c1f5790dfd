package proof_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// inEveryPhase makes something happen at the start of each phase in turn, of a run that has every kind of phase.
func inEveryPhase(t *testing.T, happen func(l *lab), check func(t *testing.T, phase string, end ended)) {
	k := remedies(remedy("fix", "mend")+", undo: "+do("unmend"), remedy("workaround", "restart"), remedy("prevention", "mend"))
	phases := trial{keys: k}.run(t).want(t, 0, result.Reproduced, result.Fix, result.Workaround, result.Prevention).world.phases
	// Before the first phase there is no lab, and in the last the result is complete.
	for i := 1; i < len(phases)-1; i++ {
		t.Run(fmt.Sprint(i, " ", phases[i]), func(t *testing.T) {
			w := &world{onPhase: func(l *lab, _ string) {
				if len(l.phases) == i+1 {
					happen(l)
				}
			}}
			check(t, phases[i], trial{keys: k, world: w}.run(t))
		})
	}
}

func TestInterruptInEveryPhase(t *testing.T) {
	inEveryPhase(t, func(l *lab) { l.cancel() }, func(t *testing.T, _ string, end ended) {
		if end.ExitCode() != 130 || end.Verdict != result.Inconclusive || end.AsExpected {
			t.Errorf("have exit %d: %s", end.ExitCode(), end)
		}
	})
}

func TestPanicInEveryPhase(t *testing.T) {
	inEveryPhase(t, func(*lab) { panic(onPurpose) }, func(t *testing.T, _ string, end ended) {
		if end.panicked == nil || end.ExitCode() != 3 {
			t.Errorf("have exit %d and panic %v: %s", end.ExitCode(), end.panicked, end)
		}
	})
}

func TestLabThatBreaksInEveryPhase(t *testing.T) {
	errDead := errors.New("a node has died")
	for name, happen := range map[string]func(*lab){
		"and says so": func(l *lab) { l.fail(errDead) },
		// A dead node looks just like the symptom.
		"in silence": func(l *lab) { l.dead, l.broken = errDead, true },
	} {
		t.Run(name, func(t *testing.T) {
			inEveryPhase(t, happen, func(t *testing.T, phase string, end ended) {
				if name == "in silence" && (phase == "cleanup" || phase == "cluster") {
					end.want(t, 0, result.Reproduced, result.Fix, result.Workaround, result.Prevention) // that lab's work was done
				} else if end.ExitCode() != 3 || end.AsExpected || end.Reason != errDead.Error() {
					t.Errorf("have exit %d: %s", end.ExitCode(), end)
				}
			})
		})
	}
}

func TestLabThatCannotBeMade(t *testing.T) {
	errFull := errors.New("no space left")
	trial{world: &world{openErr: errFull}}.run(t).want(t, 3, result.LabError).says(t, "no space left")
	second := &world{onPhase: func(l *lab, _ string) { l.openErr = errFull }}
	trial{keys: remedies(remedy("prevention", "mend")), world: second}.run(t).want(t, 3, result.LabError, result.Unclear)
}

func TestInterruptWhileTheFirstLabIsMade(t *testing.T) {
	w := &world{}
	w.onOpen = func() { w.cancel() }
	trial{world: w}.run(t).want(t, 130, result.Inconclusive).usedLabs(t, 0)
}

func TestLabThatCannotBeRemoved(t *testing.T) {
	trial{world: &world{closeErr: errors.New("busy")}}.run(t).want(t, 0, result.Reproduced).says(t, "reproduce clean")
}
