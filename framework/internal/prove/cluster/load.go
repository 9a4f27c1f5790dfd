package cluster

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster/thinimage"
)

// Image writes an archive in the form of `docker save` at a path.
type Image func(ctx context.Context, path string) error

// placedImage is an archive in the images folder. If it has gaps, a node imports the thin archive beside it.
type placedImage struct {
	file string
	gaps []thinimage.Gap
}

const thinSuffix = ".thin"

// imagesFolder is /repro/images in the nodes. To read a file there takes half the time of a pipe through the engine.
func (c *Cluster) imagesFolder() string { return filepath.Join(c.nodeFolder(), "images") }

// thinsImages holds only for the local node image, where we know the folder in which containerd unpacks.
func (s Spec) thinsImages() bool { return s.LocalImage && !s.RealTime }

func (c *Cluster) placeImages(ctx context.Context, spec Spec, images []Image) ([]placedImage, error) {
	if err := os.Mkdir(c.imagesFolder(), 0o755); err != nil {
		return nil, err
	}
	placed := make([]placedImage, len(images))
	for i, image := range images {
		placed[i].file = strconv.Itoa(i) + ".tar"
		path := filepath.Join(c.imagesFolder(), placed[i].file)
		err := image(ctx, path)
		if err == nil && spec.thinsImages() {
			placed[i].gaps, err = writeThin(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return placed, nil
}

func writeThin(path string) ([]thinimage.Gap, error) {
	full, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = full.Close() }()
	info, err := full.Stat()
	if err != nil {
		return nil, err
	}
	thin, err := os.Create(path + thinSuffix)
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriter(thin)
	gaps, err := thinimage.Write(out, io.NewSectionReader(full, 0, info.Size()))
	return gaps, errors.Join(err, out.Flush(), thin.Close())
}

// importScript imports the archive $1, for the node's platform only. It then fills gaps from the archive $2, each of
// which is four more arguments.
//
// kind's entrypoint picks a snapshotter that suits the engine's storage, and ctr does not know which. From containerd 2
// ctr can unpack into any of them only with --local, a flag that 1.6 lacks.
const importScript = `cd /repro/images
snapshotter=$(sed -n 's/^ *snapshotter = "\(.*\)"/\1/p' /etc/containerd/config.toml | head -n 1)
local=$(ctr images import --help | grep -o -m 1 -e '--local ' || true)
ctr --namespace k8s.io images import $local --snapshotter "${snapshotter:-overlayfs}" "$1"
full=$2
shift 2
while [ $# -gt 0 ]; do
  path=$1 mark=$2 offset=$3 size=$4
  shift 4
  file=$(grep -lsxF "$mark" /var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/*/fs"$path" || true)
  [ -f "$file" ] || { echo "containerd did not unpack $path" >&2; exit 1; }
  modified=$(stat -c %y "$file")
  dd if="$full" of="$file" bs=1M iflag=skip_bytes,count_bytes skip="$offset" count="$size" status=none
  touch -d "$modified" "$file"
done`

func (n Node) importImages(ctx context.Context, images []placedImage) error {
	for _, image := range images {
		args := []string{image.file, image.file}
		if len(image.gaps) > 0 {
			args[0] += thinSuffix
		}
		for _, gap := range image.gaps {
			args = append(args, gap.Path, gap.Mark, strconv.FormatInt(gap.Offset, 10), strconv.FormatInt(gap.Size, 10))
		}
		if _, err := n.shell(ctx, importScript, args...); err != nil {
			return fmt.Errorf("load images into %s: %w", n.Name, err)
		}
	}
	return nil
}
