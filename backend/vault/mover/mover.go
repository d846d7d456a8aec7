// Package mover applies the rewrites of many files together with at most one rename, so that after a failure
// or a crash either all of them take effect or none. Its callers hold the vault's write lock.
package mover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/index"
	"sidenote/backend/vault/vaultfs"
)

// errNotFlushed means that a batch took effect, so it must not be rolled back.
var errNotFlushed = errors.New("the change was made, but may not outlast a power cut")

// A Rewrite replaces the bytes Before of the file at Path, its path before the rename, with After.
type Rewrite struct {
	Path          string
	Before, After []byte
}

// A Batch is a set of changes that take effect together.
type Batch struct {
	Rewrites []Rewrite
	Symlinks []index.SymlinkUpdate
	// From is renamed to To after the rewrites. Both are empty if there is no rename.
	From, To string
	// RequiredHashes holds, by path, the vaultfs.Hash that a file must have after the rewrites for the rename to run.
	RequiredHashes map[string]string
}

// Apply first flushes every rewrite to a temporary file, so that a full disk or a read-only note stops
// the batch before anything changes. Only renames remain; if one fails, the rewrites are rolled back.
func (b Batch) Apply(files *vaultfs.FS) error {
	intent := b.newIntent(files)
	if len(b.Rewrites) == 0 && len(b.Symlinks) == 0 {
		return intent.renameAndFlush(files)
	}
	lock := newIntentLock(files)
	if err := errors.Join(os.MkdirAll(files.DataDir(), 0o700), lock.Lock()); err != nil {
		return fmt.Errorf("nothing was changed, since Sidenote's data folder cannot be written: %w", err)
	}
	defer lock.Close()
	resumeIntent(files)
	defer os.Remove(getIntentPath(files))

	staged, err := b.stageWithIntent(files, intent)
	isCommitted := make([]bool, len(staged))
	if err == nil {
		err = runWritesConcurrently(len(staged), func(i int) error {
			err := staged[i].Commit()
			isCommitted[i] = err == nil
			return err
		})
	}
	switch {
	case err == nil:
		err = intent.renameAndFlush(files)
	case b.From != "" && b.RequiredHashes == nil:
		err = fmt.Errorf("nothing was moved, since a link would break: %w", err)
	default:
		err = fmt.Errorf("nothing was changed: %w", err)
	}
	if err == nil || errors.Is(err, errNotFlushed) {
		return err
	}
	intent.removeTempFiles(files)
	_ = os.Remove(getIntentPath(files)) // or a crash in the rollback would complete the batch
	return errors.Join(err, b.rollBack(files, isCommitted))
}

// rollBack restores the file of each committed rewrite, and continues past one that has changed since.
func (b Batch) rollBack(files *vaultfs.FS, isCommitted []bool) error {
	errs := make([]error, len(isCommitted))
	_ = runWritesConcurrently(len(isCommitted), func(i int) error { // errs holds the errors
		if rewrite := b.Rewrites[i]; isCommitted[i] {
			errs[i] = files.Replace(rewrite.Path, rewrite.After, rewrite.Before)
		}
		return nil
	})
	return errors.Join(errs...)
}

// Stage is the first phase of Apply alone: it stores the intent and stages each rewrite. Recover completes the batch.
func (b Batch) Stage(files *vaultfs.FS) ([]vaultfs.StagedWrite, error) {
	return b.stageWithIntent(files, b.newIntent(files))
}

// stageWithIntent stores intent, writes each rewrite beside its file, and marks the intent as staged.
func (b Batch) stageWithIntent(files *vaultfs.FS, intent storedIntent) ([]vaultfs.StagedWrite, error) {
	file, err := os.OpenFile(getIntentPath(files), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	encoder := json.NewEncoder(file)
	if err := encoder.Encode(intent); err != nil {
		return nil, err
	}
	staged := make([]vaultfs.StagedWrite, len(b.Rewrites))
	err = runWritesConcurrently(len(b.Rewrites), func(i int) (err error) {
		rewrite := b.Rewrites[i]
		staged[i], err = files.StageWrite(rewrite.Path, intent.Rewrites[i].Temp, rewrite.Before, rewrite.After)
		return err
	})
	if err != nil {
		return nil, err
	}
	return staged, errors.Join(encoder.Encode(true), file.Sync())
}

// runWritesConcurrently calls write for each index below count, and starts no call after one has failed.
func runWritesConcurrently(count int, write func(index int) error) error {
	writers, ctx := errgroup.WithContext(context.Background())
	writers.SetLimit(vaultfs.MaxConcurrentFlushes)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		writers.Go(func() error { return write(i) })
	}
	return writers.Wait()
}

// UpdateSymlinks applies updates and then calls commit. If either fails, it restores the old targets.
func UpdateSymlinks(files *vaultfs.FS, updates []index.SymlinkUpdate, commit func() error) (err error) {
	appliedCount := 0
	for _, update := range updates {
		err = files.ReplaceSymlink(update.Path, update.Before, update.After)
		if err != nil {
			break
		}
		appliedCount++
	}
	if err == nil {
		err = commit()
	}
	if err == nil {
		return nil
	}
	for _, update := range updates[:appliedCount] {
		err = errors.Join(err, files.ReplaceSymlink(update.Path, update.After, update.Before))
	}
	return err
}
