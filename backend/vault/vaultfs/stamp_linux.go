package vaultfs

import (
	"io/fs"
	"syscall"
)

func getChangeTimeAndInode(info fs.FileInfo) (changeTime int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), stat.Ino
}

// getBirthTime returns 0, since only statx reports it; see Directory.statChild.
func getBirthTime(fs.FileInfo) int64 { return 0 }
