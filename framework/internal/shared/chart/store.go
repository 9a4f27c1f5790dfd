package chart

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/consul-repro/consul-repro/internal/cache"
)

var errNotCached = errors.New("not cached")

// store is the folder that caches one repository. A file is named VERSION_DIGEST.tgz, so that one rename publishes
// both the archive and the means to check it, and processes need no lock.
type store string

func openStore(repo string) (store, error) {
	dir, err := cache.Dir("charts", digest([]byte(repo))[:16])
	return store(dir), err
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (s store) path(version string, data []byte) string {
	return filepath.Join(string(s), version+"_"+digest(data)+".tgz")
}

// list maps each cached version to its files. An unreadable folder is an empty cache.
func (s store) list() map[string][]string {
	entries, _ := os.ReadDir(string(s))
	files := map[string][]string{}
	for _, entry := range entries {
		if version, _, ok := strings.Cut(entry.Name(), "_"); ok && isVersion(version) {
			files[version] = append(files[version], filepath.Join(string(s), entry.Name()))
		}
	}
	return files
}

func (s store) read(version string) ([]byte, error) {
	problem := errNotCached
	for _, path := range s.list()[version] {
		if data, err := os.ReadFile(path); err == nil && path == s.path(version, data) {
			return data, nil
		}
		problem = fmt.Errorf("the cached chart %s is damaged", path)
	}
	return nil, problem
}

func (s store) write(version string, data []byte) error {
	file, err := os.CreateTemp(string(s), "partial-")
	if err != nil {
		return fmt.Errorf("chart cache (REPRODUCE_CACHE names another folder): %w", err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), s.path(version, data))
	}
	if err != nil {
		return fmt.Errorf("chart cache (REPRODUCE_CACHE names another folder): %w", err)
	}
	return nil
}
