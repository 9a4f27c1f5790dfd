package report

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// play shows a short run, on a fake clock, and returns what was written.
func play(t *testing.T, width int, status string) string {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		p := newProgress(&out, func() int { return width })
		p.Begin("", "install")
		p.Status("", status)
		time.Sleep(25 * time.Second)
		p.Note("a note")
		p.End(result.Phase{Name: "install", Seconds: 25})
		p.Begin("", "control")
		p.End(result.Phase{Name: "control", Seconds: 0.25, Failed: true, Detail: "no pod"})
		p.Begin("", "cleanup")
		p.Close()
		p.Close()
		p.Note("too late")
	})
	return out.String()
}

func TestProgressPlain(t *testing.T) {
	want := `...          install
...     10s  install: servers
a note
ok      25s  install
...          control
FAIL   0.2s  control: no pod
...          cleanup
`
	for _, width := range []int{0, narrowest - 1} {
		if have := play(t, width, "servers"); have != want {
			t.Errorf("width %d: have:\n%s\nwant:\n%s", width, have, want)
		}
	}
	isClean(t, play(t, 0, hostile))
}

func TestProgressLive(t *testing.T) {
	out := play(t, 50, "servers "+strings.Repeat("世界", 40))
	has(t, out, " 3.0s  install: servers", " 24s  install: servers")
	var screen []string
	for line := range strings.SplitSeq(out, "\n") {
		frames := strings.Split(line, eraseLine)
		for _, frame := range frames {
			if width := runewidth.StringWidth(mask.Printable(frame)); width >= 50 {
				t.Fatalf("a frame of %d columns would wrap: %q", width, frame)
			}
		}
		screen = append(screen, mask.Printable(frames[len(frames)-1]))
	}
	if have, want := strings.Join(screen, "\n"), "a note\nok      25s  install\nFAIL   0.2s  control: no pod\n"; have != want {
		t.Errorf("the screen holds %q, want %q", have, want)
	}
}

func TestProgressOfRunsSideBySide(t *testing.T) {
	var out strings.Builder
	p := newProgress(&out, func() int { return 80 })
	p.Begin("first", "")
	p.Begin("second", "")
	p.Status("first", "install")
	p.EndRun("second", sample())
	p.Close()
	has(t, out.String(), "1m35s  second: reproduced, as expected\n", "first: install")
	lacks(t, out.String(), "second: install")
}

func TestProgressHasALineForEachArm(t *testing.T) {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		p := newProgress(&out, func() int { return 80 })
		defer p.Close()
		p.Status("Upgrade", "waiting")
		p.Begin("untreated", "fault")
		p.Begin("Restart", "remedy: Restart")
	})
	// The last frame has the three lines, and Close takes each of them off the screen.
	want := "-      0.0s  remedy: Restart\n-      0.0s  Upgrade: waiting\n-      0.0s  fault: untreated" + eraseLine + strings.Repeat(cursorUp+eraseLine, 2)
	if !strings.HasSuffix(out.String(), want) {
		t.Errorf("have %q, want it to end in %q", &out, want)
	}
}

func TestProgressFromManyGoroutines(t *testing.T) {
	var out strings.Builder
	p := NewProgress(&out)
	var group sync.WaitGroup
	for i := range 50 {
		group.Go(func() {
			p.Begin(fmt.Sprint("arm ", i), "install")
			p.Status(fmt.Sprint("arm ", i), "waiting")
			p.End(result.Phase{Name: "install", Arm: fmt.Sprint("arm ", i), Seconds: 1})
		})
	}
	group.Wait()
	p.Close()
	for i := range 50 {
		has(t, out.String(), fmt.Sprintf("\nok     1.0s  install: arm %d\n", i))
	}
}
