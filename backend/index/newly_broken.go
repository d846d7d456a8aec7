package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// HaveSameLinkTargets reports whether two versions of a note have the same title, aliases, headings and block ids.
func HaveSameLinkTargets(before, after string) bool {
	a := note.Parse(before)
	b := note.Parse(after)
	return a.Title == b.Title && a.Anchors == b.Anchors && slices.Equal(a.Aliases, b.Aliases)
}

// ListNewlyBrokenLinks returns the links that are broken now but were not before some files changed.
// previous holds those files' earlier entries, and oldPaths maps each moved file to its old path.
func (ix *Index) ListNewlyBrokenLinks(previous []*File, oldPaths map[string]string) []Link {
	before := newResolver(&ix.Resolver)
	previousByPath := map[string]*File{}
	sources := maps.Clone(oldPaths)
	var names []uint32
	for _, f := range previous {
		before.addFile(f)
		names = append(names, f.hashLinkNames()...)
		previousByPath[f.Path] = f
		sources[f.Path] = cmp.Or(oldPaths[f.Path], f.Path) // for its links to its own anchors
	}
	for path, oldPath := range oldPaths { // the move rewrote links to the new name
		if f := ix.files[path]; f != nil {
			names = append(names, f.hashLinkNames()...)
			previousByPath[path] = cmp.Or(previousByPath[path], previousByPath[oldPath])
		}
	}
	for _, source := range ix.findLinkSources(names) {
		sources[source.Path] = cmp.Or(oldPaths[source.Path], source.Path)
	}
	var links []Link
	for path, oldPath := range sources {
		f := ix.files[path]
		if f == nil {
			continue
		}
		links = append(links, ix.listBrokenLinks(f, func(l link) bool {
			currentPath := ix.Resolve(path, f.getText(l.target))
			resolvedPath := cmp.Or(before.Resolve(oldPath, f.getText(l.target)), currentPath)
			target := cmp.Or(previousByPath[resolvedPath], ix.files[resolvedPath])
			return target != nil && (currentPath == "" || target.hasAnchor(f.getAnchor(l)))
		})...)
	}
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.Target, b.Target))
	})
	return links
}
