package cli

import (
	_ "embed" // for the draft
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

//go:embed draft.yaml
var draft string

func (a *app) newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new ID",
		Short: "Write a draft scenario to start from",
		Long:  "Writes ID/scenario.yaml: a small, commented failure to turn into your own. It overwrites nothing.",
		Args:  needs("an id", cobra.ExactArgs(1)),
	}
	dir := cmd.Flags().String("dir", ".", "the `folder` in which the scenario's own is made")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		id := args[0]
		if err := scenario.ValidID(id); err != nil {
			return fmt.Errorf("the id %w", err)
		}
		catalog, err := a.catalog()
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(catalog, func(s *scenario.Scenario) bool { return s.ID == id }); i >= 0 {
			return fmt.Errorf("the id %q is taken by %s", id, catalog[i].At.File)
		}
		path := filepath.Join(*dir, id, scenario.FileName)
		if err := writeDraft(path, id); err != nil {
			return err
		}
		_, err = fmt.Fprintf(a.stdout, "Wrote %s. Edit it, and then:\n\n  reproduce validate %[2]s\n  reproduce --scenario %[2]s\n",
			path, shellescape.Quote(path))
		return labError(err)
	}
	return cmd
}

func writeDraft(path, id string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is", path)
	} else if err != nil {
		return err
	}
	// Quoted, since YAML would read an id such as null as something else.
	_, err = file.WriteString(strings.Replace(draft, "id: draft\n", fmt.Sprintf("id: %q\n", id), 1))
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
