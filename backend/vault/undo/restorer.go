package undo

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/fsretry"
	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// A restorer writes restorations to disk, and adds its moves to author.
// Its caller holds the write lock and the history lock.
type restorer struct {
	files  *vaultfs.FS
	store  *history.Store
	author journal.Author
}

// applyRestorations frees each path before it is needed. Every step is one rename
// or removal of a file that the history holds, so a crash loses nothing.
func (w restorer) applyRestorations(restorations []*Restoration) {
	for _, r := range restorations {
		r.current, r.Err = w.store.GetFileState(r.FileID)
		if r.Err == nil {
			r.originalPath = r.current.Path
			r.target, r.Err = r.GetTarget(r.current)
		}
		if r.Err == nil && !journal.IsReversible(r.current, r.target, r.TrashPath) {
			r.Err = errNotStored
		}
	}
	restorations = slices.DeleteFunc(slices.Clone(restorations), func(r *Restoration) bool {
		return r.Err != nil || r.current.Equal(r.target)
	})
	slices.SortFunc(restorations, func(a, b *Restoration) int {
		return strings.Compare(cmp.Or(a.target.Path, a.current.Path), cmp.Or(b.target.Path, b.current.Path))
	})
	w.failBlockedRestorations(restorations)
	runStep := func(forDirectories bool, step func(*Restoration) error) {
		for _, r := range restorations {
			if r.Err == nil && (r.current.Mode|r.target.Mode).IsDir() == forDirectories {
				r.Err = step(r)
			}
		}
	}
	runStep(false, w.freeCurrentPath)
	slices.Reverse(restorations)
	runStep(true, w.removeDirectory)
	w.writeFiles(restorations)
	runStep(true, w.createDirectory)
}

// failBlockedRestorations fails those whose target path, or an ancestor of it, belongs to a file that does not move.
func (w restorer) failBlockedRestorations(restorations []*Restoration) {
	spellings := w.files.NewSpellingCache()
	for hasNewFailure := true; hasNewFailure; {
		hasNewFailure = false
		freedPaths := map[string]bool{}
		for _, r := range restorations {
			if r.Err == nil && r.current.Path != r.target.Path {
				freedPaths[r.current.Path] = true
			}
		}
		targetPaths := map[string]bool{}
		for _, r := range restorations {
			if r.Err != nil || !r.target.Exists() || r.target.Path == r.current.Path {
				continue
			}
			if targetPaths[r.target.Path] || w.isBlocked(r.target.Path, r.target.Mode.IsDir(), freedPaths, spellings) {
				r.Err = errNameTaken
				hasNewFailure = true
			}
			targetPaths[r.target.Path] = true
		}
	}
}

func (w restorer) isBlocked(
	rel string, isDirectory bool, freedPaths map[string]bool, spellings *vaultfs.SpellingCache,
) bool {
	if parent := vaultfs.Parent(rel); parent != "" && w.isBlocked(parent, true, freedPaths, spellings) {
		return true
	}
	info, err := w.files.Root().Lstat(rel)
	if err != nil || isDirectory && info.IsDir() {
		return false
	}
	descendants, _ := w.store.ListDescendants(rel) // a directory that is not empty fails its removal later
	isRemaining := func(rel string) bool { return !freedPaths[rel] }
	return isRemaining(spellings.ResolveSpelling(rel)) || slices.ContainsFunc(descendants, isRemaining)
}

// verifyUnchanged is the last check before a file is replaced or removed.
func (w restorer) verifyUnchanged(state history.State) error {
	info, err := w.files.Root().Lstat(state.Path)
	if err == nil && (info.Size() != state.Size || info.ModTime().UnixNano() != state.Modified) {
		return ErrChangedSince
	}
	return err
}

// freeCurrentPath moves, trashes or removes a file whose target has another path.
func (w restorer) freeCurrentPath(r *Restoration) error {
	from, to := r.current.Path, r.target.Path
	if from == "" || from == to {
		return nil
	}
	if err := w.verifyUnchanged(r.current); err != nil {
		return err
	}
	if to == "" && r.TrashPath != "" {
		if err := w.files.Rename(from, r.TrashPath); err == nil { // else it is removed below
			w.author.TrashPaths[from] = r.TrashPath
			return nil
		}
	}
	var renameErr error
	if to != "" {
		renameErr = w.files.Rename(from, to)
		if renameErr == nil {
			r.current.Path = to
			w.author.Moves[from] = to
			w.author.FileIDs[to] = r.FileID
			return nil
		} else if !errors.Is(renameErr, fs.ErrExist) && !vaultfs.IsNotExist(renameErr) {
			return renameErr
		}
	}
	// The target path is not free yet, as when two files swap, so the file is rewritten from the history.
	if !r.current.IsRestorable() {
		return cmp.Or(renameErr, errNotStored)
	}
	r.current = history.State{}
	return fsretry.RetryOnSharingViolation(func() error { return w.files.Root().Remove(from) })
}

// removeDirectory fails for a directory that now contains another file.
func (w restorer) removeDirectory(r *Restoration) error {
	if r.target.Exists() {
		return nil
	}
	if err := w.files.Root().Remove(r.current.Path); err != nil {
		return ErrChangedSince
	}
	return nil
}

