package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// installCNI writes $1 as the node's CNI configuration, in one step. containerd notices only a rename within the folder.
const installCNI = `mkdir -p /etc/cni/net.d
printf %s "$1" >/etc/cni/net.d/repro.new
mv /etc/cni/net.d/repro.new /etc/cni/net.d/10-repro.conflist`

// runtimeStatus calls the CRI method Status with verbose set. The answer quotes the CNI configuration in use.
// Not every node image has crictl.
const runtimeStatus = `printf '\0\0\0\0\2\10\1' | curl --silent --show-error --http2-prior-knowledge --output - \
--unix-socket /run/containerd/containerd.sock --header 'content-type: application/grpc' --header 'te: trailers' \
--data-binary @- http://localhost/runtime.v1.RuntimeService/Status`

func (n Node) cniConfig(hostPort bool) string {
	plugins := fmt.Sprintf(`{"type": "ptp", "ipam": {"type": "host-local", "dataDir": "/run/cni-addresses",
  "ranges": [[{"subnet": %q}]], "routes": [{"dst": "0.0.0.0/0"}]}}`, n.pods())
	if hostPort {
		plugins += `, {"type": "portmap", "capabilities": {"portMappings": true}}`
	}
	return `{"cniVersion": "0.3.1", "name": "repro", "plugins": [` + plugins + "]}\n"
}

// SetHostPort gives the CNI hostPort support or takes it away, and returns once every node's containerd uses the new
// configuration. Turning it on affects only new pods. Turning it off also unmaps the ports of running pods.
func (c *Cluster) SetHostPort(ctx context.Context, on bool) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, n := range c.Nodes {
		if err := n.setHostPort(ctx, on); err != nil {
			return fmt.Errorf("change the CNI of %s: %w", n.Name, err)
		}
	}
	return nil
}

func (n Node) setHostPort(ctx context.Context, on bool) error {
	if _, err := n.shell(ctx, installCNI, n.cniConfig(on)); err != nil {
		return err
	}
	err := poll(ctx, func() error {
		status, err := n.shell(ctx, runtimeStatus)
		if err == nil && (!strings.Contains(status, n.pods()) || strings.Contains(status, "portmap") != on) {
			return errors.New("containerd has not loaded the new configuration")
		}
		return err
	})
	if err != nil || on {
		return err
	}
	// Without portmap nothing would remove a deleted pod's mappings, and they would hide those of its successor.
	_, err = n.shell(ctx, `! iptables -w -t nat -S CNI-HOSTPORT-DNAT >/dev/null 2>&1 || iptables -w -t nat -F CNI-HOSTPORT-DNAT`)
	return err
}
