// Package journal records each change to a vault's files in the history, and determines its author.
//
// A writer stores a claim before it changes a file, so that whichever process observes the change first, even after
// a crash, credits it to the right author. The history has its own table of files, which all processes share, so the
// journal needs no index: a command can write or undo one note of a large vault without loading it.
package journal

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/vaultfs"
)

const pruneInterval = 15 * time.Minute

// The first checkpoint records files in batches of these sizes, so that a save never waits long for the history lock.
const (
	noteBatchSize       = 2000
	attachmentBatchSize = 200
)

var retentionLimits = history.Limits{Age: 30 * 24 * time.Hour, Bytes: 1 << 30, Turns: 20}

// Journal records the changes of one vault. Its methods are safe for concurrent use.
type Journal struct {
	// OnRecord, if not nil, is called with the history lock held after updates are recorded during a write by
	// writer, which is the zero Author outside a write. It must be set before the first write.
	OnRecord func(writer Author, updates []history.Update) error

	files   *vaultfs.FS
	scanner *scanner.Scanner
	store   *history.Store

	catchUpLock  *semaphore.Weighted
	isCatchingUp atomic.Bool
	isFollowing  atomic.Bool // every change that a scan finds is recorded
	ownClaims    sync.Map    // this process's history.Claim values, by id

	checkpointDone, checkpointTotal atomic.Int64 // files of the first checkpoint
}

// New returns the journal of files, and subscribes it to the scans of s.
func New(files *vaultfs.FS, s *scanner.Scanner, store *history.Store) *Journal {
	j := &Journal{files: files, scanner: s, store: store, catchUpLock: semaphore.NewWeighted(1)}
	s.OnScan = j.recordScan
	return j
}

// Start makes the first checkpoint in the background, then records every change until the scanner closes.
func (j *Journal) Start() {
	ctx := j.scanner.Context()
	j.scanner.Spawn(func() {
		for {
			err := j.scanner.WaitUntilIndexed(ctx)
			if err == nil {
				err = j.catchUp(ctx)
			}
			if err == nil {
				j.Prune()
			} else if ctx.Err() == nil {
				slog.Warn("catch up history", "err", err) // an agent's next write meets it again, and reports it
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(pruneInterval):
			}
		}
	})
}

// Prune deletes the history that exceeds the retention limits. A failure loses nothing, and is logged.
func (j *Journal) Prune() {
	ctx := j.scanner.Context()
	err := j.storeAuthorship(ctx)
	if err == nil {
		err = j.store.Prune(time.Now(), retentionLimits)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("prune history", "err", err)
	}
}

// Progress reports whether the history is behind the disk, and the completed
// fraction of the first checkpoint, which is 0 unless that is running.
func (j *Journal) Progress() (isBehind bool, fraction float64) {
	if total := j.checkpointTotal.Load(); total > 0 {
		fraction = float64(j.checkpointDone.Load()) / float64(total)
	}
	return !j.isFollowing.Load() || j.isCatchingUp.Load(), fraction
}

// Checkpoint returns once the history holds the current version of every file.
func (j *Journal) Checkpoint(ctx context.Context) error {
	err := j.scanner.WithWriteLock(ctx, func() error { return j.scanner.SyncIfLoaded([]string{""}, nil) })
	if err != nil {
		return err
	}
	return j.catchUp(ctx)
}

// SyncAndRecordPaths syncs paths, and records them with their ancestors and descendants.
func (j *Journal) SyncAndRecordPaths(ctx context.Context, paths []string) error {
	return j.scanner.WithWriteLock(ctx, func() error {
		if err := j.scanner.SyncIfLoaded(paths, nil); err != nil {
			return err
		}
		return j.store.WithJournalLock(func() error { return j.observeSubtrees(Author{}, paths) })
	})
}

// SyncAndRecordFile syncs and records exactly rel.
func (j *Journal) SyncAndRecordFile(ctx context.Context, rel string) error {
	paths := []string{rel}
	return j.scanner.WithWriteLock(ctx, func() error {
		return errors.Join(j.scanner.SyncIfLoaded(paths, nil), j.recordPaths(Author{}, paths))
	})
}

// recordScan is the scanner's OnScan.
func (j *Journal) recordScan(listPaths func() []string) {
	if !j.isFollowing.Load() {
		return
	}
	if err := j.recordPaths(Author{}, listPaths()); err != nil {
		slog.Warn("record scan", "err", err)
		j.isFollowing.Store(false) // the next catchUp records these changes, or returns its error
	}
}

func (j *Journal) recordPaths(author Author, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return j.store.WithJournalLock(func() error { return j.observePaths(author, paths) })
}

// catchUp records what changed while this process was not following scans.
func (j *Journal) catchUp(ctx context.Context) error {
	if err := j.catchUpLock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer j.catchUpLock.Release(1)
	j.isCatchingUp.Store(true)
	defer j.isCatchingUp.Store(false)

	hasCheckpoint, err := j.store.IsCheckpointed()
	if err != nil || hasCheckpoint && j.isFollowing.Load() {
		return err
	}
	j.isFollowing.Store(j.scanner.Status().State == scanner.Ready)
	startTime := time.Now()
	paths, err := j.listUnrecordedPaths(ctx)
	if err == nil && hasCheckpoint {
		err = j.recordPaths(Author{isCatchUp: true}, paths)
	} else if err == nil {
		err = j.makeFirstCheckpoint(ctx, paths)
	}
	if err != nil {
		j.isFollowing.Store(false)
		return err
	}
	return j.deleteExpiredClaims(startTime)
}

// listUnrecordedPaths returns the paths at which the disk may differ from the history.
func (j *Journal) listUnrecordedPaths(ctx context.Context) (paths []string, err error) {
	var digests map[string]int64
	var loader sync.WaitGroup
	loader.Go(func() { digests, err = j.store.GetFingerprints() })
	scan, scanErr := j.scanner.ScanDirectory(ctx, "")
	loader.Wait()
	if err != nil || scanErr != nil {
		return nil, errors.Join(err, scanErr)
	}
	for rel, stamp := range scan.Stamps() {
		if digests[rel] != stamp.Digest() && rel != "" {
			paths = append(paths, rel)
		}
		delete(digests, rel)
	}
	return slices.AppendSeq(paths, maps.Keys(digests)), nil
}

// makeFirstCheckpoint records paths, notes first.
func (j *Journal) makeFirstCheckpoint(ctx context.Context, paths []string) error {
	j.checkpointDone.Store(0)
	j.checkpointTotal.Store(int64(len(paths)))
	defer j.checkpointTotal.Store(0)
	notes := slices.DeleteFunc(slices.Clone(paths), func(rel string) bool { return !note.IsNote(rel) })
	otherPaths := slices.DeleteFunc(paths, note.IsNote)
	batches := slices.Collect(slices.Chunk(notes, noteBatchSize))
	batches = slices.AppendSeq(batches, slices.Chunk(otherPaths, attachmentBatchSize))
	for _, batch := range batches {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := j.recordPaths(Author{isCatchUp: true}, batch); err != nil {
			return err
		}
		j.checkpointDone.Add(int64(len(batch)))
	}
	return j.store.SetCheckpointed()
}
