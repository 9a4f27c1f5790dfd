package localimage

import (
	"crypto/sha256"
	"fmt"
	"io/fs"

	"github.com/consul-repro/consul-repro/fixtures"
)

// hashLabel holds the hash of the definition that an image was built from.
const hashLabel = "consul-repro.definition"

// definition is one image. Its folder in the fixtures holds the Debian package list, a set-up script and files to add.
type definition struct {
	ref     string
	dir     string
	variant string // mmdebstrap's
	hook    string // the stage of mmdebstrap at which setup.sh runs
	program program
	conda   []condaPackage
	inner   []innerImage
	config  []string // Dockerfile instructions
}

const searchPath = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

var definitions = []definition{
	{
		ref: Node, dir: "images/node", variant: "essential", hook: "customize",
		program: program{name: "etcd", pkg: "go.etcd.io/etcd/server/v3", target: "usr/local/bin/etcd"},
		conda: []condaPackage{
			{
				"kubernetes-server-1.34.3-h6950dcc_0.conda", "631a0431adb3dde7c9599b4dc0f8b8b2c53d2c7bb3b1dc558f66adef0024c907",
				"usr/local/bin", []string{"bin/kube-apiserver", "bin/kube-controller-manager", "bin/kube-scheduler"},
			},
			{
				"kubernetes-node-1.34.3-h6950dcc_0.conda", "d1f62e267993e810823d9feecd9937b0295115d285a703e345630a9df4131c16",
				"usr/local/bin", []string{"bin/kubeadm", "bin/kubelet", "bin/kube-proxy"},
			},
			{
				"kubernetes-client-1.34.3-h6950dcc_0.conda", "1d64241b9bc5bd6513094543b98e19ce80918b9df392cee6e001aebaafadcc8e",
				"usr/local/bin", []string{"bin/kubectl"},
			},
			{
				"coredns-1.8.4-ha8f183a_0.tar.bz2", "c08a38880c25d4e5ac2be81f308530d3be55a25b7ee6cbeea67552a449273c7e",
				"usr/local/bin", []string{"bin/coredns"},
			},
			{
				"cni-plugins-1.3.0-ha8f183a_0.conda", "0bc7985c802700112d0e6de90bebf300518a7bf68d2767b5654ce7f90bc98245",
				"opt/cni/bin", []string{"lib/cni/ptp", "lib/cni/host-local", "lib/cni/portmap", "lib/cni/loopback"},
			},
		},
		// These are the names that kubeadm asks for, whatever the version of the program behind them.
		inner: []innerImage{
			{[]string{"/pause", "-P"}, []string{"registry.k8s.io/pause:3.10.1"}},
			{[]string{"coredns"}, []string{"registry.k8s.io/coredns/coredns:v1.12.1"}},
			{nil, []string{
				"registry.k8s.io/etcd:3.6.5-0",
				"registry.k8s.io/kube-apiserver:v" + Kubernetes,
				"registry.k8s.io/kube-controller-manager:v" + Kubernetes,
				"registry.k8s.io/kube-scheduler:v" + Kubernetes,
				"registry.k8s.io/kube-proxy:v" + Kubernetes,
			}},
		},
		config: []string{"ENV " + searchPath + " container=docker", "STOPSIGNAL SIGRTMIN+3", `ENTRYPOINT ["/usr/local/bin/entrypoint"]`},
	},
	{
		ref: Consul, dir: "images/consul", variant: "extract", hook: "extract",
		program: program{name: "consul", pkg: "github.com/hashicorp/consul", target: "bin/consul"},
		// Debian's jq 1.6 takes seven times as long to start, and the minimal chart's scripts start it all the time.
		conda: []condaPackage{{
			"jq-1.7.1-hd590300_0.conda", "a04a1603e405ea9ae5c4a492a8e361086cb441a91ef7299bd4bf3eca0b485b6d", "usr/bin", []string{"bin/jq"},
		}},
		config: []string{"ENV " + searchPath + " CHECKPOINT_DISABLE=1", `ENTRYPOINT ["docker-entrypoint.sh"]`},
	},
}

// hash covers everything that goes into the image, except the day's versions of the Debian packages.
func (d definition) hash() (string, error) {
	return hashOf(fmt.Sprint(d, debianSuite, unwanted, nodeLinks), d.dir, d.program.pin("mod"), d.program.pin("sum"))
}

// hashOf hashes text and the fixtures at or under each root.
func hashOf(text string, roots ...string) (string, error) {
	sum := sha256.New()
	sum.Write([]byte(text))
	for _, root := range roots {
		err := walkFixtures(root, func(name string, data []byte) error {
			_, err := fmt.Fprintf(sum, "%q %q", name, data)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:10]), nil
}

func walkFixtures(root string, visit func(name string, data []byte) error) error {
	return fs.WalkDir(fixtures.FS, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fixtures.FS.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, data)
	})
}
