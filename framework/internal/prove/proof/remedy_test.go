package proof_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

const (
	instead = ", instead: [log: {pods: component=injector, signature: oom}]"
	refused = "claim: rejected, rejection: immutable, do: [helm: {values: {immutable: 1}}]"
)

func TestOnlyTheTrueClaimHolds(t *testing.T) {
	effects := map[result.Outcome]string{
		result.Fix: do("mend"), result.Workaround: do("restart"), result.NoEffect: do("nothing"),
		result.DifferentFailure: do("crash"), result.Rejected: "[helm: {values: {immutable: 1}}]",
	}
	needs := map[result.Outcome]string{result.DifferentFailure: instead, result.Rejected: ", rejection: immutable"}
	for kind, fault := range map[string]keys{"event": {}, "state": fromTheStart} {
		for effect, steps := range effects {
			for claim := range effects {
				t.Run(kind+" "+string(effect)+" claimed as "+string(claim), func(t *testing.T) {
					code, observed := 1, effect
					if claim == effect {
						code = 0
					} else if effect == result.DifferentFailure {
						observed = result.Unclear // only the claim says what to look for
					}
					k := fault.with(remedies("claim: " + string(claim) + ", do: " + steps + needs[claim]))
					trial{keys: k}.run(t).want(t, code, result.Reproduced, observed)
				})
			}
		}
	}
}

func TestRemedyThatShowsNothing(t *testing.T) {
	for why, r := range map[string]string{
		"typo: not found":       remedy("no-effect", "typo"),
		"refused, and not with": strings.Replace(refused, "rejection: immutable", "rejection: forbidden", 1),
		"instead:":              remedy("different-failure", "crash") + ", instead: [object: {of: pod/other}]",
	} {
		trial{keys: remedies(r)}.run(t).want(t, 1, result.Reproduced, result.Unclear).says(t, why)
	}
}

func TestVictimThatNeverHeals(t *testing.T) {
	// web-1 is the control's pod, and web-2 the one that shows the symptom.
	w := &world{ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken && pod.Name != "web-2" }}
	trial{keys: remedies(remedy("fix", "mend")), world: w}.run(t).want(t, 1, result.Reproduced, result.Unclear).says(t, "has not healed")
}

func TestCureOfTheVictimAlone(t *testing.T) {
	w := &world{ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken || l.phase() != "observe" && pod.Name == "web-2" }}
	trial{keys: remedies(remedy("workaround", "nothing")), world: w}.run(t).want(t, 1, result.Reproduced, result.Unclear).says(t, "failed again")
}

func TestFixThatKeepsTheFaultFromLanding(t *testing.T) {
	w := &world{onPhase: func(l *lab, phase string) {
		if phase == "confirm: r1" {
			l.script = func(*lab, string) (step.Output, error) { return step.Output{}, nil }
		}
	}}
	trial{keys: remedies(remedy("fix", "restart")), world: w}.run(t).want(t, 1, result.Reproduced, result.Unclear).says(t, "did not land")
}

func TestEachRemedyStartsFromTheSymptom(t *testing.T) {
	for name, c := range map[string]struct {
		first    string
		observed result.Outcome
		labs     int
	}{
		"no change of state":       {"claim: no-effect, do: [wait: [object: {of: pod/injector}]]", result.NoEffect, 1},
		"no undo":                  {remedy("fix", "mend"), result.Fix, 2},
		"an undo":                  {remedy("fix", "mend") + ", undo: " + do("unmend"), result.Fix, 1},
		"an undo that is idle":     {remedy("fix", "mend") + ", undo: []", result.Fix, 2},
		"an undo that fails":       {remedy("fix", "mend") + ", undo: " + do("typo"), result.Fix, 2},
		"another failure":          {remedy("different-failure", "crash") + instead, result.DifferentFailure, 2},
		"a prevention":             {remedy("prevention", "mend"), result.Prevention, 3},
		"values that were refused": {refused + ", undo: []", result.Rejected, 1},
		"not for this chart":       {remedy("fix", "mend") + ", when: minimal", result.Skipped, 1},
	} {
		t.Run(name, func(t *testing.T) {
			// The second remedy changes nothing, and would pass for a cure in a lab that the first had left healthy.
			k := remedies(c.first, "claim: no-effect, do: [helm: {}]")
			trial{keys: k}.run(t).want(t, 0, result.Reproduced, c.observed, result.NoEffect).usedLabs(t, c.labs)
		})
	}
}

func TestFreshLabThatDoesNotBreak(t *testing.T) {
	w := &world{onPhase: func(l *lab, _ string) { l.immune = l.immune || len(l.labs) > 1 }}
	trial{keys: remedies(remedy("fix", "mend"), remedy("fix", "nothing")), world: w}.run(t).
		want(t, 1, result.Reproduced, result.Fix, result.Unclear).says(t, "did not return in a fresh lab")
}

func TestPrevention(t *testing.T) {
	trial{keys: remedies(remedy("prevention", "mend"))}.run(t).want(t, 0, result.Reproduced, result.Prevention).usedLabs(t, 2)
	// A restart cures, but before the fault it does nothing.
	trial{keys: remedies(remedy("prevention", "restart"))}.run(t).want(t, 1, result.Reproduced, result.NoEffect)
}

func TestUpgradeAsAFix(t *testing.T) {
	k := remedies("claim: fix, do: [helm: {chart: " + fixed + "}]")
	trial{keys: k}.run(t).want(t, 0, result.Reproduced, result.Fix)
	trial{keys: k, chart: fixed}.run(t).want(t, 0, result.NotAffected, result.Skipped)
	trial{keys: k, untilSymptom: true}.run(t).want(t, 0, result.Reproduced, result.Skipped)
}

func TestControlledMeansThatHealthWasSeen(t *testing.T) {
	cured := fromTheStart.with(remedies(remedy("fix", "mend")))
	for name, c := range map[string]struct {
		trial
		want bool
	}{
		"a control":       {trial{untilSymptom: true}, true},
		"a cure":          {trial{keys: cured}, true},
		"a prevention":    {trial{keys: fromTheStart.with(remedies(remedy("prevention", "mend")))}, true},
		"until symptom":   {trial{keys: cured, untilSymptom: true}, false},
		"a draft":         {trial{keys: fromTheStart}, false},
		"only wrong ones": {trial{keys: fromTheStart.with(remedies(remedy("no-effect", "nothing")))}, false},
	} {
		if end := c.run(t); end.ExitCode() != 0 || end.Controlled != c.want {
			t.Errorf("%s: want exit 0 and controlled: %t; have %s", name, c.want, end)
		}
	}
}

func TestSecretsThatReachTheResultAreKnownToTheMasker(t *testing.T) {
	end := trial{keys: remedies(remedy("fix", "((token:a))"))}.run(t)
	detail := end.Remedies[0].Detail
	secret := strings.TrimSuffix(strings.SplitAfter(detail, "127: ")[1], ": not found")
	if masked := end.world.masker.Text(end.String()); len(secret) != 36 || strings.Contains(masked, secret) || !strings.Contains(masked, mask.Hidden) {
		t.Errorf("%q is not masked in %s", secret, masked)
	}
}
