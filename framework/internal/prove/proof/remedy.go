package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/action"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

func (a *arm) recordPrevention() {
	a.record.Evidence, a.record.WatchedSeconds = a.afterFault.evidence, result.Seconds(a.lasted)
	a.record.Observed, a.record.Detail = result.NoEffect, "the symptom came all the same"
	if a.afterFault.state == healthy {
		a.record.Observed, a.record.Detail = result.Prevention, "still healthy "+spoken(a.lasted)+" after the fault"
	}
}

// tryRemedy applies the remedy, watches it for the window, and tests a cure further.
func (a *arm) tryRemedy(ctx context.Context) error {
	before, err := a.readyForRemedy(ctx)
	if err != nil {
		return err
	}
	trigger := a.triggerAfterRemedy()
	// The victim is the workload that showed the symptom.
	victim := check.View{Since: a.lab.Now(), Workload: a.view.Workload}
	var (
		seen    heldState
		applied time.Time
	)
	err = a.phase("remedy: "+a.name, func(phase *result.Phase) (err error) {
		defer a.watch(ctx)()
		if a.asPrinted() {
			err = a.applyAsPrinted(ctx, victim)
		} else {
			err = a.remedy.Do.Do(ctx, a.env, victim)
		}
		if err == nil {
			err = a.decoy.Untouched(ctx, a.env)
		}
		if refusal, refused := errors.AsType[access.RejectedError](err); refused {
			if !regexp.MustCompile(a.remedy.Rejection).MatchString(refusal.Error()) {
				return fmt.Errorf("refused, and not with %s: %w", a.remedy.Rejection, err)
			}
			a.record.Observed, seen.evidence, err = result.Rejected, []result.Evidence{{Source: "refusal", Text: refusal.Error()}}, nil
		} else if err == nil {
			applied = time.Now()
			seen, err = a.effect(ctx, trigger, victim, applied)
		}
		a.record.Evidence, phase.Evidence = seen.evidence, seen.evidence
		return err
	})
	if err != nil {
		return err
	}
	if a.record.Observed == result.Rejected {
		return a.countLosses(ctx, before)
	}
	if seen.state != healthy {
		a.record.Observed, a.record.WatchedSeconds = result.NoEffect, result.Seconds(time.Since(applied))
		if seen.state == otherFailure {
			a.record.Observed = result.DifferentFailure
		}
		return a.countLosses(ctx, before)
	}

	curedAfter := seen.began.Sub(applied)
	a.record.CuredAfterSeconds = new(result.Seconds(curedAfter))
	a.times.update(func() { a.times.slowestCure = max(a.times.slowestCure, curedAfter) })
	a.reportedCure()
	a.untreatedMustOutlast(time.Since(a.faultBegan))
	a.reached(ctx, fmt.Sprintf("after %q", a.name), seen, victim.Since)
	if err := a.requireProxies(ctx); err != nil {
		return err
	}
	if a.leftLeaderless(ctx) {
		return a.countLosses(ctx, before)
	}
	if err := a.counterCases(ctx, true); err != nil {
		return err
	}
	if err := a.phase("confirm: "+a.name, func(phase *result.Phase) error { return a.confirm(ctx, trigger, victim, curedAfter, phase) }); err != nil {
		return err
	}
	if a.record.Observed == result.Fix {
		a.leftLeaderless(ctx)
	}
	return a.countLosses(ctx, before)
}

func (a *arm) triggerAfterRemedy() action.Actions {
	if a.remedy.Trigger != nil {
		return a.remedy.Trigger
	}
	return a.Scenario.Trigger
}

// prevent applies a prevention to the lab that has just been installed.
func (a *arm) prevent(ctx context.Context) error {
	before, err := a.readyForRemedy(ctx)
	if err != nil {
		return err
	}
	stop := a.watch(ctx)
	err = a.remedy.Do.Do(ctx, a.env, a.view)
	stop()
	if err == nil {
		err = a.awaitHandover(ctx)
	}
	return cmp.Or(err, a.countLosses(ctx, before))
}

// requireProxies reports a remedy's own trigger that has found health by keeping an application out of the mesh.
func (a *arm) requireProxies(ctx context.Context) error {
	if a.remedy.Trigger == nil {
		return nil
	}
	for _, usual := range a.Scenario.Trigger.On(a.Chart) {
		if usual.MeshApp == nil || !usual.MeshApp.Injected() {
			continue
		}
		pods, err := a.env.In(a.view).List(ctx, step.Objects("pod app="+usual.MeshApp.Name+","+labspec.InjectedLabel+"=injected"))
		if err != nil {
			return err
		} else if len(pods) == 0 {
			return fmt.Errorf("%s: the remedy's trigger makes no pod of %s that has a proxy, as the scenario's does, so its health proves nothing", a.remedy.At, usual.MeshApp.Name)
		}
	}
	return nil
}

// untreatedMustOutlast takes a time since the fault at which the lab was healthy. Had the fault ended by itself by then,
// that health would mean nothing.
func (a *arm) untreatedMustOutlast(age time.Duration) {
	a.times.update(func() { a.times.mustLast = max(a.times.mustLast, age) })
}

// effect observes what the remedy did. It is health only if the victim has healed and a new workload is healthy too.
func (a *arm) effect(ctx context.Context, trigger action.Actions, victim check.View, applied time.Time) (heldState, error) {
	recovered, err := a.awaitHealth(ctx, victim, a.windowEnd(ctx, applied))
	if err != nil {
		return heldState{}, err
	}
	w, victimHealed := watch{instead: a.remedy.Instead}, !recovered.began.IsZero()
	if victimHealed {
		w.failureCountsFrom = time.Now().Add(a.times.Timeout)
	} else if a.part() == claimedCure {
		a.times.update(func() { a.times.slowestCure = a.times.longestWindow() })
	}
	if err := a.trigger(ctx, trigger, victim); err != nil {
		return heldState{}, err
	}
	seen, err := a.awaitState(ctx, w)
	switch {
	case err != nil || seen.state != healthy && !victimHealed:
		return seen, err
	case seen.state != healthy:
		return seen, errors.New("what showed the symptom healed, but the next observation failed again")
	case victimHealed:
		if seen.passingSymptom <= a.startUp {
			seen.began = recovered.began
		}
		return seen, nil
	}
	// The cure came just as the window closed, or it needed the trigger.
	victim.Since = a.view.Since
	end := time.Now().Add(a.times.Timeout)
	if recovered, err = a.awaitHealth(ctx, victim, func() time.Time { return end }); err == nil && recovered.began.IsZero() {
		err = fmt.Errorf("a new workload is healthy, but the one that showed the symptom has not healed: %s", recovered.wrong)
	}
	return seen, err
}
