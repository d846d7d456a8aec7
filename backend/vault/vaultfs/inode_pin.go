package vaultfs

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A pin is a temporary hard link to a file's original inode, held while another inode may stand at the file's
// path. Its name ends in a hash of the file's name, so that the original can be restored after a crash.

func getPinSuffix(rel string) string {
	return fmt.Sprintf("-%016x%s", xxhash.Sum64String(path.Base(rel)), tempSuffix)
}

// getPinPath returns the path of the pin for the write of rel that uses the temporary file temp.
func getPinPath(temp, rel string) string {
	return strings.TrimSuffix(temp, tempSuffix) + getPinSuffix(rel)
}

func isSameFile(root *os.Root, a, b string) bool {
	infoA, errA := root.Lstat(a)
	infoB, errB := root.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// PreserveInode prepares for another program to replace the file rel by a rename, as Claude Code's Write and Edit
// do. The caller calls restore once after that write, to move the new bytes into the original inode. Where either
// step fails, the file stays as that program left it.
//
// restore calls withLocks with a function that must run under the locks of a write.
func (f *FS) PreserveInode(rel string, withLocks func(work func())) (restore func()) {
	id, unlock := f.lockWriteID()
	pin := getPinPath(Join(Parent(rel), tempPrefix+id+rand.Text()), rel)
	if err := f.Root().Link(rel, pin); err != nil { // a new file, or no hard links
		return unlock
	}
	return func() {
		defer unlock()
		withLocks(func() { f.restorePin(pin, rel) })
		_ = f.Root().Remove(pin) // a later load removes it
	}
}

// restorePin gives the inode at pin the bytes of rel and moves it to rel, unless it is there. The caller removes pin.
func (f *FS) restorePin(pin, rel string) {
	root := f.Root()
	temp := strings.TrimSuffix(pin, tempSuffix) + "R" + tempSuffix
	_ = root.Remove(temp) // left by a crash in this function
	if isSameFile(root, pin, rel) {
		return
	}
	if err := root.Link(pin, temp); err != nil {
		return
	}
	defer root.Remove(temp) //nolint:errcheck // a later load removes it
	e := exchanger{root, f.getFlushGroup(Parent(rel)), rel, temp, swapFiles}
	original, originalErr := e.readFile(temp)
	data, err := e.readFile(rel)
	if originalErr == nil && err == nil {
		_ = e.restoreInode(len(original), data) // rel holds the new bytes either way
	}
}

// maxCommitDuration is how long after the start of a write a change to its original is attributed to that write.
const maxCommitDuration = 10 * time.Second

// RecoverCommit cleans up after a killed commit of the staged file temp to rel. It leaves temp if that is uncommitted.
func (f *FS) RecoverCommit(rel, temp string) {
	pin := getPinPath(temp, rel)
	if isSameFile(f.Root(), pin, temp) {
		_ = f.Root().Remove(temp) // the displaced original, not the staged bytes; a later load retries
	}
	f.recoverPin(pin)
	_ = f.Root().Remove(pin) // absent unless the crash interrupted this commit
}

// GetSharedInode returns the inode of rel and true, if it has more than one hard link.
func (f *FS) GetSharedInode(rel string) (uint64, bool) {
	info, err := f.Root().Lstat(rel)
	if err != nil || getLinkCount(info) < 2 {
		return 0, false
	}
	return NewStamp(info).Inode, true
}

// recoverPin finishes the exchange that a killed process left, if temp is a pin.
func (f *FS) recoverPin(temp string) {
	original, err := f.Root().Lstat(temp)
	if err != nil || !strings.Contains(strings.TrimPrefix(path.Base(temp), tempPrefix), "-") {
		return
	}
	write := f.findWriteLock(temp)
	if write == nil || original.ModTime().Sub(write.ModTime()) > maxCommitDuration {
		return // it may have been edited through another hard link since the crash
	}
	siblings, _ := fs.ReadDir(f.Root().FS(), ToRootPath(Parent(temp))) // after an error, only the inode is lost
	for _, sibling := range siblings {
		if strings.HasSuffix(temp, getPinSuffix(sibling.Name())) {
			f.restorePin(temp, Join(Parent(temp), sibling.Name()))
		}
	}
}
