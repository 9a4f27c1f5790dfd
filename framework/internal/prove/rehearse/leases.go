package rehearse

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// endDeadLeases spares the rehearsal a wait in which nothing happens. The result tells the user how long they will wait.
func (r *rehearsal) endDeadLeases(ctx context.Context) error {
	leases, err := r.env.In(check.View{}).AwaitedLeases(ctx)
	if err != nil || r.RealTime {
		return err
	}
	for _, lease := range leases {
		if err := r.lab.Kube().Delete(ctx, &lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion}); err != nil {
			return err
		}
		r.differs(fmt.Sprintf("The lab ended the Lease of a replaced injector early. In your cluster, new pods in the mesh may wait up to %d s for it.", *lease.Spec.LeaseDurationSeconds))
	}
	return nil
}
