package scenario

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// testdata/released holds the scenario files of the first release, unchanged.
func TestEveryReleasedFileLoads(t *testing.T) {
	files, _ := filepath.Glob("testdata/released/*.yaml")
	if len(files) != 21 {
		t.Fatalf("have %d files, want 21", len(files))
	}
	for _, file := range files {
		catalog, err := LoadPath(file)
		if err != nil || catalog[0].ID+".yaml" != filepath.Base(file) || len(catalog[0].Remedies) == 0 {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestNamesFollowTheTarget(t *testing.T) {
	catalog, err := LoadPath("../../../../scenarios")
	if err != nil {
		t.Fatal(err)
	}
	target, _ := labspec.NewTarget("mesh", "platform", "")
	if catalog, err = catalog.For(target); err != nil {
		t.Fatal(err)
	}
	spelledOut := regexp.MustCompile(`[^-]consul-(server|client|connect-injector|bootstrap|ca-cert|dns)|-n default|release=consul|data-default-`)
	for _, s := range catalog {
		text, err := json.Marshal([]any{s.Confirm, s.Lab, s.Control, s.Fault, s.Trigger, s.Symptom, s.Healthy, s.Remedies})
		if name, _ := s.Values("minimal").Get("global.name"); err != nil || name != "mesh-consul" || spelledOut.Match(text) {
			t.Errorf("%s: global.name is %v, and it spells out %q (%v)", s.ID, name, spelledOut.Find(text), err)
		}
	}
}
