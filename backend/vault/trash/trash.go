// Package trash moves files into and out of a vault's .trash directory, which Obsidian uses too.
//
// A file keeps its ancestors' names there, so it can be restored without a record in the vault.
// An index in the data directory holds the original names of entries that had to be numbered.
package trash

import (
	"cmp"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"sidenote/backend/vault/vaultfs"
)

// Dir is the vault path of the trash.
const Dir = ".trash"

// TrashEntry is a file or a directory in the trash.
type TrashEntry struct {
	Path        string    `json:"path"`
	Original    string    `json:"original"`
	IsDirectory bool      `json:"is_directory"`
	Time        time.Time `json:"time"` // of trashing, approximated by the file's change time
}

// Trash is the trash of one vault, with its index as it was at Load. It serves one listing or one operation.
// The caller of a Plan method holds the write lock and the operation lock until it has called apply.
type Trash struct {
	files          *vaultfs.FS
	findUnusedPath func(rel string) string
	index          trashIndex
}

// Load reads the index. findUnusedPath returns rel, or a numbered variant if that is in use.
func Load(files *vaultfs.FS, findUnusedPath func(rel string) string) Trash {
	return Trash{files, findUnusedPath, loadIndex(files)}
}

// PlanAdd returns an unused path in the trash for from, and the function that moves from there.
func (t Trash) PlanAdd(from string) (to string, apply func() error, err error) {
	to, saveRecords, err := t.ReservePath(from)
	return to, func() error {
		saveRecords()
		return t.files.Rename(from, to)
	}, err
}

// ReservePath is PlanAdd for a caller that renames from itself, after it has called saveRecords.
func (t Trash) ReservePath(from string) (to string, saveRecords func(), err error) {
	storedRecords := maps.Clone(t.index.Records)
	to, err = t.allocatePath(from)
	return to, func() {
		if !maps.Equal(storedRecords, t.index.Records) {
			t.saveIndexOrLog() // a full data directory must not stop a deletion
		}
	}, err
}

func (t Trash) saveIndexOrLog() {
	if err := saveIndex(t.files, t.index); err != nil {
		slog.Warn("save trash index", "err", err)
	}
}

// allocatePath returns an unused path in the trash for from, and adds its records to the index.
func (t Trash) allocatePath(from string) (string, error) {
	info, err := t.files.Root().Lstat(Dir)
	if err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is not a plain folder; remove it to use the trash", Dir)
	}
	source, err := t.files.Root().Lstat(from)
	if err != nil {
		return "", fmt.Errorf("%s: %w", from, vaultfs.StripPath(err))
	}
	to := Dir
	names := strings.Split(from, "/")
	for i, name := range names {
		isParent := i < len(names)-1
		to = vaultfs.Join(to, name)
		if isParent && t.files.IsDirectory(to) && t.index.getOriginalName(to) == name {
			continue
		}
		to = t.findUnusedPath(to)
		t.index.deleteRecords(to)
		switch {
		case !isParent && source.IsDir():
			t.index.Records[to] = trashRecord{Name: name, IsWhole: true}
		case path.Base(to) == name:
		case isParent:
			t.index.Records[to] = trashRecord{Name: name}
		default:
			t.index.Records[to] = trashRecord{Name: name, Modified: source.ModTime().Unix()}
		}
	}
	return to, nil
}

// List returns the entries, the latest first, with each directory just before its contents.
// It omits a directory that is there only as the parent of trashed files, while its original exists.
func (t Trash) List() ([]TrashEntry, error) { return t.listDirectory(Dir, "") }

