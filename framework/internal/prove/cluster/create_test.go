package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/consul-repro/consul-repro/framework/internal/prove/images"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// workloads is a server with a volume and a hostPort, a client on the other worker, and a pod that outgrows its limit.
const workloads = `
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: server}, spec: {selector: {app: server}, ports: [{port: 8500}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: server, labels: {app: server}}
spec:
  nodeSelector: {consul-repro/node: worker1}
  securityContext: {runAsUser: 100, runAsGroup: 1000, fsGroup: 1000}
  terminationGracePeriodSeconds: 1
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  containers:
    - name: main
      image: IMAGE
      command: [sh, -ec, "echo start >>/data/starts; exec consul agent -dev -client 0.0.0.0"]
      env: [{name: CHECKPOINT_DISABLE, value: "1"}]
      ports: [{containerPort: 8500, hostPort: 8500}]
      readinessProbe: {tcpSocket: {port: 8500}, periodSeconds: 1}
      volumeMounts: [{name: data, mountPath: /data}]
---
apiVersion: v1
kind: Pod
metadata: {name: client}
spec:
  nodeSelector: {consul-repro/node: worker2}
  containers: [{name: main, image: IMAGE, command: [sleep, "3600"]}]
---
apiVersion: v1
kind: Pod
metadata: {name: greedy}
spec:
  restartPolicy: Never
  containers:
    - {name: main, image: IMAGE, command: [dd, if=/dev/zero, of=/dev/null, bs=200M, count=1], resources: {limits: {memory: 32Mi}}}
`

// apiObjects need parts of Kubernetes that no speed-up may take away.
const apiObjects = `
{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.repro.test}
spec:
  group: repro.test
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: IMAGE, command: ["true"]}]}}}
`

// see runs a script on a node until it succeeds with want in its output.
func see(t *testing.T, n Node, script, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	must(t, poll(ctx, func() error {
		out, err := n.shell(ctx, script)
		if err != nil || !strings.Contains(out, want) {
			return errors.Join(fmt.Errorf("%s: have %q, want %q", script, out, want), err)
		}
		return nil
	}))
}

