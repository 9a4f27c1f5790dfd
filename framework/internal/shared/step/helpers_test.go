package step_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/consul/api"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/action"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// lab is a fake cluster, and also its one node and its one host.
type lab struct {
	access.Prober  // the methods that no test reaches
	access.Mutator // likewise
	view           check.View
	agentStopped   bool
	kube           client.Client
	apiDown        bool
	streams        []access.Stream
	// answers are Consul's, by path. Any other path is refused.
	answers map[string]string
	helmErr error

	hidden, ran []string
	releases    []access.Release
}

func newLab(t *testing.T, objects ...client.Object) (*lab, *action.Env) {
	t.Helper()
	scheme := runtime.NewScheme()
	must(t, errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme), batchv1.AddToScheme(scheme),
		coordinationv1.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme)))
	l := &lab{}
	l.kube = fake.NewClientBuilder().WithScheme(scheme).WithRESTMapper(testrestmapper.TestOnlyStaticRESTMapper(scheme)).WithObjects(objects...).
		WithInterceptorFuncs(interceptor.Funcs{List: func(ctx context.Context, kube client.WithWatch, list client.ObjectList, o ...client.ListOption) error {
			if l.apiDown {
				return errors.New("connection refused")
			}
			return kube.List(ctx, list, o...)
		}}).Build()
	s := parse(t, "[]", anyCheck)
	return l, &action.Env{
		Subject: check.Subject{
			Reader: l, Prober: l, Chart: "1.0.0", Target: labspec.DefaultTarget, Signatures: s.Signatures, Seed: rand.Text(),
			Hide: func(secret string) { l.hidden = append(l.hidden, secret) },
		},
		Mutator: l, Hosts: s.Lab.Hosts, Values: labspec.Values{"first": true},
		Timeout: time.Minute, Status: func(string) {},
	}
}

func (*lab) Now() time.Time        { return time.Now() }
func (*lab) Image() string         { return "consul:1" }
func (*lab) IP() string            { return "192.0.2.1" }
func (l *lab) Kube() client.Client { return l.kube }
func (l *lab) Objects() access.Objects {
	return access.Objects{Reader: l.kube, Mapper: l.kube.RESTMapper()}
}
func (l *lab) Logs(time.Time) []access.Stream          { return l.streams }
func (l *lab) Node(string) (access.Machine, error)     { return l, nil }
func (l *lab) Host(string) (access.Host, error)        { return l, nil }
func (l *lab) AgentRuns(context.Context) (bool, error) { return !l.agentStopped, nil }

func (l *lab) StopAgent(context.Context, string) error {
	l.agentStopped = true
	return nil
}

func (*lab) ReadFile(_ context.Context, path string) ([]byte, error) {
	return []byte("text of " + path), nil
}

func (l *lab) StartAgent(_ context.Context, _ string, files map[string]string, config string) error {
	for path, text := range files {
		l.ran = append(l.ran, path+"="+text)
	}
	l.ran = append(l.ran, config)
	return nil
}

// Exec prints the script, and exits with the number that the script starts with.
func (l *lab) Exec(_ context.Context, script string) (out access.Output, _ error) {
	l.ran, out.Text = append(l.ran, script), script
	_, _ = fmt.Sscan(script, &out.Code)
	return out, nil
}

func (l *lab) Helm(_ context.Context, release access.Release) error {
	l.releases = append(l.releases, release)
	return l.helmErr
}

func (l *lab) Consul(bool, string) (*api.Client, error) {
	return api.NewClient(&api.Config{Address: "127.0.0.1:0", HttpClient: &http.Client{Transport: l}})
}

func (l *lab) RoundTrip(request *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	response.Header().Set("X-Consul-LastContact", "0")
	answer, ok := l.answers[request.URL.Path]
	if !ok {
		response.WriteHeader(http.StatusForbidden)
		answer = "ACL not found"
	}
	_, err := response.WriteString(answer)
	return response.Result(), err
}

const anyCheck = "[object: {of: pod}]"

// parse loads steps as a scenario's author would write them.
func parse(t *testing.T, actions, checks string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte(`symptom: `+checks+`
trigger: `+actions+`
formatVersion: 1
id: steps
title: Steps
nature: environment
cause: None.
charts: {default: 1.0.0}
lab: {hosts: {vm: {config: {server: true}, files: {/ca: ((image))}}}}
fault: {kind: state, landed: `+anyCheck+`}
healthy: `+anyCheck+`
signatures:
  acl: {match: ACL not found, strength: strong, message: m}
  oom: {match: OOMKilled, strength: strong, message: m}
`), "s.yaml")
	must(t, err)
	return s
}

func do(t *testing.T, env *action.Env, actions string) error {
	t.Helper()
	return parse(t, "["+actions+"]", anyCheck).Trigger.Do(t.Context(), env, env.Reader.(*lab).view)
}

func look(t *testing.T, env *action.Env, checks string) check.Finding {
	t.Helper()
	return parse(t, "[]", "["+checks+"]").Symptom.Look(t.Context(), env.Subject, env.Reader.(*lab).view)
}

func wantStatuses(t *testing.T, env *action.Env, want map[string]check.Status) {
	t.Helper()
	for checks, status := range want {
		if found := look(t, env, checks); found.Status != status {
			t.Errorf("%s: want status %d; have %+v", checks, status, found)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError requires an error with the text, or none if that is empty.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("want the error %q; have %v", text, err)
	}
}

func named(name, app string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: "default", Name: name, UID: types.UID(name), Labels: map[string]string{"app": app, "release": "consul"},
	}
}

func pod(name, app string, ready corev1.ConditionStatus) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: named(name, app), Status: corev1.PodStatus{
		PodIP: "192.0.2.7", Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}},
	}}
}
