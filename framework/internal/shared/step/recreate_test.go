package step_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

func TestTheInjectorIsRecreatedWheneverAServerIs(t *testing.T) {
	component := func(name string) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: "default", Name: name, UID: types.UID(name), Labels: map[string]string{"release": "consul", "component": name},
			OwnerReferences: []metav1.OwnerReference{{Controller: new(true)}},
		}}
	}
	for name, c := range map[string]struct {
		own, watched string
		wantReplaced bool
	}{
		"by the author's steps": {"server", "client", true},
		"because it is watched": {"client", "server", true},
		"not if no server is":   {"client", "client", false},
	} {
		l, env := newLab(t, component("server"), component("client"), component("connect-injector"))
		own := parse(t, "[deletePods: component="+c.own+"]", anyCheck).Trigger
		watched := []step.Use[step.Objects]{{Value: step.Objects("pod component=" + c.watched)}}
		_, err := env.Recreate(t.Context(), own, watched, check.View{}, 0)
		must(t, err)
		if gone := l.kube.Get(t.Context(), env.InNamespace("connect-injector"), &corev1.Pod{}) != nil; gone != c.wantReplaced {
			t.Errorf("%s: the injector was replaced: %v", name, gone)
		}
	}
}
