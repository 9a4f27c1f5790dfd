package step_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

var platform = labspec.Target{Release: "mesh", Namespace: "platform", Prefix: "mesh-consul"}

// recorder stands in for helm and kubectl. It writes each call with its input to a file, and fails if that has the
// words in $REFUSE.
const recorder = `#!/bin/sh
echo "${0##*/} $*" >>"$CALLS"
case " $* " in *" -f - "* | *" exec "*) cat >>"$CALLS" ;; esac
case "$*" in
*"${REFUSE:-never}"*) exit 1 ;;
*history*) echo '[{"revision":3,"chart":"consul-1.4.10","app_version":"1.18.2"}]' ;;
*" get "*) echo found ;;
esac
`

// paste runs the one block of some actions in bash, and returns the calls that it made.
func paste(t *testing.T, actions string, environment ...string) (calls string, err error) {
	t.Helper()
	parts := parse(t, "["+actions+"]", anyCheck).Trigger.Parts(platform)
	if len(parts) != 1 || parts[0].Block == "" {
		t.Fatalf("want one block; have %+v", parts)
	}
	dir := t.TempDir()
	for _, tool := range []string{"helm", "kubectl"} {
		must(t, os.WriteFile(filepath.Join(dir, tool), []byte(recorder), 0o755))
	}
	shell := exec.Command("bash", "-c", parts[0].Block)
	shell.Env = append([]string{"PATH=" + dir + ":/usr/bin:/bin", "TMPDIR=" + dir, "CALLS=" + filepath.Join(dir, "calls")}, environment...)
	if out, failed := shell.CombinedOutput(); failed != nil {
		err = fmt.Errorf("%w: %s", failed, out)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "calls")) // absent if there was no call
	return string(text), err
}

const reinstall = "uninstall: {}, delete: persistentvolumeclaim component=server, helm: {values: {server: {storageClass: ((storage-class))}}}"

func TestABlockChangesNothingUntilItHasAllThatItNeeds(t *testing.T) {
	for why, environment := range map[string][]string{
		"STORAGE_CLASS":   nil,
		"exit status 1":   {"STORAGE_CLASS=fast", "REFUSE=show chart"},
		"exit status 1: ": {"STORAGE_CLASS=fast", "REFUSE=history"},
		"nothing matches": {"STORAGE_CLASS=fast", "REFUSE=get persistentvolumeclaim"},
	} {
		calls, err := paste(t, reinstall, environment...)
		if wantError(t, err, why); regexp.MustCompile(`install|delete`).MatchString(calls) {
			t.Errorf("with %q it ran:\n%s", environment, calls)
		}
	}
}

func TestABlockKeepsToTheUsersRelease(t *testing.T) {
	calls, err := paste(t, reinstall, "STORAGE_CLASS=fast")
	must(t, err)
	want := `(?s)helm -n platform get values mesh -o yaml\n.*helm -n platform uninstall mesh .*` +
		`kubectl -n platform delete persistentvolumeclaim -l component=server,release=mesh .*` +
		`helm -n platform install mesh hashicorp/consul --version 1.4.10 -f /\S+ .*storageClass: fast`
	if !regexp.MustCompile(want).MatchString(calls) {
		t.Errorf("have\n%s\nwant %s", calls, want)
	}
}

func TestTextReachesACommandUnchanged(t *testing.T) {
	const awkward = "a \"b\" $HOME `id` \\n EOF"
	calls, err := paste(t, "secret: {name: s, data: {k: '"+awkward+" ((token:root))'}}, exec: {pods: app=web, run: '"+awkward+" ((token:root))'}, "+
		"exec: {pods: app=web, run: '"+awkward+" alone'}", "TOKEN_ROOT=it's $secret")
	must(t, err)
	if want := awkward + " it's $secret"; !strings.Contains(calls, "-- sh -e\n"+want) || !strings.Contains(calls, awkward+" alone") || strings.Count(calls, "it's $secret") != 2 {
		t.Errorf("have\n%s\nwant %s", calls, want)
	}
}

func TestWhatNoCommandCanDoIsAnInstruction(t *testing.T) {
	actions := "[restart: deployment/a, agent: {host: vm, config: {token: ((token:root))}}, {instruction: Recreate your pods., deletePods: app=web}]"
	have := step.Shell(parse(t, actions, anyCheck).Trigger.Parts(platform))
	if !strings.Contains(have, "\n)\n# Give the agent on vm") || !strings.Contains(have, "<root ACL token>") || !strings.HasSuffix(have, "\n# Recreate your pods.") {
		t.Errorf("have\n%s", have)
	}
}

func (l *lab) RunBlock(_ context.Context, _ string, variables map[string]string) (access.Output, error) {
	l.ran = append(l.ran, fmt.Sprint("block with ", variables))
	return access.Output{}, nil
}

func TestAsPrintedRunsBlocksAndKeepsTheRestAsLabSteps(t *testing.T) {
	l, env := newLab(t)
	actions := parse(t, `[helm: {values: {a: "((host:vm))"}}, exec: {host: vm, run: "0"}]`, anyCheck).Trigger
	must(t, actions.DoAsPrinted(t.Context(), env, l.view))
	must(t, do(t, env, "helm: {}"))
	if want := []string{"block with map[HOST_VM:192.0.2.1]", "0"}; !slices.Equal(l.ran, want) || len(l.releases) != 1 || l.releases[0].Values["a"] != "192.0.2.1" {
		t.Errorf("ran %q, and then installed %+v", l.ran, l.releases)
	}
}
