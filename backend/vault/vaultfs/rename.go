package vaultfs

import (
	"fmt"
	"io/fs"
	"os"

	"sidenote/backend/fsretry"
	"sidenote/backend/note"
)

// Rename moves from to to, and creates the parents of to. It never overwrites.
func (f *FS) Rename(from, to string) error {
	err := f.CreateParents(to)
	if err == nil {
		err = f.renameNoReplace(from, to)
	}
	if err != nil {
		return fmt.Errorf("cannot move %s to %s: %w", from, to, StripPath(err))
	}
	return nil
}

func (f *FS) renameNoReplace(from, to string) error {
	if f.IsRenameBlocked(from, to) {
		return fs.ErrExist
	}
	return fsretry.RetryOnSharingViolation(func() error { return f.Root().Rename(from, to) })
}

// IsRenameBlocked reports whether to exists, unless it is from in another case on a case-insensitive file system.
func (f *FS) IsRenameBlocked(from, to string) bool {
	target, err := f.Root().Lstat(to)
	if err != nil {
		return false
	}
	source, err := f.Root().Lstat(from)
	return err != nil || !os.SameFile(source, target) || note.NormalizeName(from) != note.NormalizeName(to)
}
