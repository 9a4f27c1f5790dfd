//go:build unix

package main

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestAKilledContainerIsALabError(t *testing.T) {
	needEngine(t)
	t.Parallel()
	for victim, phase := range map[string]string{"control-plane": "remedy", "host-vm": "observe"} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			p := start(t, nil)
			p.reach(phase)
			// The oldest lab is that of the fix, which is the first to reach each phase and the last to end.
			all := p.containers(victim)
			engine(t, "kill", all[len(all)-1])
			if ended := p.wait(); ended.Code != 3 || ended.Verdict != "lab-error" || !strings.Contains(ended.Reason, victim) {
				t.Errorf("have %+v, want a lab error that names %s", ended, victim)
			}
			requireNothingLeft(t, p.id)
		})
	}
}

func TestASilentEngineIsALabError(t *testing.T) {
	needEngine(t)
	t.Parallel()
	relay := newRelay(t)
	p := start(t, []string{"DOCKER_CONTEXT=", "DOCKER_HOST=unix://" + relay.Addr().String()})
	p.reach("observe")
	relay.gate.Lock()
	defer relay.gate.Unlock()

	ended := p.wait()
	if ended.Code != 3 || ended.Verdict != "lab-error" || !strings.Contains(ended.Reason, "engine") {
		t.Errorf("have %+v, want a lab error that blames the engine", ended)
	}
	if !strings.Contains(strings.Join(ended.Notes, "\n"), "reproduce clean") {
		t.Errorf("the notes do not say how to remove the lab: %q", ended.Notes)
	}
	clean(t)
	requireNothingLeft(t, p.id)
}

// relay stands between a run and the engine. While its gate is locked it accepts connections and passes nothing on.
type relay struct {
	net.Listener
	gate sync.RWMutex
}

func newRelay(t *testing.T) *relay {
	t.Helper()
	network, address, _ := strings.Cut(engine(t, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}"), "://")
	dir, err := os.MkdirTemp("", "relay") // t.TempDir is too long for a socket
	must(t, err)
	r := &relay{}
	r.Listener, err = net.Listen("unix", filepath.Join(dir, "s"))
	must(t, err)
	t.Cleanup(func() { _, _ = r.Close(), os.RemoveAll(dir) })
	go func() {
		for {
			caller, err := r.Accept()
			if err != nil {
				return
			}
			go r.serve(caller, network, address)
		}
	}()
	return r
}

func (r *relay) serve(caller net.Conn, network, address string) {
	defer func() { _ = caller.Close() }()
	target, err := net.Dial(network, address)
	if err != nil {
		return
	}
	defer func() { _ = target.Close() }()
	var both sync.WaitGroup
	for to, from := range map[net.Conn]net.Conn{caller: target, target: caller} {
		both.Go(func() {
			_, _ = io.Copy(to, gated{from, &r.gate})
			_ = to.(interface{ CloseWrite() error }).CloseWrite()
		})
	}
	both.Wait()
}

type gated struct {
	io.Reader
	gate *sync.RWMutex
}

func (g gated) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	g.gate.RLock()
	defer g.gate.RUnlock()
	return n, err
}
