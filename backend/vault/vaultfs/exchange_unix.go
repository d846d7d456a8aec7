//go:build linux || darwin

package vaultfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// swapAtomically exchanges two files of one directory.
func swapAtomically(root *os.Root, temp, rel string) error {
	directory, err := root.Open(ToRootPath(Parent(rel)))
	if err != nil {
		return err
	}
	defer directory.Close()
	err = swapEntries(int(directory.Fd()), path.Base(temp), path.Base(rel))
	if errors.Is(err, unix.EINVAL) { // Linux's answer for a file system without the flag
		return errors.ErrUnsupported
	}
	return err
}

func getLinkCount(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

// copyExtendedAttributes skips those that the file system or the user's privileges refuse.
func copyExtendedAttributes(source, target *os.File) {
	sourceFD, targetFD := int(source.Fd()), int(target.Fd())
	names, err := readSizedValue(func(buffer []byte) (int, error) { return unix.Flistxattr(sourceFD, buffer) })
	if err != nil {
		return
	}
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value, err := readSizedValue(func(buffer []byte) (int, error) { return unix.Fgetxattr(sourceFD, name, buffer) })
		if err == nil {
			_ = unix.Fsetxattr(targetFD, name, value, 0)
		}
	}
}

// readSizedValue calls get for the size, with no buffer, and then for the value.
func readSizedValue(get func(buffer []byte) (int, error)) ([]byte, error) {
	size, err := get(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = get(buffer)
	return buffer[:max(size, 0)], err
}
