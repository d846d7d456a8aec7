package scanner

import (
	"maps"
	"path"
	"slices"
	"sync/atomic"

	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// A Tree is the files and directories of a vault as they were last scanned.
type Tree struct {
	directories map[string]*directoryNode // by path; the root is ""
	everFailed  map[string]bool           // each directory whose listing has ever failed
	fileCount   int
}

type directoryNode struct {
	directoryState
	files          map[string]*fileState   // by name; pointers, since a map allocates at least eight slots
	subdirectories map[string]bool         // nil, like files, until there is one
	parent         *directoryNode          // nil for the root
	noteCount      int                     // at any depth
	sortedFiles    atomic.Pointer[[]Entry] // cached from the first List until a file is added or removed
}

type directoryState struct {
	stamp   vaultfs.Stamp
	listErr error
}

// A fileState is the last scanned state of a note, an attachment or a symbolic link.
type fileState struct {
	vaultfs.Stamp
	hash        uint64 // of a readable note; else 0
	needsReread bool   // an unchanged stamp does not prove that hash is current
}

// hasSameContent compares by hash or, where that is unknown, by stamp.
func (f fileState) hasSameContent(other fileState) bool {
	if f.hash != 0 && other.hash != 0 {
		return f.hash == other.hash
	}
	return f.Identity() == other.Identity()
}

func newTree() *Tree {
	return &Tree{directories: map[string]*directoryNode{}, everFailed: map[string]bool{}}
}

// HasFile reports whether rel is a file.
func (t *Tree) HasFile(rel string) bool { return t.getFile(rel) != nil }

// HasDirectory reports whether rel is a directory.
func (t *Tree) HasDirectory(rel string) bool { return t.directories[rel] != nil }

// CountFiles returns the number of notes, and of all files.
func (t *Tree) CountFiles() (noteCount, fileCount int) {
	if root := t.directories[""]; root != nil {
		noteCount = root.noteCount
	}
	return noteCount, t.fileCount
}

// WalkFiles calls visit, in no order, with the path of each file at or under rel.
func (t *Tree) WalkFiles(rel string, visit func(rel string)) {
	node := t.directories[rel]
	if node == nil {
		if t.HasFile(rel) {
			visit(rel)
		}
		return
	}
	for name := range node.files {
		visit(vaultfs.Join(rel, name))
	}
	for name := range node.subdirectories {
		t.WalkFiles(vaultfs.Join(rel, name), visit)
	}
}

// ListFiles returns the paths that WalkFiles visits.
func (t *Tree) ListFiles(rel string) (paths []string) {
	t.WalkFiles(rel, func(rel string) { paths = append(paths, rel) })
	return paths
}

// ListDirectoryErrors returns the error of each directory that cannot be listed, by path.
func (t *Tree) ListDirectoryErrors() map[string]error {
	errs := map[string]error{}
	for dir := range t.everFailed {
		if node := t.directories[dir]; node != nil && node.listErr != nil {
			errs[dir] = node.listErr
		}
	}
	return errs
}

// expandPaths returns the files and directories at or under paths.
func (t *Tree) expandPaths(paths []string) (files map[string]fileState, directories []string) {
	files = map[string]fileState{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		rel := queue[0]
		if file := t.getFile(rel); file != nil {
			files[rel] = *file
		} else if node := t.directories[rel]; node != nil {
			directories = append(directories, rel)
			for name, file := range node.files {
				files[vaultfs.Join(rel, name)] = *file
			}
			for name := range node.subdirectories {
				queue = append(queue, vaultfs.Join(rel, name))
			}
		}
	}
	return files, directories
}

func (t *Tree) getFile(rel string) *fileState {
	if node := t.directories[vaultfs.Parent(rel)]; node != nil {
		return node.files[path.Base(rel)]
	}
	return nil
}

// putDirectories stores the directories of scan, and returns those that are new.
func (t *Tree) putDirectories(scan *Scan) (added []string) {
	compareLengths := func(a, b string) int { return len(a) - len(b) } // sorts parents first
	for _, dir := range slices.SortedFunc(maps.Keys(scan.directories), compareLengths) {
		node := t.directories[dir]
		if node == nil {
			node = new(directoryNode)
			if dir != "" {
				node.parent = t.directories[vaultfs.Parent(dir)]
				if node.parent == nil {
					continue // removed during the scan
				}
				if node.parent.subdirectories == nil {
					node.parent.subdirectories = map[string]bool{}
				}
				node.parent.subdirectories[path.Base(dir)] = true
			}
			t.directories[dir] = node
			added = append(added, dir)
		}
		node.directoryState = scan.directories[dir]
		if node.listErr != nil {
			t.everFailed[dir] = true
		}
	}
	return added
}

// putFiles stores the changed files of scan.
func (t *Tree) putFiles(scan *Scan) {
	for _, siblings := range scan.changed {
		node := t.directories[vaultfs.Parent(siblings[0].Path)]
		if node == nil {
			continue
		}
		if len(node.files) == 0 {
			node.files = make(map[string]*fileState, len(siblings))
		}
		previousFileCount := len(node.files)
		addedNoteCount := 0
		for _, scanned := range siblings {
			name := path.Base(scanned.Path)
			if file := node.files[name]; file != nil {
				*file = scanned.fileState
				continue
			}
			node.files[name] = new(scanned.fileState)
			if note.IsNote(name) {
				addedNoteCount++
			}
		}
		t.adjustCounts(node, len(node.files)-previousFileCount, addedNoteCount)
	}
}

func (t *Tree) removeFile(rel string) {
	node := t.directories[vaultfs.Parent(rel)]
	delete(node.files, path.Base(rel))
	noteDelta := 0
	if note.IsNote(rel) {
		noteDelta = -1
	}
	t.adjustCounts(node, -1, noteDelta)
}

func (t *Tree) removeDirectory(dir string) {
	delete(t.directories, dir)
	if parent := t.directories[vaultfs.Parent(dir)]; parent != nil {
		delete(parent.subdirectories, path.Base(dir))
	}
}

func (t *Tree) adjustCounts(node *directoryNode, fileDelta, noteDelta int) {
	t.fileCount += fileDelta
	if fileDelta != 0 {
		node.sortedFiles.Store(nil)
	}
	for ; node != nil; node = node.parent {
		node.noteCount += noteDelta
	}
}
