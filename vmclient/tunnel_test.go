package vmclient_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/consul/api"

	"github.com/consul-repro/consul-repro/vmclient"
)

func TestClientKeepsOneTunnelUntilTheAgentStops(t *testing.T) {
	t.Parallel()
	ctx, host := t.Context(), start(t, newNetwork(t), "vm")
	consul := client(t, host, vmclient.ClientOptions{})
	// relays returns the ids of the processes that carry requests.
	relays := func() string {
		out, _, err := host.Exec(ctx, "pidof", "dd")
		must(t, err)
		return strings.TrimSpace(out)
	}
	large := bytes.Repeat([]byte("0123456789"), 50_000)
	for range 2 {
		must(t, host.StartAgent(ctx, "server = true\nbootstrap_expect = 1\nperformance { raft_multiplier = 1 }"))
		eventually(t, func() error { _, err := consul.KV().Put(&api.KVPair{Key: "k", Value: large}, nil); return err })
		before := relays()
		pair, _, err := consul.KV().Get("k", nil)
		must(t, err)
		if !bytes.Equal(pair.Value, large) {
			t.Errorf("%d bytes came back changed, as %d", len(large), len(pair.Value))
		}
		if after := relays(); before == "" || after != before {
			t.Errorf("the relays were %q and are %q, want the same ones", before, after)
		}

		must(t, host.StopAgent(ctx))
		eventually(t, func() error {
			if left := relays(); left != "" {
				return errors.New("relays outlive their connection: " + left)
			}
			return nil
		})
		_, err = consul.Agent().Self()
		wantError(t, err, "refused")
	}
}

func TestExecEndsWithItsContext(t *testing.T) {
	t.Parallel()
	host := start(t, newNetwork(t), "vm")
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, _, err := host.Exec(ctx, "sleep", "3600"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("have %v, want the context's error", err)
	}
}
