//go:build unix

package main

import (
	"context"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// holdCtrlC signals the whole group at a keyboard's rate of repeat, as a terminal does, until the run ends.
func (p *process) holdCtrlC() outcome {
	held, release := context.WithCancel(p.Context())
	var key sync.WaitGroup
	defer key.Wait()
	defer release()
	key.Go(func() {
		for held.Err() == nil && syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT) == nil {
			time.Sleep(30 * time.Millisecond)
		}
	})
	return p.wait()
}

func TestCtrlC(t *testing.T) {
	needEngine(t)
	t.Parallel()
	// These phases do different things to a real lab. The tests of the trial interrupt every phase of every arm.
	for _, phase := range []string{"prepare", "cluster", "install", "fault", "confirm"} {
		t.Run(phase, func(t *testing.T) {
			t.Parallel()
			p := start(t, nil, "--keep")
			p.reach(phase)
			if ended := p.holdCtrlC(); ended.Code != 130 || !ended.Interrupted || ended.AsExpected || ended.Verdict != "inconclusive" {
				t.Errorf("have %+v, want exit 130 and no verdict", ended)
			}
			requireNothingLeft(t, p.id)
		})
	}
	t.Run("as kind starts a node", func(t *testing.T) {
		t.Parallel()
		p := start(t, nil)
		p.reach("cluster")
		for end := time.Now().Add(time.Minute); engine(t, "ps", "--all", "--quiet", "--filter", "name=repro-"+p.id+".*-control-plane") == ""; {
			if time.Now().After(end) {
				t.Fatal("the run made no node")
			}
		}
		if ended := p.holdCtrlC(); ended.Code != 130 || !ended.Interrupted {
			t.Errorf("have %+v, want exit 130", ended)
		}
		requireNothingLeft(t, p.id)
	})
	t.Run("cleanup", func(t *testing.T) {
		t.Parallel()
		p := start(t, nil, "--until", "symptom")
		p.reach("cleanup")
		if ended := p.holdCtrlC(); ended.Verdict != "reproduced" || !ended.AsExpected {
			t.Errorf("have %+v, want the verdict that was already reached", ended)
		}
		requireNothingLeft(t, p.id)
	})
}

func TestCleanAfterKill(t *testing.T) {
	needEngine(t)
	t.Parallel()
	p := start(t, nil)
	p.reach("remedy") // by then the other arms are up
	volumes := strings.Fields(engine(t, append([]string{"inspect", "--format", "{{range .Mounts}}{{.Name}} {{end}}"}, p.containers("")...)...))
	if len(volumes) == 0 {
		t.Error("the node has no volume to look for")
	}
	must(t, p.cmd.Process.Kill())
	p.wait()

	clean(t)
	requireNothingLeft(t, p.id)
	for _, volume := range volumes {
		if engine(t, "volume", "ls", "--quiet", "--filter", "name="+volume) != "" {
			t.Errorf("volume %s remains", volume)
		}
	}
}
