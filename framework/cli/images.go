package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/internal/docker"
)

func (a *app) imagesCommand() *cobra.Command {
	images := &cobra.Command{
		Use: "images", Short: "Build the local images, for a machine that reaches no registry", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("did you mean `reproduce images build`?") },
	}
	images.AddCommand(&cobra.Command{
		Use:   "build",
		Short: "Build the node and Consul images from Debian and conda-forge packages and Go modules",
		Long: `Builds the images that are missing or outdated, and does nothing otherwise. It downloads packages, so it refuses
--offline; REPRODUCE_OFFLINE concerns runs, and does not stop it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := docker.Info(cmd.Context()); err != nil {
				return labError(err)
			}
			if built, _ := localimage.Built(cmd.Context()); !built && a.offline && cmd.Flags().Changed("offline") {
				return errors.New("the images are built from downloaded packages, which --offline forbids")
			}
			return labError(localimage.Build(cmd.Context(), a.stderr))
		},
	})
	return images
}
