package step_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

func TestPodAndObject(t *testing.T) {
	killed := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137}}
	looping, recovered, leaving := pod("b", "mixed", "False"), pod("c", "up", "True"), pod("d", "leaving", "True")
	looping.Status.ContainerStatuses = []corev1.ContainerStatus{{
		State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}, LastTerminationState: killed,
	}}
	recovered.Status.ContainerStatuses = []corev1.ContainerStatus{{LastTerminationState: killed}}
	leaving.DeletionTimestamp, leaving.Finalizers = new(metav1.Now()), []string{"example.com/hold"}
	l, env := newLab(t, pod("a", "mixed", "True"), looping, recovered, leaving)
	want := map[string]step.Status{
		"pod: {pods: app=up, condition: Ready}":           step.Pass,
		"pod: {pods: app=up, condition: Ready, count: 2}": step.Fail,
		"pod: {pods: app=up, condition: Initialized}":     step.Fail,
		"pod: {pods: app=mixed, condition: Ready}":        step.Fail,
		"pod: {pods: app=mixed, lacks: Ready}":            step.Pass,
		"pod: {pods: app=up, lacks: Ready}":               step.Fail,
		"pod: {pods: app=mixed, signature: oom}":          step.Pass,
		"pod: {pods: app=up, signature: oom}":             step.Fail,
		"pod: {pods: app=none, lacks: Ready}":             step.Empty,
		"pod: {pods: app=leaving, condition: Ready}":      step.Empty,
		"pod: {pods: 'other:app=up', condition: Ready}":   step.Empty,

		`object: {of: pod/a}`:                                                step.Pass,
		`object: {of: pod/z}`:                                                step.Empty,
		`object: {of: unicorn}`:                                              step.Unknown,
		`object: {of: pod app=none, expect: "true"}`:                         step.Empty,
		`object: {of: pod app=mixed, expect: it.metadata.name == "a"}`:       step.Fail,
		`object: {of: pod app=mixed, expect: it.metadata.name == "b"}`:       step.Fail,
		`object: {of: pod, expect: it.metadata.name == "b", any: true}`:      step.Pass,
		`object: {of: pod, expect: it.metadata.name == "z", any: true}`:      step.Fail,
		`object: {of: pod/a, expect: it.status.typo != 1}`:                   step.Unknown,
		`object: {of: pod/a, expect: it.metadata.name}`:                      step.Unknown,
		`object: {of: pod/a, expect: 'it.status.podIP == "((pod:c))"'}`:      step.Pass,
		`object: {of: pod/a, expect: 'it.status.podIP != "((pod:absent))"'}`: step.Unknown,
	}
	wantStatuses(t, env, want)
	l.apiDown = true
	for check := range want {
		want[check] = step.Unknown
	}
	wantStatuses(t, env, want)
}

func TestEvent(t *testing.T) {
	now := time.Now().Truncate(time.Second)
	event := func(reason string, about types.UID, age time.Duration) *corev1.Event {
		return &corev1.Event{
			ObjectMeta: named(reason, ""), InvolvedObject: corev1.ObjectReference{Name: "a", UID: about},
			Reason: reason, Message: "OOMKilled", LastTimestamp: metav1.NewTime(now.Add(-age)),
		}
	}
	repeated := event("Repeated", "a", time.Hour)
	repeated.Series = &corev1.EventSeries{LastObservedTime: metav1.NewMicroTime(now)}
	l, env := newLab(t, pod("a", "web", "True"), event("Fresh", "a", 0), event("Old", "a", time.Second), event("Namesake", "earlier", 0), repeated)
	l.view.Since = now
	wantStatuses(t, env, map[string]step.Status{
		"event: {pods: app=web, reason: Fresh}":             step.Pass,
		"event: {pods: app=web, reason: Repeated}":          step.Pass,
		"event: {of: pod/a, signature: oom}":                step.Pass,
		"event: {of: pod/a, reason: Fresh, signature: acl}": step.Fail,
		"event: {pods: app=web, reason: Old}":               step.Fail,
		"event: {pods: app=web, reason: Namesake}":          step.Fail,
		"event: {pods: app=none, reason: Fresh}":            step.Empty,
	})
}

