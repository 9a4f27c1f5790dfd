package proof_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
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
	for kind, fault := range faultShapes {
		for effect, steps := range effects {
			for claim := range effects {
				t.Run(kind+" "+string(effect)+" claimed as "+string(claim), func(t *testing.T) {
					code, observed := 1, effect
					if claim == effect {
						code = 0
					} else if effect == result.DifferentFailure {
						observed = result.InconclusiveOutcome // only the claim says what to look for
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
		trial{keys: remedies(r)}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, why)
	}
}

func TestVictimThatNeverHeals(t *testing.T) {
	// web-1 is the control's pod, and web-2 the one that shows the symptom.
	w := &world{ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken && pod.Name != "web-2" }}
	trial{keys: remedies(remedy("fix", "mend")), world: w}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "has not healed")
}

func TestCureOfTheVictimAlone(t *testing.T) {
	w := &world{ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken || l.phase == "remedy" && pod.Name == "web-2" }}
	trial{keys: remedies(remedy("workaround", "nothing")), world: w}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "failed again")
}

func TestFixThatKeepsTheFaultFromLanding(t *testing.T) {
	w := &world{onPhase: func(l *lab) { l.deaf = l.phase == "confirm" }}
	trial{keys: remedies(remedy("fix", "restart")), world: w}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome).says(t, "did not land")
}

func TestEachRemedyHasALabOfItsOwn(t *testing.T) {
	// The last remedy changes nothing, and would pass for a cure in a lab that another had touched. undo is never run.
	k := remedies(remedy("fix", "mend")+", undo: "+do("typo"), remedy("different-failure", "crash")+instead, refused,
		remedy("prevention", "mend"), remedy("fix", "mend")+", when: minimal", "claim: no-effect, do: [helm: {}]")
	for _, room := range []int{1, 2, 6} {
		end := trial{keys: k, world: &world{room: room}}.run(t)
		end.want(t, 0, result.Reproduced, result.Fix, result.DifferentFailure, result.Rejected, result.Prevention, result.Skipped, result.NoEffect).usedLabs(t, 6)
		if most := end.world.mostOpen; most > room || most < min(room, 4) {
			t.Errorf("with room for %d labs, %d ran at once", room, most)
		}
	}
}

func TestClaimedCuresGoFirst(t *testing.T) {
	k := remedies(remedy("prevention", "mend"), remedy("no-effect", "nothing"), remedy("workaround", "restart"))
	var order []string
	for _, l := range (trial{keys: k, world: &world{room: 1}}).run(t).world.labs {
		order = append(order, l.arm)
	}
	if want := []string{"r3", "r2", result.Untreated, "r1"}; !slices.Equal(order, want) {
		t.Errorf("the arms ran in the order %v, want %v", order, want)
	}
}

func TestFaultThatBitesOnlySometimes(t *testing.T) {
	spare := func(arm string) *world { return &world{onPhase: func(l *lab) { l.mended = l.mended || l.arm == arm }} }
	k := remedies(remedy("fix", "mend"), remedy("fix", "nothing"))
	trial{keys: k, world: spare("r2")}.run(t).want(t, 1, result.Reproduced, result.Fix, result.InconclusiveOutcome).says(t, "did not show in this remedy's lab")
	trial{keys: remedies(remedy("fix", "mend")), world: spare(result.Untreated)}.run(t).
		want(t, 1, result.Inconclusive, result.InconclusiveOutcome).says(t, "bites only sometimes")
}

func TestPrevention(t *testing.T) {
	trial{keys: remedies(remedy("prevention", "mend"))}.run(t).want(t, 0, result.Reproduced, result.Prevention).usedLabs(t, 2)
	// A restart cures, but before the fault it does nothing.
	trial{keys: remedies(remedy("prevention", "restart"))}.run(t).want(t, 1, result.Reproduced, result.NoEffect)
}

func TestUpgradeAsAFix(t *testing.T) {
	k := remedies("claim: fix, do: [helm: {chart: " + fixed + "}]")
	trial{keys: k}.run(t).want(t, 0, result.Reproduced, result.Fix)
	trial{keys: k, chart: fixed}.run(t).want(t, 0, result.NotAffected, result.Skipped).usedLabs(t, 1)
	// A failure that nobody expected still has its remedies tried.
	trial{keys: k.with(keys{"charts": "{default: 1.0.0, affected: <1.0.0}"})}.run(t).want(t, 1, result.Reproduced, result.Fix)
	trial{keys: k, untilSymptom: true}.run(t).want(t, 0, result.Reproduced, result.Skipped).usedLabs(t, 1)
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
