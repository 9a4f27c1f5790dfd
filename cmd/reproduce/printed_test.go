//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"os/exec"
	"testing"
)

func TestThePrintedFixCuresAnotherReleaseAndSparesItsNeighbour(t *testing.T) {
	needEngine(t)
	t.Parallel()
	out, err := command("--scenario", "testdata/printed.yaml", "--chart", "minimal", "--release", "mesh", "-n", "platform", "--as-printed", "-o", "json").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%v\n%s%s", err, exit.Stderr, out)
	}
	var ran struct {
		AsPrinted bool
		Remedies  []struct{ Observed string }
	}
	must(t, errors.Join(err, json.Unmarshal(out, &ran)))
	if !ran.AsPrinted || len(ran.Remedies) != 1 || ran.Remedies[0].Observed != "fix" {
		t.Errorf("have %s", out)
	}
}
