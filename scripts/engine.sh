#!/usr/bin/env bash
# Makes sure that a Docker engine answers. A running engine is never touched.
# As root on Debian a missing one is installed and started; elsewhere this says what to install.
set -euo pipefail

answers() { timeout 20 docker version --format '{{.Server.Version}}' >/dev/null 2>&1; }
command -v timeout >/dev/null || answers() { docker version --format '{{.Server.Version}}' >/dev/null 2>&1; }
fail() { printf '%s\n' "$@" >&2; exit 3; }

answers && exit 0

if [ -n "${DOCKER_HOST:-}${DOCKER_CONTEXT:-}" ]; then
  fail "No Docker engine answers at ${DOCKER_HOST:-context $DOCKER_CONTEXT}." \
    "Start that engine, or unset DOCKER_HOST and DOCKER_CONTEXT."
fi
# shellcheck disable=SC1091
if [ "$(id -u)" != 0 ] || [ "$(. /etc/os-release 2>/dev/null && echo "$ID")" != debian ]; then
  fail "No Docker engine answers." \
    "  macOS, Windows: install and start Docker Desktop (https://docs.docker.com/desktop/)" \
    "  Linux: install Docker Engine (https://docs.docker.com/engine/install/), start it, and join the docker group"
fi
if [ -r /var/run/docker.pid ] && [ "$(cat "/proc/$(cat /var/run/docker.pid)/comm" 2>/dev/null)" = dockerd ]; then
  fail "A Docker engine runs (pid $(cat /var/run/docker.pid)) and does not answer. Look at its log, or restart it."
fi

home=/opt/consul-repro/engine
log=/var/log/consul-repro-engine.log
echo "No Docker engine answers. As root on Debian: installing one in $home and starting it with packet forwarding off." >&2

# Debian 12's dockerd (20.10) cannot start privileged containers where root lacks a capability, so the
# engine comes from Debian 13. It is unpacked, not installed: the system's package sources stay as they are.
install() {
  export DEBIAN_FRONTEND=noninteractive
  apt-get update -qq
  apt-get install -qq -y --no-install-recommends containerd runc iptables iproute2 tini ca-certificates >/dev/null
  local work
  work=$(mktemp -d)
  mkdir -p "$work/lists/partial" "$work/cache" "$home"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${REPRODUCE_DEBIAN_MIRROR:-http://deb.debian.org/debian} trixie main" >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o APT::Sandbox::User=root)
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" download docker.io docker-cli)
  for deb in "$work"/*.deb; do dpkg-deb -x "$deb" "$home"; done
  rm -rf "$work"
}
[ -x "$home/usr/sbin/dockerd" ] && command -v containerd >/dev/null || install
command -v docker >/dev/null || ln -s "$home/usr/bin/docker" /usr/local/bin/docker

PATH="$home/usr/sbin:$home/usr/bin:$home/usr/libexec/docker:$PATH:/usr/sbin" \
  setsid dockerd --ip-forward=false --ip-masq=false </dev/null >"$log" 2>&1 &
engine=$! tries=0
until answers; do
  kill -0 "$engine" 2>/dev/null || fail "The engine did not start. The end of $log:" "$(tail -n 15 "$log")"
  [ $((tries += 1)) -le 300 ] || fail "The engine (pid $engine) does not answer. See $log."
  sleep 0.2
done
echo "The engine runs as pid $engine and logs to $log." >&2
