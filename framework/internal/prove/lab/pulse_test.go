package lab

import (
	"testing"
	"time"
)

func TestPulseFindsGaps(t *testing.T) {
	var p pulse
	start := time.Now()
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	for _, second := range []int{0, 1, 41, 42} {
		p.beat(at(second))
	}
	// One that is over, then none, then one that has not ended.
	for _, c := range []struct{ now, want int }{{43, 40}, {44, 1}, {74, 30}} {
		if have := p.longestGap(at(c.now)); have != time.Duration(c.want)*time.Second {
			t.Errorf("at %ds the longest gap is %s, want %ds", c.now, have, c.want)
		}
	}
}
