package proof_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// api is a simulated lab's API server. It holds bare pods, events and a Lease, and every other list is empty. The usual fake client
// is too slow for the property test.
type api struct {
	client.Client // the methods that no test reaches
	lab           *lab
}

var podsOnly = func() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	for _, kind := range []string{"Pod", "StatefulSet", "DaemonSet", "Deployment", "Job", "PersistentVolumeClaim", "Secret"} {
		mapper.Add(corev1.SchemeGroupVersion.WithKind(kind), meta.RESTScopeNamespace)
	}
	return mapper
}()

func (l *lab) uidOf(pod string) types.UID { return types.UID(fmt.Sprint(pod, "/", l.replaced[pod])) }

// selectPods stands in for the kubelet, by filling in each pod's status as it is read.
func (l *lab) selectPods(selector labels.Selector) (pods []corev1.Pod) {
	for _, pod := range l.pods {
		if selector == nil || selector.Matches(labels.Set(pod.Labels)) {
			pod.UID = l.uidOf(pod.Name)
			status := corev1.ConditionFalse
			if l.ready == nil && !l.broken && !l.crashed && !time.Now().Before(l.leadsFrom) || l.ready != nil && l.ready(l, &pod) {
				status = corev1.ConditionTrue
			}
			if pod.Name == "injector" && l.handover > 0 {
				pod.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
			}
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: status}}
			pods = append(pods, pod)
		}
	}
	return pods
}

func (a api) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	l := a.lab
	if l.catchUp(); l.apiDown != nil && l.apiDown(l) {
		return errAPI
	}
	selector := (&client.ListOptions{}).ApplyOptions(options).LabelSelector
	switch list := list.(type) {
	case *corev1.EventList:
		list.Items = slices.Clone(l.events)
	case *coordinationv1.LeaseList:
		if time.Now().Before(l.leadsFrom) {
			if l.leaseUnreadable {
				return errAPI
			}
			list.Items = []coordinationv1.Lease{{Spec: coordinationv1.LeaseSpec{
				HolderIdentity: new("consul-injector-old_1"), RenewTime: &metav1.MicroTime{}, LeaseDurationSeconds: new(int32(l.handover.Seconds())),
			}}}
		}
	case *corev1.PodList:
		if list.Items = l.selectPods(selector); l.slowness != nil {
			time.Sleep(l.slowness())
		}
	case *unstructured.UnstructuredList:
		for _, pod := range l.selectPods(selector) {
			pod.APIVersion, pod.Kind = "v1", "Pod"
			fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&pod)
			if err != nil {
				return err
			}
			if list.GetKind() == "PodList" {
				list.Items = append(list.Items, unstructured.Unstructured{Object: fields})
			}
		}
	}
	return ctx.Err()
}

func (api) IsObjectNamespaced(runtime.Object) (bool, error) { return true, nil }

func (a api) Apply(_ context.Context, object runtime.ApplyConfiguration, _ ...client.ApplyOption) error {
	var pod corev1.Pod
	text, err := json.Marshal(object)
	if err == nil {
		err = json.Unmarshal(text, &pod)
	}
	if pod.Annotations["consul.hashicorp.com/connect-inject"] == "true" {
		pod.Labels[labspec.InjectedLabel] = "injected"
	}
	a.lab.pods = append(a.lab.pods, pod)
	return err
}

func (a api) Delete(_ context.Context, object client.Object, _ ...client.DeleteOption) error {
	if metav1.GetControllerOf(object) != nil {
		a.lab.replace(object.GetName())
		return nil
	}
	a.lab.pods = slices.DeleteFunc(a.lab.pods, func(pod corev1.Pod) bool { return pod.Name == object.GetName() })
	return nil
}

func (a api) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	if key.Name == "decoy-server" {
		object.SetLabels(map[string]string{"app": "prometheus", "component": "server", "release": "decoy"})
	} else {
		object.SetUID(a.lab.uidOf(key.Name))
	}
	return nil
}

func (api) Create(context.Context, client.Object, ...client.CreateOption) error { return nil }
