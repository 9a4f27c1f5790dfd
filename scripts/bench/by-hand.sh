#!/usr/bin/env bash
# usage: scripts/bench/by-hand.sh symptom|proof FOLDER NODE_IMAGE CHART VALUES CONSUL_IMAGE [CONTROL_PLANE_IMAGE ENVOY_IMAGE]
# acl-token-deleted with kind, helm and kubectl on their defaults: from no cluster to its symptom, and for the proof on through
# its remedies, in turn and in the same cluster. It makes the scenario's checks, with its control, its hold time and its window.
# With one image it takes the chart to be the minimal one. Otherwise FIXED_CHART and FIXED_IMAGE say what the proof upgrades to.
set -euo pipefail

until=$1 && shift
work=$1 node_image=$2 chart=$3 values=$4 consul_image=$5 control_plane_image=${6:-} envoy_image=${7:-}
shift 4
here=$(cd "$(dirname "$0")" && pwd)
name=repro-by-hand-$$ hold=5 window=45
node=$name-control-plane
export KUBECONFIG=$work/kubeconfig KIND_EXPERIMENTAL_DOCKER_NETWORK=$name
export HELM_CACHE_HOME=$work/helm HELM_CONFIG_HOME=$work/helm HELM_DATA_HOME=$work/helm KUBECACHEDIR=$work/kube
unset HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy HELM_KUBEAPISERVER HELM_KUBECONTEXT HELM_NAMESPACE

began=0
phase() { echo "phase $1 $((SECONDS - began))" && began=$SECONDS; }
await() {
  local end=$((SECONDS + 180))
  until "$@"; do
    [ "$SECONDS" -lt "$end" ] || { echo "never true: $*" >&2 && exit 1; }
    sleep 1
  done
}
holds() { "$@" && sleep "$hold" && "$@"; }

# The lab's seal, CNI, DNS and volume. A local node image has none, and no packet may leave this cluster either.
mkdir -p "$work/node"
cp "$here/../../internal/seal/seal.sh" "$here/../../framework/internal/prove/cluster/boot.sh" "$work/node"
printf '[Service]\nExecStartPre=/bin/sh /repro/boot.sh 6443 10.244.0.0/16 10.96.0.0/16\n' >"$work/node/seal.conf"
cat >"$work/kind.yaml" <<EOF
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
networking: {disableDefaultCNI: true}
kubeadmConfigPatches: ["kind: KubeProxyConfiguration\noomScoreAdj: 0"]
nodes:
  - role: control-plane
    extraMounts:
      - {hostPath: "$work/node", containerPath: /repro}
      - {hostPath: "$work/node/seal.conf", containerPath: /etc/systemd/system/containerd.service.d/seal.conf}
      - {hostPath: "$here/cni.json", containerPath: /etc/cni/net.d/10-bench.conflist, readOnly: true}
EOF

cleanup() {
  # After a failure, say what the cluster looked like before it goes.
  [ $? = 0 ] || { kubectl get nodes,pods,pvc,events && kubectl logs consul-server-0 --tail 20; } || true
  kind delete cluster --name "$name"
  docker network rm "$name"
  phase cleanup
}
trap cleanup EXIT
docker network create "$name"
kind create cluster --name "$name" --image "$node_image" --config "$work/kind.yaml"
kubectl apply -f "$here/cluster.yaml"
kubectl --namespace kube-system delete pods --selector k8s-app=kube-dns --wait=false
docker exec "$node" mkdir -m 0777 /var/bench
kind load docker-image --name "$name" "$@"
phase cluster

helm install consul "$chart" --wait --values "$values" \
  --set "global.image=$consul_image,global.imageK8S=$control_plane_image,global.imageEnvoy=$envoy_image"
kubectl rollout status daemonset/consul-client --timeout 3m
token=$(kubectl get secret consul-bootstrap-acl-token --output 'go-template={{.data.token | base64decode}}')
phase install

