// Package index holds a vault in memory and answers search and link queries. It does no I/O.
//
// Nothing that depends on two notes is stored: links are resolved at query time,
// so updating one note costs the same in a vault of any size, and no result is stale.
package index

import (
	"iter"
	"maps"
	"slices"

	"sidenote/backend/note"
)

// Index is a set of files. Queries may run concurrently with each other, but not with Put or Remove.
type Index struct {
	Resolver
	blocks      blockList
	files       map[string]*File
	incomplete  map[string]*File
	symlinks    map[string]*File
	linkSources map[uint32][]slot // the sorted slots of the files with a link, by hashName of its target
	changes     changeLog
	tasks       taskTable
}

// New returns an empty index.
func New() *Index {
	return &Index{
		Resolver:    newResolver(nil),
		files:       map[string]*File{},
		incomplete:  map[string]*File{},
		symlinks:    map[string]*File{},
		linkSources: map[uint32][]slot{},
	}
}

// Put adds f, replacing any file with the same path.
func (ix *Index) Put(f *File) {
	ix.changes.recordChange(ix.files[f.Path], f)
	ix.removeEntry(f.Path)
	f.slot = ix.blocks.putFile(f, note.IsNote(f.Path))
	ix.files[f.Path] = f
	if f.incomplete {
		ix.incomplete[f.Path] = f
	}
	if f.isSymlink {
		ix.symlinks[f.Path] = f
	}
	ix.addFile(f)
	for _, l := range f.links {
		list := ix.linkSources[l.name]
		if i, found := slices.BinarySearch(list, f.slot); !found {
			ix.linkSources[l.name] = slices.Insert(list, i, f.slot)
		}
	}
}

// Remove removes the file at path, if there is one.
func (ix *Index) Remove(path string) {
	if f := ix.files[path]; f != nil {
		ix.changes.recordChange(f, nil)
		ix.removeEntry(path)
	}
}

func (ix *Index) removeEntry(path string) {
	f := ix.files[path]
	if f == nil {
		return
	}
	ix.blocks.removeFile(f.slot)
	delete(ix.files, path)
	delete(ix.incomplete, path)
	delete(ix.symlinks, path)
	ix.removeFile(f)
	for _, l := range f.links {
		list := ix.linkSources[l.name]
		if i, found := slices.BinarySearch(list, f.slot); found && len(list) == 1 {
			delete(ix.linkSources, l.name)
		} else if found {
			ix.linkSources[l.name] = slices.Delete(list, i, i+1)
		}
	}
}

// GetFile returns the file with exactly this path, or nil.
func (ix *Index) GetFile(path string) *File { return ix.files[path] }

// Notes yields every note, in unspecified order.
func (ix *Index) Notes() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, block := range ix.blocks.all {
			for f := range block.selectFiles(block.notes) {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// IncompleteNotes yields the notes whose text is not fully indexed, in unspecified order.
func (ix *Index) IncompleteNotes() iter.Seq[*File] { return maps.Values(ix.incomplete) }
