package proof_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/consul-repro/consul-repro/framework/internal/prove/proof"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// world simulates an injector that a failed probe breaks: it then logs an error, and no application pod is ready.
// Each hook, unless nil, replaces a part of that.
type world struct {
	ready   func(l *lab, pod *corev1.Pod) bool
	logs    func(l *lab) string
	apiDown func(l *lab) bool
	script  func(l *lab, script string) (step.Output, error)
	// onPhase is called as each phase begins, with the newest lab.
	onPhase           func(l *lab, phase string)
	onOpen            func()
	openErr, closeErr error

	chart  string
	labs   []*lab
	phases []string
	cancel context.CancelFunc
	masker mask.Masker
}

func (w *world) phase() string { return w.phases[len(w.phases)-1] }

func (w *world) Begin(phase string) {
	if w.phases = append(w.phases, phase); w.onPhase != nil && len(w.labs) > 0 {
		w.onPhase(w.labs[len(w.labs)-1], phase)
	}
}
func (*world) Status(string)    {}
func (*world) End(result.Phase) {}

// lab is one cluster of a world.
type lab struct {
	step.Lab // the methods that no test reaches
	*world
	kube client.Client
	fail func(error)

	broken, immune, crashed bool
	faults                  int
	lines                   []step.Line
	dead                    error
	closes                  []bool
}

var (
	errAPI         = errors.New("connection refused")
	injectorLabels = map[string]string{"component": "injector"}
)

func (w *world) open(ctx context.Context, fail func(error)) (proof.Lab, error) {
	if w.onOpen != nil {
		w.onOpen()
	}
	if err := cmp.Or(ctx.Err(), w.openErr); err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme), batchv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	l := &lab{world: w, fail: fail}
	l.kube = fake.NewClientBuilder().WithScheme(scheme).WithRESTMapper(testrestmapper.TestOnlyStaticRESTMapper(scheme)).
		WithObjects(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: labspec.Namespace, Name: "injector", UID: "injector", Labels: injectorLabels}}).
		WithInterceptorFuncs(interceptor.Funcs{List: l.list}).Build()
	w.labs = append(w.labs, l)
	return l, nil
}

// list stands in for the kubelet, by filling in each pod's status as it is read.
func (l *lab) list(ctx context.Context, kube client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
	if l.apiDown != nil && l.apiDown(l) {
		return errAPI
	}
	err := cmp.Or(ctx.Err(), kube.List(ctx, list, options...))
	if pods, ok := list.(*corev1.PodList); ok {
		for i := range pods.Items {
			pod, status := &pods.Items[i], corev1.ConditionFalse
			if l.ready == nil && !l.broken && !l.crashed || l.ready != nil && l.ready(l, pod) {
				status = corev1.ConditionTrue
			}
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: status}}
		}
	}
	return err
}

const symptomLine = "403 (ACL not found)"

func (l *lab) print(text string) { l.lines = append(l.lines, step.Line{At: time.Now(), Text: text}) }

func (l *lab) Logs(since time.Time) []step.Stream {
	switch {
	case l.logs != nil:
		l.print(l.logs(l))
	case l.crashed:
		l.print("out of memory")
	case l.broken:
		l.print(symptomLine)
	}
	stream := step.Stream{Namespace: labspec.Namespace, Pod: "injector", Container: "main", Labels: injectorLabels}
	for _, line := range l.lines {
		if line.At.After(since) {
			stream.Lines = append(stream.Lines, line)
		}
	}
	return []step.Stream{stream}
}

