// Package proof is the experiment: a scenario and a way to make labs go in, and a result comes out.
package proof

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// Lab is a cluster with its hosts, and no release yet.
type Lab interface {
	step.Lab
	// Verify reports a lab that is no longer whole. Nothing that was seen counts until it has passed.
	Verify(ctx context.Context) error
	// PodChanged signals that a pod has changed since the last signal. It may be nil.
	PodChanged() <-chan struct{}
	// Close ends the use of the lab. last is true for the one that was in use when the proof ended.
	Close(last bool) error
}

// Progress is told of the phases as they pass.
type Progress interface {
	Begin(phase string)
	Status(text string)
	End(result.Phase)
}

// Sighting is a state that has just held.
type Sighting struct {
	Healthy bool
	// Since is when the observation began. Changed is when the lab was last altered before that.
	Since, Changed time.Time
	Evidence       []result.Evidence
}

// Experiment is one scenario on one chart.
type Experiment struct {
	Scenario *scenario.Scenario
	Chart    string
	// Values are those of the first installation.
	Values       labspec.Values
	UntilSymptom bool
	// Open makes a lab. The lab calls fail if it breaks later, which ends the proof at once.
	Open     func(ctx context.Context, fail func(error)) (Lab, error)
	Progress Progress
	// Saw, unless nil, is told of the control, the symptom and each cure.
	Saw func(ctx context.Context, lab Lab, seen Sighting)
}

// proof is an experiment under way.
type proof struct {
	Experiment
	run    *result.Run
	timing scenario.Timing
	fail   context.CancelCauseFunc

	lab Lab
	env *step.Env
	// changed is when the current lab was last altered on purpose.
	changed time.Time
	// harmless is for how long the symptom showed in this lab's control, and went by itself. It must outlast that.
	harmless time.Duration
}

// Run makes the experiment and writes what it shows into run. No lab outlives it, even after a panic.
func (e Experiment) Run(outer context.Context, run *result.Run) {
	ctx, fail := context.WithCancelCause(outer)
	defer fail(nil)
	p := &proof{Experiment: e, run: run, timing: e.Scenario.Timing.Filled(), fail: fail}
	run.Expected = e.Scenario.Expects(e.Chart)
	run.Verdict = result.LabError // stands if there is a panic
	run.Remedies = Untried(e.Scenario)
	defer func() {
		if err := p.close(true); err != nil {
			run.Notes = append(run.Notes, "The lab could not be removed; run `reproduce clean`: "+err.Error())
		}
	}()

	verdict, err := p.prove(ctx)
	if broken := p.verify(ctx); broken != nil {
		err = broken
	}
	switch {
	case outer.Err() != nil:
		run.Verdict, run.Reason, run.Interrupted = result.Inconclusive, "interrupted", true
	case isLabError(err):
		run.Verdict, run.Reason = result.LabError, err.Error()
	case err != nil:
		run.Verdict, run.Reason = result.Inconclusive, err.Error()
	default:
		run.Verdict, run.AsExpected = verdict, verdict == run.Expected
		for _, remedy := range run.Remedies {
			run.AsExpected = run.AsExpected && !remedy.Refuted()
		}
	}
}

// Untried lists a scenario's remedies as skipped.
func Untried(s *scenario.Scenario) []result.Remedy {
	remedies := []result.Remedy{}
	for _, r := range s.Remedies {
		remedies = append(remedies, result.Remedy{Name: r.Name, Claim: r.Claim, Observed: result.Skipped})
	}
	return remedies
}

func (p *proof) prove(ctx context.Context) (result.Verdict, error) {
	seen, err := p.breakLab(ctx, nil)
	if err != nil {
		return "", err
	}
	p.run.Evidence = seen.evidence
	if seen.state == healthy {
		p.run.Controlled = true
		return result.NotAffected, nil
	}
	p.saw(ctx, seen)
	if !p.UntilSymptom {
		err = p.tryRemedies(ctx)
	}
	return result.Reproduced, err
}

// breakLab takes a fresh lab through control and fault to an observation. A prevention, unless nil, goes first.
func (p *proof) breakLab(ctx context.Context, prevention *scenario.Remedy) (seen observation, err error) {
	if err := p.build(ctx, prevention); err != nil {
		return seen, err
	}
	s := p.Scenario
	if len(s.Fault.Do) > 0 {
		if err := p.phase("control", func(phase *result.Phase) error { return p.control(ctx, phase) }); err != nil {
			return seen, fmt.Errorf("the control failed: %w", err)
		}
	}
	if err := p.phase("fault", func(phase *result.Phase) error { return p.fault(ctx, phase) }); err != nil {
		return seen, err
	}
	err = p.phase("observe", func(phase *result.Phase) (err error) {
		if len(s.Fault.Do) > 0 {
			seen, err = p.observe(ctx, s.Trigger, watch{})
		} else {
			seen, err = p.watch(ctx, watch{}) // the trigger has run, as the precondition may concern it
		}
		phase.Evidence = seen.evidence
		if err == nil && seen.state == healthy {
			// The absence of a symptom means nothing if a check could not have seen it.
			if blind := s.Symptom.Blind(ctx, p.env); blind != "" && prevention == nil {
				return fmt.Errorf("the lab is healthy, but a symptom check had nothing to look at: %s", blind)
			}
		}
		return err
	})
	return seen, err
}

