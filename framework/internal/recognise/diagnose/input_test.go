package diagnose

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

func gzipped(t testing.TB, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(t, write(w, text), w.Close())
	return out.String()
}

// tarred and zipped take names and contents in turn.
func tarred(t testing.TB, files ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		must(t, w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))}), write(w, file[1]))
	}
	must(t, w.Close())
	return out.String()
}

// sizeFirst stores a file with its size in the header. The other methods put it after the data.
const sizeFirst = 0xffff

func zipped(t testing.TB, method uint16, files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		create, header := w.CreateHeader, &zip.FileHeader{Name: file[0], Method: method}
		if size := uint64(len(file[1])); method == sizeFirst {
			create = w.CreateRaw
			header = &zip.FileHeader{Name: file[0], CompressedSize64: size, UncompressedSize64: size, CRC32: crc32.ChecksumIEEE([]byte(file[1]))}
		}
		entry, err := create(header)
		must(t, err)
		must(t, write(entry, file[1]))
	}
	must(t, w.Close())
	return out.String()
}

// archives returns inputs by the source that their evidence should name.
func archives(t testing.TB) map[string]string {
	long := strings.Repeat(harmless, 100)
	return map[string]string{
		"in":                gzipped(t, harmless) + gzipped(t, rejected),
		"in/../tar.log":     tarred(t, "./a", long, "../tar.log", rejected),
		"in/tgz.log":        gzipped(t, tarred(t, "a", long, "tgz.log", rejected)),
		"in/d/deflated.log": zipped(t, zip.Deflate, "d/", "", "d/a", long, "d/deflated.log", rejected),
		"in/stored.log":     zipped(t, zip.Store, "empty", "", "a", long, "stored.log", rejected),
		"in/sized.log":      zipped(t, sizeFirst, "a", long, "sized.log", rejected),
		"in/b.zip/c.log":    zipped(t, zip.Store, "b.zip", zipped(t, zip.Store, "a", long, "c.log", rejected), "z", long),
		"in/b.zip/c.gz":     gzipped(t, tarred(t, "b.zip", zipped(t, zip.Deflate, "c.gz", gzipped(t, rejected)))),
		"in/odd name":       tarred(t, "odd\x1b[2J\nname", rejected),
	}
}

