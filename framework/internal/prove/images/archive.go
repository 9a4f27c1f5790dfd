package images

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/distribution/reference"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

const manifestFile = "manifest.json"

// namingFiles are the members of a saved image that name it. The OCI index must go in any case: from Docker's containerd
// store it lists platforms that were never pulled, and a node refuses to import that.
var namingFiles = []string{manifestFile, "repositories", "index.json", "oci-layout"}

// manifest is an entry of manifest.json.
type manifest struct {
	Config   string
	RepoTags []string
	Layers   []string
}

// Place puts at path the image that Ensure found, as a Docker archive whose only tag is img.Wanted. Where it can, it
// links to the cache's copy.
func Place(ctx context.Context, img result.Image, path string) error {
	named, err := reference.ParseNormalizedNamed(img.Wanted)
	if err != nil {
		return fmt.Errorf("image %q: %w", img.Wanted, err)
	}
	if _, pinned := named.(reference.Digested); pinned {
		return fmt.Errorf("image %s: a lab loads images by tag, so name it without its digest", img.Wanted)
	}
	saved, err := openSaved(ctx, img.ID, reference.FamiliarString(reference.TagNameOnly(named)))
	if err != nil {
		return fmt.Errorf("saving image %s: %w", img.Ran, err)
	}
	defer func() { _ = saved.Close() }()
	if os.Link(saved.Name(), path) == nil {
		return nil
	}
	return create(path, func(w io.Writer) error {
		_, err := io.Copy(w, saved)
		return err
	})
}

// readManifest returns the manifest of a saved image, having checked that all that it names is there in full.
func readManifest(saved io.ReadSeeker) (manifest, error) {
	var entries []manifest
	members := map[string]bool{}
	for in := tar.NewReader(saved); ; {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && path.Clean(header.Name) == manifestFile {
			err = json.NewDecoder(in).Decode(&entries)
		}
		if err != nil {
			return manifest{}, err
		}
		members[path.Clean(header.Name)] = true
	}
	if len(entries) != 1 {
		return manifest{}, fmt.Errorf("the archive describes %d images, want 1", len(entries))
	}
	for _, name := range append([]string{entries[0].Config}, entries[0].Layers...) {
		if !members[path.Clean(name)] {
			return manifest{}, fmt.Errorf("the archive lacks %s: Docker's containerd image store can leave out a layer that "+
				"another image brought first, so `docker rmi` this image and those that share its layers, and pull it again", name)
		}
	}
	_, err := saved.Seek(0, io.SeekStart)
	return entries[0], err
}

// rewrite copies a saved image with entry as its only manifest.
func rewrite(ctx context.Context, saved io.Reader, entry manifest, w io.Writer) error {
	in, out := tar.NewReader(saved), tar.NewWriter(w)
	for {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if slices.Contains(namingFiles, path.Clean(header.Name)) {
			continue
		}
		if err := out.WriteHeader(header); err != nil {
			return err
		}
		if _, err := io.Copy(out, in); err != nil {
			return err
		}
	}
	data, err := json.Marshal([]manifest{entry})
	if err != nil {
		return err
	}
	if err := out.WriteHeader(&tar.Header{Name: manifestFile, Mode: 0o644, Size: int64(len(data))}); err != nil {
		return err
	}
	if _, err := out.Write(data); err != nil {
		return err
	}
	return out.Close()
}
