#!/bin/sh
# usage: boot.sh API_PORT POD_RANGE SERVICE_RANGE
#
# Seals a node and joins it to the others. It runs before containerd and before the kubelet, at every boot.
set -eu
port=$1 pods=$2 services=$3

case $(cat /proc/sys/kernel/hostname) in
*-control-plane) sh /repro/seal.sh "$port" "$pods" "$services" ;;
*) sh /repro/seal.sh ;;
esac
# The seal makes this address unreachable, so a lookup fails at once.
echo 'nameserver 127.0.0.11' >/etc/resolv.conf
echo 1 >/proc/sys/net/ipv4/ip_forward

rule() { table=$1; shift; iptables -w -t "$table" -C "$@" 2>/dev/null || iptables -w -t "$table" -A "$@"; }
rule nat POSTROUTING -s "$pods" ! -d "$pods" -j MASQUERADE
# A dial that comes before kube-proxy's rule for its Service would be tracked as untranslated, and so would its retries.
# A lookup that comes so early is refused, or it would wait 5s for an answer.
echo 0 >/proc/sys/net/ipv4/icmp_ratelimit
rule filter FORWARD -d "$services" -p udp --dport 53 -j REJECT
rule filter FORWARD -d "$services" -j DROP
rule filter OUTPUT -d "$services" -j DROP

[ ! -e /etc/repro-peers.sh ] || . /etc/repro-peers.sh
