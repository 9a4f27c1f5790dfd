package proof_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/consul-repro/consul-repro/framework/internal/prove/proof"
	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
	"github.com/consul-repro/consul-repro/framework/internal/shared/hop"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/action"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step/check"
)

// truth is how a world really behaves. No scenario is told of it.
type truth struct {
	// The fault bites after onset, and ends by itself after endsAfter unless that is 0.
	onset, endsAfter time.Duration
	// noise, unless 0, is how often even a healthy lab logs the symptom's line.
	noise time.Duration
	// handover is for how long a new injector waits for the old one's Lease. It shows the symptom meanwhile.
	handover time.Duration
	// leaseUnreadable makes each read of the Lease fail during a handover.
	leaseUnreadable bool
	// slowness, unless nil, is how long each read of the API takes.
	slowness func() time.Duration
}

// world simulates an injector that a failed probe breaks: it then logs an error each second, and no application pod is
// ready. Each hook, unless nil, replaces a part of that.
type world struct {
	truth
	ready   func(l *lab, pod *corev1.Pod) bool
	logs    func(l *lab) string
	apiDown func(l *lab) bool
	detect  func(l *lab) check.Finding
	blame   func(l *lab) hop.Name
	// onHelm is called for each installation and upgrade, and runBlock runs printed commands.
	onHelm   func(l *lab, release access.Release)
	runBlock func(l *lab, block string) access.Output
	// onPhase is called as each phase of an arm begins, once the arm has its lab.
	onPhase           func(l *lab)
	onOpen            func()
	openErr, closeErr error
	// room is how many labs may run at once. With 0, all may.
	room int

	chart  string
	cancel context.CancelFunc
	masker mask.Masker

	mu sync.Mutex
	// starting is the arm whose lab is being made. Only one is at a time.
	starting       string
	labs           []*lab
	open, mostOpen int
}

func (w *world) labOf(arm string) *lab {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, l := range slices.Backward(w.labs) {
		if l.arm == arm {
			return l
		}
	}
	return nil
}

func (w *world) Begin(arm, phase string) {
	if phase == "cluster" {
		w.starting = arm
		return
	}
	l := w.labOf(arm)
	if l.phase, _, _ = strings.Cut(phase, ":"); w.onPhase != nil {
		w.onPhase(l)
	}
}
func (*world) Status(_, _ string) {}
func (*world) End(result.Phase)   {}

type room struct{ started, release func() }

func (r room) Started() { r.started() }
func (r room) Release() { r.release() }

func (w *world) admit(ctx context.Context, labs int, start func(int, proof.Room)) error {
	taken := make(chan struct{}, cmp.Or(w.room, labs))
	for i := range labs {
		select {
		case taken <- struct{}{}:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		started := make(chan struct{})
		start(i, room{func() { close(started) }, func() { <-taken }})
		<-started
	}
	return nil
}

// lab is one cluster of a world. Only its arm's goroutine touches it.
type lab struct {
	access.Prober  // the methods that no test reaches
	access.Mutator // likewise
	*world
	arm, phase string
	pods       []corev1.Pod
	events     []corev1.Event
	fail       func(error)

	// mended lasts, whereas a restart only clears broken.
	broken, mended, crashed bool
	faults                  int
	// leadsFrom is when the newest injector gets the Lease.
	leadsFrom time.Time
	// wiped and leaderless are what the meter finds.
	wiped, leaderless bool
	// deaf makes scripts do nothing.
	deaf bool
	// replaced counts how often the pods of each name have been.
	replaced map[string]int
	// startsUntil is for a test to note when each pod will have started.
	startsUntil map[string]time.Time
	lines       []access.Line
	// The lab has been simulated up to clock. pending is what will happen later.
	clock   time.Time
	pending []happening
	// The lab stands still for freezeAtNextLook when its logs are next read, and gap reports that.
	freezeAtNextLook, gap time.Duration
	dead                  error
	closes                []bool
}

type happening struct {
	at time.Time
	do func()
}

var (
	errAPI         = errors.New("connection refused")
	injectorLabels = map[string]string{"component": "injector", "release": "consul"}
)

const namespace = "default"

func (w *world) openLab(ctx context.Context, _ bool, fail func(error)) (proof.Lab, error) {
	if w.onOpen != nil {
		w.onOpen()
	}
	time.Sleep(8 * time.Second)
	if err := cmp.Or(ctx.Err(), w.openErr); err != nil {
		return nil, err
	}
	l := &lab{world: w, arm: w.starting, fail: fail, clock: time.Now(), replaced: map[string]int{}, startsUntil: map[string]time.Time{}}
	controlled := []metav1.OwnerReference{{Controller: new(true)}}
	l.pods = []corev1.Pod{
		{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "injector", Labels: injectorLabels, OwnerReferences: controlled}},
		{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "dns", OwnerReferences: controlled}},
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.labs, w.open = append(w.labs, l), w.open+1
	w.mostOpen = max(w.mostOpen, w.open)
	return l, nil
}

const symptomLine = "403 (ACL not found)"

// catchUp simulates the seconds that have passed since it was last called.
func (l *lab) catchUp() {
	for next := l.clock.Add(time.Second); !next.After(time.Now()); next = next.Add(time.Second) {
		l.clock = next
		due := l.pending
		l.pending = nil
		for _, h := range due {
			if h.at.After(next) {
				l.pending = append(l.pending, h)
			} else {
				h.do()
			}
		}
		text := "routine"
		switch {
		case l.logs != nil:
			text = l.logs(l)
		case l.crashed:
			text = "out of memory"
		case l.broken, next.Before(l.leadsFrom), l.noise > 0 && next.Unix()%int64(l.noise.Seconds()) == 0:
			text = symptomLine
		}
		l.lines = append(l.lines, access.Line{At: next, Text: text})
	}
}

