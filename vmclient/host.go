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
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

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
	// unless REPRODUCE_OFFLINE is set to anything but a form of false.
	Image string
	// Network is an existing bridge network. The default is Docker's own.
	Network string
	// Labels are put on the container.
	Labels map[string]string
}

// Host is a running container with at most one Consul agent in it. It is safe for concurrent use.
type Host struct {
	name, hostname, ip string
	engine             *client.Client
	id                 string // the container's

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
		if h.id != "" {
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
	if h.engine, err = connect(ctx); err != nil {
		return err
	}

	// Not cancelled midway: the engine could finish a container of which nobody knows.
	bounded, cancel := uninterrupted(ctx)
	defer cancel()
	created, err := h.engine.ContainerCreate(bounded, client.ContainerCreateOptions{
		Name: o.Name,
		Config: &container.Config{
			Image: image, Hostname: h.hostname, User: "0", Labels: o.Labels,
			Entrypoint: []string{"sh", "-c", idle, "idle"}, Cmd: []string{seal.Script},
		},
		HostConfig: &container.HostConfig{
			NetworkMode: container.NetworkMode(o.Network), CapAdd: []string{"NET_ADMIN"},
			LogConfig: container.LogConfig{Type: "json-file"}, // FollowLogs needs a driver that can be read
		},
	})
	if err != nil {
		return errors.Join(err, h.engine.Close())
	}
	h.id = created.ID
	if _, err := h.engine.ContainerStart(ctx, h.id, client.ContainerStartOptions{}); err != nil {
		return err
	}
	if _, err := h.shell(ctx, `until [ -e /dev/shm/sealed ]; do sleep 0.02; done`); err != nil {
		var said []string
		_ = h.logs(ctx, false, func(_ time.Time, line string) { said = append(said, line) })
		return fmt.Errorf("not sealed: %w: %s", err, strings.Join(said, "; "))
	}
	return h.inspect(ctx)
}

// Attach returns a host that Start has made earlier, perhaps in another process, by the name of its container.
func Attach(ctx context.Context, name string) (h *Host, err error) {
	h = &Host{name: name, id: name}
	if h.engine, err = connect(ctx); err != nil {
		return nil, err
	}
	if err := h.inspect(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("attach to host %s: %w", name, err), h.engine.Close())
	}
	return h, nil
}

func (h *Host) inspect(ctx context.Context) error {
	found, err := h.engine.ContainerInspect(ctx, h.id, client.ContainerInspectOptions{})
	if err != nil {
		return err
	}
	h.id, h.hostname = found.Container.ID, found.Container.Config.Hostname
	for _, network := range found.Container.NetworkSettings.Networks { // the seal allows only one
		h.ip = network.IPAddress.String()
	}
	return nil
}

func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

// IP returns the host's address on its network.
func (h *Host) IP() string { return h.ip }

// Terminate removes the host and its data at once, as if it had lost power. It may be called again.
func (h *Host) Terminate(ctx context.Context) error {
	h.mu.Lock()
	for _, transport := range h.transports {
		transport.CloseIdleConnections()
	}
	h.mu.Unlock()
	defer func() { _ = h.engine.Close() }() // closes only idle connections
	_, err := h.engine.ContainerRemove(ctx, h.id, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
	if err != nil && !errdefs.IsNotFound(err) {
		return fmt.Errorf("remove host %s: %w", h.name, err)
	}
	return nil
}
