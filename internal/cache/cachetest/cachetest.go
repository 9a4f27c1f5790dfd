// Package cachetest gives tests a cache that a lab can use.
package cachetest

import (
	"os"
	"testing"
)

// Dir returns an empty folder, which is removed when the test ends. It lies in the user's cache folder and not in
// t.TempDir, because an engine in a virtual machine, such as colima's, may be able to mount only the home folder.
func Dir(t *testing.T) string {
	t.Helper()
	parent, err := os.UserCacheDir()
	if err == nil {
		err = os.MkdirAll(parent, 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp(parent, "consul-repro-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
	})
	return dir
}
