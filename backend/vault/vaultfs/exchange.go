package vaultfs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"sidenote/backend/fsretry"
)

// A write keeps the file's inode, and so its creation time, owner, extended attributes and hard links:
//
//  1. The new bytes are flushed to a temporary file, which is exchanged with the original.
//  2. The original, now under the temporary name, is compared with the expected bytes, overwritten and flushed.
//  3. The two are exchanged again.
//
// The path names a complete file at every step. Bytes that another program appends to either inode are kept.

// An exchanger swaps the files at rel and temp, which are in one directory.
type exchanger struct {
	root      *os.Root
	flushes   *flushGroup // of that directory
	rel, temp string
	swap      swapFunc
}

// A swapFunc returns errors.ErrUnsupported if it cannot exchange files on this file system.
type swapFunc func(root *os.Root, temp, rel string) error

const (
	// originalCloseTimeout limits the wait for other programs to close the original before it is overwritten.
	originalCloseTimeout = 50 * time.Millisecond
	// substituteCloseTimeout limits the wait for writers of the temporary inode, after which it keeps the path.
	substituteCloseTimeout = 300 * time.Millisecond
	// closeGracePeriod replaces those waits where the system does not report open descriptors.
	closeGracePeriod = 2 * time.Millisecond
	maxRestoreCount  = 3
)

// swapFiles exchanges two files with one system call or, failing that, with a hard link.
func swapFiles(root *os.Root, temp, rel string) error {
	err := swapAtomically(root, temp, rel)
	if errors.Is(err, errors.ErrUnsupported) {
		return swapByLink(root, temp, rel)
	}
	return err
}

// swapByLink serves NTFS and NFS. As with an atomic exchange, rel exists at every step.
func swapByLink(root *os.Root, temp, rel string) error {
	link := strings.TrimSuffix(temp, tempSuffix) + "L" + tempSuffix
	if err := root.Link(rel, link); err != nil {
		return errors.ErrUnsupported
	}
	if err := root.Rename(temp, rel); err != nil {
		return errors.Join(err, root.Remove(link))
	}
	// rel is already replaced, and callers accept a missing temp.
	_ = fsretry.RetryOnSharingViolation(func() error { return root.Rename(link, temp) })
	return nil
}

func (e exchanger) exchangeFiles() error {
	return fsretry.RetryOnSharingViolation(func() error { return e.swap(e.root, e.temp, e.rel) })
}

// replaceBytes gives rel the bytes of temp, which are data. It returns ErrChanged, with rel intact, if
// rel no longer starts with expected. The caller removes temp and flushes the directory.
func (e exchanger) replaceBytes(expected, data []byte) error {
	err := e.exchangeFiles()
	if errors.Is(err, errors.ErrUnsupported) {
		return e.renameOver(expected)
	} else if err != nil {
		return err
	}
	waitUntilClosed(e.root, e.temp, anyAccess, originalCloseTimeout)
	displaced, err := e.readFile(e.temp)
	if IsNotExist(err) {
		return nil // the file system renamed instead of exchanging
	}
	if err != nil || !bytes.HasPrefix(displaced, expected) {
		return cmp.Or(e.revertExchange(data), ErrChanged)
	}
	if err := e.restoreInode(len(expected), data); err != nil {
		// The write stands on the new inode, as when the original belongs to another user.
		return appendBytes(e.root, e.rel, displaced[len(expected):])
	}
	return nil
}

// revertExchange undoes an exchange that put data at rel, and carries over what was appended since.
func (e exchanger) revertExchange(data []byte) error {
	if err := e.exchangeFiles(); err != nil {
		return err
	}
	waitUntilClosed(e.root, e.temp, writeAccess, originalCloseTimeout)
	_, _ = e.copyAppended(e.temp, e.rel, data) // any other change was made to a version that is now withdrawn
	return nil
}

// restoreInode copies data, the bytes at rel, over the first oldSize bytes of the
// original inode at temp, and moves that inode back to rel. After an error rel is intact.
func (e exchanger) restoreInode(oldSize int, data []byte) error {
	// If the first exchange were lost in a power cut, rel would name a half-written original.
	if err := e.flushes.runOrJoin(func() error { return SyncDirectory(e.root, Parent(e.rel)) }); err != nil {
		return err
	}
	for range maxRestoreCount {
		err := e.overwriteOriginal(oldSize, data)
		if err == nil {
			err = e.exchangeBack(data)
		}
		if !errors.Is(err, ErrChanged) {
			return err
		}
		original, err := e.root.Lstat(e.temp)
		if err != nil {
			return err
		}
		oldSize = int(original.Size())
		data, err = e.readFile(e.rel)
		if err != nil {
			return err
		}
	}
	return ErrChanged
}

// exchangeBack returns ErrChanged, with the original still at temp, if another
// program has rewritten rel since it held data, or keeps it open for writing.
func (e exchanger) exchangeBack(data []byte) error {
	data, err := e.copyAppended(e.rel, e.temp, data)
	if err != nil {
		return err
	}
	original, err := e.readFile(e.temp)
	if err != nil {
		return err
	}
	if err := e.exchangeFiles(); err != nil {
		return err
	}
	// A program that resolved rel just before the exchange may not have opened it yet, so the check runs
	// twice: at once, which keeps appended lines in order, and after a delay.
	for _, delay := range []time.Duration{0, closeGracePeriod} {
		time.Sleep(delay)
		closed := waitUntilClosed(e.root, e.temp, writeAccess, substituteCloseTimeout)
		if closed {
			data, err = e.copyAppended(e.temp, e.rel, data)
		}
		if IsNotExist(err) {
			return nil
		} else if err != nil || !closed {
			return cmp.Or(e.revertExchange(original), ErrChanged)
		}
	}
	return nil
}

