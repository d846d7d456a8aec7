// Package notify wakes the goroutines that wait for shared state to change.
package notify

import (
	"context"
	"sync"
)

// Notifier counts changes to some state and wakes every waiter at each one.
// The zero value is at revision 0. It is safe for concurrent use, also while the state's own lock is held.
type Notifier struct {
	mu       sync.Mutex
	revision int
	changed  chan struct{} // closed at the next Notify; nil while nothing waits
}

// Notify increments the revision and wakes every waiter.
func (n *Notifier) Notify() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.revision++
	if n.changed != nil {
		close(n.changed)
		n.changed = nil
	}
}

// Subscribe returns the current revision and a channel that the next Notify closes.
// Call it before reading the state, so that no change is missed.
func (n *Notifier) Subscribe() (revision int, changed <-chan struct{}) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed == nil {
		n.changed = make(chan struct{})
	}
	return n.revision, n.changed
}

// WaitUntil blocks until condition returns true, or returns the cause of ctx's end.
// It evaluates condition at once and after each Notify, without holding the Notifier's lock.
func (n *Notifier) WaitUntil(ctx context.Context, condition func(revision int) bool) error {
	for {
		revision, changed := n.Subscribe()
		if condition(revision) {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
