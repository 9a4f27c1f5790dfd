package cluster

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/internal/cache/cachetest"
	"github.com/consul-repro/consul-repro/internal/docker"
	"github.com/consul-repro/consul-repro/internal/offline"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	out, err := docker.Run(context.Background(), args...)
	must(t, err)
	return out
}

// needEngine also gives the test a cache of its own.
func needEngine(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs Docker")
	}
	_, err := docker.Info(t.Context())
	must(t, err)
	t.Setenv("REPRODUCE_CACHE", cachetest.Dir(t))
}

// The tests use the local images where they are built, and the published ones elsewhere.
func imageSource() images.Options {
	return images.Options{PreferLocal: true, Offline: offline.Requested()}
}

func testSpec(t *testing.T) Spec {
	t.Helper()
	node, err := imageSource().Node(t.Context(), "")
	must(t, err)
	image, err := imageSource().Ensure(t.Context(), node.Image, nil)
	must(t, err)
	return Spec{NodeImage: image.Ran, Kubernetes: node.Kubernetes, LocalImage: node.Local}
}

func consulImage(t *testing.T) result.Image {
	t.Helper()
	image, err := imageSource().Ensure(t.Context(), result.Image{Role: images.RoleConsul, Wanted: localimage.Consul}, nil)
	must(t, err)
	return image
}

func newLab(t *testing.T) *Cluster {
	t.Helper()
	c, err := New(t.Context(), "test")
	must(t, err)
	t.Cleanup(func() { must(t, c.Delete()) })
	return c
}

// remains lists what the engine and the cache hold of a lab.
func remains(t *testing.T, c *Cluster) string {
	t.Helper()
	var found []string
	for _, command := range [][]string{{"ps", "--all"}, {"network", "ls"}, {"volume", "ls"}} {
		if run(t, append(command, "--quiet", "--filter", "name="+c.Name)...) != "" {
			found = append(found, command[0])
		}
	}
	if _, err := os.Stat(c.owner.folder); err == nil {
		found = append(found, "folder")
	}
	return strings.Join(found, " ")
}
