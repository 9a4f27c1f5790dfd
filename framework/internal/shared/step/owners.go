package step

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// owner is a Deployment, StatefulSet or DaemonSet.
type owner struct {
	// name includes the kind.
	name      string
	podLabels labels.Set
	selector  *metav1.LabelSelector
	wants     int32
}

func listOwners(ctx context.Context, in scope, options ...client.ListOption) (owners []owner, err error) {
	var (
		deployments  appsv1.DeploymentList
		statefulSets appsv1.StatefulSetList
		daemonSets   appsv1.DaemonSetList
	)
	objects := in.Reader.Objects()
	err = errors.Join(objects.List(ctx, &deployments, options...), objects.List(ctx, &statefulSets, options...), objects.List(ctx, &daemonSets, options...))
	replicas := func(n *int32) int32 {
		if n == nil {
			return 1
		}
		return *n
	}
	for _, it := range deployments.Items {
		owners = append(owners, owner{"Deployment " + it.Name, it.Spec.Template.Labels, it.Spec.Selector, replicas(it.Spec.Replicas)})
	}
	for _, it := range statefulSets.Items {
		owners = append(owners, owner{"StatefulSet " + it.Name, it.Spec.Template.Labels, it.Spec.Selector, replicas(it.Spec.Replicas)})
	}
	for _, it := range daemonSets.Items {
		// A DaemonSet that fits no node is as good as gone.
		owners = append(owners, owner{"DaemonSet " + it.Name, it.Spec.Template.Labels, it.Spec.Selector, max(1, it.Status.DesiredNumberScheduled)})
	}
	return owners, err
}

// allPresent passes when no selected pod is missing. Each owner of such pods must have as many as it wants, and one that
// Helm installed must still want some. Otherwise, deleting what is broken would look like health.
func (p Pods) allPresent(ctx context.Context, in scope) Finding {
	ref, err := p.Objects().Parse(in.Target)
	if err != nil {
		return unknown(err)
	}
	owners, err := listOwners(ctx, in, client.InNamespace(ref.Namespace))
	if err != nil {
		return unknown(err)
	}
	var pods corev1.PodList
	if err := in.Reader.Objects().List(ctx, &pods, client.InNamespace(ref.Namespace)); err != nil {
		return unknown(err)
	}
	for _, it := range owners {
		selector, err := metav1.LabelSelectorAsSelector(it.selector)
		if err != nil || !ref.Selector.Matches(it.podLabels) || !in.sees(it.podLabels) {
			continue
		}
		var have int32
		for _, pod := range pods.Items {
			if pod.DeletionTimestamp == nil && selector.Matches(labels.Set(pod.Labels)) {
				have++
			}
		}
		if have < it.wants {
			return failed(fmt.Sprintf("the %d pods of %s", it.wants, it.name), fmt.Sprint(have))
		}
	}
	for _, was := range in.installed {
		if ref.Namespace == in.Target.Namespace && was.wants > 0 && ref.Selector.Matches(was.podLabels) &&
			!slices.ContainsFunc(owners, func(it owner) bool { return it.name == was.name && it.wants > 0 }) {
			return failed("the pods of "+was.name+", which Helm installed", "none")
		}
	}
	return Finding{Status: Pass}
}
