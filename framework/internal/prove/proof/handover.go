package proof

import (
	"context"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// longestHandover is twice the longest Lease of any chart. An injector that takes longer is failing, which may be the symptom.
const longestHandover = 3 * time.Minute

// handedOver fails while a new injector waits for the Lease of the old one. What the lab shows meanwhile says nothing of a remedy.
func (a *arm) handedOver(ctx context.Context) check.Finding {
	for _, cluster := range a.env.Clusters() {
		if leases, err := cluster.In(a.view).AwaitedLeases(ctx); err != nil {
			return check.Unanswered(err)
		} else if len(leases) > 0 {
			return check.Failed("a new holder of the Lease "+leases[0].Name, *leases[0].Spec.HolderIdentity+", which has stopped")
		}
	}
	return check.Finding{Status: check.Pass}
}

func (a *arm) awaitHandover(ctx context.Context) error {
	_ = a.env.AwaitFor(ctx, longestHandover, func() check.Finding { return a.handedOver(ctx) })
	return ctx.Err()
}

// windowEnd returns a function that says when the window of a remedy closes. It opens after any handover that the remedy caused,
// and a Lease that cannot be read may be in one.
func (a *arm) windowEnd(ctx context.Context, applied time.Time) func() time.Time {
	opened := applied
	return func() time.Time {
		if time.Since(applied) < longestHandover && a.handedOver(ctx).Status != check.Pass {
			opened = time.Now()
		}
		return opened.Add(a.times.window())
	}
}
