#!/usr/bin/env bash
# usage: scripts/tool.sh golangci-lint|actionlint|helm|kubectl|shellcheck
# Prints the path of a tool at its pinned version: the one on PATH if it is that version, else one installed once in
# the cache.
set -euo pipefail

name=${1:-} conda=${1:-} ask=--version
case "$name" in
golangci-lint) version=2.12.2 package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
actionlint) version=1.7.12 package=github.com/rhysd/actionlint/cmd/actionlint ;;
helm) version=4.2.0 package=helm.sh/helm/v4/cmd/helm conda=kubernetes-helm ask=version ;;
kubectl) version=1.34.3 package='' conda=kubernetes-client ask='version --client' ;;
shellcheck) version=0.11.0 package='' ;;
*) echo "usage: scripts/tool.sh golangci-lint|actionlint|helm|kubectl|shellcheck" >&2 && exit 2 ;;
esac

# shellcheck disable=SC2086
case "$("$name" $ask 2>/dev/null || true)" in *"$version"*) command -v "$name" && exit ;; esac

home=${REPRODUCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/consul-repro}/tools/$name-$version
if [ ! -x "$home/bin/$name" ]; then
  if command -v micromamba >/dev/null; then
    echo "Installing $name $version in $home." >&2
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "$conda=$version" >&2
  elif [ -n "$package" ]; then
    echo "Compiling $name $version into $home." >&2
    GOBIN=$home/bin go install "$package@v$version"
  else
    command -v "$name" && exit
    echo "Install $name, or micromamba to install it." >&2 && exit 3
  fi
fi
echo "$home/bin/$name"
