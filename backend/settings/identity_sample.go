package settings

import (
	"crypto/sha256"
	"encoding/base64"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// These limits make the cost of a sample independent of the vault's size.
const (
	maxSampleCount    = 32
	maxSampledSize    = 1 << 20
	maxDirectoryCount = 16
	maxEntryCount     = 64 // of each directory
)

// A sampledFile is one of the files by which a copy of a vault is recognised.
type sampledFile struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // Unix nanoseconds; only spares hashing the file again
	Hash     string `json:"hash"`     // in the history's format; see readLegacySample
}

// sampleFiles samples the visible files near the top of root. It reuses the hashes in previous of unchanged files.
func sampleFiles(root string, previous []sampledFile) []sampledFile {
	return sampleNamedFiles(root, listSampleCandidates(root), previous, maxSampleCount)
}

// sampleNamedFiles samples the first maxCount hashable files among names, which are relative to root.
func sampleNamedFiles(root string, names []string, previous []sampledFile, maxCount int) []sampledFile {
	sample := []sampledFile{}
	for _, name := range names {
		info, err := os.Lstat(filepath.Join(root, name))
		if err != nil || !isHashable(info) {
			continue
		}
		file := sampledFile{Path: name, Size: info.Size(), Modified: info.ModTime().UnixNano()}
		if index := slices.IndexFunc(previous, file.hasSameMetadata); index >= 0 {
			file = previous[index]
		} else {
			file.Hash = hashFile(filepath.Join(root, name))
		}
		if file.Hash != "" {
			sample = append(sample, file)
		}
		if len(sample) == maxCount {
			break
		}
	}
	return sample
}

func (f sampledFile) hasSameMetadata(other sampledFile) bool {
	return f.Path == other.Path && f.Size == other.Size && f.Modified == other.Modified
}

// listSampleCandidates walks root breadth first. It orders the files by a hash of their paths,
// which spreads a sample over the directories and keeps it stable as files come and go.
func listSampleCandidates(root string) (names []string) {
	ranks := map[string]string{}
	directories := []string{""}
	for index := 0; index < min(len(directories), maxDirectoryCount); index++ {
		directory, err := os.Open(filepath.Join(root, directories[index]))
		if err != nil {
			continue
		}
		entries, _ := directory.ReadDir(maxEntryCount) // an unreadable directory adds no file
		directory.Close()
		for _, entry := range entries {
			name := path.Join(directories[index], entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir():
				directories = append(directories, name)
			default:
				names = append(names, name)
				ranks[name] = hashPath(name)
			}
		}
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(ranks[a], ranks[b]) })
	return names
}

type sampleComparison struct{ presentCount, identicalCount int }

// compareSample counts the files of sample that exist under root, and those that also have the same bytes.
func compareSample(root string, sample []sampledFile) (comparison sampleComparison) {
	for _, file := range sample {
		name := filepath.Join(root, file.Path)
		info, err := os.Lstat(name)
		if err != nil {
			continue
		}
		comparison.presentCount++
		if isHashable(info) && info.Size() == file.Size && hashFile(name) == file.Hash {
			comparison.identicalCount++
		}
	}
	return comparison
}

// isHashable excludes empty files, which are all alike, and cloud placeholders, which reading would download.
func isHashable(info fs.FileInfo) bool {
	isRegular := info.Mode().Type()&^fs.ModeIrregular == 0 // OneDrive's files are irregular
	return isRegular && info.Size() > 0 && info.Size() <= maxSampledSize && !isCloudPlaceholder(info)
}

// hashFile returns "" if the file cannot be read.
func hashFile(name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:18])
}
