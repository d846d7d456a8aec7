package vaultfs

import (
	"sync"
	"sync/atomic"
)

// A flushGroup lets the concurrent writers of one directory share its flushes.
type flushGroup struct {
	startCount atomic.Uint64
	mu         sync.Mutex // held during a flush
	lastErr    error
}

// runOrJoin returns the result of a call to flush that started after runOrJoin did. A flush that
// was already running may have missed the caller's change, so the caller waits for the next one.
func (g *flushGroup) runOrJoin(flush func() error) error {
	countAtCall := g.startCount.Load()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.startCount.Load() == countAtCall {
		g.startCount.Add(1)
		g.lastErr = flush()
	}
	return g.lastErr
}

// getFlushGroup returns the group of the directory dir.
func (f *FS) getFlushGroup(dir string) *flushGroup {
	group, _ := f.flushGroups.LoadOrStore(dir, new(flushGroup))
	return group.(*flushGroup)
}
