package chart

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	fakeregistry "github.com/google/go-containerregistry/pkg/registry"
	"helm.sh/helm/v4/pkg/registry"
)

func TestDownloadsOnce(t *testing.T) {
	repo := newRepo(t, "0.49.4", "0.49.5")
	for _, source := range []Source{repo.online(), repo.online(), repo.offline()} {
		c := must(source.Load(t.Context(), "v0.49.4"))
		if c.Name != "0.49.4" || c.Origin != repo.URL+"/charts" {
			t.Errorf("have %s from %s", c.Name, c.Origin)
		}
	}
	_, err := repo.offline().Load(t.Context(), "0.49.5")
	wantError(t, err, ErrUnreachable, "not cached")
	if have := must(repo.offline().Versions(t.Context())); !slices.Equal(have, []string{"0.49.4"}) {
		t.Errorf("offline versions: have %v", have)
	}
	if have := repo.requests.Load(); have != 2 {
		t.Errorf("have %d requests, want the index and one archive", have)
	}
	_, err = Source{Repo: repo.URL + "/other", Offline: true}.Load(t.Context(), "0.49.4")
	wantError(t, err, ErrUnreachable, "not cached")
}

func TestLoadsAtOnceShareTheCache(t *testing.T) {
	repo := newRepo(t, "0.49.4")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, err := repo.online().Load(t.Context(), "0.49.4"); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if files := cached(); len(files) != 1 {
		t.Errorf("the cache holds %v, want one archive", files)
	}
}

func cached() []string {
	return must(filepath.Glob(filepath.Join(os.Getenv("REPRODUCE_CACHE"), "charts", "*", "*")))
}

func TestTruncatedCache(t *testing.T) {
	repo := newRepo(t, "0.49.4")
	must(repo.online().Load(t.Context(), "0.49.4"))
	write(t, cached()[0], "\x1f\x8b")
	_, err := repo.offline().Load(t.Context(), "0.49.4")
	wantError(t, err, nil, "is damaged")

	must(repo.online().Load(t.Context(), "0.49.4"))
	must(repo.offline().Load(t.Context(), "0.49.4"))

	write(t, cached()[0], "")
	repo.Close()
	_, err = repo.online().Load(t.Context(), "0.49.4")
	wantError(t, err, nil, "is damaged")
}

func TestFailedDownloadIsNotUnreachable(t *testing.T) {
	for _, test := range []struct{ file, content, words string }{
		{"consul-0.49.4.tgz", "", "404"},
		{"consul-0.49.4.tgz", "tampered", "digest"},
		{"index.yaml", "", "404"},
		{"index.yaml", "<html>Sign in</html>", "not a chart index"},
		{"index.yaml", "entries: {}", "no chart named consul"},
		{"index.yaml", "entries: {consul: [{version: 0.49.4, urls: [consul-0.49.5.tgz]}]}", "served chart 0.49.5"},
	} {
		t.Run(test.file+" "+test.words, func(t *testing.T) {
			repo := newRepo(t, "0.49.4", "0.49.5")
			if path := filepath.Join(repo.dir, test.file); test.content != "" {
				write(t, path, test.content)
			} else if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
			_, err := repo.online().Load(t.Context(), "0.49.4")
			wantError(t, err, nil, test.words)
			if files := cached(); len(files) > 0 {
				t.Errorf("the cache holds %v", files)
			}
		})
	}
}

func TestUnreachable(t *testing.T) {
	repo := newRepo(t)
	repo.Close()
	_, err := Source{Repo: strings.Replace(repo.URL, "//", "//user:hunter2@", 1)}.Load(t.Context(), "0.49.4")
	wantError(t, err, ErrUnreachable, "refused")
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the password shows in %q", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = repo.online().Load(ctx, "0.49.4")
	wantError(t, err, nil, "canceled")
}

func TestCredentialsReachTheRepositoryAndNoError(t *testing.T) {
	t.Setenv("REPRODUCE_CACHE", t.TempDir())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); !strings.HasSuffix(user+password, "hunter2") {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path != "/index.yaml" {
			w.WriteHeader(http.StatusGone)
		} else {
			_, _ = w.Write([]byte("entries: {consul: [{version: 0.49.4, urls: [consul.tgz]}]}"))
		}
	}))
	defer server.Close()
	for _, credentials := range []string{"user:hunter2@", "hunter2@"} {
		_, err := Source{Repo: strings.Replace(server.URL, "//", "//"+credentials, 1)}.Load(t.Context(), "0.49.4")
		if wantError(t, err, nil, "410 Gone"); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the secret shows in %q", err)
		}
	}
}

