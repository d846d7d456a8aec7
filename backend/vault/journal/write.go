package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"sidenote/backend/history"
	"sidenote/backend/vault/vaultfs"
)

// Write takes the write lock and calls WriteLocked.
func (j *Journal) Write(ctx context.Context, author Author, paths []string, write func() error) error {
	return j.scanner.WithWriteLock(ctx, func() error { return j.WriteLocked(author, paths, write) })
}

// WriteLocked calls write, which changes only paths, and credits the changes to author. A failure of the history
// prevents the write, unless it is the user's, whose text matters more than its record.
// The caller holds the write lock.
func (j *Journal) WriteLocked(author Author, paths []string, write func() error) error {
	if err := j.scanner.SyncIfLoaded(paths, nil); err != nil {
		return err
	}
	endWrite := j.files.BeginWrite()
	defer endWrite()
	var writeErr error
	isStarted := false
	historyErr := j.RunClaimed(author, paths, func() bool {
		isStarted = true
		writeErr = write()
		return !errors.Is(writeErr, vaultfs.ErrChanged) && !errors.Is(writeErr, fs.ErrExist)
	})
	switch {
	case historyErr == nil:
	case author.By == history.User:
		slog.Warn("record the user's write", "err", historyErr)
		j.isFollowing.Store(false)
		if !isStarted {
			writeErr = write()
		}
	case isStarted:
		writeErr = errors.Join(writeErr, historyErr)
	default:
		return fmt.Errorf("nothing was changed, since the old version could not be kept: %w", historyErr)
	}
	return errors.Join(writeErr, j.scanner.SyncIfLoaded(paths, author.Moves))
}

// RunClaimed takes the history lock, records paths, claims them for author, calls write, and records them again.
// write returns false if it changed nothing because another program wrote first. The caller holds the write lock.
func (j *Journal) RunClaimed(author Author, paths []string, write func() bool) error {
	return j.store.WithJournalLock(func() error {
		if len(paths) == 0 {
			write()
			return nil
		}
		if err := j.observeSubtrees(Author{}, paths); err != nil {
			return err
		}
		release, err := j.claimPaths(author, paths)
		if err != nil {
			return err
		}
		isWritten := write()
		if isWritten {
			return release(j.observeSubtrees(author, paths))
		}
		if err := release(nil); err != nil {
			return err
		}
		return j.observeSubtrees(Author{}, paths)
	})
}
