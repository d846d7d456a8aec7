package vaultfs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// A Directory is an open directory. It makes system calls directly, which takes half as many as package os and
// none of its allocations. It resolves only names without a slash and follows no link, so it cannot leave the vault.
type Directory struct {
	file *os.File
	fd   int
}

// A rootHandle is the vault's open root directory.
type rootHandle struct {
	*os.Root
	file *os.File // the same directory, since os.Root does not expose its descriptor
}

func openRootHandle(dir string) (*rootHandle, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	file, err := root.Open(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &rootHandle{root, file}, nil
}

func (h *rootHandle) Close() error { return errors.Join(h.file.Close(), h.Root.Close()) }

const directoryFlags = unix.O_DIRECTORY | unix.O_CLOEXEC

func (h *rootHandle) openDirectory(rel string) (Directory, error) {
	// os.Root makes two calls for each component. From Linux 5.6, openat2 confines a whole path in one.
	var fd int
	conn, err := h.file.SyscallConn()
	if err == nil {
		controlErr := conn.Control(func(rootFD uintptr) {
			how := unix.OpenHow{Flags: directoryFlags, Resolve: unix.RESOLVE_BENEATH}
			fd, err = unix.Openat2(int(rootFD), ToRootPath(rel), &how)
		})
		err = cmp.Or(controlErr, err)
	}
	if err == nil {
		return Directory{os.NewFile(uintptr(fd), rel), fd}, nil
	} else if IsNotExist(err) {
		return Directory{}, err
	}
	file, err := h.OpenFile(ToRootPath(rel), readFlags|unix.O_DIRECTORY, 0)
	if err != nil {
		return Directory{}, err
	}
	return Directory{file, int(file.Fd())}, nil
}

// Close closes d.
func (d Directory) Close() error { return d.file.Close() }

// OpenChild opens the subdirectory name.
func (d Directory) OpenChild(name string) (Directory, error) {
	fd, err := retryOnEINTR(func() (int, error) { return unix.Openat(d.fd, name, directoryFlags|unix.O_NOFOLLOW, 0) })
	if err != nil {
		return Directory{}, err
	}
	return Directory{os.NewFile(uintptr(fd), name), fd}, nil
}

// statChunkSize is the number of entries that one goroutine stats.
const statChunkSize = 4096

// List returns the stamp of d, and its children that are part of the vault or are Sidenote's temporary files.
func (d Directory) List() (Stamp, []DirEntry, error) {
	info, err := d.file.Stat()
	if err != nil {
		return Stamp{}, nil, err
	}
	children, err := d.file.ReadDir(0)
	entries := make([]DirEntry, 0, len(children))
	for _, child := range children {
		if name := child.Name(); name[0] != '.' || IsTempName(name) {
			entries = append(entries, DirEntry{Name: name, Mode: child.Type() & fs.ModeDir})
		}
	}
	firstChunkEnd := min(statChunkSize, len(entries))
	var workers errgroup.Group
	for chunk := range slices.Chunk(entries[firstChunkEnd:], statChunkSize) {
		workers.Go(func() error { return d.fillStamps(chunk) })
	}
	err = cmp.Or(err, d.fillStamps(entries[:firstChunkEnd]), workers.Wait())
	return NewStamp(info), slices.DeleteFunc(entries, func(e DirEntry) bool { return e.Stamp == Stamp{} }), err
}

// ReadStamp returns the zero Stamp if name does not exist or is of a type that is not listed.
func (d Directory) ReadStamp(name string) (Stamp, error) {
	entries := []DirEntry{{Name: name}}
	err := d.fillStamps(entries)
	return entries[0].Stamp, err
}

var listedTypes = map[uint32]fs.FileMode{unix.S_IFREG: 0, unix.S_IFDIR: fs.ModeDir, unix.S_IFLNK: fs.ModeSymlink}

// fillStamps skips known directories, and leaves a zero stamp for a deleted entry or a type that is not listed.
func (d Directory) fillStamps(entries []DirEntry) error {
	var stat unix.Stat_t
	for i, entry := range entries {
		if entry.Mode.IsDir() {
			continue
		}
		_, err := retryOnEINTR(func() (_ int, err error) {
			entries[i].BirthTime, err = d.statChild(entry.Name, &stat)
			return 0, err
		})
		if err != nil && !IsNotExist(err) {
			return err
		}
		if fileType, ok := listedTypes[stat.Mode&unix.S_IFMT]; ok && err == nil {
			entries[i].Stamp = Stamp{
				Size: stat.Size, ModTime: stat.Mtim.Nano(), ChangeTime: stat.Ctim.Nano(), Inode: stat.Ino,
				Mode: fileType | fs.FileMode(stat.Mode).Perm(),
			}
		}
	}
	return nil
}

// ReadBirthTime returns the birth time of the file name, which an entry from ToDirEntries lacks, or 0.
func (d Directory) ReadBirthTime(name string) int64 {
	birthTime, _ := d.statChild(name, new(unix.Stat_t)) // a file that is gone has none
	return birthTime
}

// statChild fills the fields of stat that a Stamp has, and returns the birth time, or 0 if there is none.
func (d Directory) statChild(name string, stat *unix.Stat_t) (birthTime int64, err error) {
	var extended unix.Statx_t
	const flags = unix.AT_SYMLINK_NOFOLLOW | unix.AT_NO_AUTOMOUNT
	err = unix.Statx(d.fd, name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &extended)
	if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) { // before Linux 4.11, or under a seccomp filter
		return 0, unix.Fstatat(d.fd, name, stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	toNanoseconds := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	*stat = unix.Stat_t{
		Mode: uint32(extended.Mode), Size: int64(extended.Size), Ino: extended.Ino,
		Mtim: unix.NsecToTimespec(toNanoseconds(extended.Mtime)),
		Ctim: unix.NsecToTimespec(toNanoseconds(extended.Ctime)),
	}
	if extended.Mask&unix.STATX_BTIME != 0 {
		birthTime = toNanoseconds(extended.Btime)
	}
	return birthTime, err
}

// ReadFile reads the file name, whose expected length is size, into the empty slice buffer.
func (d Directory) ReadFile(buffer []byte, name string, size int64) ([]byte, error) {
	const flags = readFlags | unix.O_NOFOLLOW | unix.O_CLOEXEC
	fd, err := retryOnEINTR(func() (int, error) { return unix.Openat(d.fd, name, flags, 0) })
	if err != nil {
		return buffer, err
	}
	defer unix.Close(fd)
	return readSized(buffer, fileDescriptor(fd), size)
}

type fileDescriptor int

func (fd fileDescriptor) Read(buffer []byte) (int, error) {
	n, err := retryOnEINTR(func() (int, error) { return unix.Read(int(fd), buffer) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

// retryOnEINTR repeats a call that a signal interrupted, which happens on network file systems.
func retryOnEINTR(call func() (int, error)) (int, error) {
	for {
		n, err := call()
		if err != unix.EINTR { //nolint:errorlint // an unwrapped errno
			return n, err
		}
	}
}
