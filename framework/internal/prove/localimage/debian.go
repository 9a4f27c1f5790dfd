package localimage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/consul-repro/consul-repro/fixtures"
)

const debianSuite = "bookworm"

// bootstrap returns a tar file of the image's Debian packages, after its set-up script.
func (b *builder) bootstrap(ctx context.Context, d definition) (string, error) {
	hash, err := hashOf(debianSuite+d.variant+d.hook, d.dir+"/packages", d.dir+"/setup.sh")
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%s.tar", path.Base(d.dir), hash)
	kept := filepath.Join(b.downloads, name)
	if _, err := os.Stat(kept); err == nil {
		return kept, nil
	}
	return kept, b.step("fetch Debian packages for "+d.ref, func() error {
		packages, err := fixtures.FS.ReadFile(d.dir + "/packages")
		if err != nil {
			return err
		}
		setup, err := fixtures.FS.ReadFile(d.dir + "/setup.sh")
		if err != nil {
			return err
		}
		partial := filepath.Join(b.work, name)
		// The script goes in as text: without root, mmdebstrap runs it as a user who cannot read the cache.
		err = run(ctx, b.work, nil, "mmdebstrap", "--variant="+d.variant,
			"--include="+strings.Join(strings.Fields(string(packages)), ","),
			"--dpkgopt=force-unsafe-io", "--"+d.hook+"-hook="+string(setup),
			debianSuite, partial, cmp.Or(os.Getenv("REPRODUCE_DEBIAN_MIRROR"), "http://deb.debian.org/debian"))
		if err != nil {
			return err
		}
		return os.Rename(partial, kept)
	})
}
