package diagnose

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// deepest bounds archives within archives, since one can contain itself.
	deepest = 8
	// unreadKept bounds the inputs that are named as unread.
	unreadKept = 50
	// headLength is how much of an input decides its kind.
	headLength = 4096
)

// ReadPath searches a file, or every file under a directory. It fails only if the path itself cannot be opened or ctx
// ends; other inputs that cannot be read are named in the report.
func (d *Diagnosis) ReadPath(ctx context.Context, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.IsDir() {
		return d.Read(ctx, name, file)
	}
	// The separator makes the walk enter a directory that was named through a link.
	return filepath.WalkDir(name+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			err = d.readFile(ctx, name)
		}
		d.note(ctx, name, err)
		return ctx.Err()
	})
}

func (d *Diagnosis) readFile(ctx context.Context, name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		// Opening a pipe would block, and a link to a directory can loop.
		return errors.New("skipped: not a regular file")
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return d.read(ctx, filepath.ToSlash(name), file, 1)
}

// Read searches a stream: text in UTF-8 or UTF-16, or gzip, bzip2, tar or zip, which may hold more of the same.
// It fails only if ctx ends.
func (d *Diagnosis) Read(ctx context.Context, name string, r io.Reader) error {
	d.note(ctx, name, d.read(ctx, name, r, 0))
	return ctx.Err()
}

// ReadFiles searches texts by their names, such as those of a bundle.
func (d *Diagnosis) ReadFiles(ctx context.Context, files map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := d.Read(ctx, name, strings.NewReader(files[name])); err != nil {
			return err
		}
	}
	return nil
}

// read peels one layer off an input. Depth is 0 for one that the user named.
func (d *Diagnosis) read(ctx context.Context, name string, stream io.Reader, depth int) error {
	if depth > deepest {
		return fmt.Errorf("skipped: more than %d archives deep", deepest)
	}
	r := bufio.NewReaderSize(&stickyReader{ctx: ctx, r: stream}, 8*headLength)
	// An error here comes again after the bytes that precede it.
	head, _ := r.Peek(headLength)
	member := func(inner string, r io.Reader) {
		inner = name + "/" + strings.TrimPrefix(inner, "./")
		d.note(ctx, inner, d.read(ctx, inner, r, depth+1))
	}
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		inflated, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		return d.read(ctx, name, inflated, depth+1)
	case bytes.HasPrefix(head, []byte("BZh")) && len(head) > 10 && string(head[4:10]) == "1AY&SY":
		return d.read(ctx, name, bzip2.NewReader(r), depth+1)
	case bytes.HasPrefix(head, []byte(zipEntry)):
		return eachInZip(r, member)
	case len(head) > 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0:
		return eachInTar(r, member)
	case depth > 0 && d.ownRecord(name, head):
		return nil
	}
	text, err := asUTF8(r)
	if err != nil {
		return err
	}
	d.texts++
	return d.readText(safe(name), text)
}

func eachInTar(r io.Reader, visit func(name string, r io.Reader)) error {
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// Reading on lets the layer around this one check its checksum.
			_, err = io.Copy(io.Discard, r)
			return err
		}
		// A name is only ever printed, so no path is insecure.
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.FileInfo().Mode().IsRegular() {
			visit(header.Name, archive)
		}
	}
}

// ownRecord reports whether a file is the result or the values of one of our runs. They say what the run concluded
// and tried, and a diagnosis should rest on what the cluster said.
func (d *Diagnosis) ownRecord(name string, head []byte) bool {
	folder, base := path.Split(name)
	if base == "result.json" && bytes.Contains(head, []byte(`"formatVersion"`)) {
		d.runFolder = folder
		return true
	}
	return d.runFolder != "" && folder == d.runFolder && strings.HasPrefix(base, "values")
}

// note records why an input was not read to its end.
func (d *Diagnosis) note(ctx context.Context, name string, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	if len(d.unread) == unreadKept {
		d.omitted++
		return
	}
	reason := err.Error()
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		reason = onPath.Err.Error()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		reason = "truncated: searched as far as it goes"
	}
	d.unread = append(d.unread, Unread{Source: safe(name), Reason: safe(reason)})
}

// stickyReader ends when its context does, and repeats its first error, which bufio reports only once.
type stickyReader struct {
	ctx context.Context
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}
