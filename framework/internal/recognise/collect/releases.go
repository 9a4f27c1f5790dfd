package collect

import (
	"context"

	helmrelease "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/snapshot"
)

// readReleases takes each installation's chart version, and nothing else, from the Secrets in which Helm keeps its records.
// A release that another tool rendered has none.
func (c *collector) readReleases(ctx context.Context) {
	for _, in := range c.objects.Installations() {
		if !c.chosen(in.Release, in.Namespace) {
			continue
		}
		secrets := &cancellable{SecretInterface: c.typed.CoreV1().Secrets(in.Namespace), ctx: ctx}
		last, err := storage.Init(driver.NewSecrets(secrets)).Last(in.Release)
		if release, ok := last.(*helmrelease.Release); err == nil && ok && release.Chart != nil && release.Chart.Name() == "consul" {
			c.reading.Releases = append(c.reading.Releases, snapshot.Release{Name: in.Release, Namespace: in.Namespace, Chart: release.Chart.Metadata.Version})
		} else if apierrors.IsForbidden(err) {
			c.note("Helm's record of "+in.Release+", for its chart version (secrets in "+in.Namespace+")", err)
		}
	}
}

// cancellable gives Helm's requests a context, for which Helm has no argument.
type cancellable struct {
	typedcorev1.SecretInterface
	ctx context.Context
}

func (s *cancellable) List(_ context.Context, options metav1.ListOptions) (*corev1.SecretList, error) {
	return s.SecretInterface.List(s.ctx, options)
}
