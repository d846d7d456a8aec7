// Package fsretry retries file operations that fail on Windows while another program has the file open.
// Virus scanners and indexers open every new file briefly.
package fsretry

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// The delay doubles from initialDelay until it exceeds maxDelay, for a total of 1.27 s.
const (
	initialDelay = 10 * time.Millisecond
	maxDelay     = time.Second
)

// RetryOnSharingViolation calls operation, a rename or a removal, until its result is not a sharing violation.
// After about a second it returns the last error, without the paths, which may name a temporary file.
// On systems other than Windows it calls operation once.
func RetryOnSharingViolation(operation func() error) error {
	return retryWhile(IsSharingViolation, operation)
}

func retryWhile(isRetryable func(error) bool, operation func() error) error {
	for delay := initialDelay; ; delay *= 2 {
		err := operation()
		if !isRetryable(err) {
			return err
		}
		if delay > maxDelay {
			return fmt.Errorf("another program may have it open: %w", stripPaths(err))
		}
		time.Sleep(delay)
	}
}

// stripPaths returns the error inside an *fs.PathError or an *os.LinkError, and any other err unchanged.
func stripPaths(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
