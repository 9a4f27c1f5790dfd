#!/usr/bin/env bash
# usage: scripts/images.sh [COMMAND...]
# Makes sure that a run has images, then runs the command. Where the published chart and images can be reached,
# nothing is built. With REPRODUCE_OFFLINE set, nothing is probed. Where the build fails, the command still runs,
# since the engine may hold the published images or reach them through a mirror.
set -euo pipefail

charts=${REPRODUCE_PROBE_CHARTS:-https://helm.releases.hashicorp.com/index.yaml}
registry=${REPRODUCE_PROBE_REGISTRY:-https://registry-1.docker.io/v2/}

offline() {
  case "${REPRODUCE_OFFLINE:-}" in '' | 0 | f | F | false | False | FALSE) return 1 ;; esac
}

# A proxy's refusal is an answer too, so the status counts. A registry answers a stranger with 401.
status() { curl --silent --location --max-time 10 --range 0-0 --output /dev/null --write-out '%{http_code}' "$1" || true; }
charts_answer() { case "$(status "$charts")" in 200 | 206) ;; *) return 1 ;; esac; }
registry_answers() { case "$(status "$registry")" in 200 | 206 | 401) ;; *) return 1 ;; esac; }

install_mmdebstrap() {
  echo "As root on Debian: installing mmdebstrap, which builds the local images." >&2
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends mmdebstrap debian-archive-keyring >/dev/null
}

# build fails if the images were not built. With no command to run, or after Ctrl-C, that ends the script.
arguments=$#
build() {
  # shellcheck disable=SC1091
  if ! command -v mmdebstrap >/dev/null && [ "$(id -u)" = 0 ] && [ "$(. /etc/os-release 2>/dev/null && echo "$ID")" = debian ]; then
    install_mmdebstrap || true # the build then says what it lacks
  fi
  local code=0
  "${REPRODUCE:-bin/reproduce}" images build || code=$?
  [ "$code" != 0 ] || return 0
  if [ "$arguments" = 0 ] || [ "$code" -gt 128 ]; then exit "$code"; fi
  echo "The local images were not built. Going on with the images that the engine holds or can get." >&2
  return 1
}

if offline; then
  build || true
elif ! command -v curl >/dev/null; then
  echo "Install curl, which finds out whether the published images can be reached; or set REPRODUCE_OFFLINE=1 to build local ones." >&2
  exit 3
elif ! registry_answers; then
  echo "$registry cannot be reached, so this runs offline if the local images can be built." >&2
  if build; then export REPRODUCE_OFFLINE=1; fi
elif ! charts_answer; then
  echo "$charts cannot be reached, so the local images are needed for the minimal chart." >&2
  build || true
fi
[ $# = 0 ] || exec "$@"
