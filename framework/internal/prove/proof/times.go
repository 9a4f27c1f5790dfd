package proof

import (
	"sync"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

// part is what an arm is in a trial for. Arms get their labs in this order.
type part int

const (
	claimedCure part = iota
	otherRemedy
	untreated
	prevention
)

// times is what the arms of a trial tell each other.
type times struct {
	scenario.Timing

	mu sync.Mutex
	// Arms are counted here until they have reported: a claimed cure whether it cured, every remedy how long the untreated
	// arm must last for it, and each arm but the preventions how soon the fault bit.
	curesOut, remediesOut, onsetsOut int
	// slowestCure is the whole timeout if a claimed cure never came.
	slowestCure, slowestOnset, mustLast time.Duration
}

func (t *times) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// expect counts an arm that has yet to run.
func (t *times) expect(p part) {
	switch p {
	case claimedCure:
		t.curesOut++
		fallthrough
	case otherRemedy:
		t.remediesOut++
		fallthrough
	case untreated:
		t.onsetsOut++
	case prevention:
	}
}

// longestWindow is how far the window can stretch.
func (t *times) longestWindow() time.Duration { return max(t.Window, t.Timeout) }

// window is for how long a remedy must be watched, as far as is known now.
func (t *times) window() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.curesOut > 0 {
		return t.longestWindow()
	}
	// One hold more keeps a remedy that is as slow as the slowest cure from missing it by a moment.
	return min(max(t.Window, (t.slowestCure+t.Hold).Round(time.Second)), t.longestWindow())
}

// untreatedMustLast is for how long after the fault the untreated arm must keep its symptom. It may yet grow unless final.
func (t *times) untreatedMustLast() (_ time.Duration, final bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return max(t.Window, t.mustLast), t.remediesOut == 0
}

// preventionMustLast is for how long a lab must stay healthy to have escaped the fault. It may yet grow unless final.
func (t *times) preventionMustLast() (_ time.Duration, final bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return max(t.Window, outlast(t.slowestOnset)), t.onsetsOut == 0
}

// outlast is how long to watch for something that once took a given time to come.
func outlast(once time.Duration) time.Duration { return 2 * once }

// spoken gives a time as results word it.
func spoken(d time.Duration) string { return d.Round(time.Second).String() }
