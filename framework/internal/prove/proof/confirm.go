package proof

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/action"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// confirm tells a fix from a workaround: an event happens again, or the chart is applied again and the pods that a state
// affects are recreated.
func (a *arm) confirm(ctx context.Context, trigger action.Actions, victim check.View, curedAfter time.Duration, phase *result.Phase) (err error) {
	w, test := lastingWatch{trigger: trigger}, "an upgrade with no change, and new pods"
	if a.Scenario.Fault.IsEvent() {
		test, err = "the fault was repeated", a.repeatFault(ctx, &w, phase)
	} else {
		err = a.recreate(ctx, &w, victim, curedAfter)
	}
	if err != nil {
		return err
	}
	seen, err := a.awaitLasting(ctx, w)
	if err != nil {
		return fmt.Errorf("after %s: %w", test, err)
	}
	a.record.Evidence, phase.Evidence = seen.evidence, seen.evidence
	cured := "cured after " + spoken(curedAfter)
	a.record.Observed, a.record.Detail = result.Fix, cured+"; still healthy after "+test
	if seen.state != healthy {
		a.record.Observed, a.record.Detail = result.Workaround, cured+"; the symptom returned after "+test
	}
	return nil
}

// repeatFault applies an event again. It is at work from its first step, so the window counts from there.
func (a *arm) repeatFault(ctx context.Context, w *lastingWatch, phase *result.Phase) error {
	if err := a.awaitHandover(ctx); err != nil {
		return err
	}
	began := time.Now()
	if err := a.fault(ctx, phase); err != nil {
		return err
	}
	landed := time.Now()
	w.mustLast = fixed(max(a.times.Window-landed.Sub(began), outlast(a.onset)))
	w.onHealth = func(since time.Time) { a.untreatedMustOutlast(since.Sub(landed) + a.times.Hold + outlast(a.onset)) }
	return nil
}

// recreate replaces the affected pods. If the victim's are among them, it is their successors that must be healthy.
func (a *arm) recreate(ctx context.Context, w *lastingWatch, victim check.View, curedAfter time.Duration) error {
	if err := a.vacuous("recreate", a.Scenario.Fault.Recreate); err != nil {
		return err
	}
	if len(a.Scenario.Fault.Recreate) == 0 {
		return errors.New("it cured, and the scenario has no fault.recreate by which to tell a fix from a workaround")
	}
	for _, cluster := range a.env.Clusters() {
		if err := a.reapplyChart(ctx, cluster, victim); err != nil {
			return err
		}
	}
	victim.Since = a.lab.Now()
	ofVictim, err := a.env.Recreate(ctx, a.Scenario.Fault.Recreate, a.watchedPods(), victim, a.times.Window)
	if err == nil {
		err = a.awaitHandover(ctx)
	}
	if err != nil {
		return err
	}
	if victim.Since = a.lab.Now(); ofVictim {
		w.recreated = &victim
	}
	// New pods go through a start, in which the symptom may show, and the cure may need its time again.
	w.failureCountsFrom = time.Now().Add(max(a.times.Window, outlast(curedAfter+a.startUp)))
	w.mustLast = fixed(max(a.times.Window, outlast(a.onset)))
	w.onHealth = func(since time.Time) {
		a.untreatedMustOutlast(since.Sub(a.faultBegan) + a.times.Hold + outlast(a.onset))
	}
	return nil
}

// reapplyChart makes an upgrade with no change, which undoes a cure that Helm knows nothing of. That it fails may be the symptom.
func (a *arm) reapplyChart(ctx context.Context, env *action.Env, view check.View) error {
	if len(env.Installed) == 0 {
		return nil
	}
	if err := (action.Actions{{At: a.Scenario.Fault.At, Helm: &action.Helm{Expect: "either"}}}).Do(ctx, env, view); err != nil {
		return err
	}
	_ = env.AwaitFor(ctx, a.times.Timeout, func() check.Finding { return check.ReleaseReady(ctx, env.In(view)) })
	return ctx.Err()
}

// watchedPods selects all that the symptom names, and all whose health is asked for. An agent that is only asked about the
// health of others is left out.
func (a *arm) watchedPods() []step.Use[step.Objects] {
	ofHealth := slices.DeleteFunc(slices.Clone(a.Scenario.Healthy), func(c check.Check) bool { return c.Consul != nil })
	return slices.Concat(a.Scenario.Symptom, ofHealth).Uses(a.Chart).Selections
}
