package index

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// SymlinkUpdate is a change to the target of a symbolic link. Targets have the form of Source.SymlinkTarget.
type SymlinkUpdate struct {
	Path   string `json:"path"` // the link's path in the index
	Before string `json:"before"`
	After  string `json:"after"`
}

// IsSymlink reports whether the file at path is a symbolic link with a Source.SymlinkTarget.
func (ix *Index) IsSymlink(path string) bool { return ix.symlinks[path] != nil }

// ListSymlinkUpdates returns, sorted by path, the updates that keep each symbolic link pointing at the same
// file or directory. It compares exact paths, as the operating system does, and so covers targets outside the index.
func (m *Move) ListSymlinkUpdates() (updates []SymlinkUpdate) {
	for _, indexedPath := range slices.Sorted(maps.Keys(m.ix.symlinks)) {
		f := m.ix.symlinks[indexedPath]
		target := f.getWrittenTarget(f.links[0])
		oldPath := cmp.Or(m.oldPaths[indexedPath], indexedPath)
		expected := m.mapPath(joinSymlinkTarget(oldPath, target))
		actual := joinSymlinkTarget(m.NewPath(oldPath), target)
		if actual == expected || m.oldPaths != nil && m.ix.files[actual] != nil {
			continue
		}
		newTarget := computeRelativePath(path.Dir(m.NewPath(oldPath)), expected)
		if target[0] == '/' {
			newTarget = "/" + expected
		} else if !strings.HasPrefix(target, "./") {
			newTarget = strings.TrimPrefix(newTarget, "./")
		}
		if strings.HasSuffix(target, "/") {
			newTarget += "/"
		}
		updates = append(updates, SymlinkUpdate{indexedPath, target, newTarget})
	}
	return updates
}

// joinSymlinkTarget returns the path, from the vault's root, that target names in the symbolic link at linkPath.
func joinSymlinkTarget(linkPath, target string) string {
	if target[0] == '/' {
		return path.Clean(target[1:])
	}
	return path.Join(path.Dir(linkPath), target)
}

// mapPath returns the new path of oldPath, which may have moved with one of its ancestors.
func (m *Move) mapPath(oldPath string) string {
	for ancestor := oldPath; ancestor != "." && ancestor != "/"; ancestor = path.Dir(ancestor) {
		if moved, found := m.newPaths[ancestor]; found {
			return moved + oldPath[len(ancestor):]
		}
	}
	return oldPath
}
