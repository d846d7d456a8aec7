package vaultfs

import (
	"crypto/rand"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A write holds a lock on an empty file in the data directory, and puts that file's name, its write id,
// in the names of its temporary files. A lock file that no process holds therefore marks a killed write.

const (
	tempPrefix = ".sidenote-"
	tempSuffix = ".tmp"
	// orphanAge is the minimum age of a temporary file that is removed without checking its writer's lock.
	orphanAge = 10 * time.Minute
)

// A TempFile is one of Sidenote's temporary files that a scan found.
type TempFile struct {
	Path string
	Age  time.Duration // since its modification time
}

// NewTempPath returns an unused, hidden path in the directory of rel.
func (f *FS) NewTempPath(rel string) string {
	return Join(Parent(rel), tempPrefix+f.writeID+rand.Text()+tempSuffix)
}

// IsTempName reports whether name is the base name of one of Sidenote's temporary files.
func IsTempName(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

func (f *FS) getWriteLockDir() string { return filepath.Join(f.dataDir, "writes") }

// BeginWrite tags new temporary files with a locked write id until end is called.
// The caller holds the write lock. An unwritable data directory does not stop the write.
func (f *FS) BeginWrite() (end func()) {
	id, unlock := f.lockWriteID()
	f.writeID = id
	return func() {
		f.writeID = ""
		unlock()
	}
}

// lockWriteID returns a new write id, which is empty if its lock file cannot be created.
func (f *FS) lockWriteID() (id string, unlock func()) {
	id = rand.Text()
	lock := flock.New(filepath.Join(f.getWriteLockDir(), id))
	err := os.MkdirAll(f.getWriteLockDir(), 0o700)
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		slog.Warn("lock write id", "err", err)
		id = ""
	}
	return id, func() {
		lock.Close()
		_ = os.Remove(lock.Path()) // a remaining lock file only costs the next process a scan
	}
}

// RecoverKilledWrites calls cleanUp with the id of each killed write, and removes its lock file if cleanUp
// returns true. The next process retries whatever fails here.
func (f *FS) RecoverKilledWrites(cleanUp func(writeID string) bool) {
	lockFiles, _ := os.ReadDir(f.getWriteLockDir()) // absent before the first write
	for _, lockFile := range lockFiles {
		lock := flock.New(filepath.Join(f.getWriteLockDir(), lockFile.Name()))
		isKilled, _ := lock.TryLock() // after an error the write counts as running
		isClean := isKilled && cleanUp(lockFile.Name())
		lock.Close()
		if isClean {
			_ = os.Remove(lock.Path()) // the next process retries
		}
	}
}

// RemoveOrphanedTempFiles removes those of files that are older than orphanAge or that belong to
// killedWriteID, which may be empty. It reports whether every file of that write was removed.
func (f *FS) RemoveOrphanedTempFiles(files []TempFile, killedWriteID string) bool {
	isComplete := true
	for _, temp := range files {
		isOrphan := killedWriteID != "" && strings.HasPrefix(path.Base(temp.Path), tempPrefix+killedWriteID)
		if isOrphan {
			f.recoverPin(temp.Path)
		}
		// A displaced original has the note's modification time, so its age says nothing about the write.
		if isOrphan || temp.Age > orphanAge && f.findWriteLock(temp.Path) == nil {
			err := f.Root().Remove(temp.Path)
			isComplete = isComplete && (!isOrphan || err == nil || IsNotExist(err))
		}
	}
	return isComplete
}

// findWriteLock returns the lock file of the write, running or killed, that made the temporary file temp, or nil.
func (f *FS) findWriteLock(temp string) fs.FileInfo {
	lockFiles, _ := os.ReadDir(f.getWriteLockDir()) // absent before the first write
	for _, lockFile := range lockFiles {
		if strings.HasPrefix(path.Base(temp), tempPrefix+lockFile.Name()) {
			info, _ := lockFile.Info() // nil if the write has just ended
			return info
		}
	}
	return nil
}
