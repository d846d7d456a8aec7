package scanner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"sidenote/backend/vault/vaultfs"
)

const (
	debounceDelay    = 25 * time.Millisecond // joins a burst of events into one sync
	pollInterval     = 500 * time.Millisecond
	minSweepInterval = 2 * time.Second
	// maxQuerySweepDuration is the duration of the slowest sweep that a query waits for when polling.
	maxQuerySweepDuration = 100 * time.Millisecond
	markerTimeout         = time.Second
	maxOpenedNotes        = 16
)

// A watcher names the paths that syncPaths scans. Where the system reports no events, it polls.
type watcher struct {
	scanner   *Scanner
	events    *fsnotify.Watcher // nil if it could not be created
	markerDir string            // a watched directory in the data directory; see drainEvents
	isPolling atomic.Bool
	wake      chan struct{}

	// The write lock guards these.
	watched           map[string]bool
	lastSweepTime     time.Time
	lastSweepDuration time.Duration

	mu             sync.Mutex
	dirty          map[string]bool          // true if the name was added or removed, which may have orphaned watches
	pendingMarkers map[string]chan struct{} // by marker file
	openedNotes    []string                 // the notes read last, which polling checks most often
}

func newWatcher(s *Scanner) *watcher {
	w := &watcher{
		scanner: s, markerDir: filepath.Join(s.files.DataDir(), "watch"), wake: make(chan struct{}, 1),
		watched: map[string]bool{}, dirty: map[string]bool{}, pendingMarkers: map[string]chan struct{}{},
	}
	events, err := fsnotify.NewWatcher()
	if err == nil {
		w.events = events
		s.Spawn(func() { w.receiveEvents(events) })
		err = errors.Join(os.MkdirAll(w.markerDir, 0o700), events.Add(w.markerDir))
	}
	if err != nil {
		slog.Warn("start file watcher", "err", err)
	}
	if err != nil || isNetworkMount(s.files.Dir()) {
		w.switchToPolling()
	}
	return w
}

// canWatch reports whether watches are harmless. On Windows a watched directory
// blocks renaming its parent, and macOS uses a descriptor for every file.
func canWatch(goos string, fileCount int) bool {
	return goos == "linux" || goos != "windows" && fileCount <= 4000
}

// isDarwinNetworkMount takes the flags and type name from statfs(2) on macOS, where kqueue
// reports only this machine's changes. A FUSE mount may claim MNT_LOCAL for remote files.
func isDarwinNetworkMount(flags uint32, typeName string) bool {
	const mntLocal = 0x1000
	return flags&mntLocal == 0 || strings.Contains(typeName, "fuse")
}

// switchToPolling stops using events permanently, and frees the watches for other programs.
func (w *watcher) switchToPolling() {
	wasPolling := w.isPolling.Swap(true)
	if !wasPolling && w.events != nil {
		w.events.Close()
	}
}

// receiveEvents only marks paths, so that the system's queue is emptied even during a long sync.
func (w *watcher) receiveEvents(events *fsnotify.Watcher) {
	defer w.releaseAllMarkers()
	for {
		select {
		case event, ok := <-events.Events:
			if !ok {
				return
			}
			w.handleEvent(event)
		case _, ok := <-events.Errors:
			if !ok {
				return
			}
			w.markDirty("", true) // events were lost, as in an overflow, and a sweep replaces them
			w.releaseAllMarkers()
		}
	}
}

func (w *watcher) handleEvent(event fsnotify.Event) {
	if filepath.Dir(event.Name) == w.markerDir {
		w.releaseMarker(event.Name)
		return
	}
	rel, isInVault := strings.CutPrefix(event.Name, w.scanner.files.Dir())
	rel = strings.TrimPrefix(filepath.ToSlash(rel), "/")
	if isInVault && !vaultfs.IsHidden(rel) {
		w.markDirty(rel, event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename))
	}
}

func (w *watcher) markDirty(rel string, isNameChange bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dirty[rel] = w.dirty[rel] || isNameChange
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watcher) releaseMarker(marker string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if received, ok := w.pendingMarkers[marker]; ok {
		close(received)
		delete(w.pendingMarkers, marker)
	}
}

func (w *watcher) releaseAllMarkers() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, received := range w.pendingMarkers {
		close(received)
	}
	clear(w.pendingMarkers)
}

func (w *watcher) markOpened(rel string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.openedNotes, rel) {
		w.openedNotes = append(w.openedNotes[max(len(w.openedNotes)-maxOpenedNotes+1, 0):], rel)
	}
}

