package cli

import (
	"github.com/spf13/cobra"

	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of scenario files, for an editor",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := scenario.Schema()
			if err == nil {
				_, err = a.stdout.Write(schema)
			}
			return labError(err)
		},
	}
}
