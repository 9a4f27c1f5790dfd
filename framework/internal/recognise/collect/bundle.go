package collect

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"testing/fstest"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// Bundle holds masked texts, by file name.
type Bundle map[string]string

// The files of every bundle.
const (
	ObjectsFile = "objects.json"
	LogsFile    = "logs.txt"
)

// WriteArchive writes the bundle as a .tgz.
func (b Bundle) WriteArchive(w io.Writer) error {
	files := fstest.MapFS{}
	for name, text := range b {
		files[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o600}
	}
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	return errors.Join(archive.AddFS(files), archive.Close(), packed.Close())
}

// maskJSON masks an object field by field, so that it stays valid JSON.
func maskJSON(data []byte) []byte {
	var fields map[string]any
	_ = json.Unmarshal(data, &fields) // the snapshot wrote it
	data, _ = json.Marshal(mask.Tree(fields))
	return data
}