// A bucket may want its signature in the query of every request, and may label an archive as gzip-encoded.
func TestARepositoryInABucket(t *testing.T) {
	files := http.FileServer(http.Dir(newRepo(t, "0.49.4").dir))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("sig") != "hunter2" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		files.ServeHTTP(w, r)
	}))
	defer server.Close()
	if c, err := (Source{Repo: server.URL + "?sig=hunter2"}).Load(t.Context(), "0.49.4"); err != nil || c.Name != "0.49.4" {
		t.Errorf("have %v and %v", c, err)
	}
}

func TestAnOCIRegistryServesCharts(t *testing.T) {
	archives := newRepo(t, "1.9.10", "1.9.11")
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(fakeregistry.New(fakeregistry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	host := server.Listener.Addr().String()
	for _, version := range []string{"1.9.10", "1.9.11"} {
		archive := must(os.ReadFile(filepath.Join(archives.dir, "consul-"+version+".tgz")))
		must(must(registry.NewClient(registry.ClientOptPlainHTTP())).Push(archive, host+"/charts/consul:"+version))
	}

	source := Source{Repo: "oci://" + host + "/charts"}
	if c := must(source.Load(t.Context(), must(source.Resolve(t.Context(), "1.9.x")))); c.Name != "1.9.11" || c.Origin != source.Repo {
		t.Errorf("have %s from %s", c.Name, c.Origin)
	}
	_, err := source.Load(t.Context(), "1.9.9")
	wantError(t, err, ErrBadRef, "the nearest are 1.9.10, 1.9.11")
	_, err = Source{Repo: source.Repo + "/consul"}.Load(t.Context(), "1.9.11")
	wantError(t, err, nil, "/charts/consul/consul")

	server.Close()
	must(source.Load(t.Context(), "1.9.11"))
	_, err = source.Load(t.Context(), "1.9.10")
	wantError(t, err, ErrUnreachable, "refused")
}

func TestSilentServer(t *testing.T) {
	t.Setenv("REPRODUCE_CACHE", t.TempDir())
	defer func(old time.Duration) { patience = old }(patience)
	patience = 50 * time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	_, err := Source{Repo: server.URL}.Versions(t.Context())
	wantError(t, err, ErrUnreachable, "timeout awaiting")
}

func TestVersions(t *testing.T) {
	repo := newRepo(t, "1.10.0", "0.49.4", "1.2.0", "2.0.0-rc1", "0.49.10", "0.48.0")
	for _, source := range []Source{repo.online(), {Repo: repo.dir, Offline: true}} {
		want := []string{"0.48.0", "0.49.4", "0.49.10", "1.2.0", "1.10.0"}
		if have := must(source.Versions(t.Context())); !slices.Equal(have, want) {
			t.Errorf("%s: have %v, want %v", source.Repo, have, want)
		}
		if have := must(source.Load(t.Context(), "2.0.0-rc1")).Name; have != "2.0.0-rc1" {
			t.Errorf("%s: have chart %s", source.Repo, have)
		}
		_, err := source.Load(t.Context(), "1.0.0")
		wantError(t, err, ErrBadRef, "the nearest are 0.49.4, 0.49.10, 1.2.0, 1.10.0")
	}
}

func TestPathsAndBadRefs(t *testing.T) {
	repo := newRepo(t, "0.49.4")
	for ref, want := range map[string]string{
		"minimal":                    "minimal",
		"../../../../fixtures/chart": "minimal",
		"testdata/consul":            "0.1.0",
		filepath.Join(repo.dir, "consul-0.49.4.tgz"): "0.49.4",
	} {
		if have := must(Source{Offline: true}.Load(t.Context(), ref)).Name; have != want {
			t.Errorf("%s: have %s, want %s", ref, have, want)
		}
	}
	for _, test := range []struct{ repo, ref, words string }{
		{"", "latest", "a full version"},
		{"", "0.49", "a full version"},
		{"", "./absent", "no such file"},
		{"", "testdata", "Chart.yaml"},
		{"ftp://127.0.0.1/charts", "0.49.4", "http, https or oci"},
		{"absent", "0.49.4", "neither a URL nor a folder"},
		{"testdata", "0.49.4", "holds no archive"},
	} {
		_, err := Source{Repo: test.repo, Offline: true}.Load(t.Context(), test.ref)
		wantError(t, err, ErrBadRef, test.words)
	}
}
