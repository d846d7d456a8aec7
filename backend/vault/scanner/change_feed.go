package scanner

import (
	"context"
	"slices"

	"sidenote/backend/notify"
)

// LoadState is how far the vault has loaded.
type LoadState string

// The states of a vault.
const (
	Listing  LoadState = "listing"
	Indexing LoadState = "indexing" // directories can be listed; queries wait
	Ready    LoadState = "ready"
	Failed   LoadState = "failed"
)

// Status describes the vault as a whole.
type Status struct {
	State   LoadState `json:"state"`
	Notes   int       `json:"notes"`
	Files   int       `json:"files"`   // notes and attachments
	Indexed int       `json:"indexed"` // notes read so far
	Error   string    `json:"error,omitempty"`
	Polling bool      `json:"polling,omitempty"` // the system reports no events, so changes appear later
}

// Update is what changed since a revision.
type Update struct {
	Revision int      `json:"revision"`
	Paths    []string `json:"paths"` // created, changed or deleted files and directories, and both ends of each move
	Moves    []Moved  `json:"moves"` // of files, in order
	All      bool     `json:"all"`   // Paths is incomplete, so the reader must reload everything
	Status   Status   `json:"status"`
}

// Moved is a file's old and new path.
type Moved struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// A changeFeed retains the latest updates for WaitForUpdate. Scanner.mu guards it, so recent matches the revision.
type changeFeed struct {
	notifier notify.Notifier
	recent   []Update
}

const (
	maxRecentUpdates = 64
	maxUpdatePaths   = 1000
)

func (f *changeFeed) publishUpdate(update Update) {
	if len(update.Paths) > maxUpdatePaths {
		update.Paths = nil
		update.All = true
	}
	f.recent = append(f.recent[max(len(f.recent)-maxRecentUpdates+1, 0):], update)
	f.notifier.Notify()
}

// mergeLatest combines the last count updates. If they are not all retained, the result has All set.
func (f *changeFeed) mergeLatest(count int) Update {
	merged := Update{Paths: []string{}, Moves: []Moved{}, All: count < 0 || count > len(f.recent)}
	for _, update := range f.recent[len(f.recent)-min(max(count, 0), len(f.recent)):] {
		merged.Paths = append(merged.Paths, update.Paths...)
		merged.Moves = append(merged.Moves, update.Moves...)
		merged.All = merged.All || update.All
	}
	slices.Sort(merged.Paths)
	merged.Paths = slices.Compact(merged.Paths)
	return merged
}

// Status does not wait for a scan in progress.
func (s *Scanner) Status() Status {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.buildStatus()
}

func (s *Scanner) buildStatus() Status {
	status := Status{State: s.state}
	status.Notes, status.Files = s.tree.CountFiles()
	status.Indexed = status.Notes
	if s.state != Ready {
		status.Indexed = min(int(s.indexedCount.Load()), status.Notes)
	}
	if s.syncErr != nil {
		status.State = Failed
		status.Error = s.syncErr.Error()
	}
	if w := s.watcher.Load(); w != nil {
		status.Polling = w.isPolling.Load()
	}
	return status
}

// WaitForUpdate waits until the vault's files or state have changed since revision. The first revision is 0.
func (s *Scanner) WaitForUpdate(ctx context.Context, revision int) (update Update, err error) {
	err = s.waitUntil(ctx, func(current int) bool {
		if current == revision {
			return false
		}
		update = s.feed.mergeLatest(current - revision)
		update.Revision = current
		update.Status = s.buildStatus()
		return true
	})
	return update, err
}

// waitUntil starts the first scan, and evaluates condition under the read lock at each revision until it is true.
func (s *Scanner) waitUntil(ctx context.Context, condition func(revision int) bool) error {
	s.startLoad()
	for {
		s.mu.RLock()
		revision, changed := s.feed.notifier.Subscribe()
		isMet := condition(revision)
		s.mu.RUnlock()
		if isMet {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-s.ctx.Done():
			return ErrClosed
		}
	}
}
