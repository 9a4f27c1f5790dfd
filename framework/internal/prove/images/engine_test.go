package images

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// needEngine returns the engine, and gives the test an empty cache.
func needEngine(t *testing.T) docker.Engine {
	t.Helper()
	if testing.Short() {
		t.Skip("needs Docker")
	}
	engine, err := docker.Info(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("REPRODUCE_CACHE", t.TempDir())
	return engine
}

func uniqueName() string { return "repro-test-" + strings.ToLower(rand.Text()[:8]) }

// importImage makes an image of one file, unlike any other, and returns its ID.
func importImage(t *testing.T, ref string) string {
	t.Helper()
	var layer bytes.Buffer
	out := tar.NewWriter(&layer)
	if err := errors.Join(out.WriteHeader(&tar.Header{Name: rand.Text(), Mode: 0o644}), out.Close()); err != nil {
		t.Fatal(err)
	}
	removeAfter(t, ref)
	if err := docker.Stream(t.Context(), &layer, nil, "import", "-", ref); err != nil {
		t.Fatal(err)
	}
	return must(idOf(t.Context(), ref))
}

func removeAfter(t *testing.T, ref string) {
	t.Cleanup(func() { _, _ = docker.Run(context.Background(), "rmi", ref) })
}

func TestPullsOnceFromARegistry(t *testing.T) {
	engine := needEngine(t)
	var manifests atomic.Int32
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/manifests/1") {
			manifests.Add(1)
		}
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	options := Options{Registry: server.Listener.Addr().String() + "/mirror"}
	wanted := result.Image{Role: RoleConsul, Wanted: uniqueName() + "/consul:1"}
	ref := options.Registry + "/" + wanted.Wanted

	_, err := options.Ensure(t.Context(), wanted, nil)
	if err == nil || !strings.Contains(err.Error(), "docker pull "+ref) {
		t.Fatalf("an image that the registry lacks: have %v", err)
	}
	if manifests.Load() == 0 && (runtime.GOOS != "linux" || engine.OperatingSystem == "Docker Desktop") {
		t.Skip("the engine runs in a virtual machine, and does not reach this one's loopback")
	}
	id := importImage(t, ref)
	must(docker.Run(t.Context(), "push", ref))
	must(docker.Run(t.Context(), "rmi", ref))

	manifests.Store(0)
	offline := options
	offline.Offline = true
	if _, err := offline.Ensure(t.Context(), wanted, nil); err == nil || !strings.Contains(err.Error(), "offline") || manifests.Load() > 0 {
		t.Fatalf("offline: have %v after %d requests", err, manifests.Load())
	}

	// What one pull asks of a registry depends on the engine, so it is measured.
	must(docker.Run(t.Context(), "pull", ref))
	must(docker.Run(t.Context(), "rmi", ref))
	onePull := manifests.Swap(0)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			have, err := options.Ensure(t.Context(), wanted, nil)
			if want := (result.Image{Role: RoleConsul, Wanted: wanted.Wanted, Ran: ref, ID: id}); err != nil || have != want {
				t.Errorf("have %+v, %v; want %+v", have, err, want)
			}
		})
	}
	group.Wait()
	must(offline.Ensure(t.Context(), wanted, nil))
	if have := manifests.Load(); have != onePull {
		t.Errorf("have %d requests for the manifest, want the %d of one pull", have, onePull)
	}
}

func TestArchiveTakesTheWantedName(t *testing.T) {
	needEngine(t)
	substitute, wanted := uniqueName()+":mine", uniqueName()+"/consul:1"
	importImage(t, substitute)
	options := Options{Offline: true, Replace: map[string]string{RoleConsul: substitute}}
	img := must(options.Ensure(t.Context(), result.Image{Role: RoleConsul, Wanted: wanted}, nil))
	pack := func() []byte {
		path := filepath.Join(t.TempDir(), "image.tar")
		if err := Place(t.Context(), img, path); err != nil {
			t.Fatal(err)
		}
		return must(os.ReadFile(path))
	}
	layersOf := func(ref string) string {
		return must(docker.Run(t.Context(), "image", "inspect", "--format", "{{.RootFS.Layers}}", ref))
	}
	layers, first := layersOf(substitute), pack()

	saved := must(filepath.Glob(filepath.Join(os.Getenv("REPRODUCE_CACHE"), "saved", "*")))
	if err := os.Truncate(saved[0], 2048); err != nil {
		t.Fatal(err)
	}
	if have := pack(); len(have) != len(first) {
		t.Errorf("after the cache was cut short: have %d bytes, want %d", len(have), len(first))
	}

	must(docker.Run(t.Context(), "rmi", substitute))
	archive := pack() // from the cache alone
	if have := must(readManifest(bytes.NewReader(archive))).RepoTags; !slices.Equal(have, []string{wanted}) {
		t.Errorf("have tags %v", have)
	}
	if bytes.Contains(archive, []byte("index.json")) {
		t.Error("the archive still has an OCI index")
	}
	removeAfter(t, wanted)
	if err := docker.Stream(t.Context(), bytes.NewReader(archive), nil, "load"); err != nil {
		t.Fatal(err)
	}
	if have := layersOf(wanted); have != layers {
		t.Errorf("have layers %s, want %s", have, layers)
	}
}

func TestReplacedNode(t *testing.T) {
	needEngine(t)
	options := Options{Offline: true, Replace: map[string]string{RoleNode: uniqueName() + ":v1.25.3"}}
	if node := must(options.Node(t.Context(), "1.25")); node.Kubernetes != "1.25.3" {
		t.Errorf("have %+v", node)
	}
	if _, err := options.Node(t.Context(), "1.34"); !errors.Is(err, ErrUsage) {
		t.Errorf("another version than the image's: have %v", err)
	}
	importImage(t, options.Replace[RoleNode])
	if _, err := options.Node(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "kind node image") {
		t.Errorf("an image with no /kind/version: have %v", err)
	}
}
