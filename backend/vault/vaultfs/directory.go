package vaultfs

import (
	"io/fs"
	"path"
	"strings"
)

// A DirEntry is a child of a directory. The stamp of a subdirectory may have only its type set.
type DirEntry struct {
	Name string
	Stamp
	BirthTime int64 // in Unix nanoseconds; 0 where the file system records none
}

// OpenDirectory opens the directory rel. The caller closes it.
func (f *FS) OpenDirectory(rel string) (Directory, error) { return f.handle.Load().openDirectory(rel) }

// ListDirectory opens, lists and closes the directory rel; see Directory.List.
func (f *FS) ListDirectory(rel string) (Stamp, []DirEntry, error) {
	d, err := f.OpenDirectory(rel)
	if err != nil {
		return Stamp{}, nil, err
	}
	defer d.Close()
	return d.List()
}

// ReadStamp returns the zero Stamp if rel does not exist. For a deep path it is faster than os.Root.Lstat.
func (f *FS) ReadStamp(rel string) (Stamp, error) {
	d, err := f.OpenDirectory(Parent(rel))
	if IsNotExist(err) {
		return Stamp{}, nil
	} else if err != nil {
		return Stamp{}, err
	}
	defer d.Close()
	return d.ReadStamp(path.Base(rel))
}

// MayExist returns false only if rel certainly does not exist.
func (f *FS) MayExist(rel string) bool {
	_, err := f.Root().Lstat(rel)
	return !IsNotExist(err)
}

// IsDirectory reports whether rel is a directory, and not a symbolic link to one.
func (f *FS) IsDirectory(rel string) bool {
	info, err := f.Root().Lstat(rel)
	return err == nil && info.IsDir()
}

// isListed excludes hidden names, and pipes, sockets and devices, which could block a reader indefinitely.
func isListed(info fs.FileInfo) bool {
	return !strings.HasPrefix(info.Name(), ".") && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) == 0
}

// ToDirEntries returns entries for those of infos that Directory.List would include.
func ToDirEntries(infos ...fs.FileInfo) (entries []DirEntry) {
	for _, info := range infos {
		if isListed(info) || IsTempName(info.Name()) {
			entries = append(entries, DirEntry{info.Name(), NewStamp(info), getBirthTime(info)})
		}
	}
	return entries
}