observations=0
# observe starts an observation: it deploys a new application, and only newer lines count.
observe() {
  app=web-$((++observations)) since=$(date -u +%Y-%m-%dT%H:%M:%SZ)
  # The minimal chart has no webhook, so its pods bring their own init container.
  sed -e "s|APP|$app|g" -e "s|IMAGE|$consul_image|" -e "${control_plane_image:+/# minimal only/,\$d}" "$here/app.yaml" | kubectl apply -f -
}
injector() { kubectl get pods --selector component=connect-injector --output "jsonpath={.items[0]$1}"; }
logged() { [ "$(kubectl logs --selector "$1" --tail -1 --since-time "$since" "${@:3}" 2>/dev/null | grep -Ec "$2")" -gt 0 ]; }
healthy() {
  [ "$(kubectl get pods --selector "app=$app" --output 'jsonpath={..conditions[?(@.type=="Initialized")].status}')" = True ] &&
    kubectl exec consul-server-0 -- curl -s -H "X-Consul-Token: $token" "localhost:8500/v1/catalog/service/$app-sidecar-proxy" | grep ServiceID >/dev/null
}
symptom() {
  logged component=connect-injector '(failed to register service|Error registering service).*403 \(.*ACL not found' &&
    { [ -z "$control_plane_image" ] || logged "app=$app" 'Unable to find registered services' --container consul-connect-inject-init; }
}
well() { healthy && ! symptom; }
sick() { symptom && ! healthy; }

retire() { kubectl delete --wait=false "deployment/$1" "service/$1" "serviceaccount/$1"; }
# throughout SECONDS COMMAND... requires the command to stay true for that long.
throughout() {
  local end=$((SECONDS + $1))
  while [ "$SECONDS" -lt "$end" ]; do
    "${@:2}" || { echo "no longer true: ${*:2}" >&2 && exit 1; }
    sleep 1
  done
}
unhealthy() { ! healthy; }
restarted() { [ "$(injector '.status.containerStatuses[0].restartCount')" -gt "$restarts" ]; }
fault() {
  local rule=(OUTPUT -p tcp -d "$(injector .status.podIP)" --dport 9445 -j REJECT --reject-with tcp-reset)
  restarts=$(injector '.status.containerStatuses[0].restartCount')
  docker exec "$node" iptables -w -I "${rule[@]}"
  if [ -n "$(injector '.spec.containers[0].livenessProbe')" ]; then await restarted; else sleep 40; fi
  docker exec "$node" iptables -w -D "${rule[@]}"
  kubectl wait pods --selector component=connect-injector --for condition=Ready --timeout 3m
  kubectl get events --field-selector reason=Unhealthy | grep connect-injector
}
# next STATE replaces the application with a new one, and waits until that state has held.
next() {
  local old=$app
  observe
  retire "$old"
  await holds "$1"
}
# cured waits for the new injector, for the application that hung, and for a new one.
cured() {
  kubectl rollout status deployment/consul-connect-injector --timeout 3m
  await holds healthy
  next well
  await only_one_injector
}
only_one_injector() { [ "$(kubectl get pods --selector component=connect-injector --output name | wc -l)" -eq 1 ]; }

observe
await holds well
phase control

fault
faulted=$SECONDS
phase fault

next sick
phase observe
[ "$until" = proof ] || exit 0

throughout $((faulted + window - SECONDS)) unhealthy
next sick
phase untreated

kubectl delete pods --selector "app=$app"
throughout $window unhealthy
next sick
phase recreate-the-pod

kubectl rollout restart deployment/consul-connect-injector
cured
fault
next sick
phase restart-the-injector

if [ -z "$control_plane_image" ]; then
  kubectl patch deployment/consul-connect-injector --type json --patch '[{"op": "remove", "path": "/spec/template/spec/containers/0/livenessProbe"}]'
else
  kind load docker-image --name "$name" "$FIXED_IMAGE"
  helm upgrade consul "$FIXED_CHART" --wait --reuse-values --set "global.imageK8S=$FIXED_IMAGE"
fi
cured
repeated=$SECONDS
fault
next well
throughout $((repeated + window - SECONDS)) well
phase fix