func (w *watcher) runSyncLoop() {
	defer w.switchToPolling()
	ctx := w.scanner.ctx
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	if w.scanner.Status().State != Listing {
		w.markDirty("", false) // the first scan preceded the watcher, and added no watches
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C: // polls, and detects a root that was removed or restored
		case <-w.wake:
			time.Sleep(debounceDelay)
		}
		_ = w.scanner.WithWriteLock(ctx, func() error { // the error is in Status, and every query returns it
			return w.syncDirtyPaths(time.Since(w.lastSweepTime) > max(minSweepInterval, 20*w.lastSweepDuration))
		})
	}
}

// syncDirtyPaths adds the opened notes when polling, or syncs everything if isSweepDue.
func (w *watcher) syncDirtyPaths(isSweepDue bool) error {
	w.mu.Lock()
	dirty := w.dirty
	openedNotes := slices.Clone(w.openedNotes)
	w.dirty = map[string]bool{}
	w.mu.Unlock()
	var paths, staleWatches []string
	for rel, isNameChange := range dirty {
		paths = append(paths, rel)
		if isNameChange && w.watched[rel] {
			staleWatches = append(staleWatches, rel)
		}
	}
	w.removeWatches(staleWatches...)
	if !w.isPolling.Load() {
		return w.scanner.syncPaths(paths, nil)
	}
	if !isSweepDue {
		return w.scanner.syncPaths(append(paths, openedNotes...), nil)
	}
	startTime := time.Now()
	err := w.scanner.syncPaths(wholeVault, nil)
	w.lastSweepTime = time.Now()
	w.lastSweepDuration = time.Since(startTime)
	return err
}

// catchUp applies every change made before the call. When polling, it does
// so only if a sweep is fast, and sweeps take at most a tenth of the time.
func (w *watcher) catchUp(ctx context.Context) error {
	drainErr := w.drainEvents(ctx)
	return w.scanner.WithWriteLock(ctx, func() error {
		if drainErr != nil {
			w.markDirty("", false) // a sweep replaces the events that may be outstanding
		}
		isFast := w.lastSweepDuration < maxQuerySweepDuration
		return w.syncDirtyPaths(isFast && time.Since(w.lastSweepTime) > 10*w.lastSweepDuration)
	})
}

var markerCount atomic.Int64

// drainEvents waits until receiveEvents has handled every event so far. The system has one
// queue for all watches, so the event for a new marker file arrives after the others.
func (w *watcher) drainEvents(ctx context.Context) error {
	if w.isPolling.Load() {
		return nil
	}
	marker := filepath.Join(w.markerDir, fmt.Sprintf("%d-%d", os.Getpid(), markerCount.Add(1)))
	received := make(chan struct{})
	w.mu.Lock()
	w.pendingMarkers[marker] = received
	w.mu.Unlock()
	defer w.releaseMarker(marker)
	if err := os.WriteFile(marker, nil, 0o600); err != nil {
		return err
	}
	select {
	case <-received:
	case <-ctx.Done():
	case <-time.After(markerTimeout):
		return errors.Join(os.ErrDeadlineExceeded, os.Remove(marker))
	}
	return os.Remove(marker)
}

// removeWatches removes the watches at and under dirs, which after a rename would report the old paths.
func (w *watcher) removeWatches(dirs ...string) {
	if len(dirs) == 0 {
		return
	}
	slices.Sort(dirs)
	for rel := range w.watched {
		if isWithinAny(rel, dirs) {
			delete(w.watched, rel)
			_ = w.events.Remove(w.scanner.files.ToAbsolute(rel)) // fails if the system has removed it already
		}
	}
}

func isWithinAny(rel string, sortedDirs []string) bool {
	for ; ; rel = vaultfs.Parent(rel) {
		_, found := slices.BinarySearch(sortedDirs, rel)
		if found || rel == "" {
			return found
		}
	}
}

// addWatches watches the directories of scan that have no watch. A change between the
// scan and the watch raised no event, so a directory that may have one is marked dirty.
func (w *watcher) addWatches(scan *Scan) {
	if !canWatch(runtime.GOOS, w.scanner.tree.fileCount) {
		w.switchToPolling()
	}
	for dir, state := range scan.directories {
		if w.watched[dir] || state.listErr != nil || w.isPolling.Load() {
			continue
		}
		absolute := w.scanner.files.ToAbsolute(dir)
		if err := w.events.Add(absolute); vaultfs.IsNotExist(err) {
			w.markDirty(dir, true)
			continue
		} else if err != nil {
			slog.Warn("add watch; polling instead", "err", err) // usually the system's limit on watches
			w.switchToPolling()
			return
		}
		w.watched[dir] = true
		info, err := os.Lstat(absolute)
		isChanged := err != nil || vaultfs.NewStamp(info) != state.stamp
		if isChanged || state.stamp.IsRacy(scan.startTime) || w.scanner.state == Ready {
			w.markDirty(dir, false)
		}
	}
}
