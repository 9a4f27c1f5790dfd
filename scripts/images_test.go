// Package scripts_test tests the set-up scripts against servers on loopback.
package scripts_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestImagesAreBuiltOnlyWhereThePublishedOnesAreOutOfReach(t *testing.T) {
	const down = 0
	for name, c := range map[string]struct {
		charts, registry int
		offline, build   string
		noCommand, fails bool
		want             string
	}{
		"both answer":         {charts: 200, registry: 401, want: "offline=\n"},
		"offline is false":    {charts: 206, registry: 200, offline: "0", want: "offline=0\n"},
		"no registry":         {charts: 200, registry: down, want: "images build\noffline=1\n"},
		"a proxy refuses":     {charts: 403, registry: 403, want: "images build\noffline=1\n"},
		"no chart repository": {charts: down, registry: 401, want: "images build\noffline=\n"},
		"neither":             {charts: down, registry: down, want: "images build\noffline=1\n"},
		"offline":             {charts: 200, registry: 401, offline: "1", want: "images build\noffline=1\n"},

		"the build fails":             {charts: down, registry: down, build: "exit 3", want: "images build\noffline=\n"},
		"the build fails, offline":    {offline: "1", build: "exit 3", want: "images build\noffline=1\n"},
		"the build fails, no charts":  {charts: down, registry: 401, build: "exit 3", want: "images build\noffline=\n"},
		"the build fails, no command": {offline: "1", build: "exit 3", noCommand: true, fails: true, want: "images build\n"},
		"the build is interrupted":    {offline: "1", build: "exit 130", fails: true, want: "images build\n"},
	} {
		t.Run(name, func(t *testing.T) {
			serve := func(status int) string {
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					if c.offline == "1" {
						t.Error("an offline set-up made a request")
					}
					w.WriteHeader(status)
				}))
				t.Cleanup(server.Close)
				if status == down {
					server.Close()
				}
				return server.URL
			}
			bin := t.TempDir()
			for _, stub := range []string{"reproduce", "mmdebstrap"} {
				if err := os.WriteFile(filepath.Join(bin, stub), []byte("#!/bin/sh\necho \"$@\"\n"+c.build), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			// Reading the script makes go test's cache depend on it.
			script, err := os.ReadFile("images.sh")
			if err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command("bash", "-c", string(script), "images.sh")
			if !c.noCommand {
				cmd.Args = append(cmd.Args, "sh", "-c", "echo offline=$REPRODUCE_OFFLINE")
			}
			cmd.Env = []string{
				"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + bin, "REPRODUCE=reproduce", "REPRODUCE_OFFLINE=" + c.offline,
				"REPRODUCE_PROBE_CHARTS=" + serve(c.charts), "REPRODUCE_PROBE_REGISTRY=" + serve(c.registry),
			}
			if out, err := cmd.Output(); string(out) != c.want || (err != nil) != c.fails {
				t.Errorf("want %q; have %q, %v", c.want, out, err)
			}
		})
	}
}
