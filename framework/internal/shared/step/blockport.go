package step

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// BlockPort cuts a node off from a port of its pods for a while.
type BlockPort struct {
	Pods   Pods          `yaml:"pods" check:"required" help:"The pods whose port is blocked."`
	Port   int           `yaml:"port" check:"required,port" help:"The TCP port."`
	Until  string        `yaml:"until" enum:"restarted" help:"Lift the block early, once a container of each pod has restarted."`
	AtMost time.Duration `yaml:"atMost" check:"required" help:"Lift the block after this long. That is no error: a fixed chart may never restart."`
}

// Help implements Kind.
func (*BlockPort) Help() string {
	return "Rejects TCP from each pod's own node to one of its ports, so that the kubelet's probes fail, then lifts the block."
}

func (b *BlockPort) do(ctx context.Context, env *Env) (err error) {
	pods, err := b.Pods.list(ctx, env)
	if err != nil {
		return err
	}
	if len(pods) == 0 {
		return fmt.Errorf("nothing matches %s", b.Pods)
	}
	for _, pod := range pods {
		if err := b.rule(ctx, env, &pod, "-I"); err != nil {
			return err
		}
	}
	for end := time.Now().Add(b.AtMost); err == nil && time.Now().Before(end); err = env.Pause(ctx, time.Until(end)) {
		if b.Until != "" && allRestarted(ctx, env, pods) {
			break
		}
		env.Status(fmt.Sprintf("port %d is blocked", b.Port))
	}
	for _, pod := range pods {
		err = errors.Join(err, b.rule(ctx, env, &pod, "-D"))
	}
	return err
}

func (b *BlockPort) rule(ctx context.Context, env *Env, pod *corev1.Pod, verb string) error {
	node, err := env.Lab.Node(pod.Spec.NodeName)
	if err != nil {
		return err
	}
	return mustSucceed(node.Exec(ctx, fmt.Sprintf(
		"iptables -w %s OUTPUT -p tcp -d %s --dport %d -j REJECT --reject-with tcp-reset", verb, pod.Status.PodIP, b.Port)))
}

func allRestarted(ctx context.Context, env *Env, before []corev1.Pod) bool {
	for _, was := range before {
		var now corev1.Pod
		if env.Lab.Kube().Get(ctx, client.ObjectKeyFromObject(&was), &now) != nil || restarts(&now) <= restarts(&was) {
			return false
		}
	}
	return true
}

func (b *BlockPort) shell() string {
	return fmt.Sprintf("# make port %d of the pods %s unreachable from their node, for up to %s", b.Port, b.Pods, b.AtMost)
}
