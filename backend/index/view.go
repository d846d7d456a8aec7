package index

import (
	"iter"
	"math/bits"
	"unique"
)

// View is an index as it would be without the files that a predicate rejects: they are in no result or count,
// and no link resolves to one. It is valid until the index changes.
type View struct {
	index     *Index
	isVisible func(path string) bool // nil accepts every file
	cacheKey  unique.Handle[string]  // zero if the results of isVisible are not cached
}

// Filter returns a view of the files that isVisible accepts. Queries call isVisible concurrently.
func (ix *Index) Filter(isVisible func(path string) bool) View {
	return View{index: ix, isVisible: isVisible}
}

// WithCache returns v such that it calls its predicate once per file, until a view with another key is used.
// Views with equal keys must have equivalent predicates.
func (v View) WithCache(key string) View {
	v.cacheKey = unique.Make(key)
	return v
}

func (v View) isCached() bool { return v.cacheKey != unique.Handle[string]{} }

// contains reports whether the view has f, which is in the index.
func (v View) contains(f *File) bool {
	switch {
	case v.isVisible == nil:
		return true
	case v.isCached():
		return v.selectVisible(v.index.blocks.all[f.slot/64])&(1<<(f.slot%64)) != 0
	default:
		return v.isVisible(f.Path)
	}
}

// selectVisible returns the bit set of the files of block that the view has.
func (v View) selectVisible(block *bloomBlock) uint64 {
	if v.isVisible == nil {
		return block.used
	}
	if cached := block.visibility.Load(); cached != nil && cached.key == v.cacheKey {
		return cached.set & block.used
	}
	var set uint64
	for rest := block.used; rest != 0; rest &= rest - 1 {
		if position := bits.TrailingZeros64(rest); v.isVisible(block.files[position].Path) {
			set |= 1 << position
		}
	}
	if v.isCached() {
		block.visibility.Store(&blockVisibility{key: v.cacheKey, set: set})
	}
	return set
}

// GetFile returns the file with exactly this path, or nil.
func (v View) GetFile(path string) *File {
	if f := v.index.files[path]; f != nil && v.contains(f) {
		return f
	}
	return nil
}

// Resolve returns the path that target resolves to from the note at from, or "".
func (v View) Resolve(from, target string) string {
	resolvedPath := v.index.Resolve(from, target)
	if v.isVisible == nil || resolvedPath == "" || v.GetFile(resolvedPath) != nil {
		return resolvedPath // the best of all files is also the best of the visible ones
	}
	return v.newResolver().Resolve(from, target)
}

// FindShortestTarget returns the shortest wikilink target that resolves to file from the note at from.
func (v View) FindShortestTarget(from, file string) string {
	return v.newResolver().FindShortestTarget(from, file)
}

func (v View) newResolver() *Resolver {
	if v.isVisible == nil {
		return &v.index.Resolver
	}
	return v.index.filterResolver(v.contains)
}

// Notes yields every note, in unspecified order.
func (v View) Notes() iter.Seq[*File] { return v.filterFiles(v.index.Notes()) }

// IncompleteNotes yields the notes whose text is not fully indexed, in unspecified order.
func (v View) IncompleteNotes() iter.Seq[*File] { return v.filterFiles(v.index.IncompleteNotes()) }

func (v View) filterFiles(files iter.Seq[*File]) iter.Seq[*File] {
	if v.isVisible == nil {
		return files
	}
	return func(yield func(*File) bool) {
		for f := range files {
			if v.contains(f) && !yield(f) {
				return
			}
		}
	}
}

// Search is View.Search over every file.
func (ix *Index) Search(q *Query, limit int) *Ranking { return ix.Filter(nil).Search(q, limit) }

// SearchNames is View.SearchNames over every file.
func (ix *Index) SearchNames(query string, limit int) []NameMatch {
	return ix.Filter(nil).SearchNames(query, limit)
}

// ListTags is View.ListTags over every file.
func (ix *Index) ListTags() []Tag { return ix.Filter(nil).ListTags() }

// ListTypes is View.ListTypes over every file.
func (ix *Index) ListTypes() []Type { return ix.Filter(nil).ListTypes() }

// ListOutgoingLinks is View.ListOutgoingLinks over every file.
func (ix *Index) ListOutgoingLinks(path string) []Link { return ix.Filter(nil).ListOutgoingLinks(path) }

// ListBacklinks is View.ListBacklinks over every file.
func (ix *Index) ListBacklinks(path string) []Link { return ix.Filter(nil).ListBacklinks(path) }

// ListBrokenLinks is View.ListBrokenLinks over every file.
func (ix *Index) ListBrokenLinks(prefix string) []Link { return ix.Filter(nil).ListBrokenLinks(prefix) }

func (ix *Index) listBrokenLinks(f *File, include func(link) bool) []Link {
	return ix.Filter(nil).listBrokenLinks(f, include)
}
