package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Script is a shell script and the place in the lab where it runs.
type Script struct {
	Pods      Pods   `yaml:"pods" help:"Run in the first of these pods, by name."`
	Container string `yaml:"container" help:"The pod's container. The default is its first."`
	Node      string `yaml:"node" check:"node" help:"Run on this node: control-plane, worker1, worker2 and so on."`
	Host      string `yaml:"host" check:"host" help:"Run on this host."`
	Run       string `yaml:"run" check:"required" help:"The script, for sh -e."`
}

// Exec is a script that is run once.
type Exec struct {
	Script `yaml:",inline"`
	Each   bool `yaml:"each" help:"Run in every one of the pods."`
}

// Help implements Kind.
func (*Exec) Help() string {
	return "Runs a script once in a pod, on a node or on a host. It must exit 0."
}

// Validate requires one place.
func (e *Script) Validate() error {
	if count(e.Pods != "", e.Node != "", e.Host != "") != 1 {
		return errors.New("give exactly one of pods, node and host")
	}
	if e.Container != "" && e.Pods == "" {
		return errors.New("container goes with pods")
	}
	return nil
}

var errNoPod = errors.New("no pod matches")

func (e *Script) run(ctx context.Context, in scope) (place string, out access.Output, err error) {
	var machine access.Machine
	switch {
	case e.Node != "":
		place = e.Node
		machine, err = in.Prober.Node(e.Node)
	case e.Host != "":
		place = e.Host
		machine, err = in.Prober.Host(e.Host)
	default:
		pods, err := e.Pods.list(ctx, in)
		if err != nil {
			return "", out, err
		}
		if len(pods) == 0 {
			return "", out, fmt.Errorf("%w %s", errNoPod, e.Pods)
		}
		out, err = e.runInPod(ctx, in, &pods[0])
		return pods[0].Name, out, err
	}
	if err == nil {
		out, err = machine.Exec(ctx, e.Run)
	}
	return place, out, err
}

func (e *Script) runInPod(ctx context.Context, in scope, pod *corev1.Pod) (access.Output, error) {
	return in.Prober.ExecInPod(ctx, pod, cmp.Or(e.Container, pod.Spec.Containers[0].Name), e.Run)
}

// Validate requires one place.
func (e *Exec) Validate() error {
	if e.Each && e.Pods == "" {
		return errors.New("each goes with pods")
	}
	return e.Script.Validate()
}

func (e *Exec) do(ctx context.Context, env *Env, in scope) error {
	ctx, cancel := context.WithTimeout(ctx, env.Timeout)
	defer cancel()
	if !e.Each {
		_, out, err := e.run(ctx, in)
		return mustSucceed(out, err)
	}
	pods, err := e.Pods.list(ctx, in)
	if err == nil && len(pods) == 0 {
		err = fmt.Errorf("%w %s", errNoPod, e.Pods)
	}
	for i := 0; i < len(pods) && err == nil; i++ {
		err = mustSucceed(e.runInPod(ctx, in, &pods[i]))
	}
	return err
}

func mustSucceed(out access.Output, err error) error {
	if err == nil && out.Code != 0 {
		return fmt.Errorf("exit status %d: %s", out.Code, lastLine(out.Text))
	}
	return err
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return "no output"
	}
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (e *Exec) write(b *block) bool {
	if e.Pods == "" {
		return false
	}
	pods := e.Pods.Objects()
	ref, _ := pods.Parse(b.target)
	b.requireObjects(pods)
	list, command := pods.kubectl("get", b.target)+" -o name", "kubectl -n "+b.word(ref.Namespace)+` exec -i "$pod"`
	if e.Container != "" {
		command += " -c " + b.word(e.Container)
	}
	if command += " -- sh -e " + b.heredoc(e.Run); e.Each {
		b.run("for pod in $(%s); do\n%s\ndone", list, command)
	} else {
		b.run("pod=$(%s | sed -n 1p)\n%s", list, command)
	}
	return true
}

func (e *Exec) instruction(labspec.Target) (words, example string) {
	if e.Node != "" {
		return "Run this on the node " + e.Node + ".", e.Run
	}
	return "Run this on the machine " + e.Host + ".", e.Run
}
