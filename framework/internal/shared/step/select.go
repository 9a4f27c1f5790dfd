package step

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// workloadLabel marks what a trigger made, with the number of its workload.
const workloadLabel = "consul-repro/observation"

// sees hides the objects of other workloads.
func (v View) sees(set labels.Set) bool {
	number, made := set[workloadLabel]
	return !made || v.EveryWorkload || number == strconv.Itoa(v.Workload)
}

// Pods is a label selector, after an optional "NAMESPACE:".
type Pods string

// Objects gives the selection in the form that serves every kind.
func (p Pods) Objects() Objects {
	if namespace, selector, ok := strings.Cut(string(p), ":"); ok {
		return Objects(namespace + ":pod " + selector)
	}
	return Objects("pod " + p)
}

// Validate reports a malformed selector.
func (p Pods) Validate() error {
	selector, err := labels.Parse(string(p[strings.Index(string(p), ":")+1:]))
	if err == nil && selector.Empty() {
		err = errors.New("it is empty")
	}
	if err != nil {
		return fmt.Errorf("%q is not a label selector such as component=server: %w", p, err)
	}
	return nil
}

func (p Pods) plan(plan *Plan, at Position) { p.Objects().plan(plan, at) }

// list returns the selected pods in order of name, without those that are being deleted.
func (p Pods) list(ctx context.Context, in scope) ([]corev1.Pod, error) {
	ref, err := p.Objects().Parse(in.Target)
	if err != nil {
		return nil, err
	}
	var pods corev1.PodList
	err = in.Reader.Objects().List(ctx, &pods, client.InNamespace(ref.Namespace), client.MatchingLabelsSelector{Selector: ref.Selector})
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || !in.sees(pod.Labels)
	}), err
}

// Objects is "KIND/NAME", or "KIND" for all of a kind, or "KIND SELECTOR", after an optional "NAMESPACE:".
type Objects string

// everyNamespace stands in place of a namespace, in a detector only.
const everyNamespace = "*"

// Reference is a parsed Objects. Namespace is empty for every namespace.
type Reference struct {
	Namespace, Kind, Name string
	Selector              labels.Selector
}

// Everywhere reports whether the objects are those of every namespace.
func (o Objects) Everywhere() bool { return strings.HasPrefix(string(o), everyNamespace+":") }

// Parse splits the reference into its parts. The namespace is the target's unless one is given.
func (o Objects) Parse(target labspec.Target) (Reference, error) {
	namespace, rest, given := strings.Cut(string(o), ":")
	if !given {
		namespace, rest = target.Namespace, string(o)
	}
	head, text, _ := strings.Cut(rest, " ")
	kind, name, named := strings.Cut(head, "/")
	selector, err := labels.Parse(text)
	if err != nil || kind == "" || named && (name == "" || text != "") {
		return Reference{}, fmt.Errorf(`%q is not of the form "deployment/NAME", "service" or "persistentvolumeclaim component=server"`, o)
	}
	switch namespace {
	case everyNamespace:
		namespace = ""
	case target.Namespace:
		selector = withinRelease(selector, target.Release)
	}
	return Reference{Namespace: namespace, Kind: strings.ToLower(kind), Name: name, Selector: selector}, nil
}

// chartComponents are the values of the label "component" on the chart's long-lived pods and its jobs.
var chartComponents = []string{
	"server", "client", "connect-injector", "server-acl-init", "server-acl-init-cleanup", "tls-init", "sync-catalog",
	"webhook-cert-manager", "controller", "mesh-gateway", "ingress-gateway", "terminating-gateway",
}

// withinRelease narrows a selector that names only parts of the chart to one release. Other charts use the same labels:
// component=server is also Prometheus.
func withinRelease(selector labels.Selector, release string) labels.Selector {
	requirements, _ := selector.Requirements()
	chartValues := map[string][]string{"component": chartComponents, "app": {"consul"}}
	if len(requirements) == 0 || slices.ContainsFunc(requirements, func(r labels.Requirement) bool {
		positive := r.Operator() == selection.In || r.Operator() == selection.Equals || r.Operator() == selection.DoubleEquals
		return !positive || len(r.Values().Delete(chartValues[r.Key()]...)) > 0
	}) {
		return selector
	}
	ofRelease, _ := labels.SelectorFromSet(labels.Set{"release": release}).Requirements()
	return selector.Add(ofRelease...)
}

// Validate reports a malformed reference.
func (o Objects) Validate() error {
	_, err := o.Parse(labspec.DefaultTarget)
	return err
}

func (o Objects) plan(p *Plan, at Position) { p.Selections = append(p.Selections, Use[Objects]{at, o}) }

func (o Objects) list(ctx context.Context, in scope) ([]unstructured.Unstructured, error) {
	ref, err := o.Parse(in.Target)
	if err != nil {
		return nil, err
	}
	objects := in.Reader.Objects()
	kind, err := objects.Mapper.KindFor(schema.ParseGroupResource(ref.Kind).WithVersion(""))
	if meta.IsNoMatchError(err) {
		return nil, mistake{fmt.Errorf("the cluster has no kind %q (short names are not known)", ref.Kind)}
	} else if err != nil {
		return nil, err
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	err = objects.List(ctx, &list, client.InNamespace(ref.Namespace), client.MatchingLabelsSelector{Selector: ref.Selector})
	return slices.DeleteFunc(list.Items, func(object unstructured.Unstructured) bool {
		return ref.Name != "" && object.GetName() != ref.Name || !in.sees(object.GetLabels())
	}), err
}

// some is list for actions, to which an empty selection is an error.
func (o Objects) some(ctx context.Context, in scope) ([]unstructured.Unstructured, error) {
	objects, err := o.list(ctx, in)
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("nothing matches %s", o)
	}
	return objects, err
}

// kubectl gives the command that applies a verb to the objects.
func (o Objects) kubectl(verb string, target labspec.Target) string {
	ref, _ := o.Parse(target)
	switch command := "kubectl -n " + shellescape.Quote(ref.Namespace) + " " + verb + " " + shellescape.Quote(ref.Kind); {
	case ref.Name != "":
		return command + "/" + shellescape.Quote(ref.Name)
	case ref.Selector.Empty():
		return command + " --all"
	default:
		return command + " -l " + shellescape.Quote(ref.Selector.String())
	}
}
