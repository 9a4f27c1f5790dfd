package vmclient

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	tclog "github.com/testcontainers/testcontainers-go/log"

	"github.com/consul-repro/consul-repro/internal/docker"
)

const (
	localImage     = "repro-consul:1.13.9"
	publishedImage = "hashicorp/consul:1.13.9"
)

// findImage returns the name of an image that the engine holds. testcontainers would retry a failed pull for minutes.
func findImage(ctx context.Context, image string) (string, error) {
	image = cmp.Or(image, os.Getenv("REPRODUCE_CONSUL_IMAGE"))
	present := func(image string) bool {
		_, err := docker.Run(ctx, "image", "inspect", "--format", "{{.Id}}", "--", image)
		return err == nil
	}
	if image == "" && present(localImage) {
		return localImage, nil
	}
	image = cmp.Or(image, publishedImage)
	if present(image) {
		return image, nil
	}
	if _, err := docker.Info(ctx); err != nil {
		return "", err
	}
	const advice = "`reproduce images build` makes " + localImage + " with no registry"
	if os.Getenv("REPRODUCE_OFFLINE") == "1" {
		return "", fmt.Errorf("the engine has no image %s, and REPRODUCE_OFFLINE=1 forbids a pull (%s)", image, advice)
	}
	if _, err := docker.Run(ctx, "pull", "--quiet", "--", image); err != nil {
		return "", fmt.Errorf("get %s (%s): %w", image, advice, err)
	}
	return image, nil
}

// setUp is held while process-wide settings are changed for testcontainers, which reads them once.
var setUp sync.Mutex

// newProvider returns testcontainers for one image, on the engine that the docker command uses. Left alone it would
// ignore Docker contexts, and start a reaper that needs a registry and removes hosts that are meant to stay.
func newProvider(ctx context.Context, image string) (*testcontainers.DockerProvider, error) {
	setUp.Lock()
	defer setUp.Unlock()
	endpoint, err := docker.Run(ctx, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(endpoint, "ssh:") {
		return nil, fmt.Errorf("testcontainers cannot reach an engine over ssh (%s)", endpoint)
	}
	defer setenv("DOCKER_HOST", endpoint)()
	defer setenv("TESTCONTAINERS_RYUK_DISABLED", "true")()
	defer tclog.SetDefault(tclog.Default())
	tclog.SetDefault(tclog.NewNoopLogger())

	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", endpoint, err)
	}
	// A client of our own, since ~/.testcontainers.properties outranks DOCKER_HOST.
	engine, err := client.New(client.FromEnv)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", endpoint, err)
	}
	provider.SetClient(oneImage{APIClient: engine, image: image})
	return provider, nil
}

func setenv(name, value string) (restore func()) {
	old, was := os.LookupEnv(name)
	_ = os.Setenv(name, value)
	if was {
		return func() { _ = os.Setenv(name, old) }
	}
	return func() { _ = os.Unsetenv(name) }
}

// oneImage answers testcontainers' questions about the image.
type oneImage struct {
	client.APIClient
	image string
}

// ImageInspect ignores a registry prefix that testcontainers may have added, which would start a pull, and hides the
// image's ports, which it would publish on every interface.
func (e oneImage) ImageInspect(ctx context.Context, _ string, options ...client.ImageInspectOption) (client.ImageInspectResult, error) {
	result, err := e.APIClient.ImageInspect(ctx, e.image, options...)
	if err == nil && result.Config != nil {
		result.Config.ExposedPorts = nil
	}
	return result, err
}
