package step

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Recreate runs actions whose purpose is to start something afresh, and requires that they do: within limit a pod must be
// replaced, or a container or a host's agent restarted. ofWorkload says whether a pod of the view's workload was among them.
func (as Actions) Recreate(ctx context.Context, env *Env, view View, limit time.Duration) (ofWorkload bool, err error) {
	in, agentStarts := scope{env.Subject, view}, env.agentStarts
	var before map[types.UID]corev1.Pod
	err = env.await(ctx, func() Finding {
		var err error
		if before, err = lastingPods(ctx, in); err != nil {
			return unknown(err)
		}
		return Finding{Status: Pass}
	})
	if err == nil {
		err = as.Do(ctx, env, view)
	}
	if err != nil {
		return false, err
	}
	err = env.awaitFor(ctx, limit, func() Finding {
		after, err := lastingPods(ctx, in)
		if err != nil {
			return unknown(err)
		}
		renewed := env.agentStarts > agentStarts
		for uid, was := range before {
			if now, stays := after[uid]; !stays || restarts(&now) > restarts(&was) {
				renewed, ofWorkload = true, ofWorkload || was.Labels[workloadLabel] != ""
			}
		}
		if !renewed {
			return failed("a pod replaced, or a container or an agent restarted", "everything as it was")
		}
		return Finding{Status: Pass}
	})
	if err != nil {
		return false, fmt.Errorf("%s: recreate: %w", as[0].At, err)
	}
	return ofWorkload, nil
}

// lastingPods returns the pods of all namespaces that would stay if nothing were done to them.
func lastingPods(ctx context.Context, in scope) (map[types.UID]corev1.Pod, error) {
	var list corev1.PodList
	err := in.Reader.Objects().List(ctx, &list)
	pods := map[types.UID]corev1.Pod{}
	for _, pod := range list.Items {
		if pod.DeletionTimestamp == nil && in.sees(pod.Labels) && pod.Labels["job-name"] == "" {
			pods[pod.UID] = pod
		}
	}
	return pods, err
}
