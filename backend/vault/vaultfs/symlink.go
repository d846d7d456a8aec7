package vaultfs

import (
	"fmt"
	"path/filepath"
	"strings"
)

// ReadSymlinkTarget returns the slash-separated target of the symbolic link at rel. An absolute target inside the
// vault becomes "/" and its vault path. Any other absolute target, or an unreadable link, gives "".
func (f *FS) ReadSymlinkTarget(rel string) string {
	target, err := f.Root().Readlink(rel)
	if err != nil {
		return ""
	}
	if inVault, found := strings.CutPrefix(target, f.dir+string(filepath.Separator)); found {
		return "/" + filepath.ToSlash(inVault)
	}
	if filepath.VolumeName(target) != "" || strings.HasPrefix(filepath.ToSlash(target), "/") {
		return ""
	}
	return filepath.ToSlash(target)
}

// IsDanglingSymlink reports whether the symbolic link at rel points at a missing path inside the vault.
// The index cannot tell: it has no directories, hidden files or files outside the vault.
func (f *FS) IsDanglingSymlink(rel string) bool {
	target, err := f.Locate(rel)
	if err != nil {
		return false
	}
	_, err = f.Root().Lstat(ToRootPath(target))
	return IsNotExist(err)
}

// ReplaceSymlink atomically changes the target of the symbolic link at rel from oldTarget to newTarget.
// It succeeds if the link already has newTarget, so an interrupted move can repeat it.
func (f *FS) ReplaceSymlink(rel, oldTarget, newTarget string) error {
	switch f.ReadSymlinkTarget(rel) {
	case newTarget:
		return nil
	case oldTarget:
	default:
		return fmt.Errorf("cannot update the symbolic link %s: %w", rel, ErrChanged)
	}
	target := filepath.FromSlash(newTarget)
	if newTarget[0] == '/' {
		target = f.dir + target
	}
	temp := f.NewTempPath(rel)
	err := f.Root().Symlink(target, temp)
	if err == nil {
		err = f.Root().Rename(temp, rel)
	}
	if err != nil {
		_ = f.Root().Remove(temp) // it may not exist; the next load removes a leftover
		return fmt.Errorf("cannot update the symbolic link %s: %w", rel, StripPath(err))
	}
	return SyncDirectory(f.Root(), Parent(rel))
}
