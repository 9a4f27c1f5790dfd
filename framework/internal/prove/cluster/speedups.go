package cluster

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// speedUp changes when things happen, and never what happens.
type speedUp struct {
	description string
	// patches name no API version, so kind fits their extraArgs to kubeadm's v1beta3 or v1beta4.
	patches []string
}

// SpeedUps describes the ways in which the cluster will be quicker than one in the field.
func SpeedUps(s Spec) []string {
	var descriptions []string
	for _, up := range s.speedUps() {
		descriptions = append(descriptions, up.description)
	}
	return descriptions
}

func (s Spec) speedUps() []speedUp {
	version, err := semver.NewVersion(s.Kubernetes)
	if s.RealTime || err != nil {
		return nil
	}
	minor := version.Minor()
	var all []speedUp
	add := func(description string, patches ...string) { all = append(all, speedUp{description, patches}) }

	ecdsa := "featureGates: {PublicKeysECDSA: true}"
	if minor >= 36 { // kind then writes v1beta4
		ecdsa = "encryptionAlgorithm: ECDSA-P256"
	}
	add("Kubernetes' own keys are ECDSA, not RSA", append([]string{"kind: ClusterConfiguration\n" + ecdsa}, servingCertPatches...)...)
	add("kubeadm does not restart the kubelet to rotate its certificate", "kind: InitConfiguration\nskipPhases: [preflight, kubelet-finalize]")
	add(lightDescription, lightPatch)
	add("the controller manager and the scheduler hold no leader election", `
kind: ClusterConfiguration
controllerManager: {extraArgs: {leader-elect: "false"}}
scheduler: {extraArgs: {leader-elect: "false"}}`)
	add("the controller manager may send 200 requests a second", `
kind: ClusterConfiguration
controllerManager: {extraArgs: {kube-api-qps: "200", kube-api-burst: "400"}}`)
	add("etcd elects itself within a second, and does not wait for the disk", `
kind: ClusterConfiguration
etcd: {local: {extraArgs: {unsafe-no-fsync: "true", heartbeat-interval: "100", election-timeout: "500", backend-batch-interval: 2s}}}`)
	add("unbound volume claims are retried every 2s", `
kind: ClusterConfiguration
controllerManager: {extraArgs: {pvclaimbinder-sync-period: 2s}}`)

	if minor >= 32 {
		backOff := "kind: KubeletConfiguration\ncrashLoopBackOff: {maxContainerRestartPeriod: 2s}"
		if minor < 35 { // on by default from then
			backOff += "\nfeatureGates: {KubeletCrashLoopBackOffMax: true}"
		}
		add("a crashed container restarts within 2s", backOff)
	}
	// An unknown flag or controller is fatal, and these have been run on no other version.
	if minor == 34 {
		add("the API server has no watch cache, no request queues and no storage metrics", leanAPIServer)
		add("controllers with no work in a lab are off, and so is dynamic resource allocation",
			leanControllers, "kind: KubeletConfiguration\nfeatureGates: {DynamicResourceAllocation: false}")
		add("the kubelet samples containers' usage once a minute", rareStats("InitConfiguration"), rareStats("JoinConfiguration"))
	}
	if s.thinsImages() {
		add("an image's large files are copied into a node after its import, so the image has another ID there")
	}
	return all
}

// leanAPIServer reads from etcd alone. A cache for each of some 60 resources costs more than a lab's few clients do.
const leanAPIServer = `
kind: ClusterConfiguration
apiServer:
  extraArgs:
    watch-cache: "false"
    enable-priority-and-fairness: "false"
    etcd-count-metric-poll-period: "0"
    etcd-db-metric-poll-interval: "0"`

// idleControllers have nothing to do in a lab, which has no metrics server, device driver or storage driver, and
// does not live long enough to have old requests and tokens.
var idleControllers = []string{
	"horizontal-pod-autoscaler-controller",
	"persistentvolume-attach-detach-controller",
	"persistentvolume-expander-controller",
	"volumeattributesclass-protection-controller",
	"certificatesigningrequest-cleaner-controller",
	"legacy-serviceaccount-token-cleaner-controller",
}

var leanControllers = `
kind: ClusterConfiguration
apiServer:
  extraArgs:
    feature-gates: DynamicResourceAllocation=false
    runtime-config: resource.k8s.io/v1=false
scheduler: {extraArgs: {feature-gates: DynamicResourceAllocation=false}}
controllerManager:
  extraArgs:
    feature-gates: DynamicResourceAllocation=false
    controllers: "*,bootstrapsigner,-` + strings.Join(idleControllers, ",-") + `"`

func rareStats(kind string) string {
	return "kind: " + kind + "\nnodeRegistration: {kubeletExtraArgs: {housekeeping-interval: 1m}}"
}
