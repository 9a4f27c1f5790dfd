package localimage

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/consul-repro/consul-repro/fixtures"
	"github.com/consul-repro/consul-repro/internal/docker"
)

// unwanted is left out of the Debian files. Docker copies /var for every new node.
var unwanted = []string{
	"./dev/", "./usr/share/man/", "./usr/share/info/", "./usr/share/locale/", "./var/cache/", "./var/lib/apt/", "./var/lib/dpkg/info/",
}

// build gathers the parts of an image side by side, and streams them into the engine as one layer.
func (b *builder) build(ctx context.Context, d definition) error {
	hash, err := d.hash()
	if err != nil {
		return err
	}
	var debian, binary string
	parts, partsCtx := errgroup.WithContext(ctx)
	parts.Go(func() (err error) { debian, err = b.bootstrap(partsCtx, d); return err })
	parts.Go(func() (err error) { binary, err = b.compile(partsCtx, d.program); return err })
	for _, p := range d.conda {
		parts.Go(func() error { return b.download(partsCtx, condaForge, p) })
	}
	if err := parts.Wait(); err != nil {
		return err
	}
	return b.step("assemble "+d.ref, func() error {
		// A file, not a pipe: the engine would take a stream that breaks between two entries for a whole image.
		layer, err := os.CreateTemp(b.work, "layer")
		if err != nil {
			return err
		}
		if err := errors.Join(b.writeLayer(tar.NewWriter(layer), d, debian, binary), layer.Close()); err != nil {
			return err
		}
		args := []string{"import", "--change", "LABEL " + hashLabel + "=" + hash}
		for _, instruction := range d.config {
			args = append(args, "--change", instruction)
		}
		_, err = docker.Run(ctx, append(args, layer.Name(), d.ref)...)
		return err
	})
}

func (b *builder) writeLayer(out *tar.Writer, d definition, debian, binary string) error {
	pause, err := d.copyDebian(out, debian)
	if err != nil {
		return err
	}
	err = walkFixtures(d.dir+"/files", func(name string, data []byte) error {
		mode := int64(0o644)
		if bytes.HasPrefix(data, []byte("#!")) { // embedding loses the mode
			mode = 0o755
		}
		return addFile(out, strings.TrimPrefix(name, d.dir+"/files/"), mode, data)
	})
	if err != nil {
		return err
	}
	compiled, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	if err := addFile(out, d.program.target, 0o755, compiled); err != nil {
		return err
	}
	for _, p := range d.conda {
		if err := p.unpack(filepath.Join(b.downloads, p.file), out); err != nil {
			return err
		}
	}
	if len(d.inner) > 0 {
		archive, err := innerArchive(d.inner, pause)
		if err != nil {
			return err
		}
		if err := addFile(out, "kind/images.tar", 0o644, archive); err != nil {
			return err
		}
	}
	return out.Close()
}

// copyDebian copies the wanted entries of a tar file, and returns the pause program if it is among them.
func (d definition) copyDebian(out *tar.Writer, file string) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var pause bytes.Buffer
	for in := tar.NewReader(f); ; {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			return pause.Bytes(), nil
		}
		if err != nil {
			return nil, err
		}
		if d.leavesOut(header.Name) {
			continue
		}
		content := io.Reader(in)
		if header.Name == "./usr/bin/catatonit" {
			content = io.TeeReader(in, &pause)
		}
		if err := out.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := io.Copy(out, content); err != nil {
			return nil, err
		}
	}
}

// leavesOut reports whether a Debian file is unwanted or replaced. The engine refuses a layer with a path in it twice.
func (d definition) leavesOut(name string) bool {
	own, err := fs.Stat(fixtures.FS, path.Join(d.dir, "files", name))
	return err == nil && !own.IsDir() || slices.ContainsFunc(unwanted, func(dir string) bool { return strings.HasPrefix(name, dir) })
}

func addFile(out *tar.Writer, name string, mode int64, data []byte) error {
	return addStream(out, name, mode, int64(len(data)), bytes.NewReader(data))
}

func addStream(out *tar.Writer, name string, mode, size int64, content io.Reader) error {
	if err := out.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: size}); err != nil {
		return err
	}
	_, err := io.Copy(out, content)
	return err
}