// copyAppended appends to target the bytes that follow known in source, and returns all of source.
// It returns ErrChanged if source does not start with known.
func (e exchanger) copyAppended(source, target string, known []byte) ([]byte, error) {
	current, err := e.readFile(source)
	if err != nil {
		return nil, err
	}
	appended, ok := bytes.CutPrefix(current, known)
	if !ok {
		return nil, ErrChanged
	}
	return current, appendBytes(e.root, target, appended)
}

func (e exchanger) readFile(name string) ([]byte, error) {
	info, err := e.root.Lstat(name)
	if err != nil {
		return nil, err
	} else if !GetMode(info).IsRegular() {
		return nil, ErrChanged
	}
	return readInto(nil, e.root, name, info.Size())
}

// overwriteOriginal also gives the original the permissions and modification time of rel.
func (e exchanger) overwriteOriginal(oldSize int, data []byte) error {
	substitute, err := e.root.Lstat(e.rel)
	if err != nil {
		return err
	}
	setPermissions(e.root, e.temp, substitute.Mode().Perm()|0o200) // an undo may replace a read-only file
	defer setPermissions(e.root, e.temp, substitute.Mode().Perm())
	if err := overwritePrefix(e.root, e.temp, oldSize, data); err != nil {
		return err
	}
	// Claude Code compares this time with that of its own last write. Only the owner may set it.
	_ = e.root.Chtimes(e.temp, time.Time{}, substitute.ModTime())
	return nil
}

// setPermissions calls chmod only for a difference, since chmod rewrites an ACL. Only the owner's call succeeds.
func setPermissions(root *os.Root, name string, permissions fs.FileMode) {
	info, err := root.Lstat(name)
	if err == nil && info.Mode().Perm() != permissions {
		_ = root.Chmod(name, permissions)
	}
}

// overwritePrefix replaces the first oldSize bytes of a file with data, and flushes it.
// Bytes after oldSize are kept, including those that another descriptor appends during the call.
func overwritePrefix(root *os.Root, name string, oldSize int, data []byte) error {
	file, err := root.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if len(data) > oldSize {
		data, err = growFile(root, name, file, oldSize, data)
	} else if len(data) < oldSize {
		err = shrinkFile(root, name, file, oldSize, len(data))
	}
	if err != nil {
		return err
	}
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	return file.Sync()
}

// growFile extends a file with O_APPEND, which cannot overwrite a concurrent
// append. It returns data followed by the bytes that were appended before its own.
func growFile(root *os.Root, name string, file *os.File, oldSize int, data []byte) ([]byte, error) {
	appender, err := root.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	defer appender.Close()
	if _, err := appender.Write(data[oldSize:]); err != nil {
		return nil, errors.Join(err, file.Truncate(int64(oldSize)))
	}
	end, err := appender.Seek(0, io.SeekCurrent)
	if err != nil || end <= int64(len(data)) {
		return data, err
	}
	appended, err := io.ReadAll(io.NewSectionReader(file, int64(oldSize), end-int64(len(data))))
	return slices.Concat(data, appended), err
}

// shrinkFile removes the bytes from newSize to oldSize.
func shrinkFile(root *os.Root, name string, file *os.File, oldSize, newSize int) error {
	appended, err := io.ReadAll(io.NewSectionReader(file, int64(oldSize), MaxNoteSize))
	if err != nil {
		return err
	}
	if err := file.Truncate(int64(newSize)); err != nil {
		return err
	}
	return appendBytes(root, name, appended)
}

func appendBytes(root *os.Root, name string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// renameOver is replaceBytes for a file system with neither exchange nor hard links, such
// as exFAT. The inode changes, so the metadata that the system can set is copied.
func (e exchanger) renameOver(expected []byte) error {
	original, err := e.root.OpenFile(e.rel, readFlags, 0)
	if err != nil {
		return err
	}
	defer original.Close()
	substitute, err := e.root.OpenFile(e.temp, os.O_WRONLY, 0)
	if err == nil {
		copyMetadata(original, substitute)
		substitute.Close()
	}
	rename := func() error {
		current, err := e.readFile(e.rel)
		if err != nil || !bytes.Equal(current, expected) {
			return cmp.Or(err, ErrChanged)
		}
		return e.root.Rename(e.temp, e.rel)
	}
	if err := rename(); err != nil {
		original.Close() // Windows and SMB refuse to replace an open file
		return fsretry.RetryOnSharingViolation(rename)
	}
	waitUntilFileClosed(original, writeAccess, originalCloseTimeout)
	displaced, _ := readSized(nil, original, int64(len(expected))) // a server may have dropped it already
	if appended, ok := bytes.CutPrefix(displaced, expected); ok {
		return appendBytes(e.root, e.rel, appended)
	}
	return nil
}

// An accessKind selects which of other programs' descriptors a wait counts.
type accessKind int

const (
	writeAccess accessKind = iota
	anyAccess
)

// waitUntilClosed returns false if the file is known to be open still after timeout.
func waitUntilClosed(root *os.Root, name string, access accessKind, timeout time.Duration) bool {
	file, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return true
	}
	defer file.Close()
	return waitUntilFileClosed(file, access, timeout)
}

func waitUntilFileClosed(file *os.File, access accessKind, timeout time.Duration) bool {
	deadline := time.Now().Add(timeout)
	for {
		open, err := isOpenElsewhere(file, access)
		if err != nil {
			time.Sleep(closeGracePeriod)
			return true
		}
		if !open || time.Now().After(deadline) {
			return !open
		}
		time.Sleep(200 * time.Microsecond)
	}
}
