package journal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPollInterval = 20 * time.Millisecond
	// lockWaitNoticeDelay is the shortest wait for the external lock that is reported.
	lockWaitNoticeDelay = 250 * time.Millisecond
)

// An ExternalLock is one owner's handle on the lock that admits one external writer at a time to a vault, in any
// process, because a scan cannot tell which of two programs changed a file. It is a kernel lock, so the exit of its
// process releases it. Writes that use the same handle, such as one turn's commands, share it by reference count.
type ExternalLock struct {
	mu          sync.Mutex
	file        *flock.Flock
	holderCount int
}

// NewExternalLock returns a handle that does not hold the lock. It opens no file.
func (j *Journal) NewExternalLock() *ExternalLock {
	return &ExternalLock{file: flock.New(filepath.Join(j.files.DataDir(), "commands.lock"))}
}

func (l *ExternalLock) tryAcquire() (bool, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	acquired, err := l.file.TryLock() // true at once if l holds it
	if acquired {
		l.holderCount++
	}
	return acquired, err
}

// acquireLock waits for the lock until ctx ends. It calls onWait, if not nil, once after lockWaitNoticeDelay.
func (l *ExternalLock) acquireLock(ctx context.Context, onWait func()) error {
	err := os.MkdirAll(filepath.Dir(l.file.Path()), 0o700)
	notice := time.After(lockWaitNoticeDelay)
	for err == nil {
		var acquired bool
		acquired, err = l.tryAcquire()
		if acquired {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-notice:
			if onWait != nil {
				onWait()
			}
		case <-time.After(lockPollInterval):
		}
	}
	return fmt.Errorf("lock %s: %w", l.file.Path(), err)
}

func (l *ExternalLock) releaseLock() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holderCount--
	if l.holderCount > 0 {
		return nil
	}
	return l.file.Unlock()
}
