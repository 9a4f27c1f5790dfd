package step

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Exec is a shell script and the place in the lab where it runs.
type Exec struct {
	Pods      Pods   `yaml:"pods" help:"Run in the first of these pods, by name."`
	Container string `yaml:"container" help:"The pod's container. The default is its first."`
	Node      string `yaml:"node" check:"node" help:"Run on this node: control-plane, worker1, worker2 and so on."`
	Host      string `yaml:"host" check:"host" help:"Run on this host."`
	Run       string `yaml:"run" check:"required" help:"The script, for sh -e."`
}

// Help implements Kind.
func (*Exec) Help() string {
	return "Runs a script once in a pod, on a node or on a host. It must exit 0."
}

// Validate requires one place.
func (e *Exec) Validate() error {
	if count(e.Pods != "", e.Node != "", e.Host != "") != 1 {
		return errors.New("give exactly one of pods, node and host")
	}
	if e.Container != "" && e.Pods == "" {
		return errors.New("container goes with pods")
	}
	return nil
}

var errNoPod = errors.New("no pod matches")

func (e *Exec) run(ctx context.Context, in scope) (place string, out access.Output, err error) {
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
		container := e.Container
		if container == "" {
			container = pods[0].Spec.Containers[0].Name
		}
		out, err = in.Prober.ExecInPod(ctx, &pods[0], container, e.Run)
		return pods[0].Name, out, err
	}
	if err == nil {
		out, err = machine.Exec(ctx, e.Run)
	}
	return place, out, err
}

func (e *Exec) do(ctx context.Context, env *Env, in scope) error {
	ctx, cancel := context.WithTimeout(ctx, env.Timeout)
	defer cancel()
	_, out, err := e.run(ctx, in)
	return mustSucceed(out, err)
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

func (e *Exec) shell(target labspec.Target) string {
	if e.Pods == "" {
		return fmt.Sprintf("# on %s%s:\n%s", e.Node, e.Host, e.Run)
	}
	ref, _ := e.Pods.Objects().Parse(target)
	command := fmt.Sprintf(`kubectl -n %s exec -i "$(%s -o name | head -1)"`, ref.Namespace, e.Pods.Objects().kubectl("get", target))
	if e.Container != "" {
		command += " -c " + e.Container
	}
	return heredoc(command+" -- sh -e", e.Run)
}
