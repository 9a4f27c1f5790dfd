package scenariotest

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// margin is kept back from go test's deadline, at which the process panics and no lab would be removed.
const margin = 45 * time.Second

var (
	errInterrupted = errors.New("interrupted")
	errDeadline    = errors.New("too little of go test's -timeout is left; give a longer one")

	// interrupted keeps the scenarios that wait for their turn from starting after Ctrl-C.
	interrupted atomic.Bool
)

// runContext ends on a signal, or a margin before the deadline unless that is zero. Signals are caught only until
// stop is called, so that Ctrl-C still ends the package's other tests.
func runContext(parent context.Context, deadline time.Time) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	if interrupted.Load() {
		cancel(errInterrupted)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range signals {
			interrupted.Store(true)
			cancel(errInterrupted)
		}
	}()
	timed, release := ctx, func() {}
	if !deadline.IsZero() {
		timed, release = context.WithDeadlineCause(ctx, deadline.Add(-margin), errDeadline)
	}
	return timed, func() {
		signal.Stop(signals)
		close(signals)
		<-done
		release()
		cancel(nil)
	}
}
