package vaultfs

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// swapAtomically leaves the exchange to swapByLink. ReplaceFile is not used: it takes several
// steps, between which the path names no file, and the result is a new file without the hard links.
func swapAtomically(*os.Root, string, string) error { return errors.ErrUnsupported }

func isOpenElsewhere(*os.File, accessKind) (bool, error) { return false, errors.ErrUnsupported }

// getLinkCount returns 1, since a listing has no count. Windows vaults are polled, which finds every changed path.
func getLinkCount(fs.FileInfo) int { return 1 }

// copyMetadata copies the creation time, where the volume stores it.
func copyMetadata(source, target *os.File) {
	info, err := source.Stat()
	if err == nil {
		created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime
		_ = syscall.SetFileTime(syscall.Handle(target.Fd()), &created, nil, nil)
	}
}
