package vaultfs

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"sidenote/backend/note"
)

// MaxNoteSize is the size in bytes of the largest note that is indexed, edited or stored in the history.
const MaxNoteSize = 20 << 20

// readFlags never block on a pipe that has replaced a file, and save package os four system calls per open.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// Hash identifies a version of a file by its bytes. It is truncated, since the history stores two for each file.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:18])
}

// StatFile follows symbolic links, and fails for a directory or a special file.
func (f *FS) StatFile(rel string) (fs.FileInfo, error) {
	info, err := f.Root().Stat(ToRootPath(rel))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rel, StripPath(err))
	}
	if info.IsDir() || !isListed(info) && !IsHidden(rel) {
		return nil, fmt.Errorf("%q is a folder or a device, not a file", rel)
	}
	return info, nil
}

// OpenFile opens a file that StatFile accepts, for reading.
func (f *FS) OpenFile(rel string) (*os.File, error) {
	if _, err := f.StatFile(rel); err != nil {
		return nil, err
	}
	return f.Root().OpenFile(rel, readFlags, 0)
}

// ReadFile returns the bytes of rel. For a file larger than MaxNoteSize it returns a prefix and ErrTooLarge.
func (f *FS) ReadFile(rel string) ([]byte, error) {
	info, err := f.StatFile(rel)
	if err != nil {
		return nil, err
	}
	data, err := readInto(nil, f.Root(), rel, info.Size())
	if err != nil {
		return data, fmt.Errorf("%s: %w", rel, StripPath(err))
	}
	return data, nil
}

// ReadTextOrEmpty returns the text of rel for an excerpt, or "" if it is unreadable, too large or a placeholder.
func (f *FS) ReadTextOrEmpty(rel string) string {
	info, err := f.StatFile(rel)
	if err != nil || IsPlaceholder(info) || info.Size() > MaxNoteSize {
		return ""
	}
	data, err := readInto(nil, f.Root(), rel, info.Size())
	if err != nil {
		return ""
	}
	text, _, _ := note.Decode(data) // invalid bytes are replaced, which is enough for an excerpt
	return text
}

// readInto reads the file name into the empty slice buffer, in one call if its length is size.
func readInto(buffer []byte, root *os.Root, name string, size int64) ([]byte, error) {
	file, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return buffer, err
	}
	defer file.Close()
	return readSized(buffer, file, size)
}

func readSized(data []byte, reader io.Reader, size int64) ([]byte, error) {
	data = slices.Grow(data, int(min(size, MaxNoteSize))+1)
	for len(data) <= MaxNoteSize {
		n, err := reader.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		isComplete := int64(len(data)) == size && size <= MaxNoteSize && len(data) < cap(data)
		if err == io.EOF || err == nil && isComplete {
			return data, nil
		} else if err != nil {
			return data, err
		}
		data = slices.Grow(data, 1)
	}
	return data, ErrTooLarge
}
