package proof_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// Each test sets a way to fool the engine, which must exit 1, beside an honest twin, which must exit 0.

func TestFaultThatDoesNothing(t *testing.T) {
	for chart, verdict := range map[string]result.Verdict{affected: result.Reproduced, fixed: result.NotAffected} {
		trial{chart: chart}.run(t).want(t, 0, verdict)
		trial{chart: chart, keys: keys{"fault": eventFault("nothing")}}.run(t).want(t, 1, result.Inconclusive).says(t, "the fault did not land")
	}
}

func TestLandedThatIsTrueBeforeTheFault(t *testing.T) {
	for chart, verdict := range map[string]result.Verdict{affected: result.Reproduced, fixed: result.NotAffected} {
		// An event from before the fault neither spoils an honest run nor stands in for a fault.
		earlier := keys{"lab": "{after: " + do("fail-probe restart") + "}"}
		trial{chart: chart, keys: earlier}.run(t).want(t, 0, verdict)
		trial{chart: chart, keys: earlier.with(keys{"fault": eventFault("nothing")})}.run(t).want(t, 1, result.Inconclusive)

		always := keys{"fault": "{kind: event, do: " + do("fail-probe") + ", landed: [object: {of: pod/injector}]}"}
		trial{chart: chart, keys: always}.run(t).want(t, 1, result.Inconclusive).says(t, "landed passes before the fault")
	}
}

func TestVerdictOtherThanTheExpectedOne(t *testing.T) {
	trial{chart: fixed, keys: keys{"charts": "{default: 1.0.0, affected: published}"}}.run(t).want(t, 1, result.NotAffected)
	trial{keys: keys{"charts": "{default: 1.0.0, affected: <1.0.0}"}}.run(t).want(t, 1, result.Reproduced)
}

func TestSymptomThatIsAlwaysTrue(t *testing.T) {
	always := keys{"symptom": "[object: {of: pod/injector}]"}
	noisy := func() *world { return &world{logs: func(*lab) string { return symptomLine }} }
	for _, chart := range []string{affected, fixed} {
		trial{chart: chart, keys: always}.run(t).want(t, 1, result.Inconclusive).says(t, "the control failed")
		trial{chart: chart, world: noisy()}.run(t).want(t, 1, result.Inconclusive).says(t, "both pass")
	}
	// Where the cure is the control, it is the cure that cannot be shown.
	cured := fromTheStart.with(remedies(remedy("fix", "mend")))
	trial{keys: cured}.run(t).want(t, 0, result.Reproduced, result.Fix)
	trial{keys: cured.with(always)}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome)
}

func TestHealthThatIsAlwaysTrue(t *testing.T) {
	trial{keys: keys{"healthy": "[object: {of: pod/injector}]"}}.run(t).want(t, 1, result.Inconclusive).says(t, "both pass")
}

func TestSymptomBeforeTheFault(t *testing.T) {
	end := trial{keys: keys{"lab": fromTheStart["lab"]}}.run(t).want(t, 1, result.Inconclusive)
	end.says(t, "the symptom is there before the fault")
	if end.Controlled {
		t.Error("the run counts as controlled")
	}
}

func TestCheckWithNothingToLookAt(t *testing.T) {
	for name, k := range map[string]keys{
		"symptom log":       {"symptom": "[log: {pods: component=typo, signature: rejected}]"},
		"symptom container": {"symptom": "[log: {pods: component=injector, container: typo, signature: rejected}]"},
		"symptom pod":       {"symptom": "[pod: {pods: app=typo, lacks: Ready}]"},
		"second symptom":    {"symptom": "[log: {pods: component=injector, signature: rejected}, pod: {pods: app=typo, lacks: Ready}]"},
		"symptom command":   {"symptom": "[command: {node: control-plane, run: typo, signature: rejected}]"},
		"one alternative":   {"symptom": "[anyOf: [log: {pods: component=typo, signature: rejected}, pod: {pods: component=injector, signature: oom}]]"},
		"no symptom here":   {"symptom": "[{when: minimal, log: {pods: component=injector, signature: rejected}}]"},
		"no alternative":    {"symptom": "[anyOf: [{when: minimal, log: {pods: component=injector, signature: rejected}}]]"},
		"healthy pod":       {"healthy": "[pod: {pods: app=typo, condition: Ready}]"},
		"healthy silence":   {"healthy": "[log: {pods: component=typo, signature: rejected, absent: true}]"},
		"landed":            {"fault": "{kind: event, do: " + do("fail-probe") + ", landed: [event: {pods: component=typo, reason: Unhealthy}]}"},
		"fault":             {"fault": "{kind: event, do: [deletePods: app=typo], landed: [event: {pods: component=injector, reason: Unhealthy}]}"},
	} {
		for _, chart := range []string{affected, fixed} {
			t.Run(name+" on "+chart, func(t *testing.T) { trial{chart: chart, keys: k}.run(t).want(t, 1, result.Inconclusive) })
		}
	}
	twin := keys{
		"symptom": "[log: {pods: component=injector, container: main, signature: rejected}, anyOf: [pod: {pods: app=web, lacks: Ready}]]",
		"healthy": "[log: {pods: component=injector, signature: rejected, absent: true}, pod: {pods: app=web, condition: Ready}]",
	}
	trial{keys: twin}.run(t).want(t, 0, result.Reproduced)
	trial{keys: twin, chart: fixed}.run(t).want(t, 0, result.NotAffected)
}

