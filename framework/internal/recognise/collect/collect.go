// Package collect reads from a live cluster what a diagnosis needs, and gives it as a bundle of files. It changes nothing.
// A diagnosis always reads those files, so a saved bundle gives the same answer as the cluster did.
package collect

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/snapshot"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
)

// Options says what to read.
type Options struct {
	// Context is the name under which the user knows the cluster.
	Context string
	// Release and Namespace, unless empty, choose among the installations.
	Release, Namespace string
	// Home is the namespace to read if the user may not read them all.
	Home string
	// Kinds are those that detectors ask for, as scenario files name them.
	Kinds []string
	// Keys are those of a release's values of which guards ask whether they are set.
	Keys []string
	// Only, unless nil, limits the reading to pods, events, Kinds and these: kinds, parts of Consul, snapshot.HelmRecord and Logs.
	Only []string
	// Except, unless empty, is a namespace to leave out.
	Except string
	// Deep, unless nil, asks Consul and Envoy too.
	Deep *Deep
	// Far, unless nil, is a second cluster to read into the same bundle.
	Far *Far
	// Patience bounds each request, and all logs together. The default is 30 seconds.
	Patience time.Duration
	// Progress, unless nil, is told what is being read.
	Progress func(what string)

	// near, while the far cluster is read, is the first.
	near *identity
}

// Logs stands in Options.Only for the logs of pods.
const Logs = "Logs"

type collector struct {
	Options
	config  *rest.Config
	typed   kubernetes.Interface
	dynamic dynamic.Interface
	// scope is the one namespace that is read, or "" for all.
	scope    string
	identity identity

	// mu guards what follows, since kinds are read side by side.
	mu      sync.Mutex
	objects *snapshot.Snapshot
	lists   []list
	reading snapshot.Reading
	// versions holds the resourceVersion of each object that is compared with Consul.
	versions map[snapshot.Key]string
}

func newCollector(options Options) *collector {
	options.Patience = cmp.Or(options.Patience, 30*time.Second)
	return &collector{
		Options: options, objects: snapshot.New(), versions: map[snapshot.Key]string{},
		reading: snapshot.Reading{TypeMeta: snapshot.ReadingType, Context: options.Context, Coverage: map[string]snapshot.Coverage{}},
	}
}

// Read fails only if the cluster gives no pods at all, or if Deep cannot be followed. What else it may not see is named in the bundle.
func Read(ctx context.Context, config *rest.Config, options Options) (Bundle, error) {
	c := newCollector(options)
	disconnect, err := c.connect(ctx, config)
	if err != nil {
		return nil, err
	}
	defer disconnect()

	c.progress("pods")
	if err := c.readPods(ctx); err != nil {
		return nil, fmt.Errorf("its pods cannot be listed: %w", err)
	}
	c.progress("other objects")
	c.readKinds(ctx, c.widespreadKinds(ctx), []string{c.scope})
	c.reading.EveryNamespace = c.scope == "" && c.Release+c.Namespace == ""
	c.readReleases(ctx)

	var logs string
	if c.wants(Logs) {
		logs = c.readLogs(ctx)
	}
	if c.Deep != nil {
		c.progress("Consul and Envoy")
		if err := c.readDeep(ctx); err != nil {
			return nil, err
		}
	}
	if far := c.Far; far != nil {
		c.progress("the far cluster")
		if c.reading.Far, err = Read(ctx, far.Config, far.options(c)); err != nil {
			return nil, far.failed(err)
		}
	}
	slices.Sort(c.reading.NotRead)
	return Bundle{ObjectsFile: c.objectsText(c.relevantObjects()), LogsFile: logs}, ctx.Err()
}

// connect also takes the cluster's version, and its time: ages must not depend on this machine's clock.
func (c *collector) connect(ctx context.Context, config *rest.Config) (disconnect func(), err error) {
	c.config = rest.CopyConfig(config)
	c.config.QPS, c.config.Burst, c.config.WarningHandler = 50, 100, rest.NoWarnings{}
	transport, err := rest.TransportFor(c.config)
	if err != nil {
		return nil, err
	}
	connections := &http.Client{}
	if c.typed, err = kubernetes.NewForConfigAndClient(c.config, connections); err != nil {
		return nil, err
	}
	if c.dynamic, err = dynamic.NewForConfigAndClient(c.config, connections); err != nil {
		return nil, err
	}
	// A plugin logs in during the first request, and may wait for a person with a browser.
	if config.ExecProvider == nil && config.AuthProvider == nil {
		connections.Timeout = c.Patience
	}
	c.reading.Time = time.Now()
	connections.Transport = roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := transport.RoundTrip(request)
		if err == nil {
			if at, undated := http.ParseTime(response.Header.Get("Date")); undated == nil {
				c.reading.Time = at
			}
		}
		return response, err
	})
	if version, err := c.typed.Discovery().ServerVersionWithContext(ctx); err == nil { // a fault shows again with the pods
		c.reading.Kubernetes = version.GitVersion
	}
	connections.Transport, connections.Timeout, c.reading.Time = transport, c.Patience, c.reading.Time.UTC().Truncate(time.Second)
	if err := c.identify(ctx); err != nil {
		connections.CloseIdleConnections()
		return nil, err
	}
	return connections.CloseIdleConnections, nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

func (c *collector) wants(what string) bool { return c.Only == nil || slices.Contains(c.Only, what) }

func (c *collector) progress(what string) {
	if c.Progress != nil {
		c.Progress(what)
	}
}

func (c *collector) chosen(release, namespace string) bool {
	return (c.Release == "" || c.Release == release) && (c.Namespace == "" || c.Namespace == namespace)
}

// reason puts an error in words that may be shown.
func reason(err error) string {
	if apierrors.IsForbidden(err) {
		return "not allowed"
	}
	text := strings.Join(strings.Fields(mask.Text(err.Error())), " ")
	return strings.ToValidUTF8(text[:min(len(text), 300)], "")
}

// notRead records a request that failed.
func (c *collector) notRead(what, why string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reading.NotRead = append(c.reading.NotRead, what+": "+why)
}
