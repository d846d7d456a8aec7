package errcode

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestGetReturnsTheOutermostCode(t *testing.T) {
	sentinel := Errorf("busy", "the log is locked: %w", fs.ErrExist)
	wrapped := fmt.Errorf("open: %w", sentinel)
	for err, expected := range map[error]Code{
		wrapped:                                  "busy",
		Errorf("outer", "undo: %w", wrapped):     "outer",
		fmt.Errorf("read: %w", fs.ErrNotExist):   NotFound,
		fmt.Errorf("wait: %w", context.Canceled): Cancelled,
		errors.New("other"):                      Unknown,
	} {
		if actual := Get(err); actual != expected {
			t.Errorf("Get(%q) = %q, expected %q", err, actual, expected)
		}
	}
	if !errors.Is(wrapped, sentinel) || !errors.Is(wrapped, fs.ErrExist) {
		t.Errorf("%q does not match the errors that it wraps", wrapped)
	}
}
