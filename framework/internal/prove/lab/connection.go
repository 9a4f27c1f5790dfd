package lab

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hashicorp/consul/api"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/internal/consulapi"
)

// connection is the way to a lab's API server. It is also Helm's RESTClientGetter, so that Helm reads no kubeconfig.
type connection struct {
	config    *rest.Config
	namespace string
	http      *http.Client
	typed     *kubernetes.Clientset
	objects   client.Client
	discovery discovery.CachedDiscoveryInterface
	mapper    *restmapper.DeferredDiscoveryRESTMapper
}

func connect(config *rest.Config, namespace string) (c *connection, err error) {
	config.WarningHandler = rest.NoWarnings{}
	c = &connection{config: config, namespace: namespace}
	if c.http, err = rest.HTTPClientFor(config); err != nil {
		return nil, err
	}
	if c.typed, err = kubernetes.NewForConfigAndClient(config, c.http); err != nil {
		return nil, err
	}
	c.discovery = memory.NewMemCacheClient(c.typed.Discovery())
	c.mapper = restmapper.NewDeferredDiscoveryRESTMapper(c.discovery)
	c.objects, err = client.New(config, client.Options{HTTPClient: c.http, Mapper: c.mapper})
	return c, err
}

func (c *connection) ToRESTConfig() (*rest.Config, error) { return rest.CopyConfig(c.config), nil }

func (c *connection) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return c.discovery, nil
}

func (c *connection) ToRESTMapper() (meta.RESTMapper, error) { return c.mapper, nil }

func (c *connection) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	return clientcmd.NewDefaultClientConfig(clientcmdapi.Config{},
		&clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Namespace: c.namespace}})
}

// ExecInPod implements access.Prober.
func (c *connection) ExecInPod(ctx context.Context, pod *corev1.Pod, container, script string) (access.Output, error) {
	request := c.typed.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Container: container, Command: shell(script), Stdout: true}, scheme.ParameterCodec)
	executor, err := remotecommand.NewSPDYExecutor(c.config, http.MethodPost, request.URL())
	if err != nil {
		return access.Output{}, err
	}
	var out output
	err = executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &out})
	if exit := (exec.CodeExitError{}); errors.As(err, &exit) {
		return access.Output{Text: out.String(), Code: exit.Code}, nil
	}
	return access.Output{Text: out.String()}, err
}

// ConsulInPod implements access.Prober. It goes through the API server, since no pod address can be reached from here.
func (c *connection) ConsulInPod(pod *corev1.Pod, tls bool, token string) (*api.Client, error) {
	target := pod.Name + ":8500"
	if tls {
		target = "https:" + pod.Name + ":8501"
	}
	return consulapi.New(c.http, fmt.Sprintf("%s/api/v1/namespaces/%s/pods/%s/proxy", c.config.Host, pod.Namespace, target), token)
}
