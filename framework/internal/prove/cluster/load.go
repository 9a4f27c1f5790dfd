package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// Image writes an archive in the form of `docker save` at a path.
type Image func(ctx context.Context, path string) error

// imagesFolder is /repro/images in the nodes. To read a file there takes half the time of a pipe through the engine.
func (c *Cluster) imagesFolder() string { return filepath.Join(c.nodeFolder(), "images") }

func (c *Cluster) placeImages(ctx context.Context, images []Image) error {
	if err := os.Mkdir(c.imagesFolder(), 0o755); err != nil {
		return err
	}
	for i, image := range images {
		if err := image(ctx, filepath.Join(c.imagesFolder(), strconv.Itoa(i)+".tar")); err != nil {
			return err
		}
	}
	return nil
}

// importImages loads every placed image, for the node's platform only.
func (n Node) importImages(ctx context.Context) error {
	// kind's entrypoint picks a snapshotter that suits the engine's storage, and ctr does not know which.
	// From containerd 2 ctr can unpack into any of them only with --local, a flag that 1.6 lacks.
	_, err := n.shell(ctx, `snapshotter=$(sed -n 's/^ *snapshotter = "\(.*\)"/\1/p' /etc/containerd/config.toml | head -n 1)
local=$(ctr images import --help | grep -o -m 1 -e '--local ' || true)
for archive in $(ls /repro/images); do
  ctr --namespace k8s.io images import $local --snapshotter "${snapshotter:-overlayfs}" "/repro/images/$archive"
done`)
	if err != nil {
		return fmt.Errorf("load images into %s: %w", n.Name, err)
	}
	return nil
}
