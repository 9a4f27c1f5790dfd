//go:build unix

package kindprocess

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
)

var request = Request{Name: "lab", Config: &v1alpha4.Cluster{}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withDocker returns an environment in which the docker command is a script.
func withDocker(t *testing.T, script string) []string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "docker"), []byte("#!/bin/sh\n"+script), 0o700))
	return []string{"PATH=" + dir + ":/usr/bin:/bin"}
}

func TestKindSeesOnlyTheGivenEnvironment(t *testing.T) {
	t.Setenv("OURS", "leaked")
	env := append(withDocker(t, `echo "saw [$OURS] [$GIVEN]"; exit 1`), "GIVEN=given")
	if err := StartNodes(t.Context(), request, env); err == nil || !strings.Contains(err.Error(), "saw [] [given]") {
		t.Errorf("have %v, want the words of the failed docker command", err)
	}
}

// hangingDocker returns an environment whose docker command hangs, and two functions: one waits until that command
// runs, and the other until it has died.
func hangingDocker(t *testing.T) (env []string, running, dead func()) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	var pipe *os.File
	running = func() {
		var err error
		pipe, err = os.Open(path)
		must(t, err)
	}
	dead = func() {
		began := time.Now()
		_, err := io.ReadAll(pipe)
		must(t, errors.Join(err, pipe.Close()))
		if time.Since(began) > 30*time.Second {
			t.Error("the docker command ran to its end")
		}
	}
	return withDocker(t, "exec sleep 60 3>"+path), running, dead
}

func TestKindEndsWithItsContext(t *testing.T) {
	env, running, dead := hangingDocker(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	stop, ended := errors.New("told to stop"), make(chan error)
	go func() { ended <- StartNodes(ctx, request, env) }()
	running()
	cancel(stop)
	dead()
	if err := <-ended; !errors.Is(err, stop) {
		t.Errorf("have %v, want %v", err, stop)
	}
}

func TestKindDiesWithItsParent(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		t.Fatal(StartNodes(t.Context(), request, os.Environ()))
	}
	env, running, dead := hangingDocker(t)
	program, err := os.Executable()
	must(t, err)
	parent := exec.Command(program, "-test.run", t.Name())
	parent.Env = append([]string{"BE_THE_PARENT=1"}, env...)
	must(t, parent.Start())
	running()
	must(t, parent.Process.Kill())
	_ = parent.Wait()
	dead()
}
