package thinimage

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type file struct {
	name, content string
	pax           map[string]string
}

func pack(t *testing.T, files ...file) string {
	t.Helper()
	var archive strings.Builder
	out := tar.NewWriter(&archive)
	for _, f := range files {
		must(t, out.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content)), Mode: 0o755, PAXRecords: f.pax}))
		_, err := io.WriteString(out, f.content)
		must(t, err)
	}
	must(t, out.Close())
	return archive.String()
}

func saved(t *testing.T, layers ...string) string {
	t.Helper()
	image := ocispec.Image{RootFS: ocispec.RootFS{Type: "layers"}}
	var files []file
	var names []string
	for i, layer := range layers {
		image.RootFS.DiffIDs = append(image.RootFS.DiffIDs, digest.FromString(layer))
		names = append(names, fmt.Sprintf("%d/layer.tar", i))
		files = append(files, file{name: names[i], content: layer})
	}
	config, err := json.Marshal(image)
	must(t, err)
	manifest := `[{"Config": "c.json", "RepoTags": ["a:1"], "Layers": ["` + strings.Join(names, `", "`) + `"]}]`
	return pack(t, append(files, file{name: "c.json", content: string(config)}, file{name: "manifest.json", content: manifest})...)
}

func thin(full string) (string, []Gap, error) {
	var out strings.Builder
	gaps, err := Write(&out, io.NewSectionReader(strings.NewReader(full), 0, int64(len(full))))
	return out.String(), gaps, err
}

func TestGapsLeadBackToTheFiles(t *testing.T) {
	older, newer := strings.Repeat("old", large), strings.Repeat("newer", large)
	full := saved(t,
		pack(t, file{name: "./etc/small", content: "small"}, file{name: "./bin/tool", content: older}),
		pack(t, file{name: "etc/other", content: "other"}),
		pack(t, file{name: "bin/tool", content: newer}))
	archive, gaps, err := thin(full)
	must(t, err)
	if len(gaps) != 2 || len(archive) > large || gaps[0].Mark == gaps[1].Mark {
		t.Fatalf("have %d bytes and the gaps %+v", len(archive), gaps)
	}
	for i, want := range []string{older, newer} {
		if gap := gaps[i]; gap.Path != "/bin/tool" || full[gap.Offset:][:gap.Size] != want || !strings.Contains(archive, gap.Mark) {
			t.Errorf("%+v does not lead to its file", gap)
		}
	}
	// Another reader of the format checks the digests.
	image, err := tarball.Image(func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(archive)), nil }, nil)
	must(t, err)
	must(t, validate.Image(image))
}

func TestWhatStaysWhole(t *testing.T) {
	content := strings.Repeat("x", large)
	plain := pack(t, file{name: "tool", content: content})
	var compressed bytes.Buffer
	zip := gzip.NewWriter(&compressed)
	_, err := io.WriteString(zip, plain)
	must(t, errors.Join(err, zip.Close()))
	for name, full := range map[string]string{
		"a compressed layer":       saved(t, compressed.String()),
		"a layer used twice":       saved(t, plain, plain),
		"a file with capabilities": saved(t, pack(t, file{"tool", content, map[string]string{"SCHILY.xattr.security.capability": "c"}})),
	} {
		if archive, gaps, err := thin(full); err != nil || len(gaps) > 0 || archive != full {
			t.Errorf("%s: have %+v, %v; want the same archive", name, gaps, err)
		}
	}
}

func TestBrokenArchives(t *testing.T) {
	for want, full := range map[string]string{
		"lacks manifest.json": pack(t),
		"describes 0 images":  pack(t, file{name: "manifest.json", content: "[]"}),
		"disagree":            pack(t, file{name: "manifest.json", content: `[{"Config": "c", "Layers": ["l"]}]`}, file{name: "c", content: "{}"}),
	} {
		if _, _, err := thin(full); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("have %v, want %q", err, want)
		}
	}
}
