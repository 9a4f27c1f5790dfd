// Package lab is one sealed lab as steps use it: a cluster, hosts beside it, a Helm release, and their logs.
package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/consul/api"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/prove/cluster"
	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
	"github.com/consul-repro/consul-repro/vmclient"
)

// Spec is the lab to make.
type Spec struct {
	// Label goes into the lab's name.
	Label   string
	Cluster cluster.Spec
	Hosts   []string
	// Images are in the engine already. The first is Consul's.
	Images []result.Image
	// Charts holds each chart that a step may install, and under "" the one under test.
	Charts map[string]*chart.Chart
	Masker *mask.Masker
}

// Lab implements step.Lab.
type Lab struct {
	spec    Spec
	cluster *cluster.Cluster
	hosts   map[string]*host
	*connection
	logs       logStore
	podChanged chan struct{}
	// skew is how far the lab's clock is ahead of ours.
	skew time.Duration
	// installed holds the values of each installation and upgrade.
	installed []step.Release

	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open makes a lab, and leaves nothing behind if it cannot. fail is called if the lab breaks later.
func Open(ctx context.Context, spec Spec, fail func(error)) (_ *Lab, err error) {
	l := &Lab{spec: spec, hosts: map[string]*host{}, podChanged: make(chan struct{}, 1), stop: func() {}}
	if l.cluster, err = cluster.New(ctx, spec.Label); err != nil {
		return nil, err
	}
	opened := false
	defer func() {
		if !opened {
			err = errors.Join(err, l.Delete())
		}
	}()

	var group errgroup.Group
	group.Go(func() error { return l.cluster.Create(ctx, spec.Cluster, l.archives()...) })
	group.Go(func() error { return l.startHosts(ctx) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if l.connection, err = connect(l.cluster.RESTConfig()); err != nil {
		return nil, err
	}
	if err := l.measureSkew(ctx); err != nil {
		return nil, err
	}

	// The logs are still wanted after an interruption, so only Delete and Keep stop these.
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	l.background.Go(func() { l.followPods(ctx, fail) })
	l.background.Go(func() { l.guard(ctx, fail) })
	for name, host := range l.hosts {
		l.background.Go(func() { l.followHost(ctx, name, host, fail) })
	}
	opened = true
	return l, nil
}

func (l *Lab) archives() (all []cluster.Image) {
	for _, image := range l.spec.Images {
		all = append(all, func(ctx context.Context, path string) error { return images.Place(ctx, image, path) })
	}
	return all
}

func (l *Lab) startHosts(ctx context.Context) error {
	for _, name := range l.spec.Hosts {
		container := l.cluster.Name + "-host-" + name
		started, err := vmclient.Start(ctx, vmclient.Options{
			Name: container, Hostname: name, Image: l.spec.Images[0].Ran, Network: l.cluster.Network, Labels: l.cluster.Labels(),
		})
		if err != nil {
			return fmt.Errorf("host %s: %w", name, err)
		}
		l.hosts[name] = &host{Host: started, container: container, clients: map[vmclient.ClientOptions]*api.Client{}}
	}
	return nil
}

func (l *Lab) containers() (names []string) {
	for _, node := range l.cluster.Nodes {
		names = append(names, node.Container)
	}
	for _, name := range slices.Sorted(maps.Keys(l.hosts)) {
		names = append(names, l.hosts[name].container)
	}
	return names
}

func (l *Lab) release() {
	l.stop()
	l.background.Wait()
	if l.connection != nil {
		l.http.CloseIdleConnections()
	}
}

// Delete removes the lab.
func (l *Lab) Delete() error {
	l.release()
	return l.cluster.Delete()
}

// Keep leaves the lab running, and says how to enter it.
func (l *Lab) Keep(ctx context.Context) (*result.Kept, error) {
	l.release()
	if err := l.cluster.Keep(ctx); err != nil {
		return nil, errors.Join(err, l.cluster.Delete())
	}
	return &result.Kept{Name: l.cluster.Name, Kubeconfig: l.cluster.Kubeconfig, Containers: l.containers()}, nil
}

// Now implements step.Lab.
func (l *Lab) Now() time.Time { return time.Now().Add(l.skew) }

// PodChanged signals that a pod has changed since the last signal.
func (l *Lab) PodChanged() <-chan struct{} { return l.podChanged }

// Kube implements step.Lab.
func (l *Lab) Kube() client.Client { return l.objects }

// Image implements step.Lab.
func (l *Lab) Image() string { return l.spec.Images[0].Wanted }

// Hide implements step.Lab.
func (l *Lab) Hide(secret string) { l.spec.Masker.Add(secret) }

// SetHostPort implements step.Lab.
func (l *Lab) SetHostPort(ctx context.Context, supported bool) error {
	return l.cluster.SetHostPort(ctx, supported)
}
