package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in release archives. Otherwise the module's version stands.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			module := ""
			if info, ok := debug.ReadBuildInfo(); ok {
				module = info.Main.Version
			}
			_, err := fmt.Fprintf(a.stdout, "reproduce %s %s %s/%s\n", cmp.Or(version, module, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
