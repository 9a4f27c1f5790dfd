//go:build unix

package step_test

import (
	"strings"
	"testing"
)

// An upgrade's own rollout may have deleted the only pod, and not yet have made the next.
func TestDeletingWhatIsPendingNeedsNoPodToExist(t *testing.T) {
	const pending = "delete: {of: pod component=server, phase: Pending}"
	_, env := newLab(t)
	must(t, do(t, env, pending))
	wantError(t, do(t, env, "delete: pod component=server"), "nothing matches")

	// The recorder lists no pod by phase, and here it fails to list any by name.
	calls, err := paste(t, "helm: {expect: applied, values: {a: 1}}, "+pending, "REFUSE=get pod -l component=server,release=mesh -o name")
	if must(t, err); !strings.Contains(calls, `status.phase=="Pending"`) || strings.Contains(calls, " delete ") {
		t.Errorf("it ran:\n%s", calls)
	}
	_, err = paste(t, pending, "REFUSE=get pod -l component=server,release=mesh -o name")
	wantError(t, err, "nothing matches")
}
