package vaultfs

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/windows"
)

// IsPlaceholder reports whether a file is a cloud placeholder, which reading would download.
func IsPlaceholder(info fs.FileInfo) bool {
	const placeholderAttributes = windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS |
		windows.FILE_ATTRIBUTE_RECALL_ON_OPEN | windows.FILE_ATTRIBUTE_OFFLINE
	return info.Sys().(*syscall.Win32FileAttributeData).FileAttributes&placeholderAttributes != 0
}
