// Package thinimage takes the large files out of an image archive, so that a node can copy them in after the import.
// containerd hashes every byte of an image several times and sends it through a socket, which costs far more than a copy.
package thinimage

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// large is the size from which a file is taken out.
const large = 1 << 20

// Gap is a file that holds only Mark in the thin image. Its content is Size bytes at Offset in the full archive.
type Gap struct {
	Path         string
	Mark         string
	Offset, Size int64
}

// member is an entry of a tar file.
type member struct {
	header  *tar.Header
	content *io.SectionReader
	offset  int64 // of the content
}

// Write copies an archive in the form of `docker save`, and leaves gaps in its layers. A compressed layer stays whole.
func Write(thin io.Writer, full *io.SectionReader) ([]Gap, error) {
	members, err := list(full)
	if err != nil {
		return nil, err
	}
	var manifest []struct {
		Config string
		Layers []string
	}
	if _, err := decode(members, "manifest.json", &manifest); err != nil {
		return nil, err
	}
	if len(manifest) != 1 {
		return nil, fmt.Errorf("the archive describes %d images, want 1", len(manifest))
	}
	var image ocispec.Image
	config, err := decode(members, manifest[0].Config, &image)
	if err != nil {
		return nil, err
	}
	if len(image.RootFS.DiffIDs) != len(manifest[0].Layers) {
		return nil, errors.New("the image's manifest and configuration disagree about its layers")
	}

	var gaps []Gap
	for i, name := range manifest[0].Layers {
		layer := find(members, name)
		// A layer that the image uses twice has one digest under two names, and stays whole.
		if layer == nil || bytes.Count(config, []byte(image.RootFS.DiffIDs[i])) != 1 {
			continue
		}
		data, found, err := thinLayer(*layer)
		if err != nil {
			return nil, fmt.Errorf("layer %s: %w", name, err)
		}
		if len(found) > 0 {
			layer.replace(data)
			config = bytes.Replace(config, []byte(image.RootFS.DiffIDs[i]), []byte(digest.FromBytes(data)), 1)
			gaps = append(gaps, found...)
		}
	}
	find(members, manifest[0].Config).replace(config)
	return gaps, write(thin, members)
}

// thinLayer returns no gaps for a layer that is not a plain tar file.
func thinLayer(layer member) ([]byte, []Gap, error) {
	files, err := list(layer.content)
	if err != nil {
		return nil, nil, nil //nolint:nilerr // containerd reads such a layer, or says what is wrong with it
	}
	var gaps []Gap
	for i, file := range files {
		// To write to a file clears its capabilities, which are among the PAX records.
		if file.header.Typeflag == tar.TypeReg && file.header.Size >= large && len(file.header.PAXRecords) == 0 {
			gap := Gap{Path: path.Join("/", file.header.Name), Mark: rand.Text(), Offset: layer.offset + file.offset, Size: file.header.Size}
			files[i].replace([]byte(gap.Mark))
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		return nil, nil, nil
	}
	var thin bytes.Buffer
	err = write(&thin, files)
	return thin.Bytes(), gaps, err
}

// list reads only the headers of a tar file.
func list(archive *io.SectionReader) ([]member, error) {
	var members []member
	from := io.NewSectionReader(archive, 0, archive.Size())
	for in := tar.NewReader(from); ; {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			return members, nil
		}
		if err != nil {
			return nil, err
		}
		if isSparse(header) {
			return nil, fmt.Errorf("%s is a sparse file", header.Name)
		}
		offset, err := from.Seek(0, io.SeekCurrent)
		if err != nil {
			return nil, err
		}
		members = append(members, member{header, io.NewSectionReader(archive, offset, header.Size), offset})
	}
}

// isSparse reports whether a member's content is stored in pieces.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return header.Typeflag == tar.TypeGNUSparse
}

func write(w io.Writer, members []member) error {
	out := tar.NewWriter(w)
	for _, m := range members {
		if err := out.WriteHeader(m.header); err != nil {
			return err
		}
		if _, err := io.Copy(out, m.content); err != nil {
			return err
		}
	}
	return out.Close()
}

func (m *member) replace(data []byte) {
	m.header.Size = int64(len(data))
	m.content = io.NewSectionReader(bytes.NewReader(data), 0, m.header.Size)
}

func find(members []member, name string) *member {
	i := slices.IndexFunc(members, func(m member) bool { return path.Clean(m.header.Name) == path.Clean(name) })
	if i < 0 {
		return nil
	}
	return &members[i]
}

// decode reads a member that holds JSON, and also returns its text.
func decode[T any](members []member, name string, into *T) ([]byte, error) {
	m := find(members, name)
	if m == nil {
		return nil, fmt.Errorf("the archive lacks %s", name)
	}
	text, err := io.ReadAll(io.NewSectionReader(m.content, 0, m.content.Size()))
	if err != nil {
		return nil, err
	}
	return text, json.Unmarshal(text, into)
}
