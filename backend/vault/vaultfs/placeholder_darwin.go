package vaultfs

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// IsPlaceholder reports whether a file is a cloud placeholder, which reading would download.
func IsPlaceholder(info fs.FileInfo) bool {
	return info.Sys().(*syscall.Stat_t).Flags&unix.SF_DATALESS != 0
}
