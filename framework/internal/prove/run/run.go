// Package run wires a proof to real labs. The command line and go test both come through here.
package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/prove/lab"
	"github.com/consul-repro/consul-repro/framework/internal/prove/proof"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// Progress is told what a run does.
type Progress interface {
	proof.Progress
	Note(text string)
}

// Options is how to run a scenario.
type Options struct {
	// Chart is "minimal", a version or a path. Only when it is empty may the minimal chart stand in for the default.
	Chart      string
	Kubernetes string
	Source     chart.Source
	Images     images.Options
	// Values are the user's own.
	Values labspec.Values

	UntilSymptom bool
	Keep         bool
	RealTime     bool
	// Out is the folder for the result and the logs. With none, only a run that fails writes them, to the cache.
	Out string
	// Samples, unless empty, is the folder to which a run that ends as expected writes its samples.
	Samples string
	// Progress may be nil.
	Progress Progress
}

// Offline reports whether REPRODUCE_OFFLINE is set to anything but a form of false.
func Offline() bool {
	text := os.Getenv("REPRODUCE_OFFLINE")
	value, err := strconv.ParseBool(text)
	return value || err != nil && text != ""
}

// usageError is a mistake in the options, as opposed to a failure of the lab.
type usageError struct{ error }

// runner is one run under way.
type runner struct {
	Options
	scenario *scenario.Scenario
	run      *result.Run
	masker   mask.Masker

	spec    lab.Spec
	values  labspec.Values
	files   map[string]string
	labs    int
	samples recorder
}

// Prove runs a scenario. An error is bad usage, found before any container starts; all else is in the result.
func Prove(ctx context.Context, s *scenario.Scenario, o Options) (*result.Run, error) {
	if o.Progress == nil {
		o.Progress = silent{}
	}
	r := &runner{Options: o, scenario: s, files: map[string]string{}, run: &result.Run{
		FormatVersion: result.FormatVersion, Scenario: s.ID, Title: s.Title, Nature: s.Nature,
		Started: time.Now().UTC(), Phases: []result.Phase{}, Remedies: proof.Untried(s),
	}}
	if err := checkFolder(o.Out); err != nil {
		return nil, err
	}
	if err := r.prove(ctx); err != nil {
		return nil, err
	}
	r.run.Seconds = time.Since(r.run.Started).Round(10 * time.Millisecond).Seconds()
	r.maskResult()
	r.save()
	return r.run, nil
}

func (r *runner) prove(ctx context.Context) error {
	defer func() {
		if cause := recover(); cause != nil {
			r.run.Verdict, r.run.AsExpected = result.LabError, false
			r.run.Reason = fmt.Sprintf("a bug in reproduce: %v\n%s", cause, debug.Stack())
		}
	}()
	r.Progress.Begin("prepare")
	err := r.prepare(ctx)
	phase := result.Phase{Name: "prepare", Seconds: time.Since(r.run.Started).Round(10 * time.Millisecond).Seconds(), Failed: err != nil}
	r.run.Phases = append(r.run.Phases, phase)
	r.Progress.End(phase)

	switch {
	case ctx.Err() != nil:
		r.run.Verdict, r.run.Reason, r.run.Interrupted = result.Inconclusive, "interrupted", true
	case errors.As(err, &usageError{}) || errors.Is(err, chart.ErrBadRef) || errors.Is(err, images.ErrUsage):
		return err
	case err != nil:
		r.run.Verdict, r.run.Reason = result.LabError, err.Error()
	case r.run.Verdict != result.NotApplicable:
		experiment := proof.Experiment{
			Scenario: r.scenario, Chart: r.run.Chart, Values: r.values, UntilSymptom: r.UntilSymptom,
			Open: r.open, Progress: maskedProgress{r.Progress, &r.masker},
		}
		if r.Samples != "" {
			experiment.Saw = r.samples.saw
		}
		experiment.Run(ctx, r.run)
	}
	return nil
}

func (r *runner) note(format string, args ...any) {
	r.run.Notes = append(r.run.Notes, fmt.Sprintf(format, args...))
}

// openLab is a lab whose closing saves its logs, and honours --keep.
type openLab struct {
	*lab.Lab
	runner *runner
	// ctx is the proof's. A run that was cut short keeps no lab.
	ctx context.Context
}

func (r *runner) open(ctx context.Context, fail func(error)) (proof.Lab, error) {
	opened, err := lab.Open(ctx, r.spec, fail)
	if err != nil {
		return nil, err
	}
	return openLab{opened, r, ctx}, nil
}

func (l openLab) Close(last bool) (err error) {
	r := l.runner
	keep := last && r.Keep && l.ctx.Err() == nil
	defer func() {
		if !keep {
			err = l.Delete()
		}
	}()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(l.ctx), 10*time.Second)
	defer cancel()
	r.labs++
	for name, text := range l.Dump(ctx) {
		if r.labs > 1 {
			name = fmt.Sprintf("lab-%d/%s", r.labs, name)
		}
		r.files[name] = text
	}
	if r.run.Consul == "" {
		r.run.Consul = l.ConsulVersion()
	}
	if keep {
		r.run.Kept, err = l.Keep(l.ctx)
	}
	return err
}

func (r *runner) maskResult() {
	clean := func(text string) (string, error) { return r.masker.Text(text), nil }
	r.run.Reason = r.masker.Text(r.run.Reason)
	r.run.Notes, _ = step.MapStrings(r.run.Notes, clean)
	r.run.Phases, _ = step.MapStrings(r.run.Phases, clean)
	r.run.Evidence, _ = step.MapStrings(r.run.Evidence, clean)
	r.run.Remedies, _ = step.MapStrings(r.run.Remedies, clean)
}

type silent struct{}

func (silent) Begin(string)     {}
func (silent) Status(string)    {}
func (silent) End(result.Phase) {}
func (silent) Note(string)      {}

// maskedProgress hides the secrets that only this run knows.
type maskedProgress struct {
	Progress
	masker *mask.Masker
}

func (p maskedProgress) Status(text string) { p.Progress.Status(p.masker.Text(text)) }

func (p maskedProgress) End(phase result.Phase) {
	phase, _ = step.MapStrings(phase, func(text string) (string, error) { return p.masker.Text(text), nil })
	p.Progress.End(phase)
}
