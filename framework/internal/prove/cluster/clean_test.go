package cluster

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/consul-repro/consul-repro/internal/cache"
	"github.com/consul-repro/consul-repro/internal/cache/cachetest"
)

// Any run on this engine may clean an orphan first, so these tests look at what remains, not at who removed it.

// idle starts a container with an anonymous volume, and returns the volume's name.
func idle(t *testing.T, name, network string, labels map[string]string) string {
	t.Helper()
	args := []string{"run", "--detach", "--name", name, "--network", network, "--volume", "/data", "--entrypoint", "sleep"}
	for key, value := range labels {
		args = append(args, "--label", key+"="+value)
	}
	run(t, append(args, consulImage(t).Ran, "600")...)
	return run(t, "inspect", "--format", "{{(index .Mounts 0).Name}}", name)
}

func TestCleanTakesOnlyOrphans(t *testing.T) {
	needEngine(t)
	elsewhere := newLab(t)
	t.Setenv("REPRODUCE_CACHE", cachetest.Dir(t))
	live, kept, orphan, folderless := newLab(t), newLab(t), newLab(t), newLab(t)
	must(t, kept.Keep(t.Context()))
	must(t, os.RemoveAll(folderless.owner.folder))

	volume := idle(t, orphan.Name+"-control-plane", orphan.Network, map[string]string{kindLabel: orphan.Name})
	idle(t, orphan.Name+"-vm", orphan.Network, orphan.Labels())
	// The user's own kind cluster, with a name like ours, and joined to the orphan's network.
	theirs := newName("theirs")
	idle(t, theirs, orphan.Network, map[string]string{kindLabel: theirs})
	t.Cleanup(func() { run(t, "rm", "--force", "--volumes", theirs) })
	stale, err := cache.Dir(labsFolder, newName("stale"))
	must(t, err)
	must(t, orphan.lock.Close())

	if _, _, err := Clean(t.Context(), []string{kept.Name, theirs}); !errors.Is(err, ErrUnknownLab) {
		t.Errorf("an unknown name gives %v", err)
	}
	var both errgroup.Group
	for range 2 {
		both.Go(func() error {
			_, stay, err := Clean(t.Context(), nil)
			if err == nil && !slices.Contains(stay, kept.Name) {
				return errors.New("the kept lab is not listed")
			}
			return err
		})
	}
	must(t, both.Wait())
	removed, _, err := Clean(t.Context(), []string{live.Name, kept.Name})
	if err == nil || !strings.Contains(err.Error(), live.Name+" is in use") || !slices.Contains(removed, kept.Name) {
		t.Errorf("naming a live lab and a kept one: removed %v, error %v", removed, err)
	}

	for lab, want := range map[*Cluster]string{live: "network folder", elsewhere: "network folder", folderless: "network", kept: "", orphan: ""} {
		if have := remains(t, lab); have != want {
			t.Errorf("%s: have %q, want %q", lab.Name, have, want)
		}
	}
	if run(t, "volume", "ls", "--quiet", "--filter", "name="+volume) != "" {
		t.Error("the orphan's anonymous volume remains")
	}
	if run(t, "inspect", "--format", "{{.State.Running}}", theirs) != "true" {
		t.Error("the user's container was stopped")
	}
	if _, err := os.Stat(stale); err == nil {
		t.Error("the stale folder remains")
	}
}

func TestCleanBesideNew(t *testing.T) {
	needEngine(t)
	done := make(chan struct{})
	var cleaner errgroup.Group
	cleaner.Go(func() error {
		for {
			if _, _, err := Clean(t.Context(), nil); err != nil {
				return err
			}
			select {
			case <-done:
				return nil
			default:
			}
		}
	})
	labs := []*Cluster{newLab(t), newLab(t), newLab(t), newLab(t)}
	close(done)
	must(t, cleaner.Wait())
	for _, lab := range labs {
		if have := remains(t, lab); have != "network folder" {
			t.Errorf("a new lab has only %q", have)
		}
	}
}

func TestCleanDoesNotClaimALabThatEndsMeanwhile(t *testing.T) {
	t.Setenv("REPRODUCE_CACHE", t.TempDir())
	labs, err := cache.Dir(labsFolder)
	must(t, err)
	ending, orphan := filepath.Join(labs, namePrefix+"ending"), filepath.Join(labs, namePrefix+"orphan")
	must(t, errors.Join(os.Mkdir(ending, 0o700), os.Mkdir(orphan, 0o700)))
	// The engine is asked after the folders have been listed. This one has nothing, and ends that lab.
	tools := t.TempDir()
	must(t, os.WriteFile(filepath.Join(tools, "docker"), []byte("#!/bin/sh\nrm -rf \"$ENDING\"\n"), 0o755))
	t.Setenv("ENDING", ending)
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))

	if removed, _, err := Clean(t.Context(), nil); err != nil || !slices.Equal(removed, []string{namePrefix + "orphan"}) {
		t.Errorf("have %q and %v", removed, err)
	}
}

func TestDeleteOfAFrozenNode(t *testing.T) {
	needEngine(t)
	if run(t, "info", "--format", "{{.CgroupVersion}}") != "1" {
		t.Skip("only on cgroup v1 does a frozen process outlast SIGKILL")
	}
	c := newLab(t)
	node := c.Name + "-control-plane"
	run(t, "run", "--detach", "--name", node, "--label", kindLabel+"="+c.Name, "--network", c.Network,
		"--privileged", "--cgroupns=private", "--entrypoint", "sleep", consulImage(t).Ran, "600")
	run(t, "exec", node, "sh", "-ec", `cd /sys/fs/cgroup/freezer; mkdir pod; sleep 600 >/dev/null 2>&1 &
echo $! >pod/cgroup.procs; echo FROZEN >pod/freezer.state`)
	must(t, c.Delete())
	if left := remains(t, c); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestOwnerWhoseLockCannotBeRead(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.list=^$")
	must(t, ended.Run())
	folder, dead := filepath.Join(t.TempDir(), "missing"), strconv.Itoa(ended.Process.Pid)
	for o, want := range map[owner]bool{
		{folder, thisMachine(), dead}:                      true,
		{folder, thisMachine(), strconv.Itoa(os.Getpid())}: false,
		{folder, thisMachine(), "1"}:                       false,
		{folder, "another machine", dead}:                  false,
	} {
		if o.gone() != want {
			t.Errorf("%+v: want gone = %v", o, want)
		}
	}
}
