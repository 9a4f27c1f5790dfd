// Package vmclient runs real Consul servers and clients in containers that stand in for virtual machines.
//
// A host is sealed: it reaches the other containers on its Docker network and nothing else, and a dial to any other
// address times out. It has no DNS, so agents join each other by IP address.
package vmclient

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	tcexec "github.com/testcontainers/testcontainers-go/exec"

	"github.com/consul-repro/consul-repro/internal/seal"
)

// Options describes a host. Every field may be left empty.
type Options struct {
	// Name is the container's name. The default is repro-host- and a random ending.
	Name string
	// Hostname is also the agent's node name. The default is Name.
	Hostname string
	// Image holds consul and busybox. The default is $REPRODUCE_CONSUL_IMAGE, else the image of
	// `reproduce images build` if the engine has it, else hashicorp/consul:1.13.9. A missing image is pulled once,
	// unless REPRODUCE_OFFLINE=1.
	Image string
	// Network is an existing bridge network. The default is Docker's own.
	Network string
	// Labels are put on the container.
	Labels map[string]string
}

// Host is a running container with at most one Consul agent in it. It is safe for concurrent use.
type Host struct {
	name, hostname, ip string
	engine             client.APIClient
	container          testcontainers.Container

	agent      sync.Mutex // held while the agent is started or stopped
	mu         sync.Mutex
	transports []*http.Transport
}

// idle is process 1. It seals the host at every start, and then only reaps.
const idle = `sh -c "$1" || exit
touch /dev/shm/sealed
trap 'exit 0' TERM INT
while :; do sleep 86400 & wait; done`

// Start starts a sealed host with no agent yet. The caller must call [Host.Terminate]: no reaper watches over it.
func Start(ctx context.Context, o Options) (*Host, error) {
	o.Name = cmp.Or(o.Name, "repro-host-"+strings.ToLower(rand.Text()[:8]))
	h := &Host{name: o.Name, hostname: cmp.Or(o.Hostname, o.Name)}
	if err := h.start(ctx, o); err != nil {
		if h.container != nil {
			bounded, cancel := uninterrupted(ctx)
			defer cancel()
			err = errors.Join(err, h.Terminate(bounded))
		}
		return nil, fmt.Errorf("start host %s: %w", o.Name, err)
	}
	return h, nil
}

func (h *Host) start(ctx context.Context, o Options) error {
	image, err := findImage(ctx, o.Image)
	if err != nil {
		return err
	}
	provider, err := newProvider(ctx, image)
	if err != nil {
		return err
	}
	h.engine = provider.Client()

	// Not cancelled midway: the engine could finish a container of which nobody knows.
	bounded, cancel := uninterrupted(ctx)
	defer cancel()
	h.container, err = provider.CreateContainer(bounded, testcontainers.ContainerRequest{
		Name: o.Name, Image: image, Labels: maps.Clone(o.Labels),
		Entrypoint: []string{"sh", "-c", idle, "idle"}, Cmd: []string{seal.Script},
		ConfigModifier: func(c *container.Config) { c.Image, c.Hostname, c.User = image, h.hostname, "0" },
		HostConfigModifier: func(c *container.HostConfig) {
			c.NetworkMode, c.CapAdd = container.NetworkMode(o.Network), []string{"NET_ADMIN"}
			c.LogConfig.Type = "json-file" // FollowLogs needs a driver that can be read
		},
	})
	if err != nil {
		return err
	}
	if err := h.container.Start(ctx); err != nil {
		return err
	}
	if _, err := h.shell(ctx, `until [ -e /dev/shm/sealed ]; do sleep 0.02; done`); err != nil {
		var said []string
		_ = h.logs(ctx, false, func(_ time.Time, line string) { said = append(said, line) })
		return fmt.Errorf("not sealed: %w: %s", err, strings.Join(said, "; "))
	}
	h.ip, err = h.container.ContainerIP(ctx)
	return err
}

func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

// IP returns the host's address on its network.
func (h *Host) IP() string { return h.ip }

// Exec runs a command as root. It returns the standard output followed by the standard error. A command that ran and
// failed gives an exit code and no error.
func (h *Host) Exec(ctx context.Context, argv ...string) (output string, exitCode int, err error) {
	if len(argv) == 0 {
		return "", 0, fmt.Errorf("exec on %s: no command is given", h.name)
	}
	exitCode, reader, err := h.container.Exec(ctx, argv, tcexec.Multiplexed())
	if err != nil {
		return "", 0, fmt.Errorf("exec on %s: %w", h.name, err)
	}
	all, err := io.ReadAll(reader)
	return string(all), exitCode, err
}

// shell runs a script with args as $1 and on. A failure is an error that holds the output.
func (h *Host) shell(ctx context.Context, script string, args ...string) (string, error) {
	out, code, err := h.Exec(ctx, append([]string{"sh", "-ec", script, "sh"}, args...)...)
	if err == nil && code != 0 {
		err = errors.New(cmp.Or(strings.TrimSpace(out), fmt.Sprintf("exit status %d", code)))
	}
	return out, err
}

// WriteFile writes a file at an absolute path, and makes its folders.
func (h *Host) WriteFile(ctx context.Context, path string, data []byte) error {
	if !strings.HasPrefix(path, "/") {
		return fmt.Errorf("write %s on %s: the path must be absolute", path, h.name)
	}
	if err := h.container.CopyToContainer(ctx, data, path, 0o644); err != nil {
		return fmt.Errorf("write %s on %s: %w", path, h.name, err)
	}
	return nil
}

// ReadFile returns a file's content.
func (h *Host) ReadFile(ctx context.Context, path string) ([]byte, error) {
	out, err := h.shell(ctx, `cat -- "$1"`, path)
	if err != nil {
		return nil, fmt.Errorf("read %s on %s: %w", path, h.name, err)
	}
	return []byte(out), nil
}

// Terminate removes the host and its data at once, as if it had lost power. It may be called again.
func (h *Host) Terminate(ctx context.Context) error {
	h.mu.Lock()
	for _, transport := range h.transports {
		transport.CloseIdleConnections()
	}
	h.mu.Unlock()
	if err := h.container.Terminate(ctx, testcontainers.StopTimeout(0)); err != nil && !errdefs.IsNotFound(err) {
		return fmt.Errorf("remove host %s: %w", h.name, err)
	}
	return nil
}
