package vault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/vaultfs"
)

// Move renames a note, an attachment or a directory, and rewrites the links
// that would no longer resolve. If to is a directory, from moves into it.
func Move(from, to string) Operation { return newMoveOperation(from, to, true) }

// Rename is Move to exactly the path to: it fails if a directory has that path.
func Rename(from, to string) Operation { return newMoveOperation(from, to, false) }

func newMoveOperation(from, to string, intoDirectory bool) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		from, err := pl.findEntry(from)
		if err != nil {
			return plan{}, err
		}
		to, err := pl.resolveDestination(from, to, intoDirectory)
		if err != nil {
			return plan{}, err
		}
		return pl.planMove(from, to)
	}}
}

func (pl planner) planMove(from, to string) (plan, error) {
	moves := map[string]string{}
	pl.tree.WalkFiles(from, func(rel string) { moves[rel] = to + rel[len(from):] })
	movedPaths := maps.Clone(moves)
	movedPaths[from] = to
	simulation := pl.index.PlanMove(movedPaths)
	changes := pl.newChangeSet()
	if err := changes.editFiles(simulation.ListAffectedFiles(), linkUpdate, simulation.RewriteLinks); err != nil {
		return plan{}, fmt.Errorf("nothing was moved, since a link would break: %w", err)
	}
	p := changes.toPlan(mover.Batch{From: from, To: to, Symlinks: simulation.ListSymlinkUpdates()}, simulation.NewPath)
	p.Path = to
	p.apply = pl.vault.private.WrapRename(from, to, p.apply)
	p.moves = moves
	p.touchedPaths = append(p.touchedPaths, from, to)
	edits := map[string]Edit{}
	for _, edit := range p.edits {
		edits[edit.Path] = edit
	}
	for rel, newPath := range moves {
		edits[rel] = Edit{Path: newPath, Op: OpMoved, From: rel, Before: edits[rel].Before, After: edits[rel].After}
		delete(p.linkUpdates, rel)
	}
	p.edits = slices.SortedFunc(maps.Values(edits), func(a, b Edit) int { // the moves first
		return cmp.Or(cmp.Compare(b.Op, a.Op), cmp.Compare(a.Path, b.Path))
	})
	return p, nil
}

func (pl planner) resolveDestination(from, to string, intoDirectory bool) (string, error) {
	if strings.TrimSpace(to) == "" {
		return "", errors.New("the new path is empty; give one, or . for the top of the vault")
	}
	located, err := pl.files.Locate(to)
	switch {
	case err != nil:
		return "", err
	case intoDirectory && (pl.tree.HasDirectory(located) && located != from || strings.HasSuffix(to, "/")):
		to = vaultfs.Join(located, path.Base(from))
	case pl.tree.HasDirectory(from):
	case note.IsNote(from):
		to = ensureNoteExtension(to)
	default:
		to = preserveExtension(from, to)
	}
	rel, err := pl.resolveUnusedPath(to, from)
	if err == nil && vaultfs.IsWithin(rel, from) {
		return "", fmt.Errorf("%s cannot be moved into itself", from)
	}
	return rel, err
}
