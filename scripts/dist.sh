#!/usr/bin/env bash
# usage: scripts/dist.sh VERSION OS/ARCH...
# Writes an archive for each platform to dist/, and checksums.txt for those archives.
set -euo pipefail

[ $# -ge 2 ] || { echo "usage: scripts/dist.sh VERSION OS/ARCH..." >&2 && exit 2; }
version=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp LICENSE README.md "$work"
mkdir -p dist

archives=()
for platform in "$@"; do
  archive=reproduce_${version//\//-}_${platform/\//_}.tar.gz
  # shellcheck disable=SC2086
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build ${TRIMPATH--trimpath} -o "$work/reproduce" \
    -ldflags "-s -w -X github.com/consul-repro/consul-repro/framework/cli.version=$version" ./cmd/reproduce
  COPYFILE_DISABLE=1 tar -czf "dist/$archive" -C "$work" reproduce LICENSE README.md
  archives+=("$archive")
  echo "dist/$archive"
done

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
(cd dist && "${sum[@]}" "${archives[@]}" >checksums.txt)
