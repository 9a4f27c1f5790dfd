// Package kindprocess runs kind in a child process. kind takes its network and its proxies only from the environment,
// and the environment of this process belongs to the program that imports us.
//
// The child is this same program, started again under another name. The package's init function takes it over before
// main or any test runs, so the program needs to know nothing of it.
package kindprocess

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kind "sigs.k8s.io/kind/pkg/cluster"
	kindexec "sigs.k8s.io/kind/pkg/exec"
)

// childName is the child's os.Args[0].
const childName = "consul-repro-kind"

// Request is the cluster whose nodes kind is to start.
type Request struct {
	Name       string
	Kubeconfig string // a path, which keeps kind away from the user's own
	Config     *v1alpha4.Cluster
}

// StartNodes has kind start the nodes and write their kubeadm configuration, with env as its whole environment.
// kind and its docker commands are killed when ctx ends or this process dies. Nodes are never removed.
func StartNodes(ctx context.Context, request Request, env []string) error {
	program, err := thisProgram()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	child := exec.CommandContext(ctx, program)
	child.Args, child.Env, child.Stderr, child.SysProcAttr = []string{childName}, env, &complaint, ownGroup()
	// The child lives only while this pipe is open, and the kernel closes it however this process ends.
	lifeline, err := child.StdinPipe()
	if err != nil {
		return err
	}
	child.Cancel = lifeline.Close
	if err := child.Start(); err != nil {
		return err
	}
	err = errors.Join(json.NewEncoder(lifeline).Encode(request), child.Wait())
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case complaint.Len() > 0:
		return errors.New(strings.TrimSpace(complaint.String()))
	}
	return err
}

// thisProgram prefers a path that still works after the program's file was replaced or deleted.
func thisProgram() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

func init() {
	if len(os.Args) != 1 || os.Args[0] != childName {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// serve is all that the child does.
func serve() error {
	var request Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return fmt.Errorf("read the request: %w", err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		killOwnGroup()
	}()
	err := kind.NewProvider(kind.ProviderWithDocker()).Create(request.Name,
		kind.CreateWithV1Alpha4Config(request.Config), kind.CreateWithKubeconfigPath(request.Kubeconfig),
		kind.CreateWithRetain(true), kind.CreateWithStopBeforeSettingUpKubernetes(true))
	if command := kindexec.RunErrorForError(err); command != nil {
		return fmt.Errorf("%w\n%s", err, command.Output)
	}
	return err
}
