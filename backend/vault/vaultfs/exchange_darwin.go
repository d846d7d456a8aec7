package vaultfs

import (
	"encoding/binary"
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func swapEntries(directoryFD int, a, b string) error {
	return unix.RenameatxNp(directoryFD, a, directoryFD, b, unix.RENAME_SWAP)
}

func isOpenElsewhere(*os.File, accessKind) (bool, error) { return false, errors.ErrUnsupported }

// copyMetadata copies the extended attributes and the creation time, where the volume stores them.
func copyMetadata(source, target *os.File) {
	copyExtendedAttributes(source, target)
	info, err := source.Stat()
	if err != nil {
		return
	}
	created, err := binary.Append(nil, binary.NativeEndian, info.Sys().(*syscall.Stat_t).Birthtimespec)
	if err == nil {
		attributes := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_CRTIME}
		_ = unix.Setattrlist(target.Name(), &attributes, created, unix.FSOPT_NOFOLLOW)
	}
}
