//go:build !linux

package vaultfs

import "os"

// A Directory is an open directory.
type Directory struct{ root *os.Root }

// A rootHandle is the vault's open root directory.
type rootHandle struct{ *os.Root }

func openRootHandle(dir string) (*rootHandle, error) {
	root, err := os.OpenRoot(dir)
	return &rootHandle{root}, err
}

func (h *rootHandle) openDirectory(rel string) (Directory, error) {
	return Directory{h.Root}.OpenChild(ToRootPath(rel))
}

// Close closes d.
func (d Directory) Close() error { return d.root.Close() }

// OpenChild opens the subdirectory name.
func (d Directory) OpenChild(name string) (Directory, error) {
	child, err := d.root.OpenRoot(name)
	return Directory{child}, err
}

// List returns the stamp of d, and its children that are part of the vault or are Sidenote's temporary files.
func (d Directory) List() (Stamp, []DirEntry, error) {
	file, err := d.root.Open(".")
	if err != nil {
		return Stamp{}, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Stamp{}, nil, err
	}
	children, err := file.Readdir(0)
	return NewStamp(info), ToDirEntries(children...), err
}

// ReadStamp returns the zero Stamp if name does not exist or is not listed.
func (d Directory) ReadStamp(name string) (Stamp, error) {
	info, err := d.root.Lstat(name)
	if err == nil && (name == "." || isListed(info)) {
		return NewStamp(info), nil
	} else if IsNotExist(err) {
		err = nil
	}
	return Stamp{}, err
}

// ReadBirthTime returns 0, since every DirEntry has the birth time if the file system records one.
func (d Directory) ReadBirthTime(string) int64 { return 0 }

// ReadFile reads the file name, whose expected length is size, into the empty slice buffer.
func (d Directory) ReadFile(buffer []byte, name string, size int64) ([]byte, error) {
	return readInto(buffer, d.root, name, size)
}
