package cli

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/scenarios"
)

func TestBadUsageIsNeverAnAnswer(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"empty.log": "", "blank.log": " \r\n\n", "logs.xz": "\xfd7zXZ\x00"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"--scenario lost-quorum --scenario acl-token-deleted":           `it already is "lost-quorum"`,
		"lint --chart 1.4.10 --chart 1.9.11":                            `it already is "1.4.10"`,
		"check --chart minimal --scenario lost-quorum --source nowhere": "--source wants a git clone",
		"diagnose empty.log blank.log":                                  "the input is empty",
		"diagnose logs.xz":                                              "logs.xz: skipped: xz is not read",
	} {
		says(t, line, result.ExitUsage, want)
	}
	if flag, command := says(t, "--version", result.ExitOK, "reproduce "), says(t, "version", result.ExitOK); flag != command {
		t.Errorf("--version says %q, and version %q", flag, command)
	}
}

func TestAMistypedRepositoryKeepsItsPassword(t *testing.T) {
	for _, repo := range []string{
		"me:LEAK@charts.invalid/x", "https:/me:LEAK@charts.invalid", "https//me:LEAK@charts.invalid", "htps://me:LEAK@charts.invalid", "https://me:12/LEAK@charts.invalid",
	} {
		var out strings.Builder
		a := &app{builtin: scenarios.FS, stdout: &out, stderr: &out}
		if code := a.main(t.Context(), []string{"lint", "--offline", "--chart", "1.4.10", "--chart-repo", repo}); code != result.ExitUsage || strings.Contains(out.String(), "LEAK") {
			t.Errorf("%s: have exit %d and %s", repo, code, &out)
		}
	}
}

func TestAReaderThatLeavesIsNoError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	var stderr strings.Builder
	if code := (&app{builtin: scenarios.FS, stdout: tolerantPipe{writer}, stderr: &stderr}).main(t.Context(), []string{"list"}); code != result.ExitOK {
		t.Errorf("have exit %d and %s", code, &stderr)
	}
}

// interruptingReader presses Ctrl-C when it is read, and then waits as a quiet `kubectl logs -f` does.
type interruptingReader struct {
	interrupt func()
	testOver  <-chan struct{}
}

func (r interruptingReader) Read([]byte) (int, error) {
	r.interrupt()
	<-r.testOver
	return 0, io.EOF
}

func TestAnInterruptedDiagnosisPrintsTheMatchesSoFar(t *testing.T) {
	const line = `[ERROR] open /consul/data/node-id: permission denied retry_join="provider=aws secret_access_key=wJalrLEAK"` + "\n"
	ctx, interrupt := context.WithCancel(t.Context())
	var out strings.Builder
	stdin := io.MultiReader(strings.NewReader(line), interruptingReader{interrupt, t.Context().Done()})
	code := (&app{builtin: scenarios.FS, stdin: stdin, stdout: &out, stderr: &out}).main(ctx, []string{"diagnose"})
	if code != result.ExitInterrupted || !strings.Contains(out.String(), "data-dir-permission") || strings.Contains(out.String(), "LEAK") {
		t.Errorf("have exit %d and\n%s", code, &out)
	}
}

func TestAPrintedCommandKnowsTheCatalogue(t *testing.T) {
	t.Chdir(t.TempDir())
	says(t, "new servers-gone --dir kb", result.ExitOK)
	replaceIn(t, "kb/servers-gone/scenario.yaml", "signatures:\n", "signatures:\n  own: {match: our own words, strength: strong, message: our own words}\n")
	if err := os.WriteFile("a.log", []byte("our own words\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	says(t, "diagnose --catalog kb a.log", result.ExitOK, "reproduce --catalog kb --scenario servers-gone")
}
