package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// Recreate starts afresh all that a cure could have fixed only in passing. First come an author's own steps, which within
// limit must replace a pod, or restart a container or a host's agent. Then it replaces those of the watched pods that the
// steps have left alone. ofWorkload says whether a pod of the view's workload was replaced.
func (e *Env) Recreate(ctx context.Context, own Actions, watched []step.Use[step.Objects], view check.View, limit time.Duration) (ofWorkload bool, err error) {
	agentStarts := e.agentStarts
	before, err := e.lastingPods(ctx, view)
	if err == nil {
		err = own.Do(ctx, e, view)
	}
	if err != nil {
		return false, err
	}
	var after map[types.UID]labPod
	err = e.AwaitFor(ctx, limit, func() check.Finding {
		if after, err = e.lastingPods(ctx, view); err != nil {
			return check.Unanswered(err)
		}
		renewed := e.agentStarts > agentStarts
		for uid, was := range before {
			if now, stays := after[uid]; !stays || check.Restarts(now.Pod) > check.Restarts(was.Pod) {
				renewed, ofWorkload = true, ofWorkload || was.Labels[check.WorkloadLabel] != ""
			}
		}
		if !renewed {
			return check.Failed("a pod replaced, or a container or an agent restarted", "everything as it was")
		}
		return check.Finding{Status: check.Pass}
	})
	if err != nil {
		return false, fmt.Errorf("%s: recreate: %w", own[0].At, err)
	}

	// A step that does more than replace pods may have applied the remedy again, so no pod counts as fresh after it.
	onlyReplaces := !slices.ContainsFunc(own.On(e.Chart), func(a Action) bool { return a.DeletePods == nil && a.Restart == nil && a.Wait == nil })
	var stale []labPod
	for uid, pod := range after {
		// The next trigger makes a new workload, and nothing would bring back a pod that has no controller.
		comesBack := pod.Labels[check.WorkloadLabel] == "" && metav1.GetControllerOf(pod.Pod) != nil
		if _, old := before[uid]; comesBack && (old || !onlyReplaces) && pod.isAmong(watched) {
			stale = append(stale, pod)
		}
	}
	return ofWorkload, e.replaceInTurn(ctx, view, withInjectors(stale, before, after), limit)
}

// withInjectors adds the injectors to the stale pods if a server has been replaced, or is about to be. From chart 1.2 on, an
// injector that dials the address of a server that is gone registers no pod for minutes, which could pass for the symptom.
func withInjectors(stale []labPod, before, after map[types.UID]labPod) []labPod {
	serverGoes := slices.ContainsFunc(stale, func(pod labPod) bool { return pod.is("server") })
	for uid, pod := range before {
		_, stays := after[uid]
		serverGoes = serverGoes || pod.is("server") && !stays
	}
	for _, pod := range after {
		if serverGoes && pod.is("connect-injector") && !slices.Contains(stale, pod) {
			stale = append(stale, pod)
		}
	}
	return stale
}

// labPod is a pod and its cluster.
type labPod struct {
	*corev1.Pod
	cluster *Env
}

func (pod labPod) is(component string) bool {
	return pod.Labels["release"] == pod.cluster.Target.Release && pod.Labels["component"] == component
}

func (pod labPod) isAmong(selections []step.Use[step.Objects]) bool {
	return slices.ContainsFunc(selections, func(use step.Use[step.Objects]) bool {
		ref, err := use.Value.Parse(pod.cluster.Target)
		return err == nil && pod.cluster.Is(cmp.Or(use.In, labspec.Near)) &&
			ref.Is("pod") && ref.Namespace == pod.Namespace && cmp.Or(ref.Name, pod.Name) == pod.Name && ref.Selector.Matches(labels.Set(pod.Labels))
	})
}

// replaceInTurn deletes pods one by one, the servers first and the applications last. After each pod of the release it gives
// the release time to be ready again, so that servers keep their quorum. That it is not ready may be the symptom, and is no error.
func (e *Env) replaceInTurn(ctx context.Context, view check.View, pods []labPod, limit time.Duration) error {
	turn := func(pod labPod) int {
		return step.Count(pod.Labels["release"] != e.Target.Release, pod.Labels["component"] != "server")
	}
	slices.SortFunc(pods, func(a, b labPod) int { return cmp.Or(turn(a)-turn(b), cmp.Compare(b.Name, a.Name)) })
	for _, pod := range pods {
		e.Status("replacing " + pod.Name)
		if err := deleteAndWait(ctx, pod.cluster, []client.Object{pod.Pod}); err != nil {
			return err
		}
		if pod.Labels["release"] == e.Target.Release {
			_ = e.AwaitFor(ctx, limit, func() check.Finding { return check.ReleaseReady(ctx, pod.cluster.In(view)) })
		}
	}
	return ctx.Err()
}

// lastingPods returns the pods of all clusters and namespaces that would stay if nothing were done to them.
func (e *Env) lastingPods(ctx context.Context, view check.View) (map[types.UID]labPod, error) {
	pods := map[types.UID]labPod{}
	for _, cluster := range e.Clusters() {
		var list corev1.PodList
		if err := e.await(ctx, func() check.Finding {
			if err := cluster.Reader.Objects().List(ctx, &list); err != nil {
				return check.Unanswered(err)
			}
			return check.Finding{Status: check.Pass}
		}); err != nil {
			return nil, err
		}
		for _, pod := range list.Items {
			if pod.DeletionTimestamp == nil && view.Sees(pod.Labels) && pod.Labels["job-name"] == "" {
				pods[pod.UID] = labPod{&pod, cluster}
			}
		}
	}
	return pods, nil
}
