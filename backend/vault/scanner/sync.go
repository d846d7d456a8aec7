package scanner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// wholeVault is the list of paths that makes a sync a sweep.
var wholeVault = []string{""}

// Sync scans paths, or with none the whole vault, and applies what differs.
func (s *Scanner) Sync(ctx context.Context, paths ...string) error {
	if len(paths) == 0 {
		paths = wholeVault
	}
	for _, rel := range paths {
		if rel != "" && (!fs.ValidPath(rel) || rel == ".") {
			return fmt.Errorf("%s: %w", rel, vaultfs.ErrOutside)
		}
	}
	return s.WithWriteLock(ctx, func() error { return s.syncPaths(paths, nil) })
}

// loadOrCheckRoot is a sync of no paths: it runs the first scan if that is due, and detects a missing root.
func (s *Scanner) loadOrCheckRoot(ctx context.Context) error {
	return s.WithWriteLock(ctx, func() error { return s.syncPaths(nil, nil) })
}

// SyncIfLoaded syncs paths once the tree is loaded; before that it only checks that the root exists. moves are
// the renames that the caller has just made, from old path to new. The caller holds the write lock.
func (s *Scanner) SyncIfLoaded(paths []string, moves map[string]string) error {
	if s.state != Listing {
		return s.syncPaths(paths, moves)
	}
	_, err := s.files.CheckRoot()
	return err
}

// syncPaths scans paths and applies the result. Only Close cancels it, so a result is never partly applied.
// The caller holds the write lock.
func (s *Scanner) syncPaths(paths []string, moves map[string]string) (err error) {
	defer func() { s.setSyncError(err) }()
	isRootReplaced, err := s.files.CheckRoot()
	if err != nil {
		return err
	}
	isFirst := s.state != Ready
	if isFirst || isRootReplaced || s.syncErr != nil {
		paths = wholeVault
	}
	if len(paths) == 0 {
		return nil
	}
	scan := s.newScan(s.ctx, s.tree.directories)
	if err := scan.scanPaths(paths); err != nil {
		return err
	}
	if isFirst {
		return s.applyFirstScan(scan)
	}
	w := s.watcher.Load()
	if w != nil && isRootReplaced {
		w.removeWatches("")
	}
	entries, err := readIndexEntries(scan)
	if err != nil {
		return err
	}
	s.applyScan(scan, entries, moves)
	if w != nil {
		w.addWatches(scan)
	}
	return nil
}

func (s *Scanner) setSyncError(err error) {
	if err == nil && s.syncErr == nil || errors.Is(err, ErrClosed) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if fmt.Sprint(err) != fmt.Sprint(s.syncErr) {
		s.syncErr = err
		s.feed.publishUpdate(Update{All: true})
	}
}

// applyFirstScan publishes the tree before it reads any note.
func (s *Scanner) applyFirstScan(scan *Scan) error {
	s.mu.Lock()
	s.tree.putDirectories(scan)
	s.tree.putFiles(scan)
	s.state = Indexing
	s.syncErr = nil
	s.feed.publishUpdate(Update{All: true})
	s.mu.Unlock()

	s.files.RemoveOrphanedTempFiles(scan.tempFiles, "")
	if w := s.watcher.Load(); w != nil {
		w.addWatches(scan)
	}
	// No query runs before Ready, so the index is built without mu.
	var indexMu sync.Mutex
	err := scan.ReadBatches(func(reader *Reader, batch []ScannedFile) {
		entries := make([]*index.File, len(batch))
		noteCount := 0
		for i := range batch {
			entries[i] = reader.readIndexEntry(&batch[i])
			if note.IsNote(batch[i].Path) {
				noteCount++
			}
		}
		s.indexedCount.Add(int64(noteCount))
		indexMu.Lock()
		defer indexMu.Unlock()
		for _, entry := range entries {
			s.index.Put(entry)
		}
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tree.putFiles(scan) // now with their hashes
	s.state = Ready
	s.feed.publishUpdate(Update{All: true})
	return nil
}

// readIndexEntries returns new index entries for the files that scan found changed.
func readIndexEntries(scan *Scan) (map[string]*index.File, error) {
	var mu sync.Mutex
	entries := map[string]*index.File{}
	err := scan.ReadBatches(func(reader *Reader, batch []ScannedFile) {
		for i := range batch {
			entry := reader.readIndexEntry(&batch[i])
			mu.Lock()
			entries[entry.Path] = entry
			mu.Unlock()
		}
	})
	return entries, err
}

func (s *Scanner) applyScan(scan *Scan, entries map[string]*index.File, moves map[string]string) {
	removedFiles, removedDirectories := s.tree.expandPaths(scan.removed)
	update := s.buildUpdate(scan, removedFiles, moves)
	if s.OnScan != nil {
		s.OnScan(func() []string {
			return slices.Concat(slices.Collect(maps.Keys(removedFiles)), removedDirectories, scan.listChangedPaths())
		})
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for rel := range removedFiles {
		s.tree.removeFile(rel)
		s.index.Remove(rel)
	}
	for _, dir := range removedDirectories {
		s.tree.removeDirectory(dir)
	}
	addedDirectories := s.tree.putDirectories(scan)
	update.Paths = slices.Concat(update.Paths, removedDirectories, addedDirectories)
	s.tree.putFiles(scan)
	for _, entry := range entries {
		s.index.Put(entry)
	}
	if len(update.Paths) > 0 {
		s.feed.publishUpdate(update)
	}
}

// buildUpdate lists the files that scan found changed. A removed and an added file are a
// move if they are in moves, if they are the same file, or if they have the same text.
func (s *Scanner) buildUpdate(scan *Scan, removed map[string]fileState, moves map[string]string) Update {
	var update Update
	added := map[string]fileState{}
	for _, scanned := range slices.Concat(scan.changed...) {
		previous := s.tree.getFile(scanned.Path)
		if previous == nil {
			added[scanned.Path] = scanned.fileState
		} else if !previous.hasSameContent(scanned.fileState) {
			update.Paths = append(update.Paths, scanned.Path)
		}
	}
	update.Paths = slices.AppendSeq(update.Paths, maps.Keys(removed))
	update.Paths = slices.AppendSeq(update.Paths, maps.Keys(added))
	removed = maps.Clone(removed)
	addMove := func(from, to string) {
		_, isRemoved := removed[from]
		_, isAdded := added[to]
		if isRemoved && isAdded {
			update.Moves = append(update.Moves, Moved{from, to})
			delete(removed, from)
			delete(added, to)
		}
	}
	for from, to := range moves {
		addMove(from, to)
	}
	getIdentityKey := func(f fileState) fileState { return fileState{Stamp: f.Identity(), hash: f.hash} }
	getTextKey := func(f fileState) fileState { return fileState{hash: f.hash * uint64(min(f.Size, 1))} }
	DetectMoves(removed, added, addMove, getIdentityKey, getTextKey)
	slices.SortFunc(update.Moves, func(a, b Moved) int { return strings.Compare(a.To, b.To) })
	return update
}
