package cli

import (
	"io"
	"os"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/consul-repro/consul-repro/framework/internal/tell/page"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show ID|PATH",
		Short:             "Show a failure: its symptom, cause and fixes, and the charts on which it has been proven",
		Args:              needs("a scenario's id or path", cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeScenario,
	}
	given := cmd.Flags().String("chart", "", "show only the remedies for this chart `version`")
	names := addNameFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		target, err := names.target()
		if err != nil {
			return err
		}
		chart, err := installedChart(*given)
		if err != nil {
			return err
		}
		s, err := a.find(args[0])
		if err == nil {
			s, err = s.For(target)
		}
		if err != nil {
			return err
		}
		width := 100
		if file, ok := a.stdout.(*os.File); ok {
			if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
				width = min(width, columns)
			}
		}
		_, err = io.WriteString(a.stdout, page.Text(s, chart, a.invocation()+" --scenario "+shellescape.Quote(args[0]), width))
		return labError(err)
	}
	return cmd
}
