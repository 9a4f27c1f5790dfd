package step_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

func TestActionOnNothingIsAnError(t *testing.T) {
	for _, action := range []string{
		"deletePods: app=none", "delete: service/none", "restart: deployment/none", "patch: {object: service, merge: '{}'}",
		"blockPort: {pods: app=none, port: 1, atMost: 1s}", "exec: {pods: app=none, run: 0}", "wait: [object: {of: service}]",
	} {
		synctest.Test(t, func(t *testing.T) {
			l, env := newLab(t, pod("a", "web", "True"))
			wantError(t, do(t, env, action+", exec: {host: vm, run: 0}"), "matches")
			if l.ran != nil {
				t.Errorf("%s: the next step ran", action)
			}
		})
	}
}

func TestObjectsAreMadeChangedAndDeleted(t *testing.T) {
	_, env := newLab(t, pod("a", "web", "True"), pod("b", "db", "True"))
	must(t, do(t, env, `apply: '{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: "((image))"}}',
  patch: {object: configmap/c, merge: 'data: {b: x}'}, deletePods: app=web, {when: minimal, delete: pod/b}`))
	wantStatuses(t, env, map[string]step.Status{
		`object: {of: configmap/c, expect: 'it.data.a + it.data.b == "consul:1x"'}`: step.Pass,
		"object: {of: pod/a}": step.Empty, "object: {of: pod/b}": step.Pass,
	})
}

func TestEachObservationSeesOnlyItsOwnWorkload(t *testing.T) {
	l, env := newLab(t)
	for env.Observation = range 2 {
		must(t, do(t, env, "meshApp: {name: web, bare: true}"))
	}
	wantStatuses(t, env, map[string]step.Status{
		"object: {of: service/((app))}": step.Pass, "object: {of: service/web-0}": step.Empty,
		"pod: {pods: app=web, lacks: Ready, count: 1}": step.Pass,
	})
	l.streams = []step.Stream{{Labels: map[string]string{"app": "web", "consul-repro/observation": "0"}, Namespace: named("", "").Namespace}}
	wantStatuses(t, env, map[string]step.Status{"log: {pods: app=web, signature: acl}": step.Empty})

	env.Observation = 0
	must(t, env.Retire(t.Context()))
	wantStatuses(t, env, map[string]step.Status{"object: {of: pod/web-0}": step.Pass, "log: {pods: app=web, signature: acl}": step.Fail})
	env.Observation = 1
	wantStatuses(t, env, map[string]step.Status{"object: {of: pod}": step.Empty, "object: {of: service}": step.Empty})
}

func TestBlockIsLifted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, env := newLab(t, pod("a", "web", "True"))
		must(t, do(t, env, "blockPort: {pods: app=web, port: 9445, until: restarted, atMost: 9s}"))
		if len(l.ran) != 2 || !strings.Contains(l.ran[0], "-d 192.0.2.7 --dport 9445") || l.ran[1] != strings.Replace(l.ran[0], " -I ", " -D ", 1) {
			t.Errorf("have %q", l.ran)
		}
	})
}

func TestHelmExpectations(t *testing.T) {
	// A DaemonSet that has no pod is what Helm's own wait takes for ready.
	stuck := []client.Object{&appsv1.DaemonSet{ObjectMeta: named("clients", "consul")}}
	for _, c := range []struct {
		helm    string
		objects []client.Object
		helmErr error
		apiDown bool
		want    string
	}{
		{helm: ""},
		{helm: "", objects: stuck, want: "DaemonSet clients rolled out"},
		{helm: "", apiDown: true, want: "connection refused"},
		{helm: "", helmErr: step.ErrHookTimeout, want: "hook did not finish"},
		{helm: "expect: applied", objects: stuck, helmErr: step.ErrHookTimeout},
		{helm: "expect: hang", objects: stuck},
		{helm: "expect: hang", helmErr: step.ErrHookTimeout},
		{helm: "expect: hang", want: "have it ready"},
		{helm: "expect: hang", apiDown: true, want: "connection refused"},
		{helm: "expect: failure, error: immutable", helmErr: errors.New("immutable")},
		{helm: "expect: failure, error: immutable", want: "have success"},
		{helm: "expect: failure, error: immutable", helmErr: errors.New("other"), want: "have other"},
		{helm: "expect: failure, error: immutable", helmErr: step.LabError{Err: errors.New("immutable")}, want: "immutable"},
	} {
		t.Run(c.helm+" "+c.want, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l, env := newLab(t, c.objects...)
				l.helmErr, l.apiDown = c.helmErr, c.apiDown
				wantError(t, do(t, env, "helm: {"+c.helm+"}"), c.want)
			})
		})
	}
}

func TestSettingsAddUpUntilTheyAreReset(t *testing.T) {
	l, env := newLab(t)
	must(t, do(t, env, `helm: {chart: 1.1.0, values: {a: "((host:vm))"}, apply: client}, helm: {values: {b: 2}}, helm: {reset: true},
  agent: {host: vm, config: {a: 1}}, agent: {host: vm, config: {b: 2}}, agent: {host: vm, reset: true}`))
	var have []string
	for _, r := range l.releases {
		have = append(have, fmt.Sprintf("%s %v %t", r.Chart, r.Values, r.ClientSide))
	}
	want := []string{
		"1.1.0 map[a:192.0.2.1 first:true] true", "1.1.0 map[a:192.0.2.1 b:2 first:true] true", " map[first:true] true",
		"/ca=consul:1", `{"a":1,"server":true}`, "/ca=consul:1", `{"a":1,"b":2,"server":true}`, "/ca=consul:1", `{"server":true}`,
	}
	if have = append(have, l.ran...); !slices.Equal(have, want) {
		t.Errorf("want %q; have %q", want, have)
	}
}
