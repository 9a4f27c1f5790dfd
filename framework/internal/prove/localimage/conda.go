package localimage

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

const condaForge = "https://conda.anaconda.org/conda-forge/linux-64/"

// condaPackage is a conda-forge archive, some of whose programs go into one folder of the image.
type condaPackage struct {
	file     string
	sha256   string
	target   string
	programs []string
}

// download makes sure that the downloads folder holds the package, with the pinned checksum.
func (b *builder) download(ctx context.Context, channel string, p condaPackage) error {
	kept := filepath.Join(b.downloads, p.file)
	if p.verify(kept) == nil {
		return nil
	}
	return b.step("download "+p.file, func() error {
		partial := filepath.Join(b.work, p.file)
		if err := fetch(ctx, channel+p.file, partial); err != nil {
			return err
		}
		if err := p.verify(partial); err != nil {
			return err
		}
		return os.Rename(partial, kept)
	})
}

func fetch(ctx context.Context, url, file string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: 15 * time.Minute}).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", url, response.Status)
	}
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, response.Body)
	return errors.Join(err, out.Close())
}

func (p condaPackage) verify(file string) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, in); err != nil {
		return err
	}
	if have := fmt.Sprintf("%x", sum.Sum(nil)); have != p.sha256 {
		return fmt.Errorf("have sha256 %s, want %s", have, p.sha256)
	}
	return nil
}

// unpack adds the package's programs to out. A .conda file is a zip that holds a pkg-*.tar.zst.
func (p condaPackage) unpack(file string, out *tar.Writer) error {
	if stem, isZip := strings.CutSuffix(p.file, ".conda"); isZip {
		archive, err := zip.OpenReader(file)
		if err != nil {
			return err
		}
		defer func() { _ = archive.Close() }()
		packed, err := archive.Open("pkg-" + stem + ".tar.zst")
		if err != nil {
			return err
		}
		plain, err := zstd.NewReader(packed)
		if err != nil {
			return err
		}
		defer plain.Close()
		return p.copyPrograms(tar.NewReader(plain), out)
	}
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	return p.copyPrograms(tar.NewReader(bzip2.NewReader(in)), out)
}

func (p condaPackage) copyPrograms(in *tar.Reader, out *tar.Writer) error {
	for missing := slices.Clone(p.programs); len(missing) > 0; {
		header, err := in.Next()
		if err != nil {
			return fmt.Errorf("look for %s in %s: %w", strings.Join(missing, ", "), p.file, err)
		}
		if i := slices.Index(missing, header.Name); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
			if err := addStream(out, path.Join(p.target, path.Base(header.Name)), 0o755, header.Size, in); err != nil {
				return err
			}
		}
	}
	return nil
}
