package chart

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// testRepo is a chart repository on loopback, with an empty cache in front of it.
type testRepo struct {
	*httptest.Server
	dir      string
	requests atomic.Int32
}

func newRepo(t *testing.T, versions ...string) *testRepo {
	t.Helper()
	t.Setenv("REPRODUCE_CACHE", t.TempDir())
	repo := &testRepo{dir: t.TempDir()}
	index := "apiVersion: v1\nentries:\n  vault: [{version: 9.9.9, urls: [vault.tgz]}]\n  consul:\n"
	for _, version := range versions {
		loaded := must(loader.Load("testdata/consul"))
		loaded.Metadata.Version = version
		path := must(chartutil.Save(loaded, repo.dir))
		index += fmt.Sprintf("  - {version: %s, digest: %q, urls: [%s]}\n", version, digest(must(os.ReadFile(path))), filepath.Base(path))
	}
	write(t, filepath.Join(repo.dir, "index.yaml"), index)
	files := http.StripPrefix("/charts", http.FileServer(http.Dir(repo.dir)))
	repo.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		repo.requests.Add(1)
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(repo.Close)
	return repo
}

func (r *testRepo) online() Source  { return Source{Repo: r.URL + "/charts/"} }
func (r *testRepo) offline() Source { return Source{Repo: r.URL + "/charts", Offline: true} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// wantError checks the words of an error and which sentinel, if any, it carries.
func wantError(t *testing.T, err, sentinel error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("have error %v, want one with %q", err, words)
	}
	for _, candidate := range []error{ErrBadRef, ErrUnreachable} {
		if have := errors.Is(err, candidate); have != errors.Is(sentinel, candidate) {
			t.Errorf("errors.Is(%q, %q) = %t", err, candidate, have)
		}
	}
}
