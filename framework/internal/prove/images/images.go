// Package images decides which images a lab runs, brings them into the engine, and packs them for a node.
//
// Charts are installed with their own image names. A substitute takes the wanted name when it is imported.
package images

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
)

// The roles of images. All but RoleOther can be replaced.
const (
	RoleNode         = "node"
	RoleConsul       = "consul"
	RoleControlPlane = "control-plane"
	RoleEnvoy        = "envoy"
	RoleOther        = "other"
)

// ErrUsage marks an error in the flags, as opposed to one of Docker or a registry.
var ErrUsage = errors.New("bad flag")

// Options says where images come from.
type Options struct {
	// Registry is a prefix: each image is taken as Registry/repository:tag.
	Registry string
	// Replace maps a role to the image that plays it. It wins over Registry.
	Replace map[string]string
	// Offline forbids pulls.
	Offline bool
	// PreferLocal picks the locally built node image even though the run is not offline.
	PreferLocal bool
}

// ParseReplace reads the values of --image, each ROLE=REF.
func ParseReplace(flags []string) (map[string]string, error) {
	roles := []string{RoleNode, RoleConsul, RoleControlPlane, RoleEnvoy}
	replace := map[string]string{}
	for _, flag := range flags {
		role, ref, _ := strings.Cut(flag, "=")
		if role == "consul-dataplane" {
			role = RoleEnvoy
		}
		if !slices.Contains(roles, role) || ref == "" {
			return nil, fmt.Errorf("%w: --image %s: want ROLE=REF, where ROLE is one of %s", ErrUsage, flag, strings.Join(roles, ", "))
		}
		if _, err := reference.ParseAnyReference(ref); err != nil {
			return nil, fmt.Errorf("%w: --image %s: %w", ErrUsage, flag, err)
		}
		if earlier, ok := replace[role]; ok && earlier != ref {
			return nil, fmt.Errorf("%w: --image names both %s and %s for %s", ErrUsage, earlier, ref, role)
		}
		replace[role] = ref
	}
	return replace, nil
}

// Validate reports a registry prefix from which no image name can be made.
func (o Options) Validate() error {
	_, err := o.mirrored("hashicorp/consul")
	return err
}

// mirrored applies the registry prefix. A digest beside a tag is dropped, since copying an image often changes it.
func (o Options) mirrored(ref string) (string, error) {
	if o.Registry == "" {
		return ref, nil
	}
	named, err := reference.ParseNormalizedNamed(ref)
	if err != nil {
		return "", fmt.Errorf("image %q: %w", ref, err)
	}
	out := strings.TrimRight(o.Registry, "/") + "/" + reference.Path(named)
	if tagged, ok := named.(reference.Tagged); ok {
		out += ":" + tagged.Tag()
	} else if digested, ok := named.(reference.Digested); ok {
		out += "@" + digested.Digest().String()
	}
	if _, err := reference.ParseNormalizedNamed(out); err != nil {
		return "", fmt.Errorf("%w: --registry %s: want HOST[:PORT][/PATH] in lower case, with no scheme", ErrUsage, o.Registry)
	}
	return out, nil
}
