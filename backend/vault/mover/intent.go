package mover

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"sidenote/backend/index"
	"sidenote/backend/vault/vaultfs"
)

const intentVersion = 3

// The stored types are the format of move.json in the data directory, which describes the batch in progress so
// that the next process can complete or discard it. The file holds a storedIntent, then `true` once every rewrite
// is staged.
type (
	storedIntent struct {
		Version  int             `json:"version"`
		From     string          `json:"from"` // since version 3, empty without a rename
		To       string          `json:"to"`
		Rewrites []storedRewrite `json:"rewrites"`
		Symlinks []storedSymlink `json:"symlinks,omitempty"` // since version 2

		RequiredHashes map[string]string `json:"required,omitempty"` // since version 3
	}
	storedRewrite struct {
		Path         string `json:"path"`
		Temp         string `json:"temp"`
		ExpectedHash string `json:"was"`
	}
	storedSymlink struct {
		Path   string `json:"path"`
		Before string `json:"before"`
		After  string `json:"after"`
	}
)

func getIntentPath(files *vaultfs.FS) string { return filepath.Join(files.DataDir(), "move.json") }

// newIntentLock returns the lock that the process of a batch holds while move.json is in use.
func newIntentLock(files *vaultfs.FS) *flock.Flock {
	return flock.New(filepath.Join(files.DataDir(), "move.lock"))
}

func (b Batch) newIntent(files *vaultfs.FS) storedIntent {
	intent := storedIntent{Version: intentVersion, From: b.From, To: b.To, RequiredHashes: b.RequiredHashes}
	for _, rewrite := range b.Rewrites {
		intent.Rewrites = append(intent.Rewrites, storedRewrite{
			Path: rewrite.Path, Temp: files.NewTempPath(rewrite.Path), ExpectedHash: vaultfs.Hash(rewrite.Before),
		})
	}
	for _, update := range b.Symlinks {
		intent.Symlinks = append(intent.Symlinks, storedSymlink{update.Path, update.Before, update.After})
	}
	return intent
}

// renameAndFlush updates the symbolic links, makes the rename, and flushes each changed directory.
func (intent storedIntent) renameAndFlush(files *vaultfs.FS) error {
	var symlinks []index.SymlinkUpdate
	for _, stored := range intent.Symlinks {
		symlinks = append(symlinks, index.SymlinkUpdate{Path: stored.Path, Before: stored.Before, After: stored.After})
	}
	if err := UpdateSymlinks(files, symlinks, func() error { return intent.renameIfUnchanged(files) }); err != nil {
		return err
	}
	directories := map[string]bool{}
	if intent.From != "" {
		directories[vaultfs.Parent(intent.From)] = true
		directories[vaultfs.Parent(intent.To)] = true
	}
	for _, rewrite := range intent.Rewrites {
		if intent.From != "" && vaultfs.IsWithin(rewrite.Path, intent.From) {
			rewrite.Path = intent.To + rewrite.Path[len(intent.From):]
		}
		directories[vaultfs.Parent(rewrite.Path)] = true
	}
	var flushers errgroup.Group
	flushers.SetLimit(vaultfs.MaxConcurrentFlushes)
	for dir := range directories {
		flushers.Go(func() error { return vaultfs.SyncDirectory(files.Root(), dir) })
	}
	if err := flushers.Wait(); err != nil {
		return fmt.Errorf("%w: %w", errNotFlushed, vaultfs.StripPath(err))
	}
	return nil
}

// renameIfUnchanged makes the rename, if there is one. It returns ErrChanged unless RequiredHashes hold.
func (intent storedIntent) renameIfUnchanged(files *vaultfs.FS) error {
	if intent.From == "" {
		return nil
	}
	for rel, hash := range intent.RequiredHashes {
		data, err := files.ReadFile(rel)
		if err != nil {
			return err
		}
		if vaultfs.Hash(data) != hash {
			return fmt.Errorf("cannot change %s: %w", rel, vaultfs.ErrChanged)
		}
	}
	return files.Rename(intent.From, intent.To)
}

// removeTempFiles removes the staged files that remain. A later load removes any that it cannot.
func (intent storedIntent) removeTempFiles(files *vaultfs.FS) {
	for _, rewrite := range intent.Rewrites {
		_ = files.Root().Remove(rewrite.Temp)
	}
}

// HasIntent reports whether a batch, of any version of Sidenote, is running or awaits recovery.
func HasIntent(files *vaultfs.FS) bool {
	_, err := os.Stat(getIntentPath(files))
	return err == nil
}

// FindUnfinishedBatch returns the batch that is running or awaits Recover, with its paths and no bytes.
func FindUnfinishedBatch(files *vaultfs.FS) (batch Batch, found bool) {
	intent, _, found := readIntent(files)
	batch = Batch{From: intent.From, To: intent.To}
	for _, rewrite := range intent.Rewrites {
		batch.Rewrites = append(batch.Rewrites, Rewrite{Path: rewrite.Path})
	}
	return batch, found
}

// Recover completes or discards a batch that a crash interrupted. It does nothing if its process is running.
func Recover(files *vaultfs.FS) error {
	lock := newIntentLock(files)
	defer lock.Close()
	isAcquired, err := lock.TryLock()
	if isAcquired {
		resumeIntent(files)
	}
	return err
}

// readIntent returns the stored intent, unless a newer Sidenote wrote it, and whether it was completely staged.
func readIntent(files *vaultfs.FS) (intent storedIntent, isStaged, found bool) {
	file, err := os.Open(getIntentPath(files))
	if err != nil {
		return intent, false, false
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	err = decoder.Decode(&intent)
	if err == nil {
		err = decoder.Decode(new(bool))
	}
	return intent, err == nil, intent.Version <= intentVersion
}

// resumeIntent completes the stored batch if it was completely staged and is still possible, and otherwise
// discards it. A note that has changed since keeps its text. The caller holds the intent lock.
func resumeIntent(files *vaultfs.FS) {
	intent, isStaged, found := readIntent(files)
	if !found {
		return
	}
	defer os.Remove(getIntentPath(files))
	defer intent.removeTempFiles(files)
	for _, rewrite := range intent.Rewrites {
		files.RecoverCommit(rewrite.Path, rewrite.Temp)
	}
	if !isStaged || !intent.canRename(files) {
		return
	}
	// After a failure below, that file is complete and has its old text.
	_ = runWritesConcurrently(len(intent.Rewrites), func(i int) error { // never fails
		rewrite := intent.Rewrites[i]
		current, err := files.ReadFile(rewrite.Path)
		if err == nil && vaultfs.Hash(current) == rewrite.ExpectedHash {
			err = files.AdoptTempFile(rewrite.Path, rewrite.Temp, current).Commit()
		}
		if err != nil {
			slog.Warn("resume rewrite", "err", err)
		}
		return nil
	})
	if err := intent.renameAndFlush(files); err != nil {
		slog.Warn("resume rename", "err", err)
	}
}

// canRename reports whether the rename, if there is one, is outstanding and its destination is free.
func (intent storedIntent) canRename(files *vaultfs.FS) bool {
	if intent.From == "" {
		return true
	}
	_, err := files.Root().Lstat(intent.From)
	return err == nil && !files.IsRenameBlocked(intent.From, intent.To)
}
