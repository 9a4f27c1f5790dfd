package step

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// MeshApp is an application as a user would deploy it.
type MeshApp struct {
	Name           string            `yaml:"name" check:"required,label" help:"Its pods have the label app=NAME. Its objects are named NAME-N, which ((app)) stands for."`
	Inject         string            `yaml:"inject" enum:"true,false,unset" help:"The connect-inject annotation. The default is true."`
	ServiceAccount string            `yaml:"serviceAccount" help:"The pod's account. The default is one named after the application."`
	Services       []AppService      `yaml:"services" help:"Its Services. The default is one, named after the application; [] makes none."`
	Bare           bool              `yaml:"bare" help:"Make a single pod named after the application, in place of a Deployment."`
	Annotations    map[string]string `yaml:"annotations" help:"More annotations of the pod."`
	GracePeriod    time.Duration     `yaml:"gracePeriod" help:"How long a deleted pod has to stop, all of which the application takes. The default is 1s."`
	Init           string            `yaml:"init" help:"A script, for sh -e, that an init container of the application runs. It comes before those of Consul."`
}

// AppService is one Service of a MeshApp.
type AppService struct {
	Suffix      string            `yaml:"suffix" help:"Added to the application's name."`
	Labels      map[string]string `yaml:"labels" help:"The Service's labels."`
	Annotations map[string]string `yaml:"annotations" help:"The Service's annotations."`
	Selector    map[string]string `yaml:"selector" help:"In place of the selector that matches the pod."`
}

// Help implements Kind.
func (*MeshApp) Help() string {
	return "Deploys an application: a ServiceAccount, a Service and a Deployment whose container only sleeps. " +
		"Each observation has its own, and sees no other. In a remedy's `do`, it updates the one that showed the symptom."
}

func (m *MeshApp) plan(p *Plan, _ Position) { p.Apps = append(p.Apps, m.Name) }

func (m *MeshApp) do(ctx context.Context, env *Env, in scope) error {
	if env.workloads == nil {
		env.workloads, env.apps = map[int][]client.Object{}, map[int]string{}
	}
	name := fmt.Sprintf("%s-%d", m.Name, in.Workload)
	env.apps[in.Workload] = cmp.Or(env.apps[in.Workload], name)

	pod := m.pod(name, in.Prober.Image())
	pod.Labels[workloadLabel] = strconv.Itoa(in.Workload)
	if env.Chart == labspec.Minimal && m.injected() {
		injectMinimal(&pod.Spec, name, in.Prober.Image(), in.Target)
		pod.Labels[labspec.InjectedLabel] = "injected"
	}
	for _, object := range m.objects(name, pod) {
		labelled := map[string]string{workloadLabel: pod.Labels[workloadLabel]}
		maps.Copy(labelled, object.GetLabels())
		object.SetLabels(labelled)
		object.SetNamespace(in.Target.Namespace)
		env.workloads[in.Workload] = append(env.workloads[in.Workload], object)
		// Just after the injector is ready its webhook can still be unreachable, which is an internal error.
		var refused error
		err := env.await(ctx, func() Finding {
			if refused = applyObject(ctx, env, object); apierrors.IsInternalError(refused) {
				return unknown(refused)
			}
			return Finding{Status: Pass}
		})
		if err = cmp.Or(err, refused); err != nil {
			return err
		}
	}
	return nil
}

func (m *MeshApp) injected() bool { return cmp.Or(m.Inject, "true") == "true" }

func (m *MeshApp) pod(name, image string) corev1.PodTemplateSpec {
	pod := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": m.Name}},
		Spec: corev1.PodSpec{
			ServiceAccountName:            cmp.Or(m.ServiceAccount, name),
			TerminationGracePeriodSeconds: new(int64(max(m.GracePeriod, time.Second).Seconds())),
			Containers: []corev1.Container{{
				Name: "app", Image: image, Command: []string{"sleep", "86400"},
				Ports: []corev1.ContainerPort{{ContainerPort: 8080}},
			}},
		},
	}
	if m.Init != "" {
		pod.Spec.InitContainers = []corev1.Container{{Name: "app-init", Image: image, Command: []string{"sh", "-ec", m.Init}}}
	}
	pod.Annotations = maps.Clone(m.Annotations)
	if m.Inject != "unset" {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "consul.hashicorp.com/connect-inject", cmp.Or(m.Inject, "true"))
	}
	return pod
}

func (m *MeshApp) objects(name string, pod corev1.PodTemplateSpec) (objects []client.Object) {
	core := func(kind string) metav1.TypeMeta { return metav1.TypeMeta{APIVersion: "v1", Kind: kind} }
	if account := pod.Spec.ServiceAccountName; account != "default" {
		objects = append(objects, &corev1.ServiceAccount{TypeMeta: core("ServiceAccount"), ObjectMeta: metav1.ObjectMeta{Name: account}})
	}
	services := m.Services
	if services == nil {
		services = []AppService{{}}
	}
	for _, service := range services {
		if service.Selector == nil {
			service.Selector = pod.Labels
		}
		objects = append(objects, &corev1.Service{
			TypeMeta:   core("Service"),
			ObjectMeta: metav1.ObjectMeta{Name: name + service.Suffix, Labels: service.Labels, Annotations: service.Annotations},
			Spec:       corev1.ServiceSpec{Selector: service.Selector, Ports: []corev1.ServicePort{{Port: 8080}}},
		})
	}
	if m.Bare {
		pod.Name = name
		return append(objects, &corev1.Pod{TypeMeta: core("Pod"), ObjectMeta: pod.ObjectMeta, Spec: pod.Spec})
	}
	return append(objects, &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: pod},
	})
}

// injectMinimal does the webhook's work for the minimal chart, which has none. The chart supplies the script.
func injectMinimal(pod *corev1.PodSpec, service, image string, target labspec.Target) {
	pod.Volumes = []corev1.Volume{{Name: "scripts", VolumeSource: corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: target.Prefix + "-scripts"}},
	}}}
	pod.InitContainers = append(pod.InitContainers, corev1.Container{
		Name: "consul-connect-inject-init", Image: image, Command: []string{"sh", "/scripts/connect-init.sh", service},
		VolumeMounts: []corev1.VolumeMount{{Name: "scripts", MountPath: "/scripts"}},
		Env: []corev1.EnvVar{{Name: "HOST_IP", ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.hostIP"},
		}}},
	})
}

func (m *MeshApp) instruction(labspec.Target) (words, example string) {
	var documents []string
	for _, object := range m.objects(m.Name, m.pod(m.Name, "<your image>")) {
		text, _ := yaml.Marshal(object)
		lines := slices.DeleteFunc(strings.SplitAfter(string(text), "\n"), func(line string) bool {
			return slices.Contains([]string{"status:", "status: {}", "loadBalancer: {}", "resources: {}", "strategy: {}", "targetPort: 0"}, strings.TrimSpace(line))
		})
		documents = append(documents, strings.Join(lines, ""))
	}
	return "Deploy the application as in this example.", strings.Join(documents, "---\n")
}

// Retire deletes every workload but those of some views.
func (e *Env) Retire(ctx context.Context, spared ...View) error {
	for number, objects := range e.workloads {
		if slices.ContainsFunc(spared, func(view View) bool { return view.Workload == number }) {
			continue
		}
		for _, object := range slices.Backward(objects) {
			if err := client.IgnoreNotFound(e.Mutator.Kube().Delete(ctx, object)); err != nil {
				return err
			}
		}
		delete(e.workloads, number)
	}
	return nil
}
