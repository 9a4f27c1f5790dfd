package images

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/consul-repro/consul-repro/framework/internal/prove/localimage"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/internal/cache"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// publishedConsul runs the minimal chart where the local Consul image has not been built.
const publishedConsul = "hashicorp/consul:1.13.9"

// engineTimeout bounds a question to the engine that moves no image.
const engineTimeout = 30 * time.Second

// Ensure makes sure that the engine holds the image that stands for img.Wanted, and returns img with Ran and ID set.
// An image is pulled only if it is absent, and by one process at a time. progress may be nil.
func (o Options) Ensure(ctx context.Context, img result.Image, progress func(string)) (result.Image, error) {
	img, err := o.Resolve(ctx, img)
	if err != nil || img.ID != "" {
		return img, err
	}
	if o.Offline {
		return img, fmt.Errorf("the %s image %s is not in the engine and the run is offline: %s", img.Role, img.Ran, o.Advice(img))
	}
	if progress != nil {
		progress("pulling " + img.Ran)
	}
	unlock, err := lock(ctx, "pull "+img.Ran)
	if err != nil {
		return img, err
	}
	defer unlock()
	if img.ID, err = idOf(ctx, img.Ran); err != nil || img.ID != "" {
		return img, err
	}
	if _, err := docker.Run(ctx, "pull", "--quiet", img.Ran); err != nil {
		if ctx.Err() != nil {
			return img, err
		}
		return img, fmt.Errorf("the %s image %s cannot be pulled (%w): %s", img.Role, img.Ran, err, o.Advice(img))
	}
	if img.ID, err = idOf(ctx, img.Ran); err == nil && img.ID == "" {
		err = fmt.Errorf("the image %s was removed just after its pull", img.Ran)
	}
	return img, err
}

// Resolve is Ensure without the pull: it sets Ran, and ID if the engine holds that image.
func (o Options) Resolve(ctx context.Context, img result.Image) (result.Image, error) {
	candidates, err := o.candidates(img)
	if err != nil {
		return img, err
	}
	for _, ref := range candidates {
		img.Ran = ref
		if img.ID, err = idOf(ctx, ref); err != nil || img.ID != "" {
			break
		}
	}
	return img, err
}

// candidates lists the images that may stand for img, best first. Only the last is ever pulled.
func (o Options) candidates(img result.Image) ([]string, error) {
	if ref, ok := o.Replace[img.Role]; ok {
		return []string{ref}, nil
	}
	switch img.Wanted {
	case localimage.Node:
		return []string{img.Wanted}, nil
	case localimage.Consul:
		ref, err := o.mirrored(publishedConsul)
		return []string{img.Wanted, ref}, err
	}
	ref, err := o.mirrored(img.Wanted)
	if tag, _, pinned := strings.Cut(ref, "@"); pinned && o.Offline && img.Role == RoleNode {
		// An image that came by docker load has lost its digest.
		return []string{ref, tag}, err
	}
	if release, needed := communityRelease(img.Wanted); needed && err == nil {
		substitute, err := o.mirrored(release)
		return []string{ref, substitute}, err
	}
	return []string{ref}, err
}

// Advice says how to get an image that Resolve did not find.
func (o Options) Advice(img result.Image) string {
	advice := fmt.Sprintf("run `docker pull %s` or `docker load`", img.Ran)
	if _, replaced := o.Replace[img.Role]; replaced {
		return advice + ", or correct --image " + img.Role
	}
	if img.Role == RoleOther {
		return advice + ", or give --registry PREFIX"
	}
	advice += fmt.Sprintf(", or give --registry PREFIX or --image %s=REF", img.Role)
	if img.Role == RoleNode || img.Wanted == localimage.Consul {
		advice += "; with no registry, run `reproduce images build` and use --offline"
	}
	return advice
}

// idOf returns the ID of an image, or "" if the engine lacks it.
func idOf(ctx context.Context, ref string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, engineTimeout, fmt.Errorf("the engine gave no answer in %s", engineTimeout))
	defer cancel()
	id, err := docker.Run(ctx, "image", "inspect", "--format", "{{.Id}}", "--", ref)
	var failed *docker.Error
	if errors.As(err, &failed) && strings.Contains(strings.ToLower(failed.Stderr), "no such image") {
		return "", nil
	}
	return id, err
}

// lock waits until no other process or goroutine holds the named lock.
func lock(ctx context.Context, name string) (unlock func(), err error) {
	dir, err := cache.Dir("locks")
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(name))
	file := flock.New(filepath.Join(dir, fmt.Sprintf("image-%x", sum[:8])))
	if _, err := file.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting to %s: %w", name, err)
	}
	return func() { _ = file.Unlock() }, nil
}
