package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	helmrelease "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// Release is a live Helm release of Consul, with its values. Unlike a bundle it holds secrets, and is never saved.
type Release struct {
	Name, Namespace, Kubernetes string
	// Revision is the last that was deployed. Unsettled is the status of a newer one, if there is one.
	Revision  int
	Unsettled string
	Values    labspec.Values
	// Chart is the one that Helm has stored. If Consul's chart is a dependency of that, Under is its key and Version its version.
	Chart          *chartv2.Chart
	Under, Version string
	// ByFlux says that Flux manages the release.
	ByFlux bool

	config *rest.Config
}

// ErrWhichRelease marks a cluster in which there is not exactly one release to choose.
var ErrWhichRelease = errors.New("no single release of Consul")

// ReadRelease finds the one release of Consul that a name and a namespace allow. Either may be empty.
func ReadRelease(ctx context.Context, config *rest.Config, name, namespace string) (*Release, error) {
	c := newCollector(Options{Patience: time.Minute})
	disconnect, err := c.connect(ctx, config)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	stored, err := driver.NewSecrets(currentRevisions{c.typed.CoreV1().Secrets(namespace), ctx}).Query(map[string]string{"owner": "helm"})
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, err
	}
	var revisions []*helmrelease.Release
	for _, one := range stored {
		if r, ok := one.(*helmrelease.Release); ok && r.Info != nil && r.Chart != nil && r.Chart.Metadata != nil && cmp.Or(name, r.Name) == r.Name {
			revisions = append(revisions, r)
		}
	}
	slices.SortFunc(revisions, func(a, b *helmrelease.Release) int { return a.Version - b.Version })

	found, names := map[string]*Release{}, []string(nil)
	for _, r := range revisions {
		id, release := r.Name+" in "+r.Namespace, ofConsul(r)
		switch earlier := found[id]; {
		case release == nil:
		case earlier == nil:
			found[id], names = release, append(names, id)
		case release.Unsettled != "" && earlier.Revision > 0:
			earlier.Unsettled = release.Unsettled
		default:
			found[id] = release
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%w: Helm has none there. If Argo CD or another tool renders the chart, give its file with -f", ErrWhichRelease)
	} else if len(names) > 1 {
		return nil, fmt.Errorf("%w: choose among %s with --release and -n", ErrWhichRelease, strings.Join(slices.Sorted(slices.Values(names)), ", "))
	}
	release := found[names[0]]
	release.Kubernetes, release.config = c.reading.Kubernetes, c.config
	release.config.Timeout = c.Patience
	services, err := c.typed.CoreV1().Services(release.Namespace).List(ctx, metav1.ListOptions{LabelSelector: "helm.toolkit.fluxcd.io/name,release=" + release.Name})
	release.ByFlux = err == nil && len(services.Items) > 0 // the printed commands ask again
	return release, nil
}

// ofConsul returns nil for a revision of another chart.
func ofConsul(r *helmrelease.Release) *Release {
	release := &Release{Name: r.Name, Namespace: r.Namespace, Revision: r.Version, Values: labspec.Values(r.Config).Merge(), Chart: r.Chart}
	if r.Info.Status != "deployed" {
		release.Unsettled = r.Info.Status.String()
	}
	dependencies := r.Chart.Metadata.Dependencies
	if r.Chart.Lock != nil { // it has versions where Chart.yaml may have ranges
		dependencies = slices.Concat(dependencies, r.Chart.Lock.Dependencies)
	}
	for _, dependency := range dependencies {
		// Helm stores an aliased dependency under its alias.
		if dependency.Name == "consul" || dependency.Alias != "" && strings.Contains(dependency.Repository, "hashicorp") && strings.Contains(dependency.Alias, "consul") {
			release.Under, release.Version = cmp.Or(release.Under, dependency.Alias, dependency.Name), dependency.Version
			release.Values = labspec.Values(r.Chart.Values).Merge(r.Config)
		}
	}
	if _, hasImage := labspec.Values(r.Chart.Values).Get("global.image"); release.Under == "" && (r.Chart.Name() != "consul" || !hasImage) {
		return nil
	}
	return release
}

// currentRevisions gives Helm's query a context, and leaves out the history, which is most of what it would download.
type currentRevisions struct {
	typedcorev1.SecretInterface
	ctx context.Context
}

func (s currentRevisions) List(_ context.Context, options metav1.ListOptions) (*corev1.SecretList, error) {
	options.LabelSelector += ",status notin (superseded,uninstalled)"
	return s.SecretInterface.List(s.ctx, options)
}

// CRD is a CustomResourceDefinition as the cluster has it.
type CRD struct {
	// Kept says that Helm has been told to spare it.
	Exists, Kept, OfRelease bool
	StoredVersions          []string
	// Objects names every object of its kind, as NAMESPACE/NAME.
	Objects []string
}

// CRD reads a definition, and the names of its objects in all namespaces.
func (r *Release) CRD(ctx context.Context, name string) (crd CRD, err error) {
	definitions, err := apiextensions.NewForConfig(r.config)
	if err != nil {
		return crd, err
	}
	live, err := definitions.CustomResourceDefinitions().Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return crd, nil
	} else if err != nil {
		return crd, err
	}
	crd = CRD{
		Exists: true, Kept: live.Annotations["helm.sh/resource-policy"] == "keep", StoredVersions: live.Status.StoredVersions,
		OfRelease: live.Labels["app.kubernetes.io/managed-by"] == "Helm" &&
			live.Annotations["meta.helm.sh/release-name"] == r.Name && live.Annotations["meta.helm.sh/release-namespace"] == r.Namespace,
	}
	served := slices.IndexFunc(live.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Served })
	if served < 0 {
		return crd, errors.New("it serves no version")
	}
	objects, err := metadata.NewForConfig(r.config)
	if err != nil {
		return crd, err
	}
	list, err := objects.Resource(schema.GroupVersionResource{Group: live.Spec.Group, Version: live.Spec.Versions[served].Name, Resource: live.Spec.Names.Plural}).List(ctx, metav1.ListOptions{})
	if err != nil {
		return crd, err
	}
	for _, object := range list.Items {
		crd.Objects = append(crd.Objects, strings.TrimPrefix(object.Namespace+"/"+object.Name, "/"))
	}
	return crd, nil
}
