package cluster

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// corefile forwards nothing and caches nothing. A name outside the cluster gets NXDOMAIN, as from an upstream
// resolver that does not know it.
const corefile = `cluster.local:53 {
    errors
    ready
    kubernetes {
        pods insecure
        ttl 1
    }
}
.:53 {
    errors
    health
    reload 2s 1s
    template ANY ANY {
        rcode NXDOMAIN
    }
}
`

// oneCoreDNS keeps cluster DNS off the workers, which a scenario may stop.
const oneCoreDNS = `{"spec": {"replicas": 1, "template": {"spec": {
  "nodeSelector": {"` + labspec.NodeLabel + `": "control-plane"},
  "containers": [{"name": "coredns", "readinessProbe": {"periodSeconds": 2, "failureThreshold": 15}}]}}}}`

// configureDNS changes the CoreDNS that kubeadm installed.
func configureDNS(ctx context.Context, client kubernetes.Interface) error {
	data := fmt.Appendf(nil, `{"data": {"Corefile": %q}}`, corefile)
	_, err := client.CoreV1().ConfigMaps(metav1.NamespaceSystem).Patch(ctx, "coredns", types.MergePatchType, data, metav1.PatchOptions{})
	if err == nil {
		_, err = client.AppsV1().Deployments(metav1.NamespaceSystem).
			Patch(ctx, "coredns", types.StrategicMergePatchType, []byte(oneCoreDNS), metav1.PatchOptions{})
	}
	if err != nil {
		return fmt.Errorf("configure CoreDNS: %w", err)
	}
	return nil
}
