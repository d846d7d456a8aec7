package settings

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// readDirectoryID returns the zero ID if path cannot be examined.
func readDirectoryID(path string) directoryID {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return directoryID{}
	}
	return directoryID{Inode: stat.Ino, BirthTime: max(stat.Btim.Nano(), 0)} // -1 s where it is not kept
}

func isCloudPlaceholder(info fs.FileInfo) bool {
	return info.Sys().(*syscall.Stat_t).Flags&unix.SF_DATALESS != 0
}
