package lab

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/consul-repro/consul-repro/internal/docker"
)

// Verify reports a node or host that is not running, or an engine that does not answer.
func (l *Lab) Verify(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("the engine gave no answer in 30s"))
	defer cancel()
	out, err := docker.Run(ctx, append([]string{"inspect", "--format", "{{.Name}} {{.State.Status}} {{.RestartCount}}"}, l.containers()...)...)
	if err != nil {
		return err
	}
	for line := range strings.Lines(out) {
		name, state, _ := strings.Cut(strings.Trim(line, "/\n"), " ")
		if state != "running 0" {
			return fmt.Errorf("container %s has not stayed up (state and restarts: %s)", name, state)
		}
	}
	return nil
}

// guard calls fail as soon as a container stops, and within a minute if the engine goes silent.
func (l *Lab) guard(ctx context.Context, fail func(error)) {
	for _, container := range l.containers() {
		l.background.Go(func() {
			code, err := docker.Run(ctx, "wait", container)
			if err == nil {
				err = fmt.Errorf("container %s stopped (exit status %s)", container, code)
			}
			if ctx.Err() == nil {
				fail(err)
			}
		})
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(15 * time.Second):
		}
		if err := l.Verify(ctx); err != nil && ctx.Err() == nil {
			fail(err)
		}
	}
}
