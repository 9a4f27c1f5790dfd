package step

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/consul/api"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Lab is what steps need of a lab.
type Lab interface {
	// Now is the time by the lab's clock, which stamps its logs and events.
	Now() time.Time
	Kube() client.Client
	// Image is the Consul image, which is present on every node.
	Image() string
	// Hide registers a secret that must not appear in any output.
	Hide(secret string)

	// Logs returns the lines written after since, by stream. It covers containers and pods that are gone.
	Logs(since time.Time) []Stream
	ExecInPod(ctx context.Context, pod *corev1.Pod, container, script string) (Output, error)
	ConsulInPod(pod *corev1.Pod, tls bool, token string) (*api.Client, error)

	Node(name string) (Machine, error)
	Host(name string) (Host, error)
	SetHostPort(ctx context.Context, supported bool) error

	// Helm installs or upgrades the release, and waits for its hooks only.
	Helm(ctx context.Context, release Release) error
	Uninstall(ctx context.Context) error
}

// Machine is a node or a host.
type Machine interface {
	IP() string
	Exec(ctx context.Context, script string) (Output, error)
}

// Host is a machine outside the cluster.
type Host interface {
	Machine
	WriteFile(ctx context.Context, path string, data []byte) error
	ReadFile(ctx context.Context, path string) ([]byte, error)
	StartAgent(ctx context.Context, config string) error
	StopAgent(ctx context.Context) error
	Consul(tls bool, token string) (*api.Client, error)
}

// Output is how a command ended.
type Output struct {
	Text string
	Code int
}

// Stream is the log of one container of a pod, or of a host.
type Stream struct {
	Host                      string
	Namespace, Pod, Container string
	Labels                    labels.Set
	// Began is the time of the stream's first line, even if that is not in Lines.
	Began time.Time
	Lines []Line
}

// Source names the stream in evidence.
func (s Stream) Source() string {
	if s.Host != "" {
		return "host/" + s.Host
	}
	return "pod/" + s.Pod + "/" + s.Container
}

// Line is one line of a log.
type Line struct {
	At   time.Time
	Text string
}

// Release is the wanted state of the Helm release.
type Release struct {
	// Chart is empty for the chart under test.
	Chart      string
	Values     labspec.Values
	ClientSide bool
	Replace    bool
	// HookTimeout bounds the wait for each hook that runs after the objects are applied.
	HookTimeout time.Duration
}

// ErrHookTimeout is returned by Lab.Helm when the objects were applied and a hook did not finish.
var ErrHookTimeout = errors.New("a Helm hook did not finish")

// RejectedError is a change that Kubernetes or the chart refused.
type RejectedError struct{ Err error }

func (e RejectedError) Error() string { return e.Err.Error() }
func (e RejectedError) Unwrap() error { return e.Err }

// LabError is a failure of the lab itself. It says nothing about Consul.
type LabError struct{ Err error }

func (e LabError) Error() string { return e.Err.Error() }
func (e LabError) Unwrap() error { return e.Err }
