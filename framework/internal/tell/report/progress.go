package report

import (
	"io"
	"slices"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

const (
	// narrowest is the least width in which a live line can say anything.
	narrowest = 40
	redraw    = 100 * time.Millisecond
	// remind is how often plain lines may say what a phase is waiting for.
	remind    = 10 * time.Second
	eraseLine = "\r\x1b[K"
)

// Progress shows the phases of a run as they pass. On a terminal the current phase is one live line, which folds to
// its name and duration; elsewhere, and with NO_COLOR or TERM=dumb, it writes plain lines.
// Its methods may be called from several goroutines, and do nothing after Close.
type Progress struct {
	w       io.Writer
	columns func() int
	live    bool
	stop    chan struct{}

	mu     sync.Mutex
	open   []openPhase // the last is the one on show
	closed bool
}

type openPhase struct {
	name, status, said string
	started            time.Time
}

// NewProgress starts showing progress on w. The caller must Close it.
func NewProgress(w io.Writer) *Progress {
	return newProgress(w, func() int { return columns(w) })
}

func newProgress(w io.Writer, columns func() int) *Progress {
	p := &Progress{w: w, columns: columns, live: columns() >= narrowest, stop: make(chan struct{})}
	go func() {
		period := remind
		if p.live {
			period = redraw
		}
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			select {
			case <-p.stop:
				return
			case <-ticker.C:
				p.update(p.reminder)
			}
		}
	}()
	return p
}

// Begin opens a phase. Phases may overlap.
func (p *Progress) Begin(phase string) {
	phase = oneLine(clean(phase))
	p.update(func() string {
		p.open = append(p.open, openPhase{name: phase, started: time.Now()})
		if p.live {
			return ""
		}
		return row("...", "", phase)
	})
}

// Status says what the newest open phase is waiting for. It may be called on every poll.
func (p *Progress) Status(text string) {
	text = runewidth.Truncate(oneLine(clean(text)), evidenceWidth, "...")
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.open) > 0 {
		p.open[len(p.open)-1].status = text
	}
}

// StatusOf says what one of several open phases is doing.
func (p *Progress) StatusOf(phase, text string) {
	phase, text = oneLine(clean(phase)), oneLine(clean(text))
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.open, func(o openPhase) bool { return o.name == phase }); i >= 0 {
		p.open[i].status = text
	}
}

// EndRun folds a phase that was a whole run to its verdict.
func (p *Progress) EndRun(phase string, r *result.Run) {
	p.End(result.Phase{Name: phase, Seconds: r.Seconds, Failed: r.ExitCode() != result.ExitOK, Detail: verdict(r) + ", " + standing(r)})
}

// End folds a phase to one line.
func (p *Progress) End(phase result.Phase) {
	name, detail := oneLine(clean(phase.Name)), oneLine(clean(phase.Detail))
	p.update(func() string {
		if i := slices.IndexFunc(p.open, func(o openPhase) bool { return o.name == name }); i >= 0 {
			p.open = slices.Delete(p.open, i, i+1)
		}
		mark, t := "ok", good
		if phase.Failed {
			mark, t = "FAIL", bad
		}
		line := p.fit(row(mark, duration(phase.Seconds), join(name, detail)))
		return palette(p.live).paint(t, mark) + line[len(mark):]
	})
}

// Note writes a line that stays.
func (p *Progress) Note(text string) {
	text = oneLine(clean(text))
	p.update(func() string { return text })
}

// Close removes the live line. It may be called more than once.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	p.closed = true
	close(p.stop)
	if p.live {
		_, _ = io.WriteString(p.w, eraseLine)
	}
}

// update runs change under the lock, writes the line that it returns, if any, and draws the live line below that.
// A run does not fail because its progress cannot be written.
func (p *Progress) update(change func() string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	out := change()
	if out != "" {
		out += "\n"
	}
	if p.live {
		if out != "" {
			out = eraseLine + out
		}
		if len(p.open) > 0 {
			now := p.open[len(p.open)-1]
			age := time.Since(now.started)
			spinner := string(`-\|/`[age/redraw%4])
			out += eraseLine + p.fit(row(spinner, duration(age.Seconds()), join(now.name, now.status)))
		}
	}
	if out != "" {
		_, _ = io.WriteString(p.w, out)
	}
}

// reminder is the plain line for a status that has not been written yet.
func (p *Progress) reminder() string {
	if p.live || len(p.open) == 0 {
		return ""
	}
	now := &p.open[len(p.open)-1]
	if now.status == now.said {
		return ""
	}
	now.said = now.status
	return row("...", duration(time.Since(now.started).Seconds()), join(now.name, now.status))
}

// fit keeps a live line off the last column, since a line that has wrapped cannot be erased.
func (p *Progress) fit(line string) string {
	if !p.live {
		return line
	}
	return runewidth.Truncate(line, max(p.columns()-1, 8), "...")
}

func row(mark, took, text string) string {
	return pad(mark, 4) + runewidth.FillLeft(took, 7) + "  " + text
}

func join(name, detail string) string {
	if detail == "" {
		return name
	}
	return name + ": " + detail
}
