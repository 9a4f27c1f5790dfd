package cluster

import (
	"errors"
	"fmt"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
)

// Spec is the cluster to make.
type Spec struct {
	NodeImage  string // already in the engine
	Kubernetes string // the version in NodeImage, such as 1.34.3
	LocalImage bool   // NodeImage comes from `reproduce images build`
	Workers    int
	RealTime   bool // no speed-ups
}

const (
	podRange     = "10.244.0.0/16"
	serviceRange = "10.96.0.0/16"
	apiPort      = "6443"
	// nodeLabel holds Node.Name on the Kubernetes node, whose own name is the container's.
	nodeLabel = "consul-repro/node"
)

func (s Spec) validate() error {
	version, err := semver.NewVersion(s.Kubernetes)
	switch {
	case s.NodeImage == "":
		return errors.New("no node image is given")
	case err != nil:
		return fmt.Errorf("the Kubernetes version %q: %w", s.Kubernetes, err)
	case version.LessThan(semver.MustParse("1.24")):
		return fmt.Errorf("a lab needs Kubernetes 1.24 or later, not %s", s.Kubernetes)
	case s.Workers < 0 || s.Workers > 254:
		return fmt.Errorf("a lab has 0 to 254 workers, not %d", s.Workers)
	}
	return nil
}

// speedUp changes when things happen, and never what happens.
type speedUp struct {
	description string
	patch       string
}

// Patches name no API version, so kind fits their extraArgs to kubeadm's v1beta3 or v1beta4.
func (s Spec) speedUps() []speedUp {
	if s.RealTime {
		return nil
	}
	version, err := semver.NewVersion(s.Kubernetes)
	if err != nil {
		return nil
	}
	ecdsa := "featureGates: {PublicKeysECDSA: true}"
	if version.Minor() >= 36 { // kind then writes v1beta4
		ecdsa = "encryptionAlgorithm: ECDSA-P256"
	}
	all := []speedUp{
		{"Kubernetes' own keys are ECDSA, not RSA", "kind: ClusterConfiguration\n" + ecdsa},
		{"kubeadm does not restart the kubelet to rotate its certificate", "kind: InitConfiguration\nskipPhases: [preflight, kubelet-finalize]"},
		{lightDescription, lightPatch},
		{"the controller manager and the scheduler hold no leader election", `
kind: ClusterConfiguration
controllerManager: {extraArgs: {leader-elect: "false"}}
scheduler: {extraArgs: {leader-elect: "false"}}`},
		{"the controller manager may send 200 requests a second", `
kind: ClusterConfiguration
controllerManager: {extraArgs: {kube-api-qps: "200", kube-api-burst: "400"}}`},
		{"etcd elects itself within 250ms, and does not wait for the disk", `
kind: ClusterConfiguration
etcd: {local: {extraArgs: {unsafe-no-fsync: "true", heartbeat-interval: "50", election-timeout: "250"}}}`},
		{"unbound volume claims are retried every 2s", `
kind: ClusterConfiguration
controllerManager: {extraArgs: {pvclaimbinder-sync-period: 2s}}`},
	}
	if version.Minor() < 32 {
		return all
	}
	backOff := "kind: KubeletConfiguration\ncrashLoopBackOff: {maxContainerRestartPeriod: 2s}"
	if version.Minor() < 35 { // on by default from then
		backOff += "\nfeatureGates: {KubeletCrashLoopBackOffMax: true}"
	}
	return append(all, speedUp{"a crashed container restarts within 2s", backOff})
}

// SpeedUps describes the ways in which the cluster will be quicker than one in the field.
func SpeedUps(s Spec) []string {
	var descriptions []string
	for _, up := range s.speedUps() {
		descriptions = append(descriptions, up.description)
	}
	return descriptions
}

// kindConfig describes the cluster to kind, which also turns disk eviction and image collection off.
func (s Spec) kindConfig(nodes []Node, mounts []v1alpha4.Mount) *v1alpha4.Cluster {
	config := &v1alpha4.Cluster{
		Networking: v1alpha4.Networking{
			IPFamily: v1alpha4.IPv4Family, APIServerAddress: "127.0.0.1", DisableDefaultCNI: true,
			// Docker picks the port. One that kind picks can be taken by a lab that starts beside this one.
			APIServerPort: -1,
			PodSubnet:     podRange, ServiceSubnet: serviceRange,
		},
		// Each node's pod range is fixed beforehand, so that its CNI is ready before its kubelet.
		KubeadmConfigPatches: []string{`
kind: ClusterConfiguration
controllerManager: {extraArgs: {allocate-node-cidrs: "false"}}`},
	}
	patch := func(text string) { config.KubeadmConfigPatches = append(config.KubeadmConfigPatches, text) }
	if s.Workers == 0 {
		patch("kind: InitConfiguration\nnodeRegistration: {taints: []}")
	}
	if s.LocalImage { // made to run without CAP_SYS_RESOURCE
		patch("kind: KubeProxyConfiguration\noomScoreAdj: 0")
	}
	for _, up := range s.speedUps() {
		patch(up.patch)
	}
	for _, n := range nodes {
		role := v1alpha4.WorkerRole
		if n.isControlPlane() {
			role = v1alpha4.ControlPlaneRole
		}
		config.Nodes = append(config.Nodes, v1alpha4.Node{
			Role: role, Image: s.NodeImage, ExtraMounts: mounts, Labels: map[string]string{nodeLabel: n.Name},
		})
	}
	return config
}
