package scanner

import (
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// Kind is the type of an Entry.
type Kind string

// The kinds of entry.
const (
	KindDirectory  Kind = "folder"
	KindNote       Kind = "note"
	KindAttachment Kind = "attachment"
)

// Entry is one child of a directory.
type Entry struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Kind  Kind   `json:"kind"`
	Notes int    `json:"notes,omitempty"` // the number under a directory, at any depth
}

// List returns the children of dir in natural order, directories first.
func (t *Tree) List(dir string) ([]Entry, error) {
	node := t.directories[dir]
	if node == nil {
		return nil, fmt.Errorf("the folder %s: %w", dir, fs.ErrNotExist)
	}
	if node.listErr != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %w", dir, node.listErr)
	}
	entries := make([]Entry, 0, len(node.subdirectories)+len(node.files))
	for _, name := range t.ListSubdirectories(dir) {
		rel := vaultfs.Join(dir, name)
		entries = append(entries, Entry{name, rel, KindDirectory, t.directories[rel].noteCount})
	}
	return append(entries, node.listFileEntries(dir)...), nil
}

// ListSubdirectories returns the names of the subdirectories of dir in natural order.
func (t *Tree) ListSubdirectories(dir string) []string {
	node := t.directories[dir]
	if node == nil {
		return nil
	}
	return sortNaturally(maps.Keys(node.subdirectories))
}

// ListAllDirectories returns the path of every directory but the root, in pre-order.
func (t *Tree) ListAllDirectories() []string {
	paths := []string{}
	var addChildren func(dir string)
	addChildren = func(dir string) {
		for _, name := range t.ListSubdirectories(dir) {
			rel := vaultfs.Join(dir, name)
			paths = append(paths, rel)
			addChildren(rel)
		}
	}
	addChildren("")
	return paths
}

func (n *directoryNode) listFileEntries(dir string) []Entry {
	if cached := n.sortedFiles.Load(); cached != nil {
		return *cached
	}
	entries := make([]Entry, 0, len(n.files))
	for _, name := range sortNaturally(maps.Keys(n.files)) {
		kind := KindAttachment
		if note.IsNote(name) {
			kind = KindNote
		}
		entries = append(entries, Entry{Name: name, Path: vaultfs.Join(dir, name), Kind: kind})
	}
	n.sortedFiles.Store(&entries)
	return entries
}

// sortNaturally sorts names without regard to case or accents, and with 2 before 10.
func sortNaturally(names iter.Seq[string]) []string {
	var keys []string
	var key []byte
	for name := range names {
		key = note.AppendNaturalKey(key[:0], note.Fold(note.GetStem(name)))
		keys = append(keys, string(key)+"\x00"+name)
	}
	slices.Sort(keys)
	for i, key := range keys {
		_, keys[i], _ = strings.Cut(key, "\x00")
	}
	return keys
}
