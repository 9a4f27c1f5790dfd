package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/prove/matrix"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/internal/docker"
)

func (a *app) matrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix --chart A,B,...",
		Short: "Run scenarios on many chart versions, side by side",
		Long: "Runs each scenario on each chart and version of Kubernetes, and compares each cell with what the scenario expects.\n" +
			"A lab error is run once more; a verdict never is. Finished cells are saved as they finish.\n\n" +
			"--chart takes a comma-separated list of:\n" + matrix.SelectHelp,
		Example: `  reproduce matrix --scenario acl-token-deleted --chart 0.48.0,0.49.4,0.49.5,0.49.8
  reproduce matrix --scenario core --chart minimal --repeat 10
  reproduce matrix --chart "lines:>=0.49" --shard 1/4 --out shards`,
		Args: cobra.NoArgs,
	}
	refs := cmd.Flags().StringSlice("scenario", nil, "the `scenarios`, by id or path, or core; the default is all")
	charts := cmd.Flags().StringArray("chart", nil, "the `charts`, as above")
	kubernetes := cmd.Flags().StringSlice("kubernetes", nil, "the `versions` of Kubernetes; the default is one that suits each chart")
	repeat := cmd.Flags().Int("repeat", 1, "run each cell `N` times, and show rates")
	parallel := cmd.Flags().Int("parallel", 0, "run `N` labs at once; the default is as many as the engine can hold")
	shard := cmd.Flags().String("shard", "", "run only one part of the cells (`I/N`)")
	jobs := cmd.Flags().Int("jobs", 0, "run nothing, and print up to `N` shards as JSON for GitHub's matrix")
	out := cmd.Flags().String("out", "", "a `folder` for the results and logs; the default is a new one in the cache")
	until, format, lab := untilFlag(cmd), outputFlag(cmd, "text", "json"), addLabFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("jobs", "shard")
	_ = cmd.RegisterFlagCompletionFunc("scenario", a.completeScenario) // the flag exists

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		ctx := cmd.Context()
		if len(*charts) == 0 {
			return errors.New("--chart is missing; it takes a comma-separated list of:\n" + matrix.SelectHelp)
		}
		for _, flag := range []string{"repeat", "parallel", "jobs"} {
			if n, _ := cmd.Flags().GetInt(flag); n < 1 && cmd.Flags().Changed(flag) {
				return fmt.Errorf("--%s is %d: want 1 or more", flag, n)
			}
		}
		b := &batch{out: *out, format: format.value}
		if b.shard, err = matrix.ParseShard(*shard); err != nil {
			return err
		}
		if b.options, err = lab.options(a); err != nil {
			return err
		}
		b.options.UntilSymptom = until.value != ""
		axes := matrix.Axes{Kubernetes: *kubernetes, Repeat: *repeat}
		var named []string
		if b.scenarios, named, err = a.chooseScenarios(*refs); err != nil {
			return err
		}
		for id := range b.scenarios {
			axes.Scenarios = append(axes.Scenarios, id)
		}
		if axes.Charts, err = matrix.Select(strings.Join(*charts, ","), index(ctx, b.options.Source)); err != nil {
			return err
		}
		plan, err := matrix.Plan(axes, max(b.shard.Count, *jobs), b.cost)
		if err != nil {
			return err
		}
		if *jobs > 0 {
			return a.printJobs(plan, named, axes.Charts)
		}
		if err := b.checkAxes(ctx, axes); err != nil {
			return err
		}
		return a.runBatch(b, func(r matrix.Runner) (*matrix.Results, error) {
			owed := (&matrix.Results{Plan: plan, Shard: b.shard}).Owed()
			if *parallel == 0 {
				*parallel = b.room(ctx, owed)
			}
			b.progress.Note(fmt.Sprintf("Cells: %d, up to %d at a time", len(owed), *parallel))
			return r.Run(ctx, plan, b.shard, *parallel)
		})
	}
	return cmd
}

// chooseScenarios returns the scenarios by id, and an id or path for each that finds it again.
func (a *app) chooseScenarios(refs []string) (chosen map[string]*scenario.Scenario, named []string, err error) {
	all, err := a.catalog()
	if err != nil {
		return nil, nil, err
	}
	for _, s := range all {
		if len(refs) == 0 || s.Core && slices.Contains(refs, "core") {
			named = append(named, s.ID)
		}
	}
	for _, ref := range refs {
		if ref = strings.TrimSpace(ref); ref != "core" && !slices.Contains(named, ref) {
			named = append(named, ref)
		}
	}
	chosen = map[string]*scenario.Scenario{}
	for _, ref := range named {
		s, err := all.Find(ref)
		if err != nil {
			return nil, nil, err
		}
		if other := chosen[s.ID]; other != nil {
			return nil, nil, fmt.Errorf("%s and %s both have the id %q", other.At.File, s.At.File, s.ID)
		}
		chosen[s.ID] = s
	}
	return chosen, named, nil
}

// nodes is the size of a cell's lab, or 0 if it needs none. The version of a chart at a path is not known yet.
func (b *batch) nodes(cell matrix.Cell) int {
	s := b.scenarios[cell.Scenario]
	if _, noPath := os.Stat(cell.Chart); noPath != nil && s.Expects(cell.Chart) == result.NotApplicable {
		return 0
	}
	return 1 + s.Lab.Workers
}

// cost guesses how long a cell takes. Building a lab and breaking it counts as two remedies.
func (b *batch) cost(cell matrix.Cell) int {
	s, steps := b.scenarios[cell.Scenario], 2
	for _, remedy := range s.Remedies {
		if !b.options.UntilSymptom && s.Expects(cell.Chart) == result.Reproduced && remedy.When.Holds(cell.Chart) {
			steps++
		}
	}
	return steps * b.nodes(cell)
}

// room is how many of the cells the engine can hold. With no engine, each cell says so itself.
func (b *batch) room(ctx context.Context, cells []matrix.Planned) int {
	var nodes []int
	for _, p := range cells {
		if n := b.nodes(p.Cell); n > 0 {
			nodes = append(nodes, n)
		}
	}
	engine, _ := docker.Info(ctx)
	return matrix.Parallel(engine.NCPU, engine.MemTotal, nodes)
}

// checkAxes finds a misspelt version before the first lab starts. Any other failure is left to the cells that it hits.
func (b *batch) checkAxes(ctx context.Context, axes matrix.Axes) error {
	for _, version := range axes.Kubernetes {
		if _, err := b.options.Images.Node(ctx, version); errors.Is(err, images.ErrUsage) {
			return err
		}
	}
	for _, ref := range axes.Charts {
		if _, err := b.options.Source.Load(ctx, ref); errors.Is(err, chart.ErrBadRef) {
			return err
		} else if errors.Is(err, chart.ErrUnreachable) {
			break
		}
	}
	return nil
}

// printJobs lists the shards that have a cell. Each names the exact charts, so that all of them make the same plan.
func (a *app) printJobs(plan []matrix.Planned, scenarios, charts []string) error {
	type job struct {
		Shard     matrix.Shard `json:"shard"`
		Scenarios string       `json:"scenarios"`
		Charts    string       `json:"charts"`
	}
	var jobs []job
	for _, p := range plan {
		if next := (job{p.Shard, strings.Join(scenarios, ","), strings.Join(charts, ",")}); !slices.Contains(jobs, next) {
			jobs = append(jobs, next)
		}
	}
	return labError(json.NewEncoder(a.stdout).Encode(map[string][]job{"include": jobs}))
}
