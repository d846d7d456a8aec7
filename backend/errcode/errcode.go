// Package errcode gives stable codes to the errors that callers act on, so that no caller parses a message.
package errcode

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// Code identifies a class of error. The page receives it beside the message.
type Code string

// The codes that standard errors map to. A package declares its own codes beside its errors.
const (
	Unknown       Code = "unknown"
	Cancelled     Code = "cancelled"
	NotFound      Code = "not_found"
	AlreadyExists Code = "already_exists"
	Permission    Code = "permission_denied"
)

// Coder is an error that has a code.
type Coder interface {
	error
	ErrorCode() Code
}

type codedError struct {
	error
	code Code
}

func (e *codedError) ErrorCode() Code { return e.code }
func (e *codedError) Unwrap() error   { return e.error }

// Errorf is fmt.Errorf for an error that has code. The result can serve as a sentinel.
func Errorf(code Code, format string, args ...any) error {
	return &codedError{fmt.Errorf(format, args...), code}
}

// Get returns the outermost code in the chain of err, or Unknown.
func Get(err error) Code {
	coder, ok := errors.AsType[Coder](err)
	switch {
	case ok:
		return coder.ErrorCode()
	case errors.Is(err, context.Canceled):
		return Cancelled
	case errors.Is(err, fs.ErrNotExist):
		return NotFound
	case errors.Is(err, fs.ErrExist):
		return AlreadyExists
	case errors.Is(err, fs.ErrPermission):
		return Permission
	default:
		return Unknown
	}
}