func TestLogLineOlderThanTheStep(t *testing.T) {
	printed := keys{"fault": eventFault("fail-probe print")}
	trial{keys: printed}.run(t).want(t, 0, result.Reproduced)
	trial{keys: printed, chart: fixed}.run(t).want(t, 0, result.NotAffected)
	silent := &world{logs: func(*lab) string { return "routine" }}
	trial{keys: printed, world: silent}.run(t).want(t, 1, result.Inconclusive).says(t, "want a fresh line")

	// The lines that proved the symptom do not prove that a remedy has no effect.
	silentLater := &world{logs: func(l *lab) string {
		if l.phase == "observe" || l.phase == "persist" {
			return symptomLine
		}
		return "routine"
	}}
	trial{keys: remedies(remedy("no-effect", "print"))}.run(t).want(t, 0, result.Reproduced, result.NoEffect)
	trial{keys: remedies(remedy("no-effect", "print")), world: silentLater}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome)
}

func TestPodThatIsOnlyBrieflyUp(t *testing.T) {
	for name, up := range map[string]func(*corev1.Pod) bool{
		"seen down": func(*corev1.Pod) bool { return time.Now().Unix()%5 != 0 },
		"restarts between looks": func(pod *corev1.Pod) bool {
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{RestartCount: int32(time.Now().Unix() / 4)}}
			return true
		},
	} {
		t.Run(name, func(t *testing.T) {
			flapping := func() *world {
				return &world{ready: func(l *lab, pod *corev1.Pod) bool { return !l.broken && (l.faults == 0 || up(pod)) }}
			}
			fix := remedies(remedy("fix", "mend"))
			trial{keys: fix}.run(t).want(t, 0, result.Reproduced, result.Fix)
			trial{keys: fix, world: flapping()}.run(t).want(t, 1, result.Reproduced, result.InconclusiveOutcome)
			trial{chart: fixed, world: flapping()}.run(t).want(t, 1, result.Inconclusive)
		})
	}
}

func TestSymptomThatEveryStartShows(t *testing.T) {
	// Each new pod takes 8 s to start, longer than the hold, and the line is logged until then.
	slow := func() *world {
		return &world{
			ready: func(l *lab, pod *corev1.Pod) bool {
				if l.startsUntil[pod.Name].IsZero() && pod.Name != "injector" {
					l.startsUntil[pod.Name] = time.Now().Add(8 * time.Second)
				}
				return time.Now().After(l.startsUntil[pod.Name]) && !l.broken
			},
			logs: func(l *lab) string {
				if l.broken || slices.ContainsFunc(slices.Collect(maps.Values(l.startsUntil)), l.clock.Before) {
					return symptomLine
				}
				return "routine"
			},
		}
	}
	trial{world: slow()}.run(t).want(t, 0, result.Reproduced)
	trial{world: slow(), chart: fixed}.run(t).want(t, 0, result.NotAffected)
	trial{world: slow(), keys: keys{"fault": eventFault("fail-probe restart")}}.run(t).want(t, 1, result.NotAffected)
	trial{world: slow(), keys: remedies(remedy("fix", "mend"))}.run(t).want(t, 0, result.Reproduced, result.Fix)
}

func TestWorkaroundClaimedAsAFix(t *testing.T) {
	for _, fault := range faultShapes {
		trial{keys: fault.with(remedies(remedy("workaround", "restart")))}.run(t).want(t, 0, result.Reproduced, result.Workaround)
		trial{keys: fault.with(remedies(remedy("fix", "restart")))}.run(t).want(t, 1, result.Reproduced, result.Workaround)
	}
}

func TestTimeoutsAndAPIErrorsGiveNoVerdict(t *testing.T) {
	for name, w := range map[string]func() *world{
		"neither state": func() *world {
			return &world{ready: func(l *lab, _ *corev1.Pod) bool { return l.faults == 0 }, logs: func(*lab) string { return "routine" }}
		},
		"down while observing": func() *world { return &world{apiDown: func(l *lab) bool { return l.phase == "observe" }} },
		"down at the fault":    func() *world { return &world{apiDown: func(l *lab) bool { return l.phase == "fault" }} },
		"down every few seconds": func() *world {
			return &world{apiDown: func(l *lab) bool { return l.phase == "observe" && time.Now().Unix()%4 == 0 }}
		},
	} {
		for _, chart := range []string{affected, fixed} {
			t.Run(name+" on "+chart, func(t *testing.T) { trial{chart: chart, world: w()}.run(t).want(t, 1, result.Inconclusive) })
		}
	}
	for chart, verdict := range map[string]result.Verdict{affected: result.Reproduced, fixed: result.NotAffected} {
		errorsLeft := 20
		passing := &world{apiDown: func(l *lab) bool {
			if l.faults > 0 {
				errorsLeft--
			}
			return l.faults > 0 && errorsLeft > 0
		}}
		trial{chart: chart, world: passing}.run(t).want(t, 0, verdict)
	}
}
