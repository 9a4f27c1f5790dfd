package step

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// observationLabel marks what a trigger made, with the number of its observation.
const observationLabel = "consul-repro/observation"

// visible hides the workloads of other observations.
func (e *Env) visible(set labels.Set) bool {
	number, made := set[observationLabel]
	return !made || number == strconv.Itoa(e.Observation)
}

// splitNamespace takes an optional "NAMESPACE:" from the front of a reference.
func splitNamespace(ref string) (namespace, rest string) {
	if namespace, rest, ok := strings.Cut(ref, ":"); ok {
		return namespace, rest
	}
	return labspec.Namespace, ref
}

func namespaceFlag(namespace string) string {
	if namespace == labspec.Namespace {
		return ""
	}
	return " -n " + namespace
}

// Pods is a label selector, after an optional "NAMESPACE:".
type Pods string

// Parse splits the selector from its namespace.
func (p Pods) Parse() (string, labels.Selector, error) {
	namespace, text := splitNamespace(string(p))
	selector, err := labels.Parse(text)
	if err == nil && selector.Empty() {
		err = errors.New("it is empty")
	}
	if err != nil {
		return "", labels.Nothing(), fmt.Errorf("%q is not a label selector such as component=server: %w", p, err)
	}
	return namespace, selector, nil
}

// Validate reports a malformed selector.
func (p Pods) Validate() error {
	_, _, err := p.Parse()
	return err
}

// list returns the selected pods in order of name, without those that are being deleted.
func (p Pods) list(ctx context.Context, env *Env) ([]corev1.Pod, error) {
	namespace, selector, err := p.Parse()
	if err != nil {
		return nil, err
	}
	var pods corev1.PodList
	err = env.Lab.Kube().List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector})
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || !env.visible(pod.Labels)
	}), err
}

func (p Pods) flags() string {
	namespace, selector := splitNamespace(string(p))
	if strings.ContainsAny(selector, " !()") {
		selector = quote(selector)
	}
	return namespaceFlag(namespace) + " -l " + selector
}

// Objects is "KIND/NAME", or "KIND" for all of a kind, or "KIND SELECTOR", after an optional "NAMESPACE:".
type Objects string

// Reference is a parsed Objects.
type Reference struct {
	Namespace, Kind, Name string
	Selector              labels.Selector
}

// Parse splits the reference into its parts.
func (o Objects) Parse() (Reference, error) {
	namespace, rest := splitNamespace(string(o))
	head, selector, _ := strings.Cut(rest, " ")
	kind, name, named := strings.Cut(head, "/")
	parsed, err := labels.Parse(selector)
	if err != nil || kind == "" || named && (name == "" || selector != "") {
		return Reference{}, fmt.Errorf(`%q is not of the form "deployment/NAME", "service" or "persistentvolumeclaim component=server"`, o)
	}
	return Reference{Namespace: namespace, Kind: strings.ToLower(kind), Name: name, Selector: parsed}, nil
}

// Validate reports a malformed reference.
func (o Objects) Validate() error {
	_, err := o.Parse()
	return err
}

func (o Objects) list(ctx context.Context, env *Env) ([]unstructured.Unstructured, error) {
	ref, err := o.Parse()
	if err != nil {
		return nil, err
	}
	kube := env.Lab.Kube()
	kind, err := kube.RESTMapper().KindFor(schema.ParseGroupResource(ref.Kind).WithVersion(""))
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("the cluster has no kind %q (short names are not known)", ref.Kind)
	} else if err != nil {
		return nil, err
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	err = kube.List(ctx, &list, client.InNamespace(ref.Namespace), client.MatchingLabelsSelector{Selector: ref.Selector})
	return slices.DeleteFunc(list.Items, func(object unstructured.Unstructured) bool {
		return ref.Name != "" && object.GetName() != ref.Name || !env.visible(object.GetLabels())
	}), err
}

// some is list for actions, to which an empty selection is an error.
func (o Objects) some(ctx context.Context, env *Env) ([]unstructured.Unstructured, error) {
	objects, err := o.list(ctx, env)
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("nothing matches %s", o)
	}
	return objects, err
}

func (o Objects) flags() string {
	ref, _ := o.Parse()
	switch words := namespaceFlag(ref.Namespace) + " " + ref.Kind; {
	case ref.Name != "":
		return words + "/" + ref.Name
	case ref.Selector.Empty():
		return words + " --all"
	default:
		return words + " -l " + ref.Selector.String()
	}
}

// rejection marks the errors by which the API server refuses a change on its merits.
func rejection(err error) error {
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		return RejectedError{err}
	}
	return err
}
