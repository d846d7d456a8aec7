package trash

import (
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sidenote/backend/vault/vaultfs"
)

// A trashIndex holds what a path in the trash does not tell: the name that an entry had before it
// was numbered, and which directories were trashed whole. It is stored in the data directory.
// An entry without a record, such as one that Obsidian trashed, is restored under its current name.
type trashIndex struct {
	Version int                    `json:"version"`
	Records map[string]trashRecord `json:"records"` // by path in the trash

	root *os.Root
}

type trashRecord struct {
	Name string `json:"name"`
	// Modified is a file's modification time in Unix seconds, which tells it from a later file at the same path.
	Modified int64 `json:"modified,omitzero"`
	IsWhole  bool  `json:"whole,omitzero"` // a directory that was itself trashed, not only created as a parent
}

const trashIndexVersion = 1

func getIndexPath(files *vaultfs.FS) string { return filepath.Join(files.DataDir(), "trash.json") }

// loadIndex returns an empty index if the file is missing or corrupt.
func loadIndex(files *vaultfs.FS) trashIndex {
	var index trashIndex
	data, err := os.ReadFile(getIndexPath(files))
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err != nil && !vaultfs.IsNotExist(err) {
		slog.Warn("load trash index", "err", err)
	}
	if err != nil || index.Records == nil {
		index = trashIndex{Version: trashIndexVersion, Records: map[string]trashRecord{}}
	}
	index.root = files.Root()
	return index
}

// saveIndex leaves a newer version's file alone. The caller holds the operation lock.
func saveIndex(files *vaultfs.FS, index trashIndex) error {
	if index.Version > trashIndexVersion {
		return errors.ErrUnsupported
	}
	data, err := json.Marshal(index)
	if err != nil {
		return err
	}
	temp := getIndexPath(files) + ".tmp"
	if err := os.WriteFile(temp, data, 0o600); err != nil {
		return err
	}
	return os.Rename(temp, getIndexPath(files))
}

// getOriginalName returns the base name that the entry at trashed had in the vault.
func (index trashIndex) getOriginalName(trashed string) string {
	record, ok := index.Records[trashed]
	if !ok || record.Name == "" || strings.ContainsRune(record.Name, '/') {
		return path.Base(trashed)
	}
	info, err := index.root.Lstat(trashed)
	if err != nil || record.Modified != 0 && record.Modified != info.ModTime().Unix() {
		return path.Base(trashed)
	}
	return record.Name
}

// getOriginalPath returns the vault path of the entry at trashed, and "" for the trash itself.
func (index trashIndex) getOriginalPath(trashed string) string {
	if trashed == Dir {
		return ""
	}
	return vaultfs.Join(index.getOriginalPath(vaultfs.Parent(trashed)), index.getOriginalName(trashed))
}

// hasNumberedEntries reports whether an entry below the directory trashed may need its name back.
func (index trashIndex) hasNumberedEntries(trashed string) bool {
	for rel, record := range index.Records {
		if rel != trashed && vaultfs.IsWithin(rel, trashed) && record.Name != path.Base(rel) {
			return true
		}
	}
	return false
}

// deleteRecords removes those of trashed and of everything under it.
func (index trashIndex) deleteRecords(trashed string) {
	maps.DeleteFunc(index.Records, func(rel string, _ trashRecord) bool { return vaultfs.IsWithin(rel, trashed) })
}
