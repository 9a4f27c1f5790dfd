package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/prove/matrix"
	"github.com/consul-repro/consul-repro/framework/internal/prove/run"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/tell/report"
	"github.com/consul-repro/consul-repro/internal/cache"
)

// batch is what matrix and bisect share: many runs with one set of options and one folder.
type batch struct {
	scenarios map[string]*scenario.Scenario
	options   run.Options
	shard     matrix.Shard
	out       string
	format    string
	progress  *report.Progress
}

// index lists a repository's versions. Its failure is the lab's, unless the repository was named wrongly.
func index(ctx context.Context, source chart.Source) func() ([]string, error) {
	return func() ([]string, error) {
		versions, err := source.Versions(ctx)
		if errors.Is(err, chart.ErrBadRef) {
			return nil, err
		}
		return versions, labError(err)
	}
}

// runBatch gives work a runner, and shows whatever has finished however it ends.
func (a *app) runBatch(b *batch, work func(matrix.Runner) (*matrix.Results, error)) error {
	format, err := report.Named(b.format)
	if err != nil {
		return err
	}
	file, err := b.claimFolder()
	if err != nil {
		return err
	}
	b.progress = report.NewProgress(a.stderr)
	defer b.progress.Close()
	b.progress.Note("Results and logs go to " + b.out)
	results, err := work(matrix.Runner{
		Prove: b.prove,
		Save:  func(r *matrix.Results) error { return labError(report.AsJSON.Save(file, r)) },
	})
	b.progress.Close()
	if err == nil || len(results.Runs) > 0 {
		if unshown := format.Write(a.stdout, results); err == nil {
			err = labError(unshown)
		}
	} else {
		_ = os.Remove(file) // it holds no run, and would only bar the corrected command from this folder
	}
	if code := results.ExitCode(); err == nil && code != result.ExitOK {
		return exit{code: code}
	}
	return err
}

// claimFolder makes the output folder and returns the path of the results' file, which must be new.
func (b *batch) claimFolder() (string, error) {
	if b.out == "" {
		parent, err := cache.Dir("runs")
		if err == nil {
			b.out, err = os.MkdirTemp(parent, time.Now().UTC().Format("matrix-20060102-150405-"))
		}
		if err != nil {
			return "", labError(err)
		}
	}
	file := filepath.Join(b.out, matrix.FileName(b.shard))
	if _, err := os.Stat(file); err == nil {
		return "", fmt.Errorf("--out %s already holds %s; name another folder, or remove that file", b.out, filepath.Base(file))
	}
	if err := os.MkdirAll(filepath.Join(b.out, matrix.RunsFolder), 0o755); err != nil {
		return "", fmt.Errorf("--out %s cannot be written: %w", b.out, err)
	}
	return file, nil
}

var notInNames = regexp.MustCompile(`[^\w.]+`)

// prove runs one cell in a folder of its own. The chart is always named, so the minimal one never stands in.
func (b *batch) prove(ctx context.Context, cell matrix.Cell, retry *result.Run) (ran *result.Run, err error) {
	name, s, o := cell.String(), b.scenarios[cell.Scenario], b.options
	if retry != nil {
		name += ", again"
	}
	o.Chart, o.Kubernetes, o.Progress = cell.Chart, cell.Kubernetes, cellProgress{b.progress, name}
	prefix := notInNames.ReplaceAllString(name, "-")
	if o.Out, err = os.MkdirTemp(filepath.Join(b.out, matrix.RunsFolder), prefix[:min(len(prefix), 120)]+"-"); err != nil {
		return nil, labError(err)
	}
	started := time.Now().UTC()
	b.progress.Begin(name)
	if ran, err = run.Prove(ctx, s, o); err != nil {
		_ = os.Remove(o.Out) // it is empty
		if len(o.Values) > 0 || errors.Is(err, images.ErrUsage) {
			b.progress.End(result.Phase{Name: name, Seconds: time.Since(started).Seconds(), Failed: true})
			return nil, err
		}
		// With no flag to blame, the scenario is wrong about this one chart. That must not cost the other cells.
		ran = &result.Run{
			FormatVersion: result.FormatVersion, Scenario: s.ID, Title: s.Title, Nature: s.Nature, Chart: cell.Chart,
			Verdict: result.NotApplicable, Reason: err.Error(), Started: started,
		}
	}
	b.progress.EndRun(name, ran)
	return ran, nil
}

// cellProgress shows a run's phases as the status of its cell's one line.
type cellProgress struct {
	all  *report.Progress
	cell string
}

func (p cellProgress) Begin(phase string) { p.all.StatusOf(p.cell, phase) }
func (p cellProgress) Note(text string)   { p.all.Note(p.cell + ": " + text) }
func (cellProgress) Status(string)        {}
func (cellProgress) End(result.Phase)     {}
