package localimage

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/consul-repro/consul-repro/fixtures"
)

// program is a Go command, compiled in a module of its own whose go.mod and go.sum are fixtures.
type program struct {
	name   string
	pkg    string
	target string // its path in the image
}

func (p program) pin(extension string) string { return "images/" + p.name + "." + extension }

// compile returns the path of the compiled program.
func (b *builder) compile(ctx context.Context, p program) (string, error) {
	dir := filepath.Join(b.work, p.name)
	binary := filepath.Join(dir, p.name)
	return binary, b.step("compile "+p.name+" (minutes, the first time)", func() error {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
		for _, extension := range []string{"mod", "sum"} {
			data, err := fixtures.FS.ReadFile(p.pin(extension))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, "go."+extension), data, 0o600); err != nil {
				return err
			}
		}
		env := []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64", "GOWORK=off", "GOFLAGS=-buildvcs=false"}
		return run(ctx, dir, env, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, p.pkg)
	})
}

// run runs a build tool. An error ends with the tool's last words.
func run(ctx context.Context, dir string, env []string, tool string, args ...string) error {
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	interruptOnCancel(cmd)
	cmd.WaitDelay = 30 * time.Second
	out, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return fmt.Errorf("%s: %w\n%s", tool, err, strings.Join(lines[max(0, len(lines)-15):], "\n"))
}
