#!/usr/bin/env bash
# usage: scripts/fuzz.sh RUNS
# Runs each fuzz target for a number of inputs, not for a time, so that a slow machine tests as much as a fast one.
set -euo pipefail

runs=${1:?usage: scripts/fuzz.sh RUNS}
targets=$(grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' .) || { echo "There is no fuzz target." >&2 && exit 1; }
while IFS=: read -r file name; do
  go test -vet=off -run '^$' -fuzz "^${name#func }\$" -fuzztime "${runs}x" -fuzzminimizetime 100x "$(dirname "$file")" </dev/null
done <<<"$targets"