func (w restorer) createDirectory(r *Restoration) error {
	if !r.target.Exists() {
		return nil
	}
	if err := w.files.Root().MkdirAll(r.target.Path, 0o777); err != nil {
		return err
	}
	w.author.FileIDs[r.target.Path] = r.FileID
	w.removeEmptyDirectories(r.TrashPath)
	return w.files.SetMode(r.target.Path, r.target.Mode)
}

// writeFiles gives each file that has a target its content and mode, then flushes the directories.
func (w restorer) writeFiles(restorations []*Restoration) {
	restorations = slices.DeleteFunc(slices.Clone(restorations), func(r *Restoration) bool {
		return r.Err != nil || !r.target.Exists() || r.target.Mode.IsDir()
	})
	var writers errgroup.Group
	writers.SetLimit(vaultfs.MaxConcurrentFlushes)
	for _, r := range restorations {
		isFromTrash := !r.current.Exists() && w.tryRestoreFromTrash(r)
		switch {
		case isFromTrash:
			if r.target.Mode.IsRegular() {
				r.Err = w.files.SetMode(r.target.Path, r.target.Mode) // the turn may have changed it before trashing
			}
		case !r.current.HasSameContent(r.target):
			writers.Go(func() error {
				r.Err = w.writeVersion(r.current, r.target)
				return nil
			})
		case r.current.Mode != r.target.Mode:
			r.Err = w.files.SetMode(r.target.Path, r.target.Mode)
		}
	}
	_ = writers.Wait() // each restoration holds its own error
	flushed := map[string]bool{}
	for _, r := range restorations {
		if dir := vaultfs.Parent(r.target.Path); r.Err == nil && !flushed[dir] {
			flushed[dir] = true
			r.Err = vaultfs.SyncDirectory(w.files.Root(), dir)
		}
		if r.Err == nil {
			w.author.FileIDs[r.target.Path] = r.FileID
		}
	}
}

// tryRestoreFromTrash moves the file of r out of the trash, if it is still there with the target's content.
func (w restorer) tryRestoreFromTrash(r *Restoration) bool {
	trashed := r.target
	trashed.Path = r.TrashPath
	if r.TrashPath == "" || w.verifyUnchanged(trashed) != nil {
		return false
	}
	if r.target.Hash != "" {
		data, err := w.files.ReadFile(r.TrashPath)
		if err != nil || vaultfs.Hash(data) != r.target.Hash {
			return false
		}
	}
	if err := w.files.Rename(r.TrashPath, r.target.Path); err != nil {
		return false
	}
	w.removeEmptyDirectories(vaultfs.Parent(r.TrashPath))
	return true
}

// removeEmptyDirectories removes dir and its ancestors, up to the first that is not empty.
func (w restorer) removeEmptyDirectories(dir string) {
	for ; dir != ""; dir = vaultfs.Parent(dir) {
		if err := w.files.Root().Remove(dir + "/"); err != nil {
			return
		}
	}
}

// writeVersion atomically replaces current, which may be absent, with the stored version target.
func (w restorer) writeVersion(current, target history.State) error {
	data, err := w.store.ReadVersion(target.Hash)
	if err == nil {
		err = w.files.CreateParents(target.Path)
	}
	if err != nil {
		return err
	}
	root := w.files.Root()
	temp := w.files.NewTempPath(target.Path)
	err = w.writeTempFile(temp, data, target.Mode)
	if err == nil && current.IsRestorable() && current.Exists() && (current.Mode | target.Mode).IsRegular() {
		return w.commitOverVersion(target.Path, temp, current.Hash)
	}
	if err == nil && current.Exists() {
		err = w.verifyUnchanged(current)
	} else if err == nil && w.files.MayExist(target.Path) {
		err = errNameTaken
	}
	if err == nil {
		err = fsretry.RetryOnSharingViolation(func() error { return root.Rename(temp, target.Path) })
	}
	if err != nil {
		if removeErr := root.Remove(temp); !errors.Is(removeErr, fs.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

// writeTempFile creates a flushed file with data or, if mode says so, a symbolic link to data.
func (w restorer) writeTempFile(temp string, data []byte, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		return w.files.Root().Symlink(filepath.FromSlash(string(data)), temp)
	}
	if err := vaultfs.WriteNewFile(w.files.Root(), temp, bytes.NewReader(data), 0o600); err != nil {
		return err
	}
	return w.files.SetMode(temp, mode)
}

// commitOverVersion replaces the regular file rel with temp, keeping its inode,
// if rel is still the version expectedHash. It removes temp.
func (w restorer) commitOverVersion(rel, temp, expectedHash string) error {
	expected, err := w.files.ReadFile(rel) // faster than the history, which decompresses a pack
	if err != nil || vaultfs.Hash(expected) != expectedHash {
		expected, err = w.store.ReadVersion(expectedHash)
	}
	if err != nil {
		return errors.Join(err, w.files.Root().Remove(temp))
	}
	err = w.files.AdoptTempFile(rel, temp, expected).Commit()
	if errors.Is(err, vaultfs.ErrChanged) {
		return ErrChangedSince
	}
	return err
}
