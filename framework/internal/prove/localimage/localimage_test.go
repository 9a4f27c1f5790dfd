package localimage

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/consul-repro/consul-repro/fixtures"
	"github.com/consul-repro/consul-repro/internal/docker"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("have error %v, want one with %q", err, words)
	}
}

func TestDownloadKeepsOnlyThePinnedBytes(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/missing" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, r.URL.Path)
	}))
	defer server.Close()
	b := &builder{downloads: t.TempDir(), work: t.TempDir(), progress: io.Discard}
	download := func(file string) error {
		return b.download(t.Context(), server.URL+"/", condaPackage{file: file, sha256: fmt.Sprintf("%x", sha256.Sum256([]byte("/good")))})
	}

	must(t, os.WriteFile(filepath.Join(b.downloads, "good"), []byte("/go"), 0o600))
	must(t, download("good"))
	must(t, download("good"))
	if n := requests.Load(); n != 1 {
		t.Errorf("have %d requests, want one, to replace the truncated file", n)
	}
	wantError(t, download("changed"), "have sha256")
	wantError(t, download("missing"), "404")
	if kept, _ := os.ReadDir(b.downloads); len(kept) != 1 {
		t.Errorf("the cache holds %v", kept)
	}
}

func TestUnpackTakesTheNamedPrograms(t *testing.T) {
	var archive, layer bytes.Buffer
	zipped := zip.NewWriter(&archive)
	member, err := zipped.Create("pkg-p-1.tar.zst")
	must(t, err)
	packed, err := zstd.NewWriter(member)
	must(t, err)
	files := tar.NewWriter(packed)
	file := filepath.Join(t.TempDir(), "p-1.conda")
	must(t, errors.Join(addFile(files, "bin/other", 0o644, nil), addFile(files, "bin/tool", 0o644, []byte("code")),
		files.Close(), packed.Close(), zipped.Close(), os.WriteFile(file, archive.Bytes(), 0o600)))

	p := condaPackage{file: "p-1.conda", target: "opt", programs: []string{"bin/tool"}}
	must(t, p.unpack(file, tar.NewWriter(&layer)))
	header, err := tar.NewReader(&layer).Next()
	must(t, err)
	if header.Name != "opt/tool" || header.Mode != 0o755 || header.Size != 4 {
		t.Errorf("have %+v", header)
	}
	p.programs = append(p.programs, "bin/absent")
	wantError(t, p.unpack(file, tar.NewWriter(io.Discard)), "look for bin/absent")
}

func TestHashFollowsTheDefinition(t *testing.T) {
	node := definitions[0]
	pin, folder, program := node, node, node
	pin.conda = node.conda[1:]
	folder.dir = definitions[1].dir
	program.program = definitions[1].program
	seen := map[string]bool{}
	for _, d := range []definition{node, node, pin, folder, program} {
		hash, err := d.hash()
		must(t, err)
		seen[hash] = true
	}
	if len(seen) != 4 {
		t.Errorf("four definitions give %d hashes", len(seen))
	}
}

func TestFixturesAgreeWithTheNames(t *testing.T) {
	_, consul, _ := strings.Cut(Consul, ":")
	for file, want := range map[string]string{
		"images/node/files/kind/version":               "v" + Kubernetes,
		"images/node/files/etc/containerd/config.toml": definitions[0].inner[0].tags[0],
		"images/consul.mod":                            "github.com/hashicorp/consul v" + consul,
	} {
		if data, err := fixtures.FS.ReadFile(file); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q (%v)", file, want, err)
		}
	}
}

func TestCannotBuild(t *testing.T) {
	wantError(t, canBuild(docker.Engine{Architecture: "aarch64"}), "only on Linux amd64")
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		t.Setenv("PATH", t.TempDir())
		wantError(t, canBuild(docker.Engine{Architecture: "x86_64"}), "apt-get install mmdebstrap")
	}
}
