package localimage

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// innerImage is an image that the node imports when it boots.
type innerImage struct {
	entrypoint []string
	tags       []string
}

// nodeLinks lead from an inner image into the node's /usr, which containerd mounts at /.node.
var nodeLinks = [][2]string{
	{"bin", "/.node/bin"},
	{"sbin", "/.node/sbin"},
	{"lib64", "/.node/lib64"},
	{"lib/x86_64-linux-gnu", "/.node/lib/x86_64-linux-gnu"},
	{"usr/lib/x86_64-linux-gnu", "/.node/lib/x86_64-linux-gnu"},
	{"usr/local/bin", "/.node/local/bin"},
}

// innerArchive returns the images in the format of `docker save`. They share one layer: the links, and the pause
// program itself, since containerd gives a sandbox no extra mounts.
func innerArchive(images []innerImage, pause []byte) ([]byte, error) {
	if len(pause) == 0 {
		return nil, errors.New("the Debian packages hold no /usr/bin/catatonit")
	}
	var layer, archive bytes.Buffer
	files := tar.NewWriter(&layer)
	err := addFile(files, "pause", 0o755, pause)
	for _, link := range nodeLinks {
		err = errors.Join(err, files.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: link[0], Linkname: link[1], Mode: 0o777}))
	}
	out := tar.NewWriter(&archive)
	err = errors.Join(err, files.Close(), addFile(out, "layer.tar", 0o644, layer.Bytes()))

	type entry struct {
		Config           string
		RepoTags, Layers []string
	}
	var manifest []entry
	for i, image := range images {
		name := fmt.Sprintf("config%d.json", i)
		config, bad := json.Marshal(ocispec.Image{
			Platform: ocispec.Platform{OS: "linux", Architecture: "amd64"},
			Config:   ocispec.ImageConfig{Entrypoint: image.entrypoint, Env: []string{searchPath}},
			RootFS:   ocispec.RootFS{Type: "layers", DiffIDs: []digest.Digest{digest.FromBytes(layer.Bytes())}},
		})
		err = errors.Join(err, bad, addFile(out, name, 0o644, config))
		manifest = append(manifest, entry{name, image.tags, []string{"layer.tar"}})
	}
	index, bad := json.Marshal(manifest)
	err = errors.Join(err, bad, addFile(out, "manifest.json", 0o644, index), out.Close())
	return archive.Bytes(), err
}
