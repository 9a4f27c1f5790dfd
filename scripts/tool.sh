#!/usr/bin/env bash
# usage: scripts/tool.sh golangci-lint|actionlint [ARGUMENT...]
# Runs a lint tool at its pinned version: the one on PATH if it is that version, else one installed once in the cache.
set -euo pipefail

name=${1:-}
case "$name" in
golangci-lint) version=2.12.2 package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
actionlint) version=1.7.12 package=github.com/rhysd/actionlint/cmd/actionlint ;;
*) echo "usage: scripts/tool.sh golangci-lint|actionlint [ARGUMENT...]" >&2 && exit 2 ;;
esac
shift

case "$("$name" --version 2>/dev/null || true)" in *"$version"*) exec "$name" "$@" ;; esac

home=${REPRODUCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/consul-repro}/tools/$name-$version
if [ ! -x "$home/bin/$name" ]; then
  echo "Installing $name $version in $home." >&2
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "$name=$version" >&2
  else
    GOBIN=$home/bin go install "$package@v$version"
  fi
fi
PATH=$PATH:$home/bin exec "$home/bin/$name" "$@"
