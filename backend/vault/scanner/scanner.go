// Package scanner keeps a vault's directory tree and index equal to the disk.
//
// Scans determine what is on disk. The watcher and the writers only name the paths to scan, and every change,
// Sidenote's own included, reaches the tree, the index, the journal and the change feed through one function,
// syncPaths.
package scanner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"sidenote/backend/errcode"
	"sidenote/backend/index"
	"sidenote/backend/vault/vaultfs"
)

// ErrClosed is returned by calls that outlive Close.
var ErrClosed = errcode.Errorf("vault_closed", "the vault was closed")

// Scanner owns the in-memory state of one vault, its write lock and its background goroutines.
// Its methods are safe for concurrent use, except where a comment names a lock that the caller holds.
type Scanner struct {
	// OnScan, if not nil, is called after each scan but the first, with the write lock held and before the tree
	// changes. listPaths returns the paths that may have changed. It must be set before the first scan.
	OnScan func(listPaths func() []string)

	files *vaultfs.FS

	ctx        context.Context // ends at Close
	cancel     context.CancelCauseFunc
	spawnMu    sync.Mutex // orders Spawn and Close
	background sync.WaitGroup

	loadOnce     sync.Once
	startOnce    sync.Once
	watcher      atomic.Pointer[watcher] // nil until Start
	indexedCount atomic.Int64            // notes read so far by the first scan

	writeLock *semaphore.Weighted

	// Changing the fields below takes writeLock and then mu. Reading them takes either.
	mu      sync.RWMutex
	tree    *Tree
	index   *index.Index
	state   LoadState
	syncErr error // of the last sync
	feed    changeFeed
}

// New returns a scanner for files. The first scan starts on first need.
func New(files *vaultfs.FS) *Scanner {
	s := &Scanner{
		files: files, writeLock: semaphore.NewWeighted(1), tree: newTree(), index: index.New(), state: Listing,
	}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	files.BeforeReplace = s.markHardLinks
	return s
}

// Start lists, indexes and watches the vault in the background, until Close.
func (s *Scanner) Start() {
	s.startOnce.Do(func() {
		w := newWatcher(s)
		s.watcher.Store(w)
		s.Spawn(w.runSyncLoop)
		s.startLoad()
	})
}

// Close stops the background goroutines and waits for the holder of the write lock.
// It returns ErrClosed if it was called before.
func (s *Scanner) Close() error {
	s.spawnMu.Lock()
	closedErr := context.Cause(s.ctx)
	s.cancel(ErrClosed)
	s.spawnMu.Unlock()
	if closedErr != nil {
		return closedErr
	}
	s.background.Wait()
	if err := s.writeLock.Acquire(context.Background(), 1); err != nil {
		return err
	}
	s.writeLock.Release(1) // each later holder finds s.ctx cancelled
	return nil
}

// Context returns a context that Close cancels with ErrClosed.
func (s *Scanner) Context() context.Context { return s.ctx }

// Spawn runs work in a goroutine that Close waits for. After Close it does nothing.
func (s *Scanner) Spawn(work func()) {
	s.spawnMu.Lock()
	defer s.spawnMu.Unlock()
	if s.ctx.Err() == nil {
		s.background.Go(work)
	}
}

// WithWriteLock runs work as this process's only scanner and writer. The lock is not reentrant.
func (s *Scanner) WithWriteLock(ctx context.Context, work func() error) error {
	if err := s.writeLock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writeLock.Release(1)
	if s.ctx.Err() != nil {
		return ErrClosed
	}
	return work()
}

// WithReadLock runs read while the tree is unchanged, as is the index once it is Ready. read must take no other lock.
func (s *Scanner) WithReadLock(read func() error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return read()
}

// Tree returns the directory tree. The caller holds the write lock or the read lock while it uses the result.
func (s *Scanner) Tree() *Tree { return s.tree }

// Index returns the index. The caller holds the write lock, or the read lock after WaitUntilIndexed.
func (s *Scanner) Index() *index.Index { return s.index }

// FindUnusedPath returns rel if no file has that path in any case, or else the first unused of
// "name 2", "name 3" and so on. The caller holds the write lock.
func (s *Scanner) FindUnusedPath(rel string) string {
	extension := path.Ext(rel)
	candidate := rel
	for number := 2; ; number++ {
		_, err := s.files.Root().Lstat(candidate)
		if err != nil && s.index.FindCaseInsensitiveMatch(candidate) == "" {
			return candidate
		}
		candidate = fmt.Sprintf("%s %d%s", strings.TrimSuffix(rel, extension), number, extension)
	}
}

// startLoad starts the first scan, once.
func (s *Scanner) startLoad() {
	s.loadOnce.Do(func() {
		s.Spawn(func() {
			_ = s.loadOrCheckRoot(s.ctx) // the error is in Status, and every query returns it
		})
	})
}

// WaitUntilListed starts the first scan and waits until the tree is complete. It returns the last sync's error.
func (s *Scanner) WaitUntilListed(ctx context.Context) error {
	return s.waitForState(ctx, Indexing, Ready)
}

// WaitUntilIndexed is WaitUntilListed for the index too.
func (s *Scanner) WaitUntilIndexed(ctx context.Context) error { return s.waitForState(ctx, Ready) }

func (s *Scanner) waitForState(ctx context.Context, states ...LoadState) error {
	var syncErr error
	err := s.waitUntil(ctx, func(int) bool {
		syncErr = s.syncErr
		return syncErr != nil || slices.Contains(states, s.state)
	})
	return cmp.Or(err, syncErr)
}

// CatchUp waits until the index is complete and includes every change that the watcher has reported.
func (s *Scanner) CatchUp(ctx context.Context) error {
	if err := s.WaitUntilIndexed(ctx); err != nil {
		if ctx.Err() != nil {
			return err
		}
		return s.Sync(ctx) // a missing root may have returned
	}
	if w := s.watcher.Load(); w != nil {
		return w.catchUp(ctx)
	}
	return s.loadOrCheckRoot(ctx)
}

// CatchUpFully is CatchUp that misses no change: it scans the whole vault unless the system reports events.
func (s *Scanner) CatchUpFully(ctx context.Context) error {
	if w := s.watcher.Load(); w != nil && !w.isPolling.Load() {
		return s.CatchUp(ctx)
	}
	return s.Sync(ctx)
}

// SweepIfPolling scans the whole vault if the watcher is polling.
func (s *Scanner) SweepIfPolling(ctx context.Context) error {
	if w := s.watcher.Load(); w != nil && w.isPolling.Load() {
		return s.WithWriteLock(ctx, func() error { return w.syncDirtyPaths(true) })
	}
	return nil
}

// MarkOpened adds rel to the notes that polling checks most often.
func (s *Scanner) MarkOpened(rel string) {
	if w := s.watcher.Load(); w != nil {
		w.markOpened(rel)
	}
}

// markHardLinks has the watcher sync every other path of rel's inode, for which a write to rel raises no event.
func (s *Scanner) markHardLinks(rel string) {
	w := s.watcher.Load()
	if w == nil {
		return
	}
	inode, isShared := s.files.GetSharedInode(rel)
	if !isShared {
		return
	}
	for dir, node := range s.tree.directories {
		for name, file := range node.files {
			if file.Inode == inode {
				w.markDirty(vaultfs.Join(dir, name), false)
			}
		}
	}
}