func TestCluster(t *testing.T) {
	needEngine(t)
	spec, image := testSpec(t), consulImage(t)
	spec.Workers = 2
	theirConfig := filepath.Join(t.TempDir(), "config")
	t.Setenv("KUBECONFIG", theirConfig)
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")

	c := newLab(t)
	must(t, c.Create(t.Context(), spec, func(ctx context.Context, path string) error { return images.Place(ctx, image, path) }))
	must(t, c.SetHostPort(t.Context(), false))
	control, worker := c.Nodes[0], c.Nodes[1]
	replace := func(t *testing.T, objects string) {
		t.Helper()
		_, err := control.shell(t.Context(), `[ -z "$1" ] || kubectl delete $1
echo "$2" | kubectl apply -f -
kubectl wait --for=condition=Ready --timeout=2m pod/server pod/client`, objects, strings.ReplaceAll(workloads, "IMAGE", image.Wanted))
		must(t, err)
	}
	replace(t, "")
	const (
		fromClient = "kubectl exec client -- "
		leader     = ":8500/v1/status/leader"
		starts     = "kubectl exec server -- wc -l /data/starts"
	)
	hostPort := fromClient + "curl -s -m 2 -o /dev/null " + worker.IP + leader + " || echo failed $?"

	t.Run("keeps apart from the user's settings", func(t *testing.T) {
		if _, err := os.Stat(theirConfig); err == nil {
			t.Error("the user's kubeconfig was written")
		}
		if env := run(t, "exec", control.Container, "env"); strings.Contains(env, "127.0.0.1:1") || os.Getenv("HTTPS_PROXY") == "" {
			t.Errorf("the proxy variable is in the node, or gone from this process:\n%s", env)
		}
		if ports := run(t, "port", control.Container); ports != "6443/tcp -> "+strings.TrimPrefix(c.RESTConfig().Host, "https://") || !strings.Contains(ports, "127.0.0.1:") {
			t.Errorf("published: %s", ports)
		}
	})
	t.Run("pods find and reach each other across nodes", func(t *testing.T) {
		see(t, control, fromClient+"curl -sS -m 2 server"+leader, "8300")
		see(t, control, fromClient+"nslookup web.service.consul. || true", "NXDOMAIN")
	})
	t.Run("a pod has the same files as the engine's image", func(t *testing.T) {
		const large = `find /bin/ /lib/ /usr/ -type f -size +1000k | sort | while read f; do stat -c "%n %a %u %Y" $f; md5sum $f; done`
		want := run(t, "run", "--rm", "--network", "none", "--entrypoint", "sh", image.Ran, "-c", large)
		have, err := control.shell(t.Context(), fromClient+`sh -c "$1"`, large)
		if err != nil || have != want || !strings.Contains(want, "/bin/consul") {
			t.Errorf("have %v and\n%s\nwant\n%s", err, have, want)
		}
	})
	t.Run("the API serves custom resources, Jobs, garbage collection, Pod Security and token review", func(t *testing.T) {
		_, err := control.shell(t.Context(), `echo "$1" | kubectl apply -f -
kubectl wait --for=condition=Established --timeout=2m crd/things.repro.test
kubectl wait --for=condition=Complete --timeout=2m job/once
kubectl delete --cascade=foreground --timeout=2m job/once`, strings.ReplaceAll(apiObjects, "IMAGE", image.Wanted))
		must(t, err)
		const create = " | kubectl create -o yaml -f - 2>&1 || true"
		see(t, control, "echo '{apiVersion: repro.test/v1, kind: Thing, metadata: {name: a}, typo: 1}'"+create, `unknown field "typo"`)
		see(t, control, "kubectl explain things", "repro.test")
		see(t, control, "kubectl get pods -l job-name=once 2>&1", "No resources found")
		see(t, control, "kubectl -n strict run a --image=a 2>&1 || true", "violates PodSecurity")
		see(t, control, `echo "{apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: $(kubectl create token default)}}"`+create,
			"system:serviceaccount:default:default")
		see(t, control, "kubectl get endpoints server", ":8500")
	})
	t.Run("the kernel enforces a memory limit", func(t *testing.T) {
		see(t, control, "kubectl get pod greedy -o jsonpath='{..terminated.exitCode}'", "137")
	})
	t.Run("hostPort can be turned on and off, and a volume follows its claim", func(t *testing.T) {
		const refused = "failed 7"
		see(t, control, hostPort, refused)
		must(t, c.SetHostPort(t.Context(), true))
		replace(t, "pod/server")
		see(t, control, fromClient+"curl -sS -m 2 "+worker.IP+leader, "8300")
		see(t, control, starts, "2 /data")
		must(t, c.SetHostPort(t.Context(), false))
		see(t, control, hostPort, refused)
		replace(t, "pod/server pvc/data")
		see(t, control, starts, "1 /data")
	})
	t.Run("nodes are sealed, also after a reboot", func(t *testing.T) {
		run(t, "restart", "-t", "0", worker.Container)
		see(t, worker, "systemctl is-active containerd && getent hosts "+control.Container, control.IP)
		for _, n := range c.Nodes {
			see(t, n, "ip route show default", "via 169.254.254.254")
			see(t, n, "ip route show table local", "unreachable 127.0.0.11")
		}
	})

	must(t, c.Delete())
	if left := remains(t, c); left != "" {
		t.Errorf("left after Delete: %s", left)
	}
}

func TestFailedCreateLeavesNothing(t *testing.T) {
	needEngine(t)
	spec := testSpec(t)
	spec.Workers = 1
	missing := spec
	missing.NodeImage = newName("missing")
	early, loading, imageless := newLab(t), newLab(t), newLab(t)
	stop := errors.New("told to stop")

	environment := os.Environ()
	var all errgroup.Group
	fails := func(want string, create func() error) {
		all.Go(func() error {
			if err := create(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("have %v, want %q", err, want)
			}
			return nil
		})
	}
	fails(missing.NodeImage, func() error { return imageless.Create(t.Context(), missing) })
	fails(stop.Error(), func() error {
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		go func() { // while kind is still starting nodes
			_ = poll(ctx, func() error {
				if !slices.Equal(os.Environ(), environment) {
					t.Error("the environment changed while kind ran")
				}
				_, err := docker.Run(ctx, "inspect", early.Name+"-worker")
				return err
			})
			cancel(stop)
		}()
		return early.Create(ctx, spec)
	})
	fails(stop.Error(), func() error {
		return loading.Create(t.Context(), spec, func(ctx context.Context, _ string) error {
			_, err := docker.Run(ctx, "inspect", "--format", fmt.Sprintf("{{(index .NetworkSettings.Networks %q).IPAddress}}", loading.Network), loading.Name+"-worker")
			if err != nil {
				return errors.New("the node is on another lab's network")
			}
			return stop
		})
	})
	must(t, all.Wait())
	for _, lab := range []*Cluster{early, loading, imageless} {
		if left := remains(t, lab); left != "" {
			t.Errorf("left behind: %s", left)
		}
	}
}
