package chart

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

func values(t *testing.T, text string) labspec.Values {
	t.Helper()
	var v map[string]any
	if err := yaml.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestRender(t *testing.T) {
	c := must(fromPath("testdata/consul"))
	var have []string
	for _, object := range must(c.Render(nil, "1.34")) {
		have = append(have, object.GetAPIVersion()+" "+object.GetName())
	}
	if want := []string{"apps/v1 consul-server", "policy/v1 hook"}; !slices.Equal(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
	_, err := c.Render(values(t, "server: {replicas: 0}"), "1.34.3")
	wantError(t, err, nil, "server.replicas must be positive")
}

func TestCopiesAreFresh(t *testing.T) {
	c := must(fromPath("testdata/consul"))
	clear(must(c.Helm()).Values["server"].(map[string]any))
	clear(c.Defaults()["server"].(map[string]any))
	for _, v := range []labspec.Values{c.Defaults(), must(c.Helm()).Values} {
		if _, ok := v.Get("server.replicas"); !ok {
			t.Error("a change to a copy reached the chart")
		}
	}
}

func TestUnknownKeys(t *testing.T) {
	have := must(fromPath("testdata/consul")).UnknownKeys(values(t, `
fullnameOverride: x
global: {extraLabels: {team: a}, bootstrapACLs: true}
controller: {enabled: true}
connectInject: {enabled: {really: true}}
server:
  replica: 1
  annotations: {a: b}
  securityContext: {fsGroup: 0}
  resources: {requests: {cpu: 1}, limits: {cpu: 1}, limit: {cpu: 1}}
  limits: {requestLimit: 1}
`))
	want := []string{
		"connectInject.enabled.really", "controller.enabled", "global.bootstrapACLs",
		"server.limits.requestLimit", "server.replica", "server.resources.limit.cpu",
	}
	if !slices.Equal(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestSupportsKubernetes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/consul")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "templates", "old.yaml"), "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n")
	c := must(fromPath(dir))
	if err := c.SupportsKubernetes("1.24"); err != nil {
		t.Error(err)
	}
	wantError(t, c.SupportsKubernetes("1.20.1"), nil, "needs Kubernetes >=1.21")
	wantError(t, c.SupportsKubernetes("v1.25.0"), nil, "PodSecurityPolicy, which Kubernetes dropped in 1.25")
	wantError(t, c.SupportsKubernetes("new"), nil, "not a version")
}
