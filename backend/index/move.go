package index

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// Move is a set of path changes and their effect on links. It is valid until the index changes.
type Move struct {
	ix            *Index
	newPaths      map[string]string // old to new
	oldPaths      map[string]string // new to old, if the files have moved already
	before, after *Resolver
}

// PlanMove resolves links as if each key of newPaths had moved to its value. A moved directory
// is a key too, in addition to its files, for the symbolic links that point into it.
func (ix *Index) PlanMove(newPaths map[string]string) *Move {
	return &Move{ix: ix, newPaths: newPaths, before: &ix.Resolver, after: ix.overlayMoves(newPaths)}
}

// ReconstructMove is PlanMove for files that have already moved without their links being updated.
// It skips a file that has moved again since, or whose old path is in use.
func (ix *Index) ReconstructMove(moves map[string]string) *Move {
	newPaths, oldPaths := map[string]string{}, map[string]string{}
	for from, to := range moves {
		if ix.files[from] == nil && ix.files[to] != nil {
			newPaths[from] = to
			oldPaths[to] = from
		}
	}
	return &Move{
		ix:       ix,
		newPaths: newPaths,
		oldPaths: oldPaths,
		before:   ix.overlayMoves(oldPaths),
		after:    &ix.Resolver,
	}
}

// overlayMoves returns a resolver in which each key of newPaths has moved to its value.
func (ix *Index) overlayMoves(newPaths map[string]string) *Resolver {
	r := newResolver(&ix.Resolver)
	for from := range newPaths {
		if f := ix.files[from]; f != nil {
			r.removeFile(f)
		}
	}
	for from, to := range newPaths {
		if f := ix.files[from]; f != nil {
			moved := *f
			moved.Path = to
			moved.key = note.NormalizeName(to)
			if !f.hasOwnTitle {
				moved.Title = note.GetStem(to)
			}
			r.addFile(&moved)
		}
	}
	return &r
}

// NewPath returns the path of file after the move.
func (m *Move) NewPath(file string) string { return cmp.Or(m.newPaths[file], file) }

// ListAffectedFiles returns the old paths of the notes, canvases and bases with a link that the move breaks.
func (m *Move) ListAffectedFiles() []string {
	indexed := m.newPaths
	if m.oldPaths != nil {
		indexed = m.oldPaths
	}
	var notes []*File
	var names []uint32
	for indexedPath, otherPath := range indexed {
		if f := m.ix.files[indexedPath]; f != nil {
			notes = append(notes, f)
			names = append(names, f.hashLinkNames()...)
			names = append(names, hashName(note.NormalizeName(otherPath)))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	var affected []string
	for _, f := range append(notes, m.ix.findLinkSources(names)...) {
		_, isMoved := indexed[f.Path]
		from := cmp.Or(m.oldPaths[f.Path], f.Path)
		isBroken := func(l link) bool {
			_, hasName := slices.BinarySearch(names, l.name)
			return (isMoved || hasName) && m.isBrokenByMove(from, f.getText(l.target))
		}
		if !f.isSymlink && slices.ContainsFunc(f.links, isBroken) {
			affected = append(affected, from)
		}
	}
	slices.Sort(affected)
	return slices.Compact(affected)
}

// isBrokenByMove reports whether target, in the note from, stops resolving to its file. A link that resolved by
// path must still do so, because other apps do not resolve titles and aliases. After ReconstructMove, a link that
// resolves by path to any file is not broken, since it may have been written after the move.
func (m *Move) isBrokenByMove(from, target string) bool {
	if target == "" || m.oldPaths != nil && m.after.resolveByPath(m.NewPath(from), target) != "" {
		return false
	}
	if resolvedPath := m.before.resolveByPath(from, target); resolvedPath != "" {
		return m.after.resolveByPath(m.NewPath(from), target) != m.NewPath(resolvedPath)
	}
	resolvedPath := m.before.Resolve(from, target)
	return resolvedPath != "" && m.after.Resolve(m.NewPath(from), target) != m.NewPath(resolvedPath)
}

// RewriteLinks returns text, of the note whose old path is from, with every link still resolving to the same file.
func (m *Move) RewriteLinks(from, text string) (string, error) {
	before := note.ParseLinks(from, text)
	var changed []note.Link
	for _, l := range before {
		if m.isBrokenByMove(from, l.GetAddress()) {
			l.Target = m.buildTarget(from, l)
			changed = append(changed, l)
		}
	}
	text = note.ReplaceTargets(text, changed)
	after := note.ParseLinks(from, text)
	for i, l := range before {
		if len(after) != len(before) || !m.preservesTarget(from, l.GetAddress(), after[i].GetAddress()) {
			return "", fmt.Errorf("the link to %q on line %d of %s could not be written with the new path; "+
				"choose a name and folders without # ^ [ ] | or `", l.Target, l.Line, from)
		}
	}
	return text, nil
}

// preservesTarget reports whether newAddress resolves, after the move, to the file that oldAddress did before it.
func (m *Move) preservesTarget(from, oldAddress, newAddress string) bool {
	return !m.isBrokenByMove(from, oldAddress) ||
		m.after.Resolve(m.NewPath(from), newAddress) == m.NewPath(m.before.Resolve(from, oldAddress))
}

// buildTarget returns a new target in the style of l.Target: relative, from the root, or the shortest possible.
func (m *Move) buildTarget(from string, l note.Link) string {
	resolvedPath := m.before.Resolve(from, l.GetAddress())
	source := m.NewPath(from)
	file := m.NewPath(resolvedPath)
	relativeTarget := computeRelativePath(path.Dir(source), file)
	candidates := listPathSuffixes(file)
	siblingKey := note.NormalizeName(path.Join(path.Dir(from), l.Target))
	resolvedKey := note.NormalizeName(resolvedPath)
	switch {
	case l.FromRoot:
		return file
	case isRelative(l.Target):
		candidates = []string{relativeTarget}
	case l.Target[0] == '/':
		candidates = []string{"/" + file}
	case l.Markdown && (siblingKey == resolvedKey || siblingKey+".md" == resolvedKey):
		candidates = []string{strings.TrimPrefix(relativeTarget, "./"), relativeTarget}
	case strings.Contains(l.Target, "/"):
		candidates = []string{file, "/" + file}
	}
	keepExtension := note.NormalizeName(path.Base(l.Target)) == note.NormalizeName(path.Base(resolvedPath))
	return m.after.findResolvingTarget(source, file, candidates, keepExtension)
}

// computeRelativePath returns the path from directory to file, starting with ./ or ../.
func computeRelativePath(directory, file string) string {
	parentCount := 0
	for ; directory != "."; directory = path.Dir(directory) {
		if rest, ok := strings.CutPrefix(file, directory+"/"); ok {
			file = rest
			break
		}
		parentCount++
	}
	if parentCount == 0 {
		return "./" + file
	}
	return strings.Repeat("../", parentCount) + file
}
