package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/diagnose"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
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
	format, names := outputFlag(cmd, "text", "json"), addNameFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		target, err := names.target()
		if err != nil {
			return err
		}
		report, err := a.diagnose(cmd.Context(), inputs, *chart, target)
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

func (a *app) diagnose(ctx context.Context, inputs []string, given string, target labspec.Target) (*diagnose.Report, error) {
	chart, err := installedChart(given)
	if err != nil {
		return nil, err
	}
	catalog, err := a.catalog()
	if err != nil {
		return nil, err
	}
	if catalog, err = catalog.For(target); err != nil {
		return nil, err
	}
	diagnosis, err := diagnose.New(diagnose.FailuresOf(catalog, chart, a.invocation()))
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
