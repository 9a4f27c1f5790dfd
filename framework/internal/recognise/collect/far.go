package collect

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Far is the cluster with which the first is federated or peered.
type Far struct {
	Config  *rest.Config
	Context string
	// Home is as in Options.
	Home string
	// Deep has a token of its own, since that of the first cluster is for that cluster's servers alone.
	Deep *Deep
}

// OfLab returns the far cluster of a lab, whose two clusters share their token. With no config it returns nil.
func OfLab(config *rest.Config, token string) *Far {
	if config == nil {
		return nil
	}
	return &Far{Config: config, Context: labspec.FarContext, Deep: &Deep{Token: token}}
}

// options leaves out the choice of a release, whose names may differ there.
func (f *Far) options(near *collector) Options {
	far := near.Options
	far.near = &near.identity
	far.Context, far.Home, far.Deep, far.Release, far.Namespace, far.Far = f.Context, f.Home, f.Deep, "", "", nil
	if near.Deep == nil {
		far.Deep = nil
	}
	return far
}

func (f *Far) failed(err error) error { return fmt.Errorf("the far context %s: %w", f.Context, err) }

// ErrSameCluster means that the far cluster is the first one again.
var ErrSameCluster = errors.New("it leads to the same cluster as the first context")

// identity tells clusters apart. An address alone does not, since a gateway such as Teleport serves many clusters at one.
type identity struct {
	address string
	// uid is that of the namespace kube-system. It is empty if that could not be read.
	uid types.UID
}

func (a identity) sameAs(b identity) bool {
	if a.uid != "" && b.uid != "" {
		return a.uid == b.uid
	}
	return a.address == b.address
}

// identify finds out which cluster this is, if it is one of two.
func (c *collector) identify(ctx context.Context) error {
	if c.Far == nil && c.near == nil {
		return nil
	}
	c.identity.address = c.config.Host
	// It is listed, since the role in docs/diagnose.md may not get a namespace.
	system, err := c.typed.CoreV1().Namespaces().List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + metav1.NamespaceSystem})
	if err == nil && len(system.Items) == 1 {
		c.identity.uid = system.Items[0].UID
	}
	if c.near != nil && c.near.sameAs(c.identity) {
		return ErrSameCluster
	}
	return nil
}
