// Package diagnostics writes the diagnostic log: log/slog records, in a size-capped file in the data directory
// that every Sidenote process appends to.
//
// A record must hold no note text, prompt, model output or key. Log an error whose message may quote any of them
// with RedactError.
package diagnostics

import (
	"errors"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"

	"sidenote/backend/errcode"
	"sidenote/backend/settings"
)

const (
	logName     = "diagnostics.log"
	maxFileSize = 1 << 20 // of the log, and of its one rotated predecessor
)

// LogPath returns the path of the log, which exists only after the first record.
func LogPath() (string, error) {
	dataDir, err := settings.ResolveDataDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dataDir, logName), nil
}

// SetDefaultLogger directs the default slog logger to the log, at level Info and above. It does no I/O.
func SetDefaultLogger() {
	output := log.Writer()
	flags := log.Flags()
	writer := &rotatingWriter{resolvePath: LogPath, maxSize: maxFileSize}
	slog.SetDefault(slog.New(slog.NewTextHandler(writer, nil)).With("pid", os.Getpid()))
	// SetDefault also captures package log, through which dependencies quote data such as HTTP responses.
	log.SetOutput(output)
	log.SetFlags(flags)
}

// RedactError returns an attribute that describes err without its message: the errcode, and the failed operation
// and errno if it wraps a system error.
func RedactError(err error) slog.Attr {
	attributes := []slog.Attr{slog.String("code", string(errcode.Get(err)))}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		attributes = append(attributes, slog.String("op", pathErr.Op))
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		attributes = append(attributes, slog.String("errno", errno.Error()))
	}
	return slog.GroupAttrs("err", attributes...)
}
