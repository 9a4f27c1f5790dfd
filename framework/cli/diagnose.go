package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/diagnose"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

func (a *app) diagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnose [FILE|DIR|-]...",
		Short: "Match logs, events or a paste against the known failures",
		Long: `Search files, directories, zip and tar.gz archives or standard input for the messages of the known failures.
All inputs are taken as one case. It needs no Docker. The exit code is 0 if something matched, and 1 if nothing did.`,
		Example: `  kubectl logs deploy/consul-connect-injector | reproduce diagnose
  reproduce diagnose consul-debug.tar.gz events.txt --chart 0.49.4`,
	}
	chart := cmd.Flags().String("chart", "", "the chart `version` that is installed; the default is the one in chart labels, if any")
	format := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		report, err := a.diagnose(cmd.Context(), inputs, *chart)
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = writeJSON(a.stdout, report)
		} else {
			err = report.WriteText(a.stdout)
		}
		if err != nil || report.ExitCode() == result.ExitOK {
			return err
		}
		return exit{code: report.ExitCode()}
	}
	return cmd
}

var installedChart = regexp.MustCompile(`^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$`)

func (a *app) diagnose(ctx context.Context, inputs []string, given string) (*diagnose.Report, error) {
	// helm list shows a chart as "consul-0.49.4".
	chart := strings.TrimPrefix(strings.TrimPrefix(given, "consul-"), "v")
	if given != "" && chart != labspec.Minimal && !installedChart.MatchString(chart) {
		return nil, fmt.Errorf("--chart %q is not a chart version such as 0.49.4; `helm list` shows yours", given)
	}
	catalog, err := a.catalog()
	if err != nil {
		return nil, err
	}
	diagnosis, err := diagnose.New(failuresOf(catalog, chart))
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			_, _ = fmt.Fprintln(a.stderr, "Paste the logs, then press Ctrl-D on a line of its own.")
		}
		inputs = []string{"-"}
	}
	if err := readInputs(ctx, diagnosis, inputs, a.stdin); err != nil {
		return nil, err
	}
	return diagnosis.Report(chart), nil
}

// readInputs returns when ctx ends, even if a terminal or a pipe has nothing to read.
func readInputs(ctx context.Context, diagnosis *diagnose.Diagnosis, inputs []string, stdin io.Reader) error {
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < len(inputs) && err == nil; i++ {
			if inputs[i] == "-" {
				err = diagnosis.Read(ctx, "stdin", stdin)
			} else {
				err = diagnosis.ReadPath(ctx, inputs[i])
			}
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// failuresOf gives diagnosis its view of the catalogue. Remedies are those for the chart, or with none, for the default.
func failuresOf(catalog scenario.Catalog, chart string) []diagnose.Failure {
	var failures []diagnose.Failure
	for _, s := range catalog {
		failure := diagnose.Failure{
			ID: s.ID, Title: s.Title, Cause: strings.TrimSpace(s.Cause), Signatures: s.Signatures,
			Charts: occursOn(s), Proven: s.Charts.Proven, Reproduce: "reproduce --scenario " + s.ID,
		}
		on := s.Charts.Default
		if chart != "" && s.Expects(chart) == result.Reproduced {
			on = chart
			failure.Reproduce += " --chart " + chart
		}
		if len(s.Confirm) > 0 {
			shows := strings.Join(strings.Fields(s.Confirm[0].Shows), " ")
			failure.Confirm = strings.TrimSpace(s.Confirm[0].Run) + "\n# " + shows
		}
		for _, r := range s.Remedies {
			if !r.When.Holds(on) {
				continue
			}
			remedy := diagnose.Remedy{Name: r.Name, Claim: r.Claim, Why: strings.TrimSpace(r.Why), Commands: r.Commands(on)}
			if r.DestroysData {
				remedy.Warning = "confirm the diagnosis, and save what you can (consul snapshot save), before you do this."
			}
			failure.Remedies = append(failure.Remedies, remedy)
		}
		failures = append(failures, failure)
	}
	return failures
}

// occursOn returns the charts that can have a failure. That the lab cannot run an old chart does not clear that chart.
func occursOn(s *scenario.Scenario) labspec.Charts {
	if s.Charts.Affected != "" || s.Charts.Applies == "" {
		return s.Charts.Affected
	}
	return s.Charts.Applies + " || <" + labspec.Charts(s.Charts.Default)
}
