package vaultfs

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"sidenote/backend/errcode"
)

// Errors that callers act on.
var (
	// ErrOutside means that a path leads out of the vault.
	ErrOutside = errcode.Errorf("outside_vault", "it is outside the vault")
	// ErrHidden means that a component of a path starts with a dot.
	ErrHidden = errcode.Errorf("hidden_path", "names that start with a dot are not part of the vault")
	// ErrChanged means that another program wrote a file between the caller's read and its write.
	ErrChanged = errcode.Errorf("changed_on_disk", "it changed on disk just now; read it again and retry")
	// ErrTooLarge means that a file exceeds MaxNoteSize.
	ErrTooLarge = errcode.Errorf("too_large", "it is larger than the limit of %d MiB for a note", MaxNoteSize>>20)
)

// IsNotExist reports whether err means that a path does not exist, also because an ancestor is a file.
func IsNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// StripPath removes the system call and the path from err, for a message that names its own.
func StripPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
