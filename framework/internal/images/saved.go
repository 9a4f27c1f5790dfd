package images

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/consul-repro/consul-repro/internal/cache"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// maxSaved bounds the cache of saved images.
const maxSaved = 3 << 30

var imageID = regexp.MustCompile(`^sha256:([0-9a-f]{64})$`)

// openSaved opens the cached output of docker save, making it first if it is absent or cut short.
func openSaved(ctx context.Context, id string) (*os.File, manifest, error) {
	match := imageID.FindStringSubmatch(id)
	if match == nil {
		return nil, manifest{}, fmt.Errorf("%q is not an image ID", id)
	}
	dir, err := cache.Dir("saved")
	if err != nil {
		return nil, manifest{}, err
	}
	unlock, err := lock(ctx, "save "+id)
	if err != nil {
		return nil, manifest{}, err
	}
	defer unlock()
	path := filepath.Join(dir, match[1]+".tar")
	if file, entry, err := openChecked(path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // only orders the evictions
		return file, entry, nil
	}
	if err := save(ctx, id, path); err != nil {
		return nil, manifest{}, err
	}
	defer evict(dir, maxSaved)
	return openChecked(path)
}

func openChecked(path string) (*os.File, manifest, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, manifest{}, err
	}
	entry, err := readManifest(file)
	if err != nil {
		return nil, manifest{}, errors.Join(err, file.Close())
	}
	return file, entry, nil
}

// save needs the image's lock, which is why the partial file can have a fixed name.
func save(ctx context.Context, id, path string) error {
	file, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(docker.Stream(ctx, nil, file, "save", id), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// evict removes the least recently used files beyond limit bytes, sparing those used in the last minute, which another
// process may be about to open. A reader that has a file open keeps it.
func evict(dir string, limit int64) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > limit && time.Since(file.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
