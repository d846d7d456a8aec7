package fsretry

import (
	"errors"

	"golang.org/x/sys/windows"
)

// IsSharingViolation reports whether err may be due only to another program having the file open.
// A rename onto an open file fails with ERROR_ACCESS_DENIED.
func IsSharingViolation(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
