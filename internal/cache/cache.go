// Package cache names the one folder in which the program keeps things between runs.
package cache

import (
	"fmt"
	"os"
	"path/filepath"
)

// Dir returns a folder under REPRODUCE_CACHE, or under the user's cache directory, and creates it.
func Dir(parts ...string) (string, error) {
	root := os.Getenv("REPRODUCE_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder (set REPRODUCE_CACHE): %w", err)
		}
		root = filepath.Join(user, "consul-repro")
	}
	dir, err := filepath.Abs(filepath.Join(append([]string{root}, parts...)...))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("cache folder (REPRODUCE_CACHE names another): %w", err)
	}
	return dir, nil
}