func TestLog(t *testing.T) {
	l, env := newLab(t, pod("a", "web", "True"))
	lines := []access.Line{{Text: "ACL not found"}, {Text: "routine"}, {Text: "403 (ACL not found)"}}
	l.streams = []access.Stream{
		{Namespace: "default", Container: "init", Labels: map[string]string{"app": "web"}, Lines: lines},
		{Namespace: "default", Pod: "a", Live: true, Container: "main", Labels: map[string]string{"app": "web"}},
		{Host: "vm", Lines: []access.Line{{Text: "OOMKilled"}}},
	}
	wantStatuses(t, env, map[string]step.Status{
		"log: {pods: app=web, signature: acl, times: 2}":        step.Pass,
		"log: {pods: app=web, signature: acl, times: 3}":        step.Fail,
		"log: {pods: app=web, signature: acl, container: main}": step.Fail,
		"log: {pods: app=web, signature: acl, absent: true}":    step.Fail,
		"log: {pods: app=web, signature: oom, absent: true}":    step.Pass,
		"log: {pods: app=none, signature: oom, absent: true}":   step.Empty,
		"log: {pods: app!=web, signature: oom}":                 step.Empty,
		"log: {pods: 'other:app=web', signature: acl}":          step.Empty,
		"log: {host: vm, signature: oom}":                       step.Pass,
		"log: {host: vm, signature: acl}":                       step.Fail,
	})
}

func TestCommand(t *testing.T) {
	_, env := newLab(t)
	wantStatuses(t, env, map[string]step.Status{
		"command: {host: vm, run: 0}":                               step.Pass,
		"command: {host: vm, run: 1}":                               step.Fail,
		"command: {host: vm, run: 1, exit: 1}":                      step.Pass,
		"command: {host: vm, run: 127}":                             step.Unknown,
		"command: {host: vm, run: 1 ACL not found, signature: acl}": step.Pass,
		"command: {host: vm, run: 0, signature: acl}":               step.Fail,
		"command: {host: vm, run: 127, signature: acl}":             step.Unknown,
		"command: {pods: app=none, run: 0}":                         step.Empty,
	})
}

func TestConsul(t *testing.T) {
	l, env := newLab(t)
	l.answers = map[string]string{
		"/v1/status/leader": `""`, "/v1/status/peers": `null`, "/v1/catalog/service/web": `[]`,
		"/v1/catalog/services": `{"consul": []}`, "/v1/agent/members": `[{"Name": "b", "Status": 4}, {"Name": "a", "Status": 1}]`,
		"/v1/acl/tokens": `[{"AccessorID": "shown", "SecretID": "withheld"}]`,
	}
	wantStatuses(t, env, map[string]step.Status{
		`consul: {host: vm, get: leader}`:                                      step.Fail,
		`consul: {host: vm, get: peers}`:                                       step.Fail,
		`consul: {host: vm, get: service, name: web}`:                          step.Fail,
		`consul: {host: vm, get: services}`:                                    step.Pass,
		`consul: {host: vm, get: services, signature: acl}`:                    step.Fail,
		`consul: {host: vm, get: members, expect: 'it[1].Status == "failed"'}`: step.Pass,
		`consul: {host: vm, get: members, expect: size(it) == 3}`:              step.Fail,
		`consul: {host: vm, get: nodes, expect: size(it) == 0}`:                step.Unknown,
		`consul: {host: vm, get: nodes, signature: acl}`:                       step.Pass,
		`consul: {host: vm, get: nodes, signature: oom}`:                       step.Unknown,
		`consul: {pods: app=none, get: leader}`:                                step.Empty,
	})
	if text := fmt.Sprint(look(t, env, "consul: {host: vm, get: tokens}")); !strings.Contains(text, "shown") || strings.Contains(text, "withheld") {
		t.Errorf("want the accessor and not the secret; have %s", text)
	}
}

func TestListsOfChecks(t *testing.T) {
	const (
		yes, no, dunno = "command: {host: vm, run: 0}", "command: {host: vm, run: 1}", "command: {host: vm, run: 127}"
		none           = "object: {of: pod}"
	)
	all := func(checks ...string) string { return strings.Join(checks, ", ") }
	anyOf := func(checks ...string) string { return "anyOf: [" + all(checks...) + "]" }
	elsewhere := func(check string) string { return "{when: minimal, " + check + "}" }
	_, env := newLab(t)
	wantStatuses(t, env, map[string]step.Status{
		all(yes, yes): step.Pass, all(yes, no): step.Fail, all(dunno, no): step.Fail, all(yes, none): step.Empty,
		all(yes, dunno): step.Unknown, all(dunno, yes): step.Unknown,
		all(yes, elsewhere(no)): step.Pass, elsewhere(yes): step.Unknown,
		anyOf(no, dunno, yes): step.Pass, anyOf(no, dunno): step.Unknown, anyOf(no, none): step.Fail, anyOf(none): step.Empty,
		anyOf(no, elsewhere(yes)): step.Fail, anyOf(elsewhere(yes)): step.Unknown,
	})
	if have, want := look(t, env, no).Detail, "s.yaml:1: command: want exit status 0; have 1: 1"; have != want {
		t.Errorf("want %q; have %q", want, have)
	}
}