// Exec runs a script on the node. Its words are what happens in the world.
func (l *lab) Exec(ctx context.Context, script string) (step.Output, error) {
	if l.script != nil {
		return l.script(l, script)
	}
	time.Sleep(time.Second) // events have no finer time
	for word := range strings.FieldsSeq(script) {
		switch word {
		case "fail-probe":
			l.faults++
			l.broken = !l.immune
			if err := l.kube.Create(ctx, &corev1.Event{
				ObjectMeta:     metav1.ObjectMeta{Namespace: labspec.Namespace, Name: fmt.Sprint("event-", l.faults)},
				InvolvedObject: corev1.ObjectReference{Kind: "Pod", Name: "injector", UID: "injector"},
				Reason:         "Unhealthy", LastTimestamp: metav1.Now(),
			}); err != nil {
				return step.Output{}, err
			}
		case "break":
			l.broken, l.crashed = !l.immune, false
		case "restart":
			l.broken = false
		case "mend":
			l.broken, l.immune = false, true
		case "unmend":
			l.broken, l.immune = true, false
		case "crash":
			l.crashed = true
		case "print":
			l.print(symptomLine)
		case "nothing":
		default:
			return step.Output{Code: 127, Text: word + ": not found"}, nil
		}
	}
	return step.Output{}, ctx.Err()
}

func (l *lab) Helm(ctx context.Context, release step.Release) error {
	switch {
	case release.Values["immutable"] != nil:
		return step.RejectedError{Err: errors.New("field is immutable")}
	case cmp.Or(release.Chart, l.chart) == fixed:
		l.broken, l.immune = false, true
	case release.Values["broken"] != nil:
		l.broken = true
	}
	return ctx.Err()
}

func (*lab) Now() time.Time                      { return time.Now() }
func (*lab) Image() string                       { return "consul" }
func (*lab) IP() string                          { return "192.0.2.1" }
func (l *lab) Kube() client.Client               { return l.kube }
func (l *lab) Hide(secret string)                { l.masker.Add(secret) }
func (l *lab) Node(string) (step.Machine, error) { return l, nil }
func (l *lab) Verify(context.Context) error      { return l.dead }
func (l *lab) PodChanged() <-chan struct{}       { return nil }

func (l *lab) Close(last bool) error {
	l.closes = append(l.closes, last)
	return l.closeErr
}

// The two charts of the world.
const (
	affected = "1.0.0"
	fixed    = "1.1.0"
)

// keys are top-level keys of a scenario file.
type keys map[string]string

func (k keys) with(more keys) keys {
	all := maps.Clone(k)
	maps.Copy(all, more)
	return all
}

func do(script string) string { return "[exec: {node: control-plane, run: " + script + "}]" }

func eventFault(script string) string {
	return "{kind: event, do: " + do(script) + ", landed: [event: {pods: component=injector, reason: Unhealthy}]}"
}

// remedies lists remedies, each given as its keys but for the name.
func remedies(each ...string) keys {
	for i := range each {
		each[i] = fmt.Sprintf("{name: r%d, %s}", i+1, each[i])
	}
	return keys{"remedies": "[" + strings.Join(each, ", ") + "]"}
}

func remedy(claim, script string) string { return "claim: " + claim + ", do: " + do(script) }

// honest is the true account of the world.
var honest = keys{
	"formatVersion": "1", "id": "simulated", "title": "Simulated", "nature": "defect", "cause": "A probe fails.",
	"charts":     "{default: 1.0.0, affected: <1.1.0}",
	"fault":      eventFault("fail-probe"),
	"trigger":    "[meshApp: {name: web, bare: true, services: [], serviceAccount: default}]",
	"symptom":    "[log: {pods: component=injector, signature: rejected}]",
	"healthy":    "[pod: {pods: app=web, condition: Ready}]",
	"signatures": "{rejected: {match: ACL not found, strength: strong, message: m}, oom: {match: out of memory, strength: weak, message: m}}",
	"timing":     "{timeout: 30s}",
}

// fromTheStart makes the fault a setting of the first installation.
var fromTheStart = keys{
	"lab":   "{values: {broken: true}}",
	"fault": "{kind: state, landed: [object: {of: pod/injector}], recreate: " + do("break") + "}",
}
