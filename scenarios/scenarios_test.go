package scenarios_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/consul-repro/consul-repro/scenarios"
)

// A scenario that no test runs would never fail. Each is a package of its own, since go test gives each package ten
// minutes, and a small machine can need half of that for one trial.
func TestEveryScenarioHasItsTest(t *testing.T) {
	files, err := fs.Glob(scenarios.FS, "*/*/scenario.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenario is embedded: %v", err)
	}
	for _, file := range files {
		var s struct{ Core bool }
		data, err := scenarios.FS.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(data, &s)
		}
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		kind, name := "Others", path.Join(path.Dir(file), "scenario_test.go")
		if s.Core {
			kind = "Core"
		}
		test, call := "func Test"+kind+"(", "scenariotest.Run"+kind+`(t, ".")`
		if source, err := os.ReadFile(name); err != nil || !strings.Contains(string(source), test) || !strings.Contains(string(source), call) {
			t.Errorf("nothing runs %s: scenarios/%s needs a Test%s that calls %s", file, name, kind, call)
		}
	}
}
