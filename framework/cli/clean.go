package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster"
	"github.com/consul-repro/consul-repro/internal/docker"
)

func (a *app) cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean [LAB]...",
		Short: "Remove the labs of killed runs, and the kept labs that are named",
		RunE: func(cmd *cobra.Command, named []string) error {
			if _, err := docker.Info(cmd.Context()); err != nil {
				return labError(err)
			}
			removed, kept, err := cluster.Clean(cmd.Context(), named)
			if errors.Is(err, cluster.ErrUnknownLab) {
				return err
			}
			var text strings.Builder
			for _, name := range removed {
				fmt.Fprintln(&text, "removed", name)
			}
			for _, name := range kept {
				fmt.Fprintf(&text, "kept %s; `reproduce clean %[1]s` removes it\n", name)
			}
			if text.Len() == 0 && err == nil {
				text.WriteString("nothing to remove\n")
			}
			_, unwritten := fmt.Fprint(a.stdout, text.String())
			return labError(errors.Join(err, unwritten))
		},
	}
}
