package lab

import (
	"fmt"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
)

func TestLogStoreGivesFreshLinesAndKeepsTheNewest(t *testing.T) {
	var store logStore
	stream, start := store.open(access.Stream{Pod: "a"}), time.Now()
	at := func(i int) time.Time { return start.Add(time.Duration(i) * time.Second) }
	for i := range mostLines {
		store.add(stream, at(i), fmt.Sprint(i))
	}
	before := store.since(at(mostLines - 3))[0]
	store.add(stream, at(mostLines), "newest")
	store.setLive(stream, true)

	if len(before.Lines) != 2 || before.Lines[1].Text != fmt.Sprint(mostLines-1) || before.Live {
		t.Errorf("an earlier reading holds %+v", before)
	}
	all := store.since(time.Time{})[0]
	if n := len(all.Lines); n != mostLines/2+1 || all.Lines[n-1].Text != "newest" || !all.Began.Equal(start) || !all.Live {
		t.Errorf("have %d lines, which began at %s, live: %t", n, all.Began, all.Live)
	}
}
