package index

import (
	"slices"
	"strings"

	"sidenote/backend/note"
)

// PlanEdits is PlanMove for changes to the titles and aliases of notes. before and after hold, by path, the entries
// that stand in for the index's; nil stands for no file. mergedInto maps each removed note to the one that replaces it.
func (ix *Index) PlanEdits(before, after map[string]*File, mergedInto map[string]string) *Move {
	return &Move{ix: ix, newPaths: mergedInto, before: ix.overlayEntries(before), after: ix.overlayEntries(after)}
}

func (ix *Index) overlayEntries(entries map[string]*File) *Resolver {
	r := newResolver(&ix.Resolver)
	for path, entry := range entries {
		if indexed := ix.files[path]; indexed != nil {
			r.removeFile(indexed)
		}
		if entry != nil {
			r.addFile(entry)
		}
	}
	return &r
}

// ResolveBefore returns the file that target, in the file at from, resolves to before the change, or "".
func (m *Move) ResolveBefore(from, target string) string { return m.before.Resolve(from, target) }

// ListLinkSources returns the indexed files that may need a change: those with a link by a name of one of
// entries that has an anchor or stops resolving to its file. entries are the old and new versions of the edited notes.
func (m *Move) ListLinkSources(entries []*File) (paths []string) {
	var names []uint32
	for _, entry := range entries {
		names = append(names, entry.hashLinkNames()...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, f := range m.ix.findLinkSources(names) {
		mayBreak := func(l link) bool {
			_, hasName := slices.BinarySearch(names, l.name)
			return hasName && (l.anchorLength > 0 || m.isBrokenByMove(f.Path, f.getText(l.target)))
		}
		if !f.isSymlink && slices.ContainsFunc(f.links, mayBreak) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// NewContainmentTest returns a function that is false only for a note whose indexed
// text lacks text in every letter case, with any accents and with either line ending.
func NewContainmentTest(text string) func(*File) bool {
	lines := strings.FieldsFunc(note.Fold(text), func(r rune) bool { return r == '\r' || r == '\n' })
	return func(f *File) bool {
		return !slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(f.getSearchText(), line) })
	}
}
