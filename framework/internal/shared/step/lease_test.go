package step_test

import (
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

func TestALeaseIsAwaitedOnlyBetweenAStoppedHolderAndARunningSuccessor(t *testing.T) {
	renewed := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	running := func(component, suffix string, sinceRenewal time.Duration) client.Object {
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "consul-" + component + suffix, Labels: map[string]string{"release": "consul", "component": component}},
			Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
				{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(renewed.Add(sinceRenewal))}}},
			}},
		}
	}
	for name, c := range map[string]struct {
		pods []client.Object
		want int
	}{
		"the holder runs beside a standby": {[]client.Object{running("connect-injector", "-a", -time.Hour), running("connect-injector", "-b", time.Second)}, 0},
		"the holder was replaced":          {[]client.Object{running("connect-injector", "-b", time.Second)}, 1},
		"the holder was restarted":         {[]client.Object{running("connect-injector", "-a", time.Second)}, 1},
		"no injector runs":                 {[]client.Object{running("server", "-0", -time.Hour)}, 0},
	} {
		_, env := newLab(t, append(c.pods, &coordinationv1.Lease{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "consul-controller-lock"},
			Spec: coordinationv1.LeaseSpec{
				HolderIdentity: new("consul-connect-injector-a_1f"), RenewTime: new(metav1.NewMicroTime(renewed)), LeaseDurationSeconds: new(int32(90)),
			},
		})...)
		if leases, err := env.In(check.View{}).AwaitedLeases(t.Context()); err != nil || len(leases) != c.want {
			t.Errorf("%s: have %d and %v, want %d", name, len(leases), err, c.want)
		}
	}
}
