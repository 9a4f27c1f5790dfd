package images

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// kindNodes are the images of kind v0.33.0, the default first. Each digest is that of an index for amd64 and arm64.
var kindNodes = []struct{ version, digest string }{
	{"1.34.11", "sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d"},
	{"1.35.8", "sha256:07b2536e30b803ed61d1677a79df6115f798ce64c80f9e22f6ed45afd09323c0"},
	{"1.36.4", "sha256:099e049362a1526b2db71494e1947aae99bd16290d7c895f2b7ea312e3cbfaed"},
	{"1.37.0", "sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5"},
}

var (
	requested   = regexp.MustCompile(`^1\.\d+(\.\d+)?$`)
	fullVersion = regexp.MustCompile(`^v?(1\.\d+\.\d+)`)
	versionTag  = regexp.MustCompile(`:v?(1\.\d+\.\d+)[\w.-]*(@|$)`)
)

// Node is the image of a lab's nodes.
type Node struct {
	// Image has Role and Wanted set, and is ready for Ensure.
	Image result.Image
	// Kubernetes is the full version, with no "v".
	Kubernetes string
	// Local marks the image that `reproduce images build` makes.
	Local bool
}

// KubernetesVersions lists the minor versions on offer, the default first.
func KubernetesVersions() []string {
	minors := make([]string, len(kindNodes))
	for i, node := range kindNodes {
		minors[i] = node.version[:strings.LastIndex(node.version, ".")]
	}
	return minors
}

// Node chooses the node image for a version of Kubernetes: "", a minor version or a full one.
// It pulls nothing, except a replacement whose version cannot be learnt otherwise.
func (o Options) Node(ctx context.Context, kubernetes string) (Node, error) {
	want := strings.TrimPrefix(kubernetes, "v")
	if kubernetes != "" && !requested.MatchString(want) {
		return Node{}, fmt.Errorf("%w: --kubernetes %s: want a version such as 1.34 or 1.34.3", ErrUsage, kubernetes)
	}
	if ref, ok := o.Replace[RoleNode]; ok {
		version, err := o.versionOf(ctx, ref)
		if err != nil {
			return Node{}, err
		}
		if !fits(version, want) {
			return Node{}, fmt.Errorf("%w: --image node=%s holds Kubernetes %s, not %s", ErrUsage, ref, version, want)
		}
		return newNode(ref, version), nil
	}
	if local := strings.TrimPrefix(localimage.Kubernetes, "v"); (o.Offline || o.PreferLocal) && fits(local, want) {
		id, err := idOf(ctx, localimage.Node)
		if err != nil {
			return Node{}, err
		}
		if id != "" {
			return newNode(localimage.Node, local), nil
		}
	}
	for _, node := range kindNodes {
		if fits(node.version, want) {
			return newNode("kindest/node:v"+node.version+"@"+node.digest, node.version), nil
		}
	}
	if fullVersion.MatchString(want) {
		return newNode("kindest/node:v"+want, want), nil
	}
	return Node{}, fmt.Errorf("%w: --kubernetes %s: want one of %s, or a full version for which kindest/node has a tag",
		ErrUsage, kubernetes, strings.Join(KubernetesVersions(), ", "))
}

func newNode(ref, version string) Node {
	return Node{Image: result.Image{Role: RoleNode, Wanted: ref}, Kubernetes: version, Local: ref == localimage.Node}
}

func fits(version, want string) bool { return want == "" || strings.HasPrefix(version+".", want+".") }

// versionOf learns the version of Kubernetes in a node image: from the image if the engine holds it, else from its tag.
func (o Options) versionOf(ctx context.Context, ref string) (string, error) {
	img, err := o.Resolve(ctx, result.Image{Role: RoleNode, Wanted: ref})
	if err != nil {
		return "", err
	}
	if img.ID == "" {
		if match := versionTag.FindStringSubmatch(ref); match != nil {
			return match[1], nil
		}
		if img, err = o.Ensure(ctx, img, nil); err != nil {
			return "", err
		}
	}
	// The read is over in a moment, and to interrupt it could leave its container behind.
	read, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	text, err := docker.Run(read, "run", "--rm", "--name", "repro-version-"+strings.ToLower(rand.Text()[:8]),
		"--network", "none", "--entrypoint", "cat", img.ID, "/kind/version")
	if err != nil {
		return "", fmt.Errorf("--image node=%s does not look like a kind node image: %w", ref, err)
	}
	match := fullVersion.FindStringSubmatch(text)
	if match == nil {
		return "", fmt.Errorf("--image node=%s does not look like a kind node image: /kind/version holds %.40q", ref, text)
	}
	return match[1], nil
}
