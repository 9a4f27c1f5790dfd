package check

import (
	"context"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AwaitedLeases returns the Leases whose holder has stopped while its successor runs. An injector keeps its Lease when it
// stops. The next one is Ready at once, but registers no pod until that Lease has run out, which takes 90 s on newer charts.
func (in Scope) AwaitedLeases(ctx context.Context) ([]coordinationv1.Lease, error) {
	var (
		leases coordinationv1.LeaseList
		pods   corev1.PodList
	)
	namespace := client.InNamespace(in.Target.Namespace)
	if err := in.Reader.Objects().List(ctx, &leases, namespace); err != nil || len(leases.Items) == 0 {
		return nil, err
	}
	if err := in.Reader.Objects().List(ctx, &pods, namespace, client.MatchingLabels{"release": in.Target.Release}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(leases.Items, func(lease coordinationv1.Lease) bool { return !in.isAwaited(lease.Spec, pods.Items) }), nil
}

func (in Scope) isAwaited(lease coordinationv1.LeaseSpec, pods []corev1.Pod) (awaited bool) {
	if lease.HolderIdentity == nil || lease.RenewTime == nil || lease.LeaseDurationSeconds == nil {
		return false
	}
	holder, _, _ := strings.Cut(*lease.HolderIdentity, "_")
	for _, pod := range pods {
		component, containers := pod.Labels["component"], pod.Status.ContainerStatuses
		if pod.DeletionTimestamp != nil || len(containers) == 0 || containers[0].State.Running == nil || !strings.HasPrefix(holder, in.Target.Prefix+"-"+component+"-") {
			continue
		}
		if pod.Name == holder && !containers[0].State.Running.StartedAt.After(lease.RenewTime.Time) {
			return false
		}
		awaited = true
	}
	return awaited
}
