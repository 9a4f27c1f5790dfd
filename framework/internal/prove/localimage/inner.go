package localimage

import (
	"archive/tar"
	"bytes"
	"errors"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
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
	if err = errors.Join(err, files.Close()); err != nil {
		return nil, err
	}

	tagged := map[name.Reference]v1.Image{}
	for _, inner := range images {
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
			OS: "linux", Architecture: "amd64", Config: v1.Config{Entrypoint: inner.entrypoint, Env: []string{searchPath}}, RootFS: v1.RootFS{Type: "layers"},
		})
		if err == nil {
			image, err = mutate.AppendLayers(image, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
		}
		for _, text := range inner.tags {
			tag, bad := name.NewTag(text)
			tagged[tag], err = image, errors.Join(err, bad)
		}
		if err != nil {
			return nil, err
		}
	}
	err = tarball.MultiRefWrite(tagged, &archive)
	return archive.Bytes(), err
}
