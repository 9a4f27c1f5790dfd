#!/bin/sh
# usage: seal.sh [PORT [CIDR...]]
#
# Keeps every packet on the container's own network, with routes alone. Replies from the TCP port PORT may still use
# the gateway, so that Docker can publish that port. Each CIDR is a further range that lies inside the lab.
set -eu

dead=169.254.254.254 dead_mac=02:00:00:00:de:ad table=100

fail() { echo "seal: $*" >&2; exit 1; }
default_route() { ip -4 route show | awk '$1 == "default" { print $3, $5 }'; }

route=$(default_route)
[ -n "$route" ] || fail "no default route: the container needs an ordinary bridge network"
[ "$(echo "$route" | wc -l)" -eq 1 ] || fail "more than one default route"
gateway=${route% *} dev=${route#* }
# The default route changes last, so it shows that all the rest is in place.
[ "$gateway" != "$dead" ] || exit 0

subnet=$(ip -4 route show | awk -v dev="$dev" '$2 == "dev" && $1 ~ /\// { print ($3 == dev ? $1 : "other") }')
[ -n "$subnet" ] && [ "$(echo "$subnet" | wc -l)" -eq 1 ] || fail "the container must be on exactly one network"

# Docker's resolver passes questions on from outside the container. Table 255 is the local one.
ip route replace unreachable 127.0.0.11/32 table 255

if grep -qs " $dev\$" /proc/net/if_inet6; then
  ip -6 route flush dev "$dev"
  ip -6 addr flush dev "$dev"
fi

if [ $# -gt 0 ]; then
  port=$1
  shift
  # On Docker Desktop the caller of a published port has an address beyond the network.
  ip route replace "$gateway/32" dev "$dev" table $table
  ip route replace default via "$gateway" dev "$dev" table $table
  for inside in "$subnet" "$@"; do
    ip route replace throw "$inside" table $table
  done
  ip rule del priority $table 2>/dev/null || true
  ip rule add priority $table iif lo ipproto 6 sport "$port" table $table
fi

# A neighbour that nobody is. Packets to it vanish with no error, so a dial times out as it does in the field.
ip route replace "$dead/32" dev "$dev" scope link
ip neigh replace "$dead" lladdr $dead_mac dev "$dev" nud permanent 2>/dev/null || arp -i "$dev" -s "$dead" $dead_mac
ip route replace "$gateway/32" via "$dead" dev "$dev"
ip route replace default via "$dead" dev "$dev"
# podman's default route has a metric, so the new one has been added beside it.
ip route del default via "$gateway" dev "$dev" 2>/dev/null || true

[ "$(default_route)" = "$dead $dev" ] || fail "the default route did not change"
