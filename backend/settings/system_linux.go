package settings

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// readDirectoryID returns the zero ID if path cannot be examined.
func readDirectoryID(path string) directoryID {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil {
		return directoryID{}
	}
	id := directoryID{Inode: stat.Ino}
	if stat.Mask&unix.STATX_BTIME != 0 {
		id.BirthTime = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).UnixNano()
	}
	return id
}

func isCloudPlaceholder(fs.FileInfo) bool { return false }
