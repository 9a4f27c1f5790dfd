package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/diagnose"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

func (a *app) diagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnose [FILE|DIR|-]... | diagnose --cluster",
		Short: "Recognise the known failures in a cluster, a dump, logs or a paste",
		Long: `Search files, directories, zip and tar.gz archives or standard input for the known failures: logs, events, and Kubernetes
objects in JSON or YAML. With --cluster, read the current context of your kubeconfig, with get and list only.
All inputs are taken as one case. It needs no Docker. The exit code is 0 if something matched, and 1 if nothing did.`,
		Example: `  reproduce diagnose --cluster --save bundle.tgz
  kubectl cluster-info dump --all-namespaces | reproduce diagnose -o markdown
  reproduce diagnose consul-debug.tar.gz events.txt --chart 0.49.4`,
	}
	chart := cmd.Flags().String("chart", "", "the chart `version` that is installed; the default is what the input shows, if anything")
	format, names, cluster := outputFlag(cmd, "text", "json", "markdown"), addNameFlags(cmd), addClusterFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, inputs []string) (err error) {
		given := diagnose.Given{Release: names.release, Namespace: names.namespace, GlobalName: names.globalName}
		if given.Chart, err = installedChart(*chart); err != nil {
			return err
		}
		report, err := a.diagnose(cmd.Context(), inputs, given, names, cluster)
		if err != nil {
			return err
		}
		switch format.value {
		case "json":
			err = writeJSON(a.stdout, report)
		case "markdown":
			err = report.WriteMarkdown(a.stdout)
		default:
			err = report.WriteText(a.stdout)
		}
		if err != nil || report.ExitCode() == result.ExitOK {
			return err
		}
		return exit{code: report.ExitCode()}
	}
	return cmd
}

func (a *app) diagnose(ctx context.Context, inputs []string, given diagnose.Given, names *nameFlags, cluster *clusterFlags) (*diagnose.Report, error) {
	target, err := names.target()
	if err = errors.Join(err, cluster.validate()); err != nil {
		return nil, err
	}
	catalog, err := a.catalog()
	if err != nil {
		return nil, err
	}
	if catalog, err = catalog.For(target); err != nil {
		return nil, err
	}
	diagnosis, err := diagnose.New(diagnose.FailuresOf(catalog, a.invocation()))
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 && !cluster.live {
		if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			_, _ = fmt.Fprintln(a.stderr, "Paste the logs, then press Ctrl-D on a line of its own.")
		}
		inputs = []string{"-"}
	}
	if err := readInputs(ctx, diagnosis, inputs, a.stdin); err != nil {
		return nil, err
	}
	if cluster.live {
		bundle, err := cluster.read(ctx, given, diagnose.KindsOf(catalog), a.stderr)
		if err == nil {
			err = diagnosis.ReadFiles(ctx, bundle)
		}
		if err != nil {
			return nil, err
		}
	}
	return diagnosis.Report(ctx, given)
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
