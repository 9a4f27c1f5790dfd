package images

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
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

// openSaved opens the cached archive of an image under a tag, making it first if it is absent or cut short.
func openSaved(ctx context.Context, id, tag string) (*os.File, error) {
	match := imageID.FindStringSubmatch(id)
	if match == nil {
		return nil, fmt.Errorf("%q is not an image ID", id)
	}
	dir, err := cache.Dir("saved")
	if err != nil {
		return nil, err
	}
	unlock, err := lock(ctx, "save "+id)
	if err != nil {
		return nil, err
	}
	defer unlock()
	path := filepath.Join(dir, fmt.Sprintf("%s-%.6x.tar", match[1], sha256.Sum256([]byte(tag))))
	if file, _, err := openChecked(path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // only orders the evictions
		return file, nil
	}
	if err := save(ctx, id, tag, path); err != nil {
		return nil, err
	}
	defer evict(dir, maxSaved)
	return os.Open(path)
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

// save needs the image's lock, which is why its unfinished files can have fixed names.
func save(ctx context.Context, id, tag, path string) error {
	raw, partial := path+".raw", path+".partial"
	defer func() { _, _ = os.Remove(raw), os.Remove(partial) }()
	if err := create(raw, func(w io.Writer) error { return docker.Stream(ctx, nil, w, "save", id) }); err != nil {
		return err
	}
	saved, entry, err := openChecked(raw)
	if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }()
	entry.RepoTags = []string{tag}
	if err := create(partial, func(w io.Writer) error { return rewrite(ctx, saved, entry, w) }); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

func create(path string, fill func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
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
