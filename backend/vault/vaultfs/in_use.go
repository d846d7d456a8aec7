package vaultfs

import (
	"io/fs"
	"path"
)

// IsTempFileInUse reports whether rel is a temporary file of a write that has not ended, in any process.
func (f *FS) IsTempFileInUse(rel string) bool {
	return IsTempName(path.Base(rel)) && f.findWriteLock(rel) != nil
}

// HasOtherLinks reports whether info describes a regular file with more than one hard link.
func HasOtherLinks(info fs.FileInfo) bool { return info.Mode().IsRegular() && getLinkCount(info) > 1 }