func (t Trash) listDirectory(dir, original string) ([]TrashEntry, error) {
	dirStamp, children, err := t.files.ListDirectory(dir)
	if vaultfs.IsNotExist(err) {
		return []TrashEntry{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", dir, vaultfs.StripPath(err))
	}
	newEntry := func(rel, original string, stamp vaultfs.Stamp) TrashEntry {
		return TrashEntry{rel, original, stamp.Mode.IsDir(), time.Unix(0, stamp.LastChange())}
	}
	var groups [][]TrashEntry
	for _, child := range children {
		rel := vaultfs.Join(dir, child.Name)
		originalPath := vaultfs.Join(original, t.index.getOriginalName(rel))
		group := []TrashEntry{newEntry(rel, originalPath, child.Stamp)}
		if child.Mode.IsDir() {
			group, err = t.listDirectory(rel, originalPath)
			if err != nil {
				return nil, err
			}
		}
		if len(group) > 0 && !vaultfs.IsTempName(child.Name) {
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, func(a, b []TrashEntry) int {
		return cmp.Or(b[0].Time.Compare(a[0].Time), strings.Compare(a[0].Path, b[0].Path))
	})
	entries := []TrashEntry{}
	if dir != Dir && (len(children) == 0 || t.index.Records[dir].IsWhole || !t.files.IsDirectory(original)) {
		entries = append(entries, newEntry(dir, original, dirStamp))
	}
	return append(entries, slices.Concat(groups...)...), nil
}

// PlanRestore returns the path that the entry at trashed is restored to, and the function that moves it there.
func (t Trash) PlanRestore(trashed string) (to string, apply func() error, err error) {
	_, err = t.files.Root().Lstat(trashed)
	if err != nil || !strings.HasPrefix(trashed, Dir+"/") || !fs.ValidPath(trashed) {
		return "", nil, fmt.Errorf("%s is not in the trash", trashed)
	}
	original, err := t.files.LocateNoFollow(t.index.getOriginalPath(trashed))
	if err != nil {
		return "", nil, err
	}
	to = t.getRestoreTarget(trashed, original)
	return to, func() error {
		if err := t.restoreEntry(trashed, to); err != nil {
			return err
		}
		recordCount := len(t.index.Records)
		t.index.deleteRecords(t.removeEmptyAncestors(trashed))
		if len(t.index.Records) < recordCount {
			t.saveIndexOrLog() // a stale record is replaced when its path is used again
		}
		return nil
	}, nil
}

// removeEmptyAncestors returns the last ancestor of trashed that it removed, or trashed if there is none.
func (t Trash) removeEmptyAncestors(trashed string) string {
	for dir := path.Dir(trashed); dir != Dir; dir = path.Dir(dir) {
		if err := t.files.Root().Remove(dir); err != nil {
			break // it is not empty
		}
		trashed = dir
	}
	return trashed
}

func (t Trash) getRestoreTarget(trashed, original string) string {
	if t.files.IsDirectory(trashed) && t.files.IsDirectory(original) {
		return original
	}
	return t.findUnusedPath(original)
}

// restoreEntry moves trashed to the path to, which is unused or, for a directory, may be a directory.
func (t Trash) restoreEntry(trashed, to string) error {
	if !t.files.IsDirectory(trashed) || !t.files.IsDirectory(to) && !t.index.hasNumberedEntries(trashed) {
		return t.files.Rename(trashed, to)
	}
	children, err := fs.ReadDir(t.files.Root().FS(), trashed)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", trashed, vaultfs.StripPath(err))
	}
	// Entries that were never numbered go first, so that they keep their names.
	var unnumbered, numbered []string
	for _, child := range children {
		rel := vaultfs.Join(trashed, child.Name())
		if t.index.getOriginalName(rel) == child.Name() {
			unnumbered = append(unnumbered, rel)
		} else {
			numbered = append(numbered, rel)
		}
	}
	for _, rel := range slices.Concat(unnumbered, numbered) {
		target := t.getRestoreTarget(rel, vaultfs.Join(to, t.index.getOriginalName(rel)))
		if err := t.restoreEntry(rel, target); err != nil {
			return err
		}
	}
	return t.files.Root().Remove(trashed)
}
