package settings

import (
	"os"
	"path/filepath"
)

// maxPrivateSampleCount is the most files by which a private directory is recognised.
const maxPrivateSampleCount = 8

// A PrivateEntry is a private file or directory, with the fingerprint by which it is found after a move.
type PrivateEntry struct {
	Path        string        `json:"path"` // from the vault's root
	IsDirectory bool          `json:"is_directory,omitempty"`
	ID          directoryID   `json:"id"`
	Modified    int64         `json:"modified"`         // Unix nanoseconds
	Sample      []sampledFile `json:"sample,omitempty"` // paths start at Path, so a file's own is ""

	// VacatedAt, if not 0, is when another program was found to have moved the file away, in Unix nanoseconds.
	VacatedAt int64 `json:"vacated_at,omitempty"`
}

// ReadPrivateEntry fingerprints the file or directory rel of the vault at root.
// It reuses the hashes in previous, which may be the zero value, of unchanged files.
func ReadPrivateEntry(root, rel string, previous PrivateEntry) (PrivateEntry, error) {
	path := filepath.Join(root, rel)
	info, err := os.Lstat(path)
	if err != nil {
		return PrivateEntry{}, err
	}
	entry := PrivateEntry{
		Path: rel, IsDirectory: info.IsDir(), ID: readDirectoryID(path), Modified: info.ModTime().UnixNano(),
	}
	names := []string{""}
	if entry.IsDirectory {
		names = listSampleCandidates(path)
	}
	if sample := sampleNamedFiles(path, names, previous.Sample, maxPrivateSampleCount); len(sample) > 0 {
		entry.Sample = sample
	}
	return entry, nil
}

// IsSameFile reports whether the absolute path leads to the very file or directory that e was read from.
func (e PrivateEntry) IsSameFile(path string) bool { return e.ID == readDirectoryID(path) }

// IsOlderThan reports whether the file at the absolute path was created no earlier than e's file last changed,
// as the result of a move by copying is. It is true where the file system keeps no creation time.
func (e PrivateEntry) IsOlderThan(path string) bool {
	birthTime := readDirectoryID(path).BirthTime
	return birthTime == 0 || birthTime >= max(e.ID.BirthTime, e.Modified)
}

// MayHaveSize reports whether a file of size bytes can have the content of e.
func (e PrivateEntry) MayHaveSize(size int64) bool {
	return len(e.Sample) == 0 || e.Sample[0].Size == size
}

// HasSameContent reports whether the absolute path has the bytes of e's file, or most files of e's directory.
func (e PrivateEntry) HasSameContent(path string) bool {
	comparison := compareSample(path, e.Sample)
	return 2*comparison.presentCount > len(e.Sample) && (comparison.identicalCount > 0 || comparison.presentCount >= 3)
}
