package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kind "sigs.k8s.io/kind/pkg/cluster"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/consul-repro/consul-repro/internal/seal"
)

var proxyVariables = []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "no_proxy", "all_proxy"}

// provision has kind start the nodes and write their kubeadm configuration. It stops there, because kind's later
// steps cannot be cancelled, and would need Docker's resolver and install a volume provisioner.
func (c *Cluster) provision(ctx context.Context, spec Spec) error {
	mounts, err := c.writeBootFiles(spec)
	if err != nil {
		return err
	}
	restore, err := lendEnvironment(ctx, c.Network)
	if err != nil {
		return err
	}
	defer restore()

	config := spec.kindConfig(c.Nodes, mounts)
	running, stopped := context.WithCancel(context.Background())
	var failure error
	go func() {
		defer stopped()
		failure = kind.NewProvider(kind.ProviderWithDocker()).Create(c.Name,
			kind.CreateWithV1Alpha4Config(config), kind.CreateWithKubeconfigPath(c.Kubeconfig),
			kind.CreateWithRetain(true), kind.CreateWithStopBeforeSettingUpKubernetes(true))
	}()

	// kind has read the environment by the time that a node exists.
	_ = poll(ctx, func() error {
		if nodes, _ := list(ctx, "ps", "--all", "--quiet", "--filter", "label="+kindLabel+"="+c.Name); len(nodes) == 0 && running.Err() == nil {
			return errors.New("no node yet")
		}
		restore()
		return nil
	})
	select {
	case <-running.Done():
	case <-ctx.Done():
		// kind takes no context. It gives up once its nodes are gone, and until then it may start more.
		bounded, cancel := uninterrupted(ctx)
		defer cancel()
		return errors.Join(context.Cause(ctx), poll(bounded, func() error {
			if running.Err() != nil {
				return nil
			}
			return errors.Join(errors.New("kind has not stopped"), removeContainers(bounded, c.Name))
		}))
	}
	if command := kindexec.RunErrorForError(failure); command != nil {
		return fmt.Errorf("kind: %w\n%s", failure, lastLines(string(command.Output)))
	}
	if failure != nil {
		return fmt.Errorf("kind: %w", failure)
	}
	return nil
}

// environment is held while the process's variables are set for one call of kind.
var environment = make(chan struct{}, 1)

// lendEnvironment names the network to kind, and hides the proxy variables that it would copy into the nodes. kind
// has no other way to be told. The function that it returns may be called more than once.
func lendEnvironment(ctx context.Context, network string) (restore func(), err error) {
	select {
	case environment <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	// net/http reads the proxy variables once. That must not happen while they are hidden.
	_, _ = http.ProxyFromEnvironment(&http.Request{URL: &url.URL{}})

	const networkVariable = "KIND_EXPERIMENTAL_DOCKER_NETWORK"
	saved := map[string]string{}
	for _, name := range append([]string{networkVariable}, proxyVariables...) {
		if value, set := os.LookupEnv(name); set {
			saved[name] = value
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv(networkVariable, network)
	return sync.OnceFunc(func() {
		_ = os.Unsetenv(networkVariable)
		for name, value := range saved {
			_ = os.Setenv(name, value)
		}
		<-environment
	}), nil
}

// nodeFolder is mounted at /repro in every node.
func (c *Cluster) nodeFolder() string { return filepath.Join(c.owner.folder, "node") }

// writeBootFiles returns the mounts that seal a node before containerd and the kubelet start, at every boot.
func (c *Cluster) writeBootFiles(spec Spec) ([]v1alpha4.Mount, error) {
	dir := c.nodeFolder()
	if err := os.Mkdir(dir, 0o755); err != nil {
		return nil, err
	}
	files := spec.lightFiles()
	files["seal.sh"], files["boot.sh"] = seal.Script, bootScript
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	mounts := []v1alpha4.Mount{{HostPath: dir, ContainerPath: "/repro", Readonly: true}}
	for _, unit := range []string{"containerd", "kubelet"} {
		mounts = append(mounts, v1alpha4.Mount{
			HostPath: filepath.Join(dir, "unit.conf"), ContainerPath: "/etc/systemd/system/" + unit + ".service.d/repro.conf", Readonly: true,
		})
	}
	return mounts, nil
}
