package vaultfs

import (
	"io/fs"
	"syscall"
)

func getChangeTimeAndInode(info fs.FileInfo) (changeTime int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctimespec.Nano(), stat.Ino
}

func getBirthTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Birthtimespec.Nano() }
