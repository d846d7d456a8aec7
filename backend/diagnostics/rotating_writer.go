package diagnostics

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sidenote/backend/fsretry"
)

const (
	maxRecordSize  = 4 << 10
	lockTimeout    = 2 * time.Second // a suspended process that holds the lock must not block the others
	lockRetryDelay = 2 * time.Millisecond
)

// rotatingWriter appends records to a file, which it renames to PATH.1 before it would exceed maxSize.
//
// Each Write locks PATH.lock and reopens the file, so no process writes to a file that another has rotated, and a
// process that logs nothing opens nothing. It never creates the directory: that may be refused for being inside the
// vault, or be the demo's, already deleted.
type rotatingWriter struct {
	resolvePath func() (string, error)
	maxSize     int64 // at least maxRecordSize
}

// Write appends record, which is one line, truncated to maxRecordSize. On an error the record is dropped.
func (w *rotatingWriter) Write(record []byte) (int, error) {
	path, err := w.resolvePath()
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
		return 0, err
	}
	defer lock.Close()

	line := truncateRecord(record)
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(line)) > w.maxSize {
		if err := fsretry.RetryOnSharingViolation(func() error { return os.Rename(path, path+".1") }); err != nil {
			return 0, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	_, err = file.Write(line)
	if err := errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	return len(record), nil
}

func truncateRecord(record []byte) []byte {
	if len(record) <= maxRecordSize {
		return record
	}
	const suffix = "...\n"
	return slices.Concat(record[:maxRecordSize-len(suffix)], []byte(suffix))
}
