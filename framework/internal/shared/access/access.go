// Package access names the three ways to reach a cluster: to read it, to probe it from inside, and to change it.
// Checks get the first two, and only actions get the third.
package access

import (
	"context"
	"time"

	"github.com/hashicorp/consul/api"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reader gives a cluster's objects, events and logs. It cannot write.
type Reader interface {
	// Now is the time by the cluster's clock, which stamps its logs and events.
	Now() time.Time
	Objects() Objects
	// Logs returns the lines written after since, by stream. It covers containers and pods that are gone.
	Logs(since time.Time) []Stream
}

// Objects is the reading half of a Kubernetes client.
type Objects struct {
	client.Reader
	Mapper meta.RESTMapper
	// Partial says that objects may exist that are not listed, as when a user has sent only some.
	Partial bool
}

// Prober asks questions from inside a lab, with commands and through Consul's API.
type Prober interface {
	// Image is the Consul image, which is present on every node.
	Image() string
	ExecInPod(ctx context.Context, pod *corev1.Pod, container, script string) (Output, error)
	ConsulInPod(pod *corev1.Pod, tls bool, token string) (*api.Client, error)
	Node(name string) (Machine, error)
	Host(name string) (Host, error)
}

// Mutator changes a lab.
type Mutator interface {
	Kube() client.Client
	// Helm installs or upgrades the release, and waits for its hooks only.
	Helm(ctx context.Context, release Release) error
	Uninstall(ctx context.Context) error
	// DefaultObjects renders the chart under test with no values.
	DefaultObjects() ([]*unstructured.Unstructured, error)
	// RunBlock runs printed commands with the real helm and kubectl, which can reach this lab and nothing else.
	RunBlock(ctx context.Context, block string, variables map[string]string) (Output, error)
	SetHostPort(ctx context.Context, supported bool) error
	// StartAgent writes files on a host, by path, and then starts or restarts its agent.
	StartAgent(ctx context.Context, host string, files map[string]string, config string) error
	StopAgent(ctx context.Context, host string) error
}

// Machine is a node or a host.
type Machine interface {
	IP() string
	Exec(ctx context.Context, script string) (Output, error)
}

// Host is a machine outside the cluster.
type Host interface {
	Machine
	ReadFile(ctx context.Context, path string) ([]byte, error)
	AgentRuns(ctx context.Context) (bool, error)
	Consul(tls bool, token string) (*api.Client, error)
}

// Output is how a command ended.
type Output struct {
	Text string
	Code int
}
