// Package watchdog detects a provider that has stopped producing output.
package watchdog

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sidenote/backend/events"
)

// ErrIdle reports that nothing arrived for Limits.Timeout.
var ErrIdle = errors.New("the idle timeout has expired")

// Limits are the idle durations at which a Watchdog acts. Warning must be less than Timeout.
type Limits struct {
	Warning time.Duration // until the "slow" notice
	Timeout time.Duration // until ErrIdle
}

// Watchdog emits one notice per idle period, and then expires. The notice always precedes the expiry.
// A caller with its own select loop uses Due and Check; any other uses Watch. It is safe for concurrent use.
type Watchdog struct {
	limits *Limits
	timer  *time.Timer

	mu        sync.Mutex
	deadline  time.Time
	hasWarned bool
}

// New returns a running Watchdog. It reads limits again at each Reset and KeepAlive.
func New(limits *Limits) *Watchdog {
	return &Watchdog{limits: limits, timer: time.NewTimer(limits.Warning), deadline: time.Now().Add(limits.Timeout)}
}

// Reset records output, and starts a new idle period.
func (w *Watchdog) Reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hasWarned = false
	w.deadline = time.Now().Add(w.limits.Timeout)
	w.timer.Reset(w.limits.Warning)
}

// KeepAlive records traffic that the user cannot see, such as a ping. It postpones the expiry but not the notice.
func (w *Watchdog) KeepAlive() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = time.Now().Add(w.limits.Timeout)
}

// Due returns the channel that signals when to call Check, or Reset if the delay is expected.
func (w *Watchdog) Due() <-chan time.Time { return w.timer.C }

// Check emits the notice of the current idle period, or returns ErrIdle if the timeout has expired since the notice.
func (w *Watchdog) Check(emit func(events.Body)) error {
	w.mu.Lock()
	hadWarned := w.hasWarned
	remaining := time.Until(w.deadline)
	w.hasWarned = true
	w.timer.Reset(remaining)
	w.mu.Unlock()

	if !hadWarned {
		seconds := w.limits.Warning.Seconds()
		text := fmt.Sprintf("Nothing has arrived for %.0f s. You can keep waiting, or stop.", seconds)
		emit(events.Notice{Code: "slow", Text: text})
	} else if remaining <= 0 {
		return ErrIdle
	}
	return nil
}

// Watch calls Check on a new goroutine, and returns a context that is cancelled with the cause ErrIdle at the expiry.
// The caller must call stop, after which emit is not called.
func (w *Watchdog) Watch(parent context.Context, emit func(events.Body)) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-w.Due():
				if err := w.Check(emit); err != nil {
					cancel(err)
				}
			case <-ctx.Done():
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watcher.Wait()
	}
}