func TestArchives(t *testing.T) {
	for source, input := range archives(t) {
		if r := diagnose(t, input, ""); !slices.Equal(sources(r), []string{source}) || r.Unread != nil {
			t.Errorf("%s: have evidence from %q, unread %v", source, sources(r), r.Unread)
		}
	}
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestWhatCannotBeReadIsNamedAndTheRestIsSearched(t *testing.T) {
	half := func(archive string) string { return archive[:len(archive)/2] }
	files := []string{"a.log", rejected, "b.log", strings.Repeat(harmless, 100) + noise(50000)}
	deep := rejected
	for range deepest + 1 {
		deep = gzipped(t, deep)
	}
	for name, c := range map[string]struct{ input, source, reason string }{
		"xz":         {tarred(t, "b.xz", "\xfd7zXZ\x00", "a.log", rejected), "in/b.xz", "unpack it"},
		"too deep":   {tarred(t, "b.gz", deep, "a.log", rejected), "in/b.gz", "deep"},
		"encrypted":  {strings.Replace(zipped(t, zip.Store, "b", "?", "a.log", rejected), "\x14\x00\x14\x00\x08", "\x14\x00\x14\x00\x09", 1), "in/b", "encrypted"},
		"changed":    {strings.Replace(zipped(t, zip.Store, files...), "Synced", "synced", 1), "in/b.log", "checksum"},
		"half a tgz": {half(gzipped(t, tarred(t, files...))), "in/b.log", "truncated"},
		"half a zip": {tarred(t, "b.zip", half(zipped(t, zip.Deflate, files...)), "a.log", rejected), "in/b.zip", "truncated"},
	} {
		r := diagnose(t, c.input, "")
		if !slices.Equal(sources(r), []string{"in/a.log"}) || len(r.Unread) == 0 || r.Unread[0].Source != c.source || !strings.Contains(r.Unread[0].Reason, c.reason) {
			t.Errorf("%s: have evidence from %q, unread %v", name, sources(r), r.Unread)
		}
	}
	short := gzipped(t, rejected)
	if r := diagnose(t, short[:len(short)-4], ""); ranking(r) != onlyToken || len(r.Unread) != 1 {
		t.Errorf("a short truncated gzip: have %q, unread %v", ranking(r), r.Unread)
	}
}

func TestATgzCountsOnceTowardsTheDepth(t *testing.T) {
	nested := rejected
	for range deepest {
		nested = gzipped(t, tarred(t, "a", nested))
	}
	if r := diagnose(t, nested, ""); ranking(r) != onlyToken || r.Unread != nil {
		t.Errorf("have %q, unread %v", ranking(r), r.Unread)
	}
}

func TestAnArchiveThatUnpacksToTooMuchIsRefused(t *testing.T) {
	var inTar, inZip bytes.Buffer
	must(t, tar.NewWriter(&inTar).WriteHeader(&tar.Header{Name: "a", Size: 50 << 30}))
	index := zip.NewWriter(&inZip)
	for _, name := range []string{"a", "b"} {
		_, err := index.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 6 << 30})
		must(t, err)
	}
	must(t, index.Close())
	for _, declared := range []string{gzipped(t, inTar.String()), tarred(t, "a.log", harmless, "b.zip", inZip.String())} {
		if err := start(t).Read(t.Context(), "in", strings.NewReader(declared)); !errors.Is(err, errTooLarge) {
			t.Errorf("by its declared size: have %v", err)
		}
	}

	// A gzip declares none. Here a tar has ended, and the zeros after it go on.
	zeros := gzipped(t, strings.Repeat("\x00", 1<<20))
	d := start(t)
	err := d.Read(t.Context(), "in", strings.NewReader(gzipped(t, gzipped(t, tarred(t, "a.log", harmless))+strings.Repeat(zeros, 5000))))
	if !errors.Is(err, errTooLarge) || d.meter.unpacked > 2*freelyUnpacked {
		t.Errorf("have %v after %d bytes", err, d.meter.unpacked)
	}
}

func TestRunFolderGivesEvidenceFromLogs(t *testing.T) {
	folder := t.TempDir()
	must(t, os.Mkdir(filepath.Join(folder, "logs"), 0o700), os.Symlink("gone", filepath.Join(folder, "link")), os.Symlink(".", filepath.Join(folder, "loop")))
	for name, text := range map[string]string{
		"result.json": `{"formatVersion": 1, "text": "twin line"}`, "values.yaml": "# twin line", "logs/injector.log": rejected,
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	d := start(t)
	must(t, d.ReadPath(t.Context(), folder))
	if r := report(t, d, Given{}); !slices.Equal(sources(r), []string{filepath.ToSlash(folder) + "/logs/injector.log"}) || len(r.Unread) != 2 {
		t.Errorf("have evidence from %q, unread %v", sources(r), r.Unread)
	}
	if err := d.ReadPath(t.Context(), filepath.Join(folder, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path gives %v", err)
	}
}

// endless repeats a text.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestCancellingStopsAnEndlessInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if err := start(t).Read(ctx, "in", &endless{text: harmless}); !errors.Is(err, context.Canceled) {
		t.Errorf("have %v", err)
	}
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	const size = 16 << 20
	d := start(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(t, d.Read(t.Context(), "in", io.MultiReader(
		io.LimitReader(&endless{text: "one long line "}, size),
		io.LimitReader(&endless{text: rejected + harmless}, size),
	)))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/4 || ranking(report(t, d, Given{})) != onlyToken {
		t.Errorf("allocated %d bytes, and found %q", allocated, ranking(report(t, d, Given{})))
	}
}
