package vmclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"
)

// FollowLogs calls line for everything that the host's agents have printed and will print, with the engine's time for
// it. It returns nil when the host stops, and ctx's error when ctx ends.
func (h *Host) FollowLogs(ctx context.Context, line func(time.Time, string)) error {
	err := h.logs(ctx, true, line)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("read the log of %s: %w", h.name, err)
	}
	return nil
}

func (h *Host) logs(ctx context.Context, follow bool, line func(time.Time, string)) error {
	stream, err := h.engine.ContainerLogs(ctx, h.id,
		client.ContainerLogsOptions{ShowStdout: true, ShowStderr: true, Timestamps: true, Follow: follow})
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	plain, into := io.Pipe()
	go func() {
		_, err := stdcopy.StdCopy(into, into, stream)
		into.CloseWithError(err)
	}()
	for lines := bufio.NewReader(plain); ; {
		text, err := lines.ReadString('\n')
		stamp, rest, _ := strings.Cut(strings.TrimSuffix(text, "\n"), " ")
		if at, bad := time.Parse(time.RFC3339Nano, stamp); bad == nil {
			line(at, rest)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
