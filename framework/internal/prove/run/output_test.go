package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

func TestAnOutputFolderLosesNoFile(t *testing.T) {
	for name, refused := range map[string]bool{"values.yaml": true, "result.json": true, "logs": true, "ticket.txt": false} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o644); err != nil {
			t.Fatal(err)
		}
		err := checkFolder(dir)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), name) {
			t.Errorf("a folder with %s: have %v, want refused to be %t", name, err, refused)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("a folder with %s now holds %v", name, entries)
		}
	}
}

func TestAFolderThatCannotBeWrittenIsRefusedBeforeTheRun(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := checkFolder(filepath.Join(file, "out")); err == nil || !strings.Contains(err.Error(), "cannot be written") {
		t.Errorf("have %v, want an error that says so", err)
	}
}

func TestAResultGoesToTheCacheWhenItsFolderFailsLater(t *testing.T) {
	t.Setenv("REPRODUCE_CACHE", t.TempDir())
	r := &runner{
		Options:  Options{Out: filepath.Join(t.TempDir(), "out")},
		scenario: &scenario.Scenario{ID: "any"},
		run:      &result.Run{Verdict: result.Reproduced, AsExpected: true},
		files:    map[string]string{"events.txt": "an event\n"},
	}
	if err := os.WriteFile(r.Out, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	r.save()
	for _, name := range []string{"events.txt", "result.json"} {
		if _, err := os.Stat(filepath.Join(r.run.Output, name)); err != nil {
			t.Error(err)
		}
	}
	if len(r.run.Notes) != 1 || !strings.Contains(r.run.Notes[0], r.Out) {
		t.Errorf("the notes do not name the folder that failed: %q", r.run.Notes)
	}
}