// build replaces the current lab by a fresh one with the release installed.
func (p *proof) build(ctx context.Context, prevention *scenario.Remedy) error {
	if err := p.verify(ctx); err != nil {
		return err
	}
	if err := p.close(false); err != nil {
		return step.LabError{Err: err}
	}
	err := p.phase("cluster", func(*result.Phase) error {
		lab, err := p.Open(ctx, func(err error) { p.fail(step.LabError{Err: err}) })
		if err == nil {
			p.lab = lab
		}
		return err
	})
	if err != nil {
		return step.LabError{Err: err}
	}
	s := p.Scenario
	p.changed, p.harmless = time.Time{}, 0
	p.env = &step.Env{
		Lab: p.lab, Chart: p.Chart, Signatures: s.Signatures, Hosts: s.Lab.Hosts, Values: p.Values,
		Timeout: p.timing.Timeout, Status: p.Progress.Status, PodChanged: p.lab.PodChanged(),
		UnplannedACLs: managesACLs(p.Values) && !managesACLs(s.Values(p.Chart)),
	}
	steps := s.Setup(scenario.Install{})
	if prevention != nil {
		steps = append(s.Setup(prevention.Install), prevention.Do...)
	}
	if err := p.phase("install", func(*result.Phase) error { return steps.Do(ctx, p.env) }); err != nil {
		return fmt.Errorf("the lab could not be set up: %w", err)
	}
	return nil
}

func (p *proof) control(ctx context.Context, phase *result.Phase) error {
	seen, err := p.observe(ctx, p.Scenario.Trigger, watch{wantHealth: true})
	phase.Evidence = seen.evidence
	switch {
	case err != nil:
		return err
	case seen.state != healthy:
		return errors.New("the symptom is there before the fault")
	}
	p.run.Controlled, p.harmless = true, seen.passing
	p.saw(ctx, seen)
	return nil
}

// fault applies the fault and shows that it landed. In a lab that is broken from the start it shows the precondition.
func (p *proof) fault(ctx context.Context, phase *result.Phase) error {
	fault := p.Scenario.Fault
	if len(fault.Do) == 0 {
		if err := p.trigger(ctx, p.Scenario.Trigger); err != nil {
			return err
		}
	} else {
		p.env.Since = p.lab.Now()
		if err := p.notYetLanded(ctx); err != nil {
			return err
		}
		if err := fault.Do.Do(ctx, p.env); err != nil {
			return fmt.Errorf("the fault could not be applied: %w", err)
		}
	}
	found, err := fault.Landed.Await(ctx, p.env)
	if err != nil {
		return fmt.Errorf("the fault did not land: %w", err)
	}
	phase.Evidence = found.Evidence
	return nil
}

// notYetLanded needs a definite no: a check that passes anyway cannot show that the fault did anything.
func (p *proof) notYetLanded(ctx context.Context) error {
	for end := time.Now().Add(p.timing.Timeout); ; {
		switch found := p.Scenario.Fault.Landed.Look(ctx, p.env); {
		case found.Failed():
			return nil
		case found.Status == step.Pass:
			return fmt.Errorf("%s: landed passes before the fault is applied, so it cannot show that the fault landed", p.Scenario.Fault.At)
		case !time.Now().Before(end):
			return fmt.Errorf("landed gives no answer before the fault: %s", found.Detail)
		}
		if err := p.env.Pause(ctx, step.Poll); err != nil {
			return err
		}
	}
}

func (p *proof) phase(name string, body func(*result.Phase) error) error {
	phase, began := result.Phase{Name: name}, time.Now()
	p.Progress.Begin(name)
	err := body(&phase)
	if err != nil {
		phase.Failed, phase.Detail = true, err.Error()
	}
	phase.Seconds = time.Since(began).Round(10 * time.Millisecond).Seconds()
	p.run.Phases = append(p.run.Phases, phase)
	p.Progress.End(phase)
	return err
}

func (p *proof) saw(ctx context.Context, seen observation) {
	if p.Saw != nil {
		p.Saw(ctx, p.lab, Sighting{Healthy: seen.state == healthy, Since: p.env.Since, Changed: p.changed, Evidence: seen.evidence})
	}
}

// verify returns the reason why nothing more can be believed, if there is one.
func (p *proof) verify(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.lab != nil {
		if err := p.lab.Verify(ctx); err != nil {
			return step.LabError{Err: err}
		}
	}
	return nil
}

func (p *proof) close(last bool) error {
	if p.lab == nil {
		return nil
	}
	return p.phase("cleanup", func(*result.Phase) error {
		lab := p.lab
		p.lab = nil
		return lab.Close(last)
	})
}

func managesACLs(values labspec.Values) bool {
	on, _ := values.Get("global.acls.manageSystemACLs")
	return on == true
}

func isLabError(err error) bool { return errors.As(err, &step.LabError{}) }
