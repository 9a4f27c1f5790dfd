package cluster

import (
	"fmt"
	"strings"
)

// bootCommand seals a node and joins it to the others. It runs before containerd and before the kubelet.
const bootCommand = "/usr/bin/flock /run/repro-boot.lock /bin/sh /repro/boot.sh"

// unitDropIn also drops the proxy variables that the docker command adds from its own configuration file.
var unitDropIn = "[Service]\nExecStartPre=" + bootCommand + "\nUnsetEnvironment=" + strings.Join(proxyVariables, " ") + "\n"

// peersFile is written once the addresses of all nodes are known.
const peersFile = "/etc/repro-peers.sh"

const bootScript = `set -eu
case $(cat /proc/sys/kernel/hostname) in
*-control-plane) sh /repro/seal.sh ` + apiPort + ` ` + podRange + ` ` + serviceRange + ` ;;
*) sh /repro/seal.sh ;;
esac
# The seal makes this address unreachable, so a lookup fails at once.
echo 'nameserver 127.0.0.11' >/etc/resolv.conf
echo 1 >/proc/sys/net/ipv4/ip_forward
rule() { table=$1; shift; iptables -w -t "$table" -C "$@" 2>/dev/null || iptables -w -t "$table" -A "$@"; }
rule nat POSTROUTING -s ` + podRange + ` ! -d ` + podRange + ` -j MASQUERADE
# A dial that comes before kube-proxy's rule for its Service would be tracked as untranslated, and so would its retries.
rule filter FORWARD -d ` + serviceRange + ` -j DROP
rule filter OUTPUT -d ` + serviceRange + ` -j DROP
[ ! -e ` + peersFile + ` ] || . ` + peersFile + `
`

// peersScript gives a node the names of the other nodes, and routes to their pods.
func (c *Cluster) peersScript(self Node) string {
	var script strings.Builder
	for _, peer := range c.Nodes {
		if peer != self {
			fmt.Fprintf(&script, "grep -qx '%[1]s %[2]s' /etc/hosts || echo '%[1]s %[2]s' >>/etc/hosts\n", peer.IP, peer.Container)
			fmt.Fprintf(&script, "ip route replace %s via %s\n", peer.pods(), peer.IP)
		}
	}
	return script.String()
}
