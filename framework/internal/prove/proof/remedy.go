package proof

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// tryRemedies starts each remedy from a lab in which the symptom was just seen. Only a broken lab is an error.
func (p *proof) tryRemedies(ctx context.Context) error {
	var previous *scenario.Remedy
	var outcome result.Outcome
	for i := range p.Scenario.Remedies {
		remedy, record := &p.Scenario.Remedies[i], &p.run.Remedies[i]
		if !remedy.When.Holds(p.Chart) {
			record.Detail = "only for " + string(remedy.When)
			continue
		}
		var err error
		if remedy.Claim == result.Prevention {
			err = p.prevent(ctx, remedy, record)
		} else if err = p.restore(ctx, previous, outcome); err == nil {
			err = p.try(ctx, remedy, record)
		}
		if broken := p.verify(ctx); broken != nil {
			err = broken
		}
		if err != nil {
			record.Observed, record.Detail = result.Unclear, err.Error()
			if ctx.Err() != nil || isLabError(err) {
				return err
			}
		}
		previous, outcome = remedy, record.Observed
	}
	return nil
}

// restore brings the symptom back after a remedy: by doing nothing, by its undo, or in a fresh lab.
func (p *proof) restore(ctx context.Context, after *scenario.Remedy, outcome result.Outcome) error {
	switch {
	case after == nil:
		return nil
	case after.Claim == result.Prevention || outcome == result.Unclear:
	case after.Undo != nil && len(after.Undo) == 0 && after.Trigger == nil && outcome == result.NoEffect:
		return nil // nothing is to be undone, and the remedy's last observation was of the symptom
	case after.Undo != nil:
		err := p.phase("undo: "+after.Name, func(*result.Phase) error { return p.undo(ctx, after) })
		if err == nil || ctx.Err() != nil || isLabError(err) {
			return err
		}
	case !after.Do.On(p.Chart).ChangeState() && (outcome == result.NoEffect || outcome == result.Workaround):
		if after.Trigger == nil {
			return nil // the remedy's last observation was of the symptom
		}
		fallthrough
	case !after.Do.On(p.Chart).ChangeState() && after.Trigger != nil:
		err := p.phase("observe", func(*result.Phase) error { return p.requireSymptom(ctx) })
		if err == nil || ctx.Err() != nil || isLabError(err) {
			return err
		}
	}
	seen, err := p.breakLab(ctx, nil)
	if err == nil && seen.state != symptomatic {
		err = errors.New("the symptom did not return in a fresh lab")
	}
	return err
}

func (p *proof) undo(ctx context.Context, remedy *scenario.Remedy) error {
	if err := remedy.Undo.Do(ctx, p.env); err != nil {
		return err
	}
	return p.requireSymptom(ctx)
}

func (p *proof) requireSymptom(ctx context.Context) error {
	seen, err := p.observe(ctx, p.Scenario.Trigger, watch{})
	if err == nil && seen.state != symptomatic {
		err = errors.New("the symptom did not return")
	}
	return err
}

func (p *proof) prevent(ctx context.Context, remedy *scenario.Remedy, record *result.Remedy) error {
	seen, err := p.breakLab(ctx, remedy)
	if err != nil {
		return err
	}
	record.Observed, record.Evidence = result.NoEffect, seen.evidence
	if seen.state == healthy {
		record.Observed, p.run.Controlled = result.Prevention, true
	}
	return nil
}

// try applies a remedy, and tests a cure further.
func (p *proof) try(ctx context.Context, remedy *scenario.Remedy, record *result.Remedy) error {
	trigger := p.Scenario.Trigger
	if remedy.Trigger != nil {
		trigger = remedy.Trigger
	}
	var seen observation
	err := p.phase("remedy: "+remedy.Name, func(phase *result.Phase) (err error) {
		p.changed = p.lab.Now()
		p.env.Since = p.changed
		err = remedy.Do.Do(ctx, p.env)
		if refusal := (step.RejectedError{}); errors.As(err, &refusal) {
			if !regexp.MustCompile(remedy.Rejection).MatchString(refusal.Error()) {
				return fmt.Errorf("refused, and not with %s: %w", remedy.Rejection, err)
			}
			record.Observed, record.Evidence = result.Rejected, []result.Evidence{{Source: "refusal", Text: refusal.Error()}}
			phase.Evidence = record.Evidence
			return nil
		}
		if err != nil {
			return err
		}
		seen, err = p.effect(ctx, remedy, trigger)
		record.Evidence, phase.Evidence = seen.evidence, seen.evidence
		return err
	})
	switch {
	case err != nil || record.Observed == result.Rejected:
		return err
	case seen.state == symptomatic:
		record.Observed = result.NoEffect
		return nil
	case seen.state == otherFailure:
		record.Observed = result.DifferentFailure
		return nil
	}
	p.run.Controlled = true
	p.saw(ctx, seen)
	return p.phase("confirm: "+remedy.Name, func(phase *result.Phase) error { return p.confirm(ctx, trigger, record, phase) })
}

// effect observes what a remedy did. Health is returned only if the workload that showed the symptom has healed too.
func (p *proof) effect(ctx context.Context, remedy *scenario.Remedy, trigger step.Actions) (observation, error) {
	limit := p.timing.Patience
	if remedy.Claim.Helps() {
		limit = p.timing.Timeout
	}
	wrong, err := p.heals(ctx, limit)
	if err != nil {
		return observation{}, err
	}
	victim := p.env.Observation
	if err := p.trigger(ctx, trigger); err != nil {
		return observation{}, err
	}
	seen, err := p.watch(ctx, watch{instead: remedy.Instead, wantHealth: wrong == ""})
	if err != nil {
		return seen, err
	}
	if seen.state == healthy && wrong != "" {
		newest := p.env.Observation
		p.env.Observation = victim
		wrong, err = p.heals(ctx, p.timing.Timeout)
		p.env.Observation = newest
		if err != nil {
			return seen, err
		}
	}
	switch {
	case seen.state == healthy && wrong != "":
		return seen, fmt.Errorf("a new workload is healthy, but the one that showed the symptom has not healed: %s", wrong)
	case seen.state != healthy && wrong == "":
		return seen, errors.New("what showed the symptom healed, but the next observation failed again")
	}
	return seen, p.env.Retire(ctx)
}

// confirm tells a fix from a workaround: an event happens again, or the pods that a state affects are recreated.
func (p *proof) confirm(ctx context.Context, trigger step.Actions, record *result.Remedy, phase *result.Phase) (err error) {
	fault, test := p.Scenario.Fault, "the affected pods were recreated"
	if fault.IsEvent() {
		test, err = "the fault was repeated", p.fault(ctx, phase)
	} else {
		err = fault.Recreate.Do(ctx, p.env)
	}
	if err != nil {
		return err
	}
	// Recreated pods go through a start, in which the symptom may show for a while. A repeated event is judged
	// exactly as the first one was.
	seen, err := p.observe(ctx, trigger, watch{wantHealth: !fault.IsEvent()})
	if err != nil {
		return fmt.Errorf("after %s: %w", test, err)
	}
	record.Evidence, phase.Evidence = seen.evidence, seen.evidence
	record.Observed, record.Detail = result.Fix, "still healthy after "+test
	if seen.state != healthy {
		record.Observed, record.Detail = result.Workaround, "the symptom returned after "+test
	}
	return nil
}
