package fsretry

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// newBlockedRename returns an operation that fails with fs.ErrPermission until duration has passed.
func newBlockedRename(duration time.Duration) func() error {
	releaseTime := time.Now().Add(duration)
	return func() error {
		if time.Now().Before(releaseTime) {
			return &os.LinkError{Op: "rename", Old: "note.tmp", New: "note.md", Err: fs.ErrPermission}
		}
		return nil
	}
}

func isPermissionError(err error) bool { return errors.Is(err, fs.ErrPermission) }

func TestRetriesForAboutOneSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if err := retryWhile(isPermissionError, newBlockedRename(time.Second)); err != nil {
			t.Errorf("blocked for 1 s: %v", err)
		}
		err := retryWhile(isPermissionError, newBlockedRename(2*time.Second))
		if !isPermissionError(err) || strings.Contains(err.Error(), "note.tmp") {
			t.Errorf("blocked for 2 s: error = %v, expected fs.ErrPermission without paths", err)
		}
	})
}

func TestOtherErrorsAreNotRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if err := RetryOnSharingViolation(newBlockedRename(time.Millisecond)); !isPermissionError(err) {
			t.Errorf("error = %v, expected the first attempt's", err)
		}
	})
}
