package chartcheck

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

const fitting = `formatVersion: 1
id: sample
title: A sample
cause: None.
nature: misconfiguration
charts: {default: 0.1.0}
lab:
  values: {server: {replicas: 2}}
fault:
  kind: state
  do: [restart: statefulset/consul-server]
  landed: [object: {of: pods/consul-server-1}]
  recreate: [deletePods: statefulset.kubernetes.io/pod-name=consul-server-0]
trigger: [meshApp: {name: web}]
symptom: [log: {pods: app=web, signature: refused}]
healthy: [object: {of: secret/consul-bootstrap-acl-token}]
signatures:
  refused: {match: refused, strength: weak, message: refused, inSource: [login refused]}
remedies:
  - name: Add the injector
    claim: fix
    do:
      - helm: {values: {connectInject: {enabled: true}, old: {key: 1}}, unknownKeys: [old]}
      - restart: deployment/injector
  - name: Remove the servers
    claim: rejected
    rejection: must be positive
    do: [helm: {values: {server: {replicas: 0}}}]
`

// clone makes a repository whose one tag is the test chart's version.
func clone(t *testing.T, tag string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"main.go": "login refused", "main_test.go": "only in tests"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, args := range []string{"init", "add .", "-c user.name=t -c user.email=t@example.com commit -m source", "tag " + tag} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, out)
		}
	}
	return dir
}

func check(t *testing.T, text, source string) (Report, error) {
	t.Helper()
	s, err := scenario.Parse([]byte(text), "s.yaml")
	if err != nil {
		t.Fatal(err)
	}
	offline := chart.Source{Offline: true}
	c, err := offline.Load(t.Context(), "../../shared/chart/testdata/consul")
	if err != nil {
		t.Fatal(err)
	}
	return Checker{Charts: offline, Kubernetes: "1.34", Source: source}.Check(t.Context(), s, c)
}

func TestFits(t *testing.T) {
	report, err := check(t, fitting, clone(t, "v0.1.0"))
	if err != nil || len(report.Findings) > 0 || report.Releases != 3 || report.Selections != 5 || report.Texts != 1 || len(report.Unchecked) != 1 {
		t.Errorf("have %+v, %v", report, err)
	}
	if report, err = check(t, fitting, ""); err != nil || report.Texts != 0 || len(report.Unchecked) != 2 {
		t.Errorf("without source: have %+v, %v", report, err)
	}
	if _, err = check(t, fitting, clone(t, "v0.2.0")); !errors.Is(err, ErrSource) {
		t.Errorf("without the tag: have %v", err)
	}
	report, err = check(t, strings.Replace(fitting, "default: 0.1.0", `default: 1.0.0, applies: ">=1", why: Too old.`, 1), "")
	if err != nil || report.Applicable || report.Releases > 0 {
		t.Errorf("on a chart to which it does not apply: have %+v, %v", report, err)
	}
}

func TestAMeshIsFoundByItsPlural(t *testing.T) {
	text := strings.NewReplacer(
		"restart: statefulset/consul-server", `apply: "{apiVersion: consul.hashicorp.com/v1alpha1, kind: Mesh, metadata: {name: mesh}}"`,
		"pods/consul-server-1", "meshes.consul.hashicorp.com/mesh",
	).Replace(fitting)
	if report, err := check(t, text, ""); err != nil || len(report.Findings) > 0 {
		t.Errorf("have %+v, %v", report, err)
	}
}

func TestFindings(t *testing.T) {
	source := clone(t, "v0.1.0")
	for _, test := range []struct{ old, new, want string }{
		{"{replicas: 2}", "{replicas: 2, replica: 2}", "has no value server.replica,"},
		{", unknownKeys: [old]", "", "s.yaml:23: chart 0.1.0 has no value old.key"},
		{"rejection: must be positive", "rejection: immutable", "s.yaml:28: chart 0.1.0 does not render"},
		{"pods/consul-server-1", "pods/consul-server-2", "s.yaml:12: nothing that the chart or the scenario makes matches pods/consul-server-2"},
		{"pods: app=web", "pods: app=api", "matches pod app=api"},
		{"pods: app=web", `pods: "other:app=web"`, "matches other:pod app=web"},
		{"deployment/injector", "daemonset/injector", "matches daemonset/injector"},
		{"[login refused]", "[only in tests]", `lacks "only in tests"`},
	} {
		report, err := check(t, strings.Replace(fitting, test.old, test.new, 1), source)
		var text strings.Builder
		if err = errors.Join(err, WriteText(&text, []Report{report})); err != nil || len(report.Findings) != 1 || !strings.Contains(text.String(), test.want) {
			t.Errorf("with %q: want one finding, %q; have %v and\n%s", test.new, test.want, err, &text)
		}
	}
}
