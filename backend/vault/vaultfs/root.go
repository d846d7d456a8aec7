// Package vaultfs resolves paths inside a vault, and reads and atomically writes its files.
//
// A vault path, named rel throughout, is slash-separated and relative to the vault's root, which is "".
// The package has no index and no journal. Callers serialise writes with the vault's write lock.
package vaultfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// FS is the file system of one open vault. Its methods that only read are safe for concurrent use.
type FS struct {
	// BeforeReplace, if not nil, is called with the path of each file that is about to be replaced.
	// It must be set before the first write.
	BeforeReplace func(rel string)
	// Identity, if not nil, decides whether another directory at Dir is the same vault.
	Identity Identity

	dir, dataDir string
	handle       atomic.Pointer[rootHandle]
	writeID      string   // of the write in progress; see BeginWrite
	flushGroups  sync.Map // a *flushGroup for each directory that has been written to
}

// An Identity ties a data directory to one vault.
type Identity interface {
	// Verify fails unless the directory that is now at the vault's path is that vault.
	Verify() error
	// Refresh records the vault's current contents, by which a copy of it is recognised.
	Refresh() error
}

// Open checks that dir can be a vault and opens it. Lock files are stored in dataDir.
func Open(dir, dataDir string) (*FS, error) {
	realDir, err := filepath.Abs(dir)
	if err == nil {
		realDir, err = filepath.EvalSymlinks(realDir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the vault %s: %w", dir, StripPath(err))
	}
	if filepath.Dir(realDir) == realDir || isHomeDirectory(realDir) {
		return nil, fmt.Errorf("%s is your home folder or a drive's root, which cannot be a vault; "+
			"choose the folder that holds your notes", realDir)
	}
	handle, err := openRootHandle(realDir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the vault %s: %w", dir, StripPath(err))
	}
	f := &FS{dir: realDir, dataDir: dataDir}
	f.handle.Store(handle)
	return f, nil
}

func isHomeDirectory(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && isSameDirectory(home, dir)
}

// Close releases the root directory.
func (f *FS) Close() error { return f.handle.Load().Close() }

// Dir returns the vault's absolute path, with symbolic links resolved.
func (f *FS) Dir() string { return f.dir }

// DataDir returns the directory of Sidenote's own files for this vault.
func (f *FS) DataDir() string { return f.dataDir }

// Root returns the open root directory. CheckRoot may replace it.
func (f *FS) Root() *os.Root { return f.handle.Load().Root }

// ToAbsolute returns the absolute path of rel.
func (f *FS) ToAbsolute(rel string) string { return filepath.Join(f.dir, filepath.FromSlash(rel)) }

// IsRootCurrent reports whether Dir still leads to the open root directory.
func (f *FS) IsRootCurrent() bool {
	info, err := os.Stat(f.dir)
	return err == nil && f.isOpenRoot(info)
}

func (f *FS) isOpenRoot(info fs.FileInfo) bool {
	openInfo, err := f.Root().Stat(".")
	return err == nil && os.SameFile(openInfo, info)
}

// CheckRoot fails if Dir no longer leads to the vault. Another directory at that path is opened if
// Identity accepts it and it is not empty, as the mount point of a detached drive is.
func (f *FS) CheckRoot() (isReplaced bool, err error) {
	wrapError := func(err error) error {
		return fmt.Errorf("the vault's folder %s is gone (%w); put it back, or open it where it is now", f.dir, err)
	}
	info, err := os.Stat(f.dir)
	if err != nil {
		return false, wrapError(StripPath(err))
	}
	if f.isOpenRoot(info) {
		return false, nil
	}
	entries, err := os.ReadDir(f.dir)
	if err != nil || len(entries) == 0 {
		return false, wrapError(errors.New("an empty or unreadable folder is in its place"))
	}
	if f.Identity != nil {
		if err := f.Identity.Verify(); err != nil {
			return false, wrapError(err)
		}
	}
	handle, err := openRootHandle(f.dir)
	if err != nil {
		return false, wrapError(StripPath(err))
	}
	return true, f.handle.Swap(handle).Close()
}
