package vmclient

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"
)

// Exec runs a command as root. It returns the standard output followed by the standard error. A command that ran and
// failed gives an exit code and no error.
func (h *Host) Exec(ctx context.Context, argv ...string) (output string, exitCode int, err error) {
	if len(argv) == 0 {
		return "", 0, fmt.Errorf("exec on %s: no command is given", h.name)
	}
	if output, exitCode, err = h.exec(ctx, argv); err != nil {
		return "", 0, fmt.Errorf("exec on %s: %w", h.name, cmp.Or(ctx.Err(), err))
	}
	return output, exitCode, nil
}

func (h *Host) exec(ctx context.Context, argv []string) (output string, exitCode int, err error) {
	id, streams, err := h.attach(ctx, client.ExecCreateOptions{Cmd: argv})
	if err != nil {
		return "", 0, err
	}
	defer streams.Close()
	defer context.AfterFunc(ctx, streams.Close)()
	var stdout, stderr bytes.Buffer
	if _, err := stdcopy.StdCopy(&stdout, &stderr, streams.Reader); err != nil {
		return "", 0, err
	}
	// The output can end before the command does.
	for {
		state, err := h.engine.ExecInspect(ctx, id, client.ExecInspectOptions{})
		if err != nil || !state.Running {
			return stdout.String() + stderr.String(), state.ExitCode, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// attach starts a command, and returns its id and its streams.
func (h *Host) attach(ctx context.Context, command client.ExecCreateOptions) (string, *client.HijackedResponse, error) {
	command.AttachStdout, command.AttachStderr = true, true
	created, err := h.engine.ExecCreate(ctx, h.id, command)
	if err != nil {
		return "", nil, err
	}
	attached, err := h.engine.ExecAttach(ctx, created.ID, client.ExecAttachOptions{})
	return created.ID, &attached.HijackedResponse, err
}

// shell runs a script with args as $1 and on. A failure is an error that holds the output.
func (h *Host) shell(ctx context.Context, script string, args ...string) (string, error) {
	out, code, err := h.Exec(ctx, append([]string{"sh", "-ec", script, "sh"}, args...)...)
	if err == nil && code != 0 {
		err = errors.New(cmp.Or(strings.TrimSpace(out), fmt.Sprintf("exit status %d", code)))
	}
	return out, err
}

// WriteFile writes a file at an absolute path, and makes its folders.
func (h *Host) WriteFile(ctx context.Context, path string, data []byte) error {
	if !strings.HasPrefix(path, "/") {
		return fmt.Errorf("write %s on %s: the path must be absolute", path, h.name)
	}
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	err := files.WriteHeader(&tar.Header{Name: path, Mode: 0o644, Size: int64(len(data))})
	if err == nil {
		_, err = files.Write(data)
	}
	if err = errors.Join(err, files.Close()); err == nil {
		_, err = h.engine.CopyToContainer(ctx, h.id, client.CopyToContainerOptions{DestinationPath: "/", Content: &archive})
	}
	if err != nil {
		return fmt.Errorf("write %s on %s: %w", path, h.name, err)
	}
	return nil
}

// ReadFile returns a file's content.
func (h *Host) ReadFile(ctx context.Context, path string) ([]byte, error) {
	out, err := h.shell(ctx, `cat -- "$1"`, path)
	if err != nil {
		return nil, fmt.Errorf("read %s on %s: %w", path, h.name, err)
	}
	return []byte(out), nil
}
