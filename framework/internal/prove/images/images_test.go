package images

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestParseReplace(t *testing.T) {
	have := must(ParseReplace([]string{"consul=a/b:1", "consul-dataplane=127.0.0.1:5000/c"}))
	if want := map[string]string{"consul": "a/b:1", "envoy": "127.0.0.1:5000/c"}; !maps.Equal(have, want) {
		t.Errorf("have %v, want %v", have, want)
	}
	for _, flags := range []string{"consul", "consul=", "vault=a", "other=a", "node=Upper", "node=--rm", "node=a node=b"} {
		if _, err := ParseReplace(strings.Fields(flags)); !errors.Is(err, ErrUsage) {
			t.Errorf("%s: have %v, want a usage error", flags, err)
		}
	}
	if err := (Options{Registry: "https://mirror.test"}).Validate(); !errors.Is(err, ErrUsage) {
		t.Errorf("a registry with a scheme: have %v, want a usage error", err)
	}
}

func TestCandidates(t *testing.T) {
	pinned := "kindest/node:v1@" + kindNodes[0].digest
	mirror := Options{Registry: "m.test/p/", Replace: map[string]string{RoleEnvoy: "mine:1"}}
	for _, test := range []struct {
		options            Options
		role, wanted, want string
	}{
		{Options{}, RoleNode, pinned, pinned},
		{Options{Offline: true}, RoleNode, pinned, pinned + " kindest/node:v1"},
		{Options{}, RoleConsul, localimage.Consul, localimage.Consul + " hashicorp/consul:1.13.9"},
		{mirror, RoleConsul, localimage.Consul, localimage.Consul + " m.test/p/hashicorp/consul:1.13.9"},
		{mirror, RoleNode, localimage.Node, localimage.Node},
		{mirror, RoleNode, pinned, "m.test/p/kindest/node:v1"},
		{mirror, RoleOther, "quay.test/a/b:1", "m.test/p/a/b:1"},
		{mirror, RoleEnvoy, "envoyproxy/envoy:1", "mine:1"},
	} {
		have := strings.Join(must(test.options.candidates(result.Image{Role: test.role, Wanted: test.wanted})), " ")
		if have != test.want {
			t.Errorf("%s with %+v: have %s, want %s", test.wanted, test.options, have, test.want)
		}
	}
}

func TestFind(t *testing.T) {
	c := must(chart.Source{}.Load(t.Context(), "../../shared/chart/testdata/consul"))
	want := []result.Image{{Role: RoleConsul, Wanted: "example/consul:1"}}
	if have := must(Find(c, nil, "1.34")); !slices.Equal(have, want) {
		t.Errorf("defaults: have %v, want %v", have, want)
	}
	values := labspec.Values{}.With("connectInject.enabled", true).With("global.imageEnvoy", "mine/proxy:2").
		With("server.extraContainers", []any{map[string]any{"image": "busybox:1"}})
	want = append(want,
		result.Image{Role: RoleControlPlane, Wanted: "example/control-plane:1"},
		result.Image{Role: RoleEnvoy, Wanted: "mine/proxy:2"},
		result.Image{Role: RoleOther, Wanted: "busybox:1"})
	if have := must(Find(c, values, "1.34")); !slices.Equal(have, want) {
		t.Errorf("have %v, want %v", have, want)
	}
}

func TestNode(t *testing.T) {
	for request, want := range map[string]string{
		"": "kindest/node:v1.34.11@", "v1.36": "kindest/node:v1.36.4@", "1.37.0": "kindest/node:v1.37.0@", "1.34.1": "kindest/node:v1.34.1",
	} {
		node := must(Options{}.Node(t.Context(), request))
		if have, _, _ := strings.Cut(node.Image.Wanted, "sha256:"); have != want || !strings.Contains(have, node.Kubernetes) {
			t.Errorf("%q: have %+v, want %s", request, node, want)
		}
	}
	for _, request := range []string{"1.3", "1.99", "latest", "v", "2.0.0"} {
		if _, err := (Options{}).Node(t.Context(), request); !errors.Is(err, ErrUsage) {
			t.Errorf("%q: have %v, want a usage error", request, err)
		}
	}
	if have := KubernetesVersions()[0]; have != "1.34" {
		t.Errorf("the default is %s", have)
	}
}

func TestEvict(t *testing.T) {
	dir := t.TempDir()
	for name, age := range map[string]time.Duration{"a": 0, "b": time.Hour, "c": 2 * time.Hour} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, make([]byte, 10), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		limit int64
		want  string
	}{{30, "abc"}, {25, "ab"}, {0, "a"}} {
		evict(dir, step.limit)
		have := ""
		for _, entry := range must(os.ReadDir(dir)) {
			have += entry.Name()
		}
		if have != step.want {
			t.Errorf("limit %d: have %s, want %s", step.limit, have, step.want)
		}
	}
}
