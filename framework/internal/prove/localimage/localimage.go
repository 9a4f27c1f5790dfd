// Package localimage builds a node image and a Consul image from Debian and conda-forge packages and Go modules, for
// machines that reach no container registry.
package localimage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/consul-repro/consul-repro/internal/cache"
	"github.com/consul-repro/consul-repro/internal/docker"
)

const (
	// Kubernetes is the version in the node image.
	Kubernetes = "1.34.3"
	// Node is the name of the node image.
	Node = "repro-node:" + Kubernetes
	// Consul is the name of the Consul image.
	Consul = "repro-consul:1.13.9"
)

// Built reports whether the engine holds both images, made from their current definitions.
func Built(ctx context.Context) (bool, error) {
	todo, err := outdated(ctx)
	return err == nil && len(todo) == 0, err
}

// Build makes the images that are missing or outdated, and writes a line to progress for each part.
// Of two builds at once, the second waits and then finds nothing to do.
func Build(ctx context.Context, progress io.Writer) error {
	engine, err := docker.Info(ctx)
	if err != nil {
		return err
	}
	dir, err := cache.Dir("downloads")
	if err != nil {
		return err
	}
	b := &builder{downloads: dir, work: filepath.Join(dir, "work"), progress: progress}

	lock := flock.New(filepath.Join(dir, "build.lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		b.say("waiting for another build of the local images")
		_, err = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Close() }()

	todo, err := outdated(ctx)
	if err != nil {
		return err
	}
	if len(todo) == 0 {
		b.say("%s and %s are up to date", Node, Consul)
		return nil
	}
	if err := canBuild(engine); err != nil {
		return err
	}
	// A build that was killed leaves its work folder.
	if err := errors.Join(os.RemoveAll(b.work), os.Mkdir(b.work, 0o700)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.work) }()

	group, ctx := errgroup.WithContext(ctx)
	for _, d := range todo {
		group.Go(func() error { return b.build(ctx, d) })
	}
	return group.Wait()
}

func outdated(ctx context.Context) ([]definition, error) {
	var todo []definition
	for _, d := range definitions {
		hash, err := d.hash()
		if err != nil {
			return nil, err
		}
		id, err := docker.Run(ctx, "images", "--quiet", "--filter", "label="+hashLabel+"="+hash, d.ref)
		if err != nil {
			return nil, err
		}
		if id == "" {
			todo = append(todo, d)
		}
	}
	return todo, nil
}

func canBuild(engine docker.Engine) error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || engine.Architecture != "x86_64" {
		return fmt.Errorf("the local images can be built only on Linux amd64, and this is %s %s with an %s engine: use a published chart",
			runtime.GOOS, runtime.GOARCH, engine.Architecture)
	}
	var problems []error
	if _, err := exec.LookPath("mmdebstrap"); err != nil {
		problems = append(problems, errors.New("the local images need mmdebstrap: apt-get install mmdebstrap debian-archive-keyring"))
	}
	if _, err := exec.LookPath("go"); err != nil {
		problems = append(problems, errors.New("the local images need Go on PATH: https://go.dev/dl/"))
	}
	return errors.Join(problems...)
}

// builder is one run of Build.
type builder struct {
	downloads string // kept between builds
	work      string // removed afterwards

	mu       sync.Mutex
	progress io.Writer
}

func (b *builder) say(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, _ = fmt.Fprintf(b.progress, format+"\n", args...)
}

// step reports the start and the end of do, and names it in an error.
func (b *builder) step(what string, do func() error) error {
	b.say("%s ...", what)
	start := time.Now()
	if err := do(); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	b.say("%s: done in %.0fs", what, time.Since(start).Seconds())
	return nil
}
