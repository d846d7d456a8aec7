package vault

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sidenote/backend/vault/mover"
)

// ListFilesToRelink returns the files whose links no longer resolve because their targets were
// moved without a rewrite, as in a partial undo. moves maps old paths to new.
func (v *Vault) ListFilesToRelink(ctx context.Context, moves map[string]string) ([]string, error) {
	if len(moves) == 0 {
		return nil, nil
	}
	return queryIndex(ctx, v.NewView(nil), func(s Snapshot) (paths []string) {
		move := s.index.ReconstructMove(moves)
		for _, oldPath := range move.ListAffectedFiles() {
			paths = append(paths, move.NewPath(oldPath))
		}
		for _, update := range move.ListSymlinkUpdates() {
			paths = append(paths, update.Path)
		}
		return paths
	})
}

// Relink rewrites the links that moves broke, so that they resolve to the new paths.
func Relink(moves map[string]string) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		move := pl.index.ReconstructMove(moves)
		oldPaths := map[string]string{}
		for _, oldPath := range move.ListAffectedFiles() {
			oldPaths[move.NewPath(oldPath)] = oldPath
		}
		rewriteLinks := func(rel, text string) (string, error) { return move.RewriteLinks(oldPaths[rel], text) }
		changes := pl.newChangeSet()
		if err := changes.editFiles(slices.Sorted(maps.Keys(oldPaths)), linkUpdate, rewriteLinks); err != nil {
			return plan{}, fmt.Errorf("no link was updated: %w", err)
		}
		return changes.toPlan(mover.Batch{Symlinks: move.ListSymlinkUpdates()}, keepPath), nil
	}}
}
