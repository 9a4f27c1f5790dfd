package step

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// releaseReady stands in for Helm's own wait, which can report success while a DaemonSet has no ready pod.
func releaseReady(ctx context.Context, in scope) Finding {
	for _, kind := range []Objects{"statefulset", "daemonset", "deployment", "job"} {
		if found := rolledOut(ctx, in, kind+" release="+Objects(in.Target.Release)); found.Status != Pass {
			return found
		}
	}
	return Finding{Status: Pass}
}

// rolledOut passes when every pod of the workloads is of the current template and ready, and every Job is complete.
func rolledOut(ctx context.Context, in scope, workloads Objects) Finding {
	objects, err := workloads.list(ctx, in)
	if err != nil {
		return unknown(err)
	}
	for _, object := range objects {
		field := func(path ...string) int64 {
			n, _, _ := unstructured.NestedInt64(object.Object, path...)
			return n
		}
		name := object.GetKind() + " " + object.GetName()
		want, all := field("spec", "replicas"), field("status", "replicas")
		current, ready := field("status", "updatedReplicas"), field("status", "readyReplicas")
		switch object.GetKind() {
		case "Job":
			if field("status", "succeeded") == 0 {
				return failed(name+" complete", fmt.Sprintf("%d failed pods", field("status", "failed")))
			}
			continue
		case "DaemonSet":
			want, all = max(1, field("status", "desiredNumberScheduled")), field("status", "currentNumberScheduled")
			current, ready = field("status", "updatedNumberScheduled"), field("status", "numberReady")
		}
		if field("status", "observedGeneration") < object.GetGeneration() || all != want || current != want || ready != want {
			return failed(name+" rolled out", fmt.Sprintf("%d of %d up to date, %d ready", current, want, ready))
		}
	}
	return Finding{Status: Pass}
}
