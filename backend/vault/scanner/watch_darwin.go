package scanner

import "golang.org/x/sys/unix"

// isNetworkMount reports whether dir is on a file system that other machines may change without an event.
func isNetworkMount(dir string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(dir, &stat) == nil &&
		isDarwinNetworkMount(stat.Flags, unix.ByteSliceToString(stat.Fstypename[:]))
}