func (l *lab) after(delay time.Duration, do func()) {
	if delay == 0 {
		do()
	} else {
		l.pending = append(l.pending, happening{time.Now().Add(delay), do})
	}
}

// replace makes a pod anew. That of the injector brings a state back, unless it was mended.
func (l *lab) replace(pod string) {
	if l.replaced[pod]++; pod == "injector" {
		l.leadsFrom = time.Now().Add(l.handover)
		l.after(l.onset, func() { l.broken = !l.mended })
	}
}

// bite is the fault's effect, which comes late and ends by itself as the truth has it.
func (l *lab) bite() {
	l.after(l.onset, func() { l.broken = !l.mended })
	if l.endsAfter > 0 {
		l.after(l.onset+l.endsAfter, func() { l.broken = false })
	}
}

func (l *lab) Logs(since time.Time) []access.Stream {
	if l.catchUp(); l.freezeAtNextLook > 0 {
		l.freeze(l.freezeAtNextLook)
		l.freezeAtNextLook = 0
	}
	first, _ := slices.BinarySearchFunc(l.lines, since.Add(1), func(line access.Line, at time.Time) int { return line.At.Compare(at) })
	return []access.Stream{{Namespace: namespace, Pod: "injector", Container: "main", Labels: injectorLabels, Live: true, Lines: l.lines[first:]}}
}

// Exec runs a script on the node. Its words are what happens in the world: at once or, as in mend@30s, later.
func (l *lab) Exec(ctx context.Context, script string) (access.Output, error) {
	time.Sleep(time.Second) // events have no finer time
	if l.catchUp(); l.deaf {
		return access.Output{}, nil
	}
	for word := range strings.FieldsSeq(script) {
		word, when, _ := strings.Cut(word, "@")
		delay, _ := time.ParseDuration(when)
		do, known := map[string]func(){
			"fail-probe":    func() { l.faults++; l.bite() },
			"recreate":      func() { l.replace("injector") },
			"restart-dns":   func() { l.replace("dns") },
			"replace-app":   func() { l.replaced["web-1"]++ },
			"restart":       func() { l.broken = false },
			"mend":          func() { l.broken, l.mended = false, true },
			"unmend":        func() { l.broken, l.mended = true, false },
			"crash":         func() { l.crashed = true },
			"print":         func() { l.lines = append(l.lines, access.Line{At: time.Now(), Text: symptomLine}) },
			"wipe":          func() { l.wiped = true },
			"stop-servers":  func() { l.leaderless = true },
			"start-servers": func() { l.leaderless = false },
			"nothing":       func() {},
		}[word]
		if !known {
			return access.Output{Code: 127, Text: word + ": not found"}, nil
		}
		if l.after(delay, do); word == "fail-probe" {
			l.events = append(l.events, corev1.Event{
				InvolvedObject: corev1.ObjectReference{Kind: "Pod", Name: "injector", UID: l.uidOf("injector")},
				Reason:         "Unhealthy", LastTimestamp: metav1.Now(),
			})
		}
	}
	return access.Output{}, ctx.Err()
}

func (l *lab) Helm(ctx context.Context, release access.Release) error {
	if l.catchUp(); l.onHelm != nil {
		l.onHelm(l, release)
	}
	switch {
	case release.Values["immutable"] != nil:
		return access.RejectedError{Err: errors.New("field is immutable")}
	case cmp.Or(release.Chart, l.chart) == fixed:
		l.broken, l.mended = false, true
	case release.Values["broken"] != nil:
		l.bite()
	}
	return ctx.Err()
}

// freeze stops the lab's own clock, and its arm, for a while.
func (l *lab) freeze(length time.Duration) {
	time.Sleep(length)
	l.clock, l.gap = l.clock.Add(length), length
	for i := range l.pending {
		l.pending[i].at = l.pending[i].at.Add(length)
	}
}

func (l *lab) LongestGap() (gap time.Duration) {
	gap, l.gap = l.gap, 0
	return gap
}

func (*lab) Now() time.Time                        { return time.Now() }
func (*lab) Image() string                         { return "consul" }
func (*lab) IP() string                            { return "192.0.2.1" }
func (l *lab) Objects() access.Objects             { return access.Objects{Reader: l.Kube(), Mapper: podsOnly} }
func (l *lab) Kube() client.Client                 { return api{lab: l} }
func (l *lab) Node(string) (access.Machine, error) { return l, nil }
func (l *lab) Verify(context.Context) error        { return l.dead }
func (*lab) Far() action.Lab                       { return nil }
func (*lab) PodChanged() <-chan struct{}           { return nil }

// Detect answers with the scenario's detector, as the world's hook gives it.
func (l *lab) Detect(context.Context) check.Finding { return l.detect(l) }

// Explain blames the hop that the world's hook gives.
func (l *lab) Explain(_ context.Context, _ check.Scope, breaksAt hop.Name) check.Finding {
	if blamed := l.blame(l); blamed != breaksAt {
		return check.Failed(string(breaksAt), string(blamed))
	}
	return check.Finding{Status: check.Pass}
}

func (*lab) Reached(context.Context, proof.Milestone) {}

func (l *lab) Close(keep bool) (artifacts proof.Artifacts, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closes, l.open = append(l.closes, keep), l.open-1
	if keep {
		artifacts.Kept = &result.Kept{}
	}
	return artifacts, l.closeErr
}
