package vaultfs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"sync"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"sidenote/backend/fsretry"
)

// MaxConcurrentFlushes limits parallel writes. A disk flushes many files in little more time than one.
const MaxConcurrentFlushes = 128

// A StagedWrite is a flushed temporary file beside the file that it will replace.
type StagedWrite struct {
	root      *os.Root
	flushes   *flushGroup
	rel, temp string
	expected  []byte
}

// Replace atomically writes data to rel. It returns ErrChanged unless rel contains expected.
func (f *FS) Replace(rel string, expected, data []byte) error {
	staged, err := f.StageWrite(rel, f.NewTempPath(rel), expected, data)
	if err != nil {
		return err
	}
	if err := staged.Commit(); err != nil {
		return err
	}
	return SyncDirectory(f.Root(), Parent(rel))
}

// StageWrite flushes data to the new file temp, with the permissions of rel. It fails if rel is read-only.
func (f *FS) StageWrite(rel, temp string, expected, data []byte) (StagedWrite, error) {
	info, err := f.StatFile(rel)
	if err != nil {
		return StagedWrite{}, err
	}
	permissions := info.Mode().Perm()
	if permissions&0o200 == 0 {
		return StagedWrite{}, fmt.Errorf("%s is read-only; make it writable first: %w", rel, fs.ErrPermission)
	}
	staged := f.AdoptTempFile(rel, temp, expected)
	if err := WriteNewFile(staged.root, temp, bytes.NewReader(data), permissions); err != nil {
		return StagedWrite{}, fmt.Errorf("cannot write %s: %w", rel, StripPath(err))
	}
	if err := f.SetMode(temp, permissions); err != nil {
		return StagedWrite{}, errors.Join(fmt.Errorf("cannot write %s: %w", rel, StripPath(err)), staged.removeTemp())
	}
	return staged, nil
}

// AdoptTempFile returns the write that replaces the regular file rel with temp, which the caller writes and flushes.
func (f *FS) AdoptTempFile(rel, temp string, expected []byte) StagedWrite {
	if f.BeforeReplace != nil {
		f.BeforeReplace(rel)
	}
	return StagedWrite{f.Root(), f.getFlushGroup(Parent(rel)), rel, temp, expected}
}

// Commit replaces the file's bytes, keeping its inode, and removes the temporary file. It returns
// ErrChanged unless the file contains the expected bytes. The caller flushes the directory.
func (s StagedWrite) Commit() error { return s.commitWith(swapFiles) }

// commitLocks serialise commits to hard links of one file. They are indexed by a hash of its bytes.
var commitLocks [1024]sync.Mutex

func (s StagedWrite) commitWith(swap swapFunc) (err error) {
	lock := &commitLocks[xxhash.Sum64(s.expected)%uint64(len(commitLocks))]
	lock.Lock()
	defer lock.Unlock()
	defer func() {
		_ = fsretry.RetryOnSharingViolation(s.removeTemp) // absent after a rename; else a later load removes it
		if err != nil {
			err = fmt.Errorf("cannot write %s: %w", s.rel, StripPath(err))
		}
	}()
	// A commit makes dozens of calls, and a root opens every directory of a path in each.
	directory, err := s.root.OpenRoot(ToRootPath(Parent(s.rel)))
	if err != nil {
		return err
	}
	defer directory.Close()
	e := exchanger{directory, s.flushes, path.Base(s.rel), path.Base(s.temp), swap}
	data, err := e.readFile(e.temp)
	if err != nil {
		return err
	}
	current, err := e.readFile(e.rel)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(current, s.expected) && bytes.Equal(current, data):
		return nil // written through another hard link
	case !bytes.Equal(current, s.expected):
		return ErrChanged
	}
	pin := getPinPath(e.temp, e.rel)
	if err := directory.Link(e.rel, pin); err == nil { // without hard links, a crash can cost only metadata
		defer directory.Remove(pin) //nolint:errcheck // a later load removes it
	}
	return e.replaceBytes(s.expected, data)
}

func (s StagedWrite) removeTemp() error { return s.root.Remove(s.temp) }

// CreateFile atomically creates rel and its parent directories. It never overwrites.
func (f *FS) CreateFile(rel string, data []byte) error {
	return f.CreateFileFrom(rel, bytes.NewReader(data), 0o666)
}

// CreateFileFrom is CreateFile with a reader and a mode.
func (f *FS) CreateFileFrom(rel string, content io.Reader, mode fs.FileMode) error {
	temp := f.NewTempPath(rel)
	err := f.CreateParents(rel)
	if err == nil {
		err = WriteNewFile(f.Root(), temp, content, mode)
	}
	if err == nil {
		// Unlike a rename, a hard link fails if rel exists. Not every file system has them.
		err = f.Root().Link(temp, rel)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = f.renameNoReplace(temp, rel)
		}
		_ = f.Root().Remove(temp) // absent after a rename; else a later load removes it
	}
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", rel, StripPath(err))
	}
	return SyncDirectory(f.Root(), Parent(rel))
}

// CreateParents creates the missing ancestors of rel.
func (f *FS) CreateParents(rel string) error {
	return f.Root().MkdirAll(ToRootPath(Parent(rel)), 0o777)
}

// SetMode is chmod that succeeds on a file system without permissions.
func (f *FS) SetMode(rel string, mode fs.FileMode) error {
	if err := f.Root().Chmod(rel, mode); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// WriteNewFile creates rel exclusively and flushes it. If the write fails, it removes the file.
func WriteNewFile(root *os.Root, rel string, content io.Reader, mode fs.FileMode) error {
	file, err := root.OpenFile(rel, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, root.Remove(rel))
	}
	return nil
}

// SyncDirectory makes the names in dir durable, where the system can flush a directory.
func SyncDirectory(root *os.Root, dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	file, err := root.Open(ToRootPath(dir))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
