package vaultfs

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func swapEntries(directoryFD int, a, b string) error {
	return unix.Renameat2(directoryFD, a, directoryFD, b, unix.RENAME_EXCHANGE)
}

// isOpenElsewhere takes and releases a lease on a read-only file. The kernel refuses a read
// lease while the file is open for writing, and a write lease while it is open at all.
func isOpenElsewhere(file *os.File, access accessKind) (bool, error) {
	lease := unix.F_RDLCK
	if access == anyAccess {
		lease = unix.F_WRLCK
	}
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, lease)
	if errors.Is(err, unix.EAGAIN) && !hasServerLeases(file) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	return false, err
}

// hasServerLeases reports whether file is on NFS or SMB, which refuse any lease that the server has not delegated.
func hasServerLeases(file *os.File) bool {
	var stat unix.Statfs_t
	err := unix.Fstatfs(int(file.Fd()), &stat)
	kind := uint32(stat.Type)
	return err != nil || kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}

// copyMetadata omits the creation time, which Linux has no call to set.
func copyMetadata(source, target *os.File) { copyExtendedAttributes(source, target) }
