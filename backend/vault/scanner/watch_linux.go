package scanner

import (
	"slices"

	"golang.org/x/sys/unix"
)

// isNetworkMount reports whether dir is on a file system that other machines may change without an event.
func isNetworkMount(dir string) bool {
	var stat unix.Statfs_t
	types := []uint32{
		unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
	}
	return unix.Statfs(dir, &stat) == nil && slices.Contains(types, uint32(stat.Type))
}
