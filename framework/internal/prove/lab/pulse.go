package lab

import (
	"context"
	"sync"
	"time"
)

// pulse finds the times in which a lab, or this process, stood still.
type pulse struct {
	mu      sync.Mutex
	last    time.Time
	longest time.Duration
}

// beat notes a sign of life. It goes by the wall clock, since Go's monotonic one stops while a machine sleeps.
func (p *pulse) beat(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.last.IsZero() {
		p.longest = max(p.longest, now.Round(0).Sub(p.last))
	}
	p.last = now.Round(0)
}

// longestGap includes a gap that has not ended yet, and starts the count afresh.
func (p *pulse) longestGap(now time.Time) time.Duration {
	p.beat(now)
	p.mu.Lock()
	defer p.mu.Unlock()
	longest := p.longest
	p.longest = 0
	return longest
}

// takePulse asks the API server for a sign of life. A refusal is one too: a frozen node gives no answer at all.
func (l *Lab) takePulse(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		_ = l.typed.Discovery().RESTClient().Get().AbsPath("/livez/ping").Do(ctx)
		l.pulse.beat(time.Now())
	}
}

// LongestGap returns the longest time, since the last call, in which the lab or this process stood still.
func (l *Lab) LongestGap() time.Duration { return l.pulse.longestGap(time.Now()) }
