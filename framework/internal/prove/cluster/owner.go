package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/consul-repro/consul-repro/internal/cache"
)

const (
	namePrefix = "repro-"

	labLabel     = "consul-repro.lab"
	folderLabel  = "consul-repro.folder"
	machineLabel = "consul-repro.machine"
	pidLabel     = "consul-repro.pid"
	// kindLabel is on the nodes, which take no label of ours.
	kindLabel = "io.x-k8s.kind.cluster"

	labsFolder = "labs"
	lockFile   = "lock"
	keptFile   = "kept"
)

// owner is the process that made a lab. While it lives it holds the lock in the lab's folder.
type owner struct {
	folder  string
	machine string
	pid     string
}

func (o owner) labels(name string) map[string]string {
	return map[string]string{labLabel: name, folderLabel: o.folder, machineLabel: o.machine, pidLabel: o.pid}
}

// thisMachine names the space in which a process id has meaning. Containers can share an engine and a host name.
func thisMachine() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return host + namespace
}

// claim makes a lab's folder and takes its lock.
func claim(ctx context.Context, name string) (me owner, lock *flock.Flock, err error) {
	err = withLabs(ctx, func(labs string) error {
		me = owner{folder: filepath.Join(labs, name), machine: thisMachine(), pid: strconv.Itoa(os.Getpid())}
		if err := os.Mkdir(me.folder, 0o700); err != nil {
			return err
		}
		lock = flock.New(filepath.Join(me.folder, lockFile))
		return lock.Lock()
	})
	return me, lock, err
}

// withLabs gives do the folder of all labs to itself, so that Clean never sees a new folder before it is locked.
func withLabs(ctx context.Context, do func(labs string) error) error {
	labs, err := cache.Dir(labsFolder)
	if err != nil {
		return err
	}
	lock := flock.New(labs + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return errors.Join(do(labs), lock.Close())
}

// gone reports whether the owner has certainly ended or let go. In doubt it has not.
func (o owner) gone() bool {
	// A shared lock, so that two cleaners do not take each other for the owner.
	probe := flock.New(filepath.Join(o.folder, lockFile), flock.SetFlag(os.O_RDONLY))
	if free, err := probe.TryRLock(); err == nil {
		_ = probe.Close()
		return free
	}
	// The folder is another user's, on another machine, or deleted.
	if o.pid == "" {
		_, err := os.Stat(probe.Path())
		return errors.Is(err, os.ErrNotExist)
	}
	pid, err := strconv.Atoi(o.pid)
	if err != nil || pid <= 0 || o.machine != thisMachine() {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// markKept protects the folder from a Clean that talks to another engine, and so sees no marker volume.
func markKept(folder string) error { return os.WriteFile(filepath.Join(folder, keptFile), nil, 0o600) }

func markedKept(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, keptFile))
	return err == nil
}
