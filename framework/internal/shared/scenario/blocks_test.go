package scenario

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// builtInBlocks returns every block that a built-in remedy prints, for the release mesh in the namespace platform.
func builtInBlocks(t *testing.T) map[string]string {
	t.Helper()
	catalog, err := LoadPath("../../../../scenarios")
	if err == nil {
		catalog, err = catalog.For(labspec.Target{Release: "mesh", Namespace: "platform", Prefix: "mesh-consul"})
	}
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string]string{}
	for _, s := range catalog {
		for _, remedy := range s.Remedies {
			for _, chart := range []string{"minimal", "0.49.4", "2.0.3"} {
				for _, part := range remedy.Parts(chart, s.Target) {
					if part.Block != "" {
						blocks[part.Block] = s.ID + ": " + remedy.Name
					}
					if regexp.MustCompile(`delete (persistentvolumeclaim|secret)`).MatchString(part.Block) && !remedy.DestroysData {
						t.Errorf("%s: %s deletes data, and has no warning", s.ID, remedy.Name)
					}
				}
			}
		}
	}
	if len(blocks) < 20 {
		t.Fatalf("have only %d blocks", len(blocks))
	}
	return blocks
}

func TestPrintedBlocksKeepToOneRelease(t *testing.T) {
	call := regexp.MustCompile(`\b(?:kubectl|helm) [^|\n]*`)
	safe := regexp.MustCompile(`^(?:kubectl -n (?:platform|kube-system) |helm -n platform [a-z ]+ mesh |helm show chart |helm version )`)
	for block, remedy := range builtInBlocks(t) {
		for _, command := range call.FindAllString(block, -1) {
			selects := strings.Contains(command, " -l ") || strings.Contains(command, " --all")
			if !safe.MatchString(command) || selects && !strings.Contains(command, "release=mesh") {
				t.Errorf("%s: %s", remedy, command)
			}
		}
	}
}

func TestPrintedBlocksAreValidShell(t *testing.T) {
	checkers := [][]string{{"bash", "-n"}}
	// make unit supplies it.
	if shellcheck := os.Getenv("SHELLCHECK"); shellcheck != "" {
		checkers = append(checkers, []string{shellcheck, "--shell", "bash", "--exclude", "SC2016", "-"})
	}
	for block, remedy := range builtInBlocks(t) {
		for _, checker := range checkers {
			command := exec.Command(checker[0], checker[1:]...)
			command.Stdin = strings.NewReader(block + "\n")
			if out, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s: %s: %v\n%s", remedy, checker[0], err, out)
			}
		}
	}
}
