#!/usr/bin/env bash
# usage: scripts/bench/run.sh [ROUNDS]
# Times `reproduce --until symptom` and by-hand.sh in turn, and prints the medians and their ratios. The REPRODUCE_*
# variables of go test choose the chart and the images. The script gets those that the product ran.
set -euo pipefail
cd "$(dirname "$0")/../.."

rounds=${1:-3}
case "$rounds" in '' | 0* | *[!0-9]*) echo "ROUNDS is '$rounds': want 1 or more" >&2 && exit 2 ;; esac
command -v jq >/dev/null || { echo "Install jq, which reads the results." >&2 && exit 3; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin"
go build -o "$work/bin/kind" sigs.k8s.io/kind
for tool in helm kubectl; do
  path=$(scripts/tool.sh $tool)
  ln -s "$path" "$work/bin/$tool"
done
PATH=$work/bin:$PATH

flags=(--scenario acl-token-deleted --until symptom --chart "${REPRODUCE_CHART:-}" --chart-repo "${REPRODUCE_CHART_REPO:-}" --registry "${REPRODUCE_REGISTRY:-}")
for image in $(echo "${REPRODUCE_IMAGE:-}" | tr , ' '); do flags+=(--image "$image"); done

# timed FOLDER COMMAND... runs the command with its output in FOLDER/log, and adds the whole time to FOLDER/times.
timed() {
  local folder=$1 TIMEFORMAT='total %R' LC_NUMERIC=C
  shift
  mkdir "$folder"
  { time "$@" >"$folder/log" 2>&1; } 2>"$folder/times" || { cat "$folder/log" >&2 && exit 1; }
  echo "${folder##*/}: $(cat "$folder/times") s" >&2
}

result() { jq --raw-output "$1" "$product/out/result.json"; }

find_chart() {
  local origin version
  origin=$(result '.chartOrigin // ""') version=$(result .chart)
  if [ "$version" = minimal ]; then
    echo fixtures/chart
  elif [ -f "$origin/consul-$version.tgz" ]; then
    echo "$origin/consul-$version.tgz"
  elif [ -e "$origin" ]; then
    echo "$origin"
  else
    HELM_CACHE_HOME=$work/helm helm pull consul --repo "$origin" --version "$version" --destination "$work" >&2
    echo "$work/consul-$version.tgz"
  fi
}

for round in $(seq "$rounds"); do
  product=$work/reproduce-$round script=$work/script-$round
  timed "$product" "${REPRODUCE:-bin/reproduce}" "${flags[@]}" --out "$product/out"
  [ "$(result .verdict)" = reproduced ] || { echo "Chart $(result .chart) does not show the symptom." >&2 && exit 2; }
  result '.phases[] | "\(.name) \(.seconds)"' >>"$product/times"

  chart=${chart:-$(find_chart)}
  # shellcheck disable=SC2046
  timed "$script" scripts/bench/by-hand.sh "$script" "$(result '.images[] | select(.role == "node").ran')" "$chart" "$product/out/values.yaml" \
    $(result '.images | ("consul", "control-plane", "envoy") as $role | .[] | select(.role == $role).ran')
  sed -n 's/^phase //p' "$script/log" >>"$script/times"
done

median() {
  awk -v phase="$2" '$1 == phase { print $2 }' "$work/$1"-*/times | sort -n |
    awk '{ time[NR] = $1 } END { print (time[int((NR + 1) / 2)] + time[int(NR / 2) + 1]) / 2 }'
}
echo "acl-token-deleted on chart $(result .chart), from no cluster to the symptom and back. Medians of $rounds, in seconds:"
printf '%-8s %7s %10s %6s\n' '' script reproduce ratio
for phase in cluster install control fault observe cleanup total; do
  awk -v phase=$phase -v a="$(median script $phase)" -v b="$(median reproduce $phase)" \
    'BEGIN { printf "%-8s %7.1f %10.1f %6.2f\n", phase, a, b, a / b }'
done
