package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFind(t *testing.T) {
	catalog := Catalog{mustParse(t, edited("id: small", "id: acl-token-deleted")), mustParse(t, edited("id: small", "id: cni-no-hostport"))}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(small), 0o644); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{"cni-no-hostport": "cni-no-hostport", dir: "small", filepath.Join(dir, FileName): "small"} {
		if s, err := catalog.Find(ref); err != nil || s.ID != want {
			t.Errorf("%s: have %v and %v, want %s", ref, s, err, want)
		}
	}
	for ref, want := range map[string]string{
		"acl-token-delted": `did you mean "acl-token-deleted"?`,
		"CNI-no-hostport":  `did you mean "cni-no-hostport"?`,
		"hostport":         `did you mean "cni-no-hostport"?`,
		"zzz":              "`reproduce list` shows them",
		"absent.yaml":      "absent.yaml",
		t.TempDir():        "holds no scenario.yaml",
	} {
		if _, err := catalog.Find(ref); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: have %v, want %q", ref, err, want)
		}
	}
}

func TestATreeReportsEveryFile(t *testing.T) {
	_, err := LoadFS(fstest.MapFS{
		"a/scenario.yaml": {Data: []byte(small)},
		"b/scenario.yml":  {Data: []byte(small)},
		"c/scenario.yaml": {Data: []byte(edited("title:", "titel:"))},
		"d/scenario.yaml": {Data: []byte(strings.Repeat("#", 2<<20))},
		"d/values.yaml":   {Data: []byte("not: a scenario")},
	}, "kb")
	have := filepath.ToSlash(fmt.Sprint(err))
	wants := []string{`kb/b/scenario.yml:1:1: the id "small" is taken by kb/a/scenario.yaml`, "kb/c/scenario.yaml:3:1:", "kb/d/scenario.yaml:1:1: the file is larger"}
	for _, want := range wants {
		if !strings.Contains(have, want) || strings.Count(have, "\n") != len(wants)-1 {
			t.Errorf("have\n%s\nwant %d lines, with %q", have, len(wants), want)
		}
	}
}

func TestAScenarioThatIsGivenTwiceIsNotSaidToClashWithItself(t *testing.T) {
	catalog, err := LoadFS(fstest.MapFS{"a/scenario.yaml": {Data: []byte(small)}}, "kb")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := catalog.With(catalog); !strings.Contains(fmt.Sprint(err), "is built in, or its folder was given twice") {
		t.Errorf("have %v", err)
	}
}
