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
	return &cobra.Command{
		Use:               "show ID|PATH",
		Short:             "Show a failure: its symptom, cause and fixes, and the charts on which it has been proven",
		Args:              needs("a scenario's id or path", cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeScenario,
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.find(args[0])
			if err != nil {
				return err
			}
			command := []string{"reproduce"}
			for _, dir := range a.catalogs {
				command = append(command, "--catalog", dir)
			}
			width := 100
			if file, ok := a.stdout.(*os.File); ok {
				if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
					width = min(width, columns)
				}
			}
			_, err = io.WriteString(a.stdout, page.Text(s, shellescape.QuoteCommand(append(command, "--scenario", args[0])), width))
			return labError(err)
		},
	}
}
