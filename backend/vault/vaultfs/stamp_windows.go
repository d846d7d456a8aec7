package vaultfs

import (
	"io/fs"
	"syscall"
)

// A Windows listing has neither, and opening each file for them would make a sweep many times slower.
func getChangeTimeAndInode(fs.FileInfo) (changeTime int64, inode uint64) { return 0, 0 }

func getBirthTime(info fs.FileInfo) int64 {
	return info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
}
