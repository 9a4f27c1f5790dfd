package proof

import (
	"context"
	"fmt"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// state is what one look at the lab shows.
type state int

const (
	neither state = iota
	// healthy: the healthy checks pass, and the symptom definitely does not.
	healthy
	// symptomatic: the reverse.
	symptomatic
	// otherFailure: both definitely fail, and the remedy's instead checks pass.
	otherFailure
)

// observation is a state that held.
type observation struct {
	state    state
	evidence []result.Evidence
	// passing is the longest time for which the symptom held on the way.
	passing time.Duration
}

// watch says how to wait for a state.
type watch struct {
	// wantHealth gives the lab the whole timeout to become healthy, as while it starts. A failure counts only if it
	// holds when the time is up.
	wantHealth bool
	instead    step.Checks
}

// streak measures for how long the same thing has been seen.
type streak struct {
	state    state
	identity string
	began    time.Time
}

// held adds a look that ran from began until now, and returns for how long its state is known to have lasted.
// That is from the end of the first look to the start of this one, so one slow look never makes a hold.
func (s *streak) held(seen state, identity string, began time.Time) time.Duration {
	if seen == neither || seen != s.state || identity != s.identity {
		*s = streak{seen, identity, time.Now()}
		return 0
	}
	return began.Sub(s.began)
}

// lacks returns how much longer the state must last to have held. With no such moment ahead it returns a whole pause.
func (s *streak) lacks(hold time.Duration) time.Duration {
	if left := time.Until(s.began.Add(hold)); left > 0 {
		return left
	}
	return step.Poll
}

// trigger starts an observation: only what happens from here on is evidence.
func (p *proof) trigger(ctx context.Context, steps step.Actions) error {
	p.env.Observation++
	p.env.Since = p.lab.Now()
	if err := steps.Do(ctx, p.env); err != nil {
		return fmt.Errorf("the trigger failed: %w", err)
	}
	return nil
}

// observe makes an observation with new workloads, in place of the earlier ones.
func (p *proof) observe(ctx context.Context, trigger step.Actions, w watch) (observation, error) {
	if err := p.trigger(ctx, trigger); err != nil {
		return observation{}, err
	}
	if err := p.env.Retire(ctx); err != nil {
		return observation{}, err
	}
	return p.watch(ctx, w)
}

// watch looks until one state has held. If none has by the timeout, that is an error and never health.
func (p *proof) watch(ctx context.Context, w watch) (observation, error) {
	var run streak
	var passing time.Duration
	for end := time.Now().Add(p.timing.Timeout); ; {
		began := time.Now()
		seen, found := p.look(ctx, w.instead)
		lasted, hold := run.held(seen, found.Identity, began), p.timing.Hold
		if seen == symptomatic {
			passing, hold = max(passing, lasted), hold+p.harmless
		}
		held, late := lasted >= hold, !time.Now().Before(end)
		switch {
		case held && (seen == healthy || !w.wantHealth || late):
			return observation{seen, found.Evidence, passing}, nil
		case late:
			return observation{}, fmt.Errorf("neither the symptom nor health held for %s within %s; at the end, %s",
				hold, p.timing.Timeout, found.Detail)
		}
		p.Progress.Status(found.Detail)
		if err := p.env.Pause(ctx, run.lacks(hold)); err != nil {
			return observation{}, err
		}
	}
}

// look makes every check once. The finding is that of the state seen, or says why there is none.
func (p *proof) look(ctx context.Context, instead step.Checks) (state, step.Finding) {
	began := p.lab.Now()
	well, sick := p.Scenario.Healthy.Look(ctx, p.env), p.Scenario.Symptom.Look(ctx, p.env)
	switch {
	case well.Status == step.Pass && sick.Failed():
		well.Detail = "the lab is healthy"
		return healthy, well
	case sick.Status == step.Pass && well.Failed():
		sick.Detail = "the symptom shows, and " + well.Detail
		return symptomatic, sick
	case well.Status == step.Pass && sick.Status == step.Pass:
		// A line from before the lab recovered must age out. A symptom that is always true comes straight back.
		p.env.Since = began
		return neither, step.Finding{Detail: "the symptom and the healthy checks both pass"}
	case well.Status == step.Pass:
		return neither, step.Finding{Detail: "healthy passes; symptom: " + sick.Detail}
	case sick.Status == step.Pass:
		return neither, step.Finding{Detail: "the symptom shows; healthy: " + well.Detail}
	}
	detail := "healthy: " + well.Detail + "; symptom: " + sick.Detail
	if len(instead) > 0 && well.Failed() && sick.Failed() {
		other := instead.Look(ctx, p.env)
		if other.Status == step.Pass {
			other.Detail = "another failure shows"
			return otherFailure, other
		}
		detail += "; instead: " + other.Detail
	}
	return neither, step.Finding{Detail: detail}
}

// heals waits for the workloads of the current observation to hold health. Health that has begun by the limit is
// given its time to hold. It returns what was last wrong, or "".
func (p *proof) heals(ctx context.Context, limit time.Duration) (wrong string, err error) {
	var run streak
	for end := time.Now().Add(limit); ; {
		began, seen := time.Now(), neither
		found := p.Scenario.Healthy.Look(ctx, p.env)
		if found.Status == step.Pass {
			seen, found.Detail = healthy, "health has not held"
		}
		if run.held(seen, found.Identity, began) >= p.timing.Hold {
			return "", nil
		}
		if !time.Now().Before(end) && (seen == neither || run.began.After(end)) {
			return found.Detail, nil
		}
		p.Progress.Status(found.Detail)
		if err := p.env.Pause(ctx, run.lacks(p.timing.Hold)); err != nil {
			return "", err
		}
	}
}
