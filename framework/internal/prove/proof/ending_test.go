package proof_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

var everyPart = remedies(remedy("fix", "mend"), remedy("no-effect", "nothing"), remedy("prevention", "mend"))

// inEveryPhase makes something happen at the start of each phase in turn, of each arm, side by side and one at a time.
func inEveryPhase(t *testing.T, happen func(l *lab), check func(t *testing.T, end ended)) {
	for _, phase := range (trial{keys: everyPart}).run(t).want(t, 0, result.Reproduced, result.Fix, result.NoEffect, result.Prevention).Phases {
		name, _, _ := strings.Cut(phase.Name, ":")
		// In the first phase there is no lab yet, and in the last the arm's work is done.
		if name == "cluster" || name == "cleanup" {
			continue
		}
		for _, room := range []int{1, 4} {
			t.Run(fmt.Sprint(phase.Arm, " ", name, " ", room), func(t *testing.T) {
				w := &world{room: room, onPhase: func(l *lab) {
					if l.arm == phase.Arm && l.phase == name {
						happen(l)
					}
				}}
				end := trial{keys: everyPart, world: w, keep: true}.run(t)
				check(t, end)
				if len(keptArms(end)) > 0 {
					t.Errorf("a run that was cut short kept %v", keptArms(end))
				}
			})
		}
	}
}

func keptArms(end ended) (arms []string) {
	for _, remains := range end.Labs {
		if remains.Kept != nil {
			arms = append(arms, remains.Kept.Arm)
		}
	}
	return arms
}

func TestInterruptInEveryPhase(t *testing.T) {
	inEveryPhase(t, func(l *lab) { l.cancel() }, func(t *testing.T, end ended) {
		if end.ExitCode() != 130 || end.Verdict != result.Inconclusive {
			t.Errorf("have exit %d: %s", end.ExitCode(), end)
		}
	})
}

func TestInterruptInTheLastCleanUp(t *testing.T) {
	w := &world{onPhase: func(l *lab) {
		if l.phase == "cleanup" {
			l.cancel()
		}
	}}
	trial{world: w}.run(t).want(t, 0, result.Reproduced)
}

func TestPanicInEveryPhase(t *testing.T) {
	inEveryPhase(t, func(*lab) { panic(onPurpose) }, func(t *testing.T, end ended) {
		if end.says(t, onPurpose).ExitCode() != 3 {
			t.Errorf("have exit %d: %s", end.ExitCode(), end)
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
			inEveryPhase(t, happen, func(t *testing.T, end ended) {
				if end.ExitCode() != 3 || end.Reason != errDead.Error() {
					t.Errorf("have exit %d: %s", end.ExitCode(), end)
				}
			})
		})
	}
}

func TestLabThatCannotBeMade(t *testing.T) {
	w := &world{openErr: errors.New("no space left")}
	trial{keys: everyPart, world: w}.run(t).want(t, 3, result.LabError, result.Skipped, result.Skipped, result.Skipped).says(t, "no space left")
}

func TestInterruptWhileTheFirstLabIsMade(t *testing.T) {
	w := &world{}
	w.onOpen = func() { w.cancel() }
	trial{world: w}.run(t).want(t, 130, result.Inconclusive).usedLabs(t, 0)
}

func TestLabThatCannotBeRemoved(t *testing.T) {
	trial{world: &world{closeErr: errors.New("busy")}}.run(t).want(t, 0, result.Reproduced).says(t, "[busy]")
}

func TestKeep(t *testing.T) {
	for want, tr := range map[string]trial{
		"[untreated]":    {keys: everyPart},
		"[untreated r2]": {keys: remedies(remedy("fix", "mend"), remedy("fix", "restart"))},
	} {
		tr.keep, tr.world = true, &world{room: 1}
		if have := fmt.Sprint(keptArms(tr.run(t))); have != want {
			t.Errorf("kept %s, want %s", have, want)
		}
	}
	// The lab of a run that failed is the one that its author needs to see.
	if kept := keptArms(trial{keys: keys{"fault": eventFault("nothing")}, keep: true}.run(t)); len(kept) != 1 {
		t.Errorf("kept %v of a run that failed", kept)
	}
}
