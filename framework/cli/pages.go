package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/tell/page"
)

func (a *app) pagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pages [DIR]...",
		Short: "Write a README.md beside each scenario, and the index of the catalogue",
		Long: `Each DIR is a catalogue, or the folder of one scenario. The default is each --catalog, or else ./scenarios.
A README.md that this command did not generate is never overwritten; that exits 2, once the others are written.`,
	}
	check := cmd.Flags().Bool("check", false, "write nothing, and exit 1 if a page is missing or stale")
	cmd.RunE = func(_ *cobra.Command, dirs []string) error {
		files, err := a.pagesOf(dirs)
		if err != nil {
			return err
		}
		visit, word := page.File.Update, "wrote"
		if *check {
			visit, word = page.File.Stale, "stale:"
		}
		var problems []error
		changed := 0
		for _, file := range files {
			if stale, err := visit(file); err != nil {
				problems = append(problems, err)
			} else if stale {
				changed++
				_, _ = fmt.Fprintln(a.stdout, word, mask.Printable(file.Path))
			}
		}
		switch {
		case problems != nil:
			return errors.Join(problems...)
		case changed == 0:
			_, _ = fmt.Fprintln(a.stdout, "Every page is up to date.")
		case *check:
			return exit{result.ExitClaim, errors.New("pages are stale; run the same command without --check")}
		}
		return nil
	}
	return cmd
}

// pagesOf makes every page before any is written, so that a bad scenario changes nothing.
func (a *app) pagesOf(dirs []string) (files []page.File, err error) {
	if len(dirs) == 0 {
		dirs = a.catalogs
	}
	if len(dirs) == 0 {
		if _, err := os.Stat("scenarios"); err != nil {
			return nil, errors.New("there is no ./scenarios; name the catalogue's folder: reproduce pages DIR")
		}
		dirs = []string{"scenarios"}
	}
	builtin, err := scenario.LoadFS(a.builtin, "scenarios")
	if err != nil {
		return nil, err
	}
	for _, dir := range dirs {
		more, bad := page.Files(dir, builtin)
		files, err = append(files, more...), errors.Join(err, bad)
	}
	return files, err
}
