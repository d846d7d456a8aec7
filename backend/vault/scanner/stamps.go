package scanner

import (
	"context"
	"iter"

	"sidenote/backend/vault/vaultfs"
)

// Stamps yields the path and the last scanned stamp of every file, and of every directory but the root, in no order.
func (t *Tree) Stamps() iter.Seq2[string, vaultfs.Stamp] {
	return func(yield func(string, vaultfs.Stamp) bool) {
		for directory, node := range t.directories {
			if directory != "" && !yield(directory, node.stamp) {
				return
			}
			for name, file := range node.files {
				if !yield(vaultfs.Join(directory, name), file.Stamp) {
					return
				}
			}
		}
	}
}

// GetRevision returns the revision that WaitForUpdate would report now.
func (s *Scanner) GetRevision() int {
	revision, _ := s.feed.notifier.Subscribe()
	return revision
}

// CatchUpIfWatched returns the revision that includes every change so far, if the system's events provide that
// without a sweep or a wait for the first index. Otherwise it returns -1.
func (s *Scanner) CatchUpIfWatched(ctx context.Context) int {
	w := s.watcher.Load()
	if w == nil || w.isPolling.Load() || s.Status().State != Ready || s.CatchUp(ctx) != nil {
		return -1
	}
	return s.GetRevision()
}
