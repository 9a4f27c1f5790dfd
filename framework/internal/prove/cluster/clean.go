package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/internal/docker"
)

// ErrUnknownLab is a name given to Clean that no lab has.
var ErrUnknownLab = errors.New("no such lab")

// Clean removes the labs whose process is gone, and the kept labs that are named. It returns what it removed, and the
// kept labs that remain. It never removes a live lab. With an unknown name it removes nothing.
func Clean(ctx context.Context, named []string) (removed, kept []string, err error) {
	labs, err := findLabs(ctx)
	if err != nil {
		return nil, nil, err
	}
	names := slices.Sorted(maps.Keys(labs))
	for _, name := range named {
		if _, found := labs[name]; !found {
			return nil, nil, fmt.Errorf("%w: %q (labs: [%s])", ErrUnknownLab, name, strings.Join(names, " "))
		}
	}
	var problems []error
	for _, name := range names {
		o, asked := labs[name], slices.Contains(named, name)
		// In this order: an owner marks its lab as kept before it lets go.
		gone := o.gone()
		marker, err := list(ctx, "volume", "ls", "--quiet", "--filter", "label="+labLabel+"="+name)
		isKept := len(marker) > 0 || markedKept(o.folder)
		switch {
		case err != nil:
			return removed, kept, err
		case isKept && !asked:
			kept = append(kept, name)
		case gone && !isKept && hasEnded(ctx, name):
		case isKept || gone:
			bounded, cancel := uninterrupted(ctx)
			if err := remove(bounded, name, o.folder); err != nil {
				problems = append(problems, fmt.Errorf("remove %s: %w", name, err))
			} else {
				removed = append(removed, name)
			}
			cancel()
		case asked:
			problems = append(problems, fmt.Errorf("%s is in use by a run, which removes it when it ends (folder %s)", name, o.folder))
		}
	}
	return removed, kept, errors.Join(problems...)
}

// hasEnded reports whether nothing is left of a lab, as when its run has removed it since it was listed.
func hasEnded(ctx context.Context, name string) bool {
	labs, err := findLabs(ctx)
	_, left := labs[name]
	return err == nil && !left
}

// findLabs returns the owner of each lab that has left anything in this cache or in the engine.
func findLabs(ctx context.Context) (map[string]owner, error) {
	labs := map[string]owner{}
	err := withLabs(ctx, func(dir string) error {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() && strings.HasPrefix(entry.Name(), namePrefix) {
				labs[entry.Name()] = owner{folder: filepath.Join(dir, entry.Name())}
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	format := fmt.Sprintf("{{.Label %q}}\t{{.Label %q}}\t{{.Label %q}}\t{{.Label %q}}", labLabel, folderLabel, machineLabel, pidLabel)
	for _, command := range [][]string{{"ps", "--all"}, {"volume", "ls"}, {"network", "ls"}} {
		lines, err := list(ctx, append(command, "--filter", "label="+labLabel, "--format", format)...)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			if f := strings.Split(line, "\t"); len(f) == 4 && strings.HasPrefix(f[0], namePrefix) {
				labs[f[0]] = owner{folder: f[1], machine: f[2], pid: f[3]}
			}
		}
	}
	return labs, nil
}

// list runs a docker command and returns the lines of its output.
func list(ctx context.Context, args ...string) ([]string, error) {
	out, err := docker.Run(ctx, args...)
	if out == "" || err != nil {
		return nil, err
	}
	return strings.Split(out, "\n"), nil
}
