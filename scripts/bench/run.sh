#!/usr/bin/env bash
# usage: scripts/bench/run.sh symptom|proof [ROUNDS]
# Times reproduce and by-hand.sh in turn, to the symptom or through the whole proof, and prints the medians and their ratios.
# The REPRODUCE_* variables of go test choose the chart and the images. The script gets those that the product ran.
set -euo pipefail
cd "$(dirname "$0")/../.."

until=${1:-} rounds=${2:-3}
case "$until" in symptom | proof) ;; *) echo "Say symptom or proof." >&2 && exit 2 ;; esac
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

flags=(--scenario acl-token-deleted --chart "${REPRODUCE_CHART:-}" --chart-repo "${REPRODUCE_CHART_REPO:-}" --registry "${REPRODUCE_REGISTRY:-}")
[ "$until" = proof ] || flags+=(--until symptom)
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

# find_chart VERSION prints the path of that chart, from where the product took its own.
find_chart() {
  local origin version=$1
  origin=$(result '.chartOrigin // ""')
  case "$origin" in *.tgz) [ "$version" = "$(result .chart)" ] || origin=${origin%/*} ;; esac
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

  chart=${chart:-$(find_chart "$(result .chart)")}
  if [ "$until" = proof ] && [ "$chart" != fixtures/chart ]; then
    FIXED_CHART=${FIXED_CHART:-$(find_chart 0.49.5)}
    FIXED_IMAGE=$(result 'first(.images[] | select(.role == "control-plane").ran) | sub(":[^:]*$"; ":0.49.5")')
    export FIXED_CHART FIXED_IMAGE
  fi
  # shellcheck disable=SC2046,SC2016
  timed "$script" scripts/bench/by-hand.sh "$until" "$script" "$(result '.images[] | select(.role == "node").ran')" "$chart" "$product/out/values.yaml" \
    $(result '.images | ("consul", "control-plane", "envoy") as $role | first(.[] | select(.role == $role).ran)')
  sed -n 's/^phase //p' "$script/log" >>"$script/times"
done

median() {
  awk -v phase="$2" '$1 == phase { print $2 }' "$work/$1"-*/times | sort -n |
    awk '{ time[NR] = $1 } END { print (time[int((NR + 1) / 2)] + time[int(NR / 2) + 1]) / 2 }'
}
echo "acl-token-deleted on chart $(result .chart), from no cluster to the $until and back. Medians of $rounds, in seconds:"
printf '%-8s %7s %10s %6s\n' '' script reproduce ratio
# The phases of a whole proof overlap in the product, and so cannot be compared.
[ "$until" = proof ] && phases=total || phases='cluster install control fault observe cleanup total'
for phase in $phases; do
  awk -v phase="$phase" -v a="$(median script "$phase")" -v b="$(median reproduce "$phase")" \
    'BEGIN { printf "%-8s %7.1f %10.1f %6.2f\n", phase, a, b, a / b }'
done
