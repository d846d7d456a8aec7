package undo

import (
	"cmp"
	"slices"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// A fileHistory is the entries of one turn for one file, and their net change.
type fileHistory struct {
	journal.Change
	fileID    int64           // 0 for a file that is not part of the vault
	entries   []history.Entry // including every undo and redo
	turnSteps []history.Entry // the turn's own entries, coalesced
	isListed  bool            // false if there is no net change, and for a directory that contains a listed file
}

func (u *Undoer) loadFileHistories(turn history.Turn) ([]*fileHistory, error) {
	entries, err := u.store.ListTurnEntries(turn)
	if err != nil {
		return nil, err
	}
	undoneIDs, err := u.store.GetUndoneFiles(turn)
	histories := groupEntriesByFile(entries)
	for _, h := range histories {
		h.Undone = undoneIDs[h.fileID]
	}
	return histories, err
}

// findFileHistory returns the listed history of fileID in turn, or nil.
func (u *Undoer) findFileHistory(turn history.Turn, fileID int64) (*fileHistory, error) {
	histories, err := u.loadFileHistories(turn)
	i := slices.IndexFunc(histories, func(h *fileHistory) bool { return h.isListed && h.fileID == fileID })
	if i < 0 {
		return nil, err
	}
	return histories[i], err
}

// groupEntriesByFile returns one history for each file in entries, sorted by path.
func groupEntriesByFile(entries []history.Entry) []*fileHistory {
	type fileKey struct {
		fileID       int64
		externalPath string
	}
	byFile := map[fileKey]*fileHistory{}
	var histories []*fileHistory
	for _, entry := range entries {
		key := fileKey{fileID: entry.File}
		if entry.File == 0 {
			key.externalPath = entry.New.Path
		}
		if byFile[key] == nil {
			byFile[key] = &fileHistory{fileID: entry.File}
			histories = append(histories, byFile[key])
		}
		byFile[key].entries = append(byFile[key].entries, entry)
	}
	listedAncestors := map[string]bool{}
	for _, h := range histories {
		h.computeChange()
		if h.isListed {
			vaultfs.AddAncestors(listedAncestors, strings.TrimSuffix(h.Path, "/"), "/")
			vaultfs.AddAncestors(listedAncestors, h.From, "/")
		}
	}
	for _, h := range histories {
		h.isListed = h.isListed && !listedAncestors[h.Path]
	}
	slices.SortStableFunc(histories, func(a, b *fileHistory) int { return strings.Compare(a.Path, b.Path) })
	return histories
}

// computeChange derives Change, turnSteps and isListed from entries.
func (h *fileHistory) computeChange() {
	isReversal := func(entry history.Entry) bool { return entry.Action != "" }
	h.turnSteps = coalesceEntries(slices.DeleteFunc(slices.Clone(h.entries), isReversal))
	steps := h.turnSteps
	h.isListed = len(steps) > 0 && (steps[0].Old.Exists() || steps[len(steps)-1].New.Exists())
	if !h.isListed {
		steps = h.entries
	}
	h.Change = journal.NewChange(steps[0].Old, steps[len(steps)-1].New)
	h.Path = cmp.Or(h.Path, steps[0].New.Path)
	h.By = steps[0].By
	h.Undoable = h.fileID != 0 && steps[0].By != history.External
	for _, entry := range h.entries {
		if entry.By == history.Shell {
			h.By = history.Shell
		}
	}
	for _, step := range h.turnSteps {
		h.Undoable = h.Undoable && journal.IsReversible(step.Old, step.New, step.Trash)
	}
}

// coalesceEntries merges each run of entries with no other author's change between them, and omits no-op results.
func coalesceEntries(entries []history.Entry) (steps []history.Entry) {
	for _, entry := range entries {
		if last := len(steps) - 1; last >= 0 && steps[last].New.Equal(entry.Old) {
			entry.Old = steps[last].Old
			steps = steps[:last]
		}
		if !entry.Old.Equal(entry.New) {
			steps = append(steps, entry)
		}
	}
	return steps
}

// getNetStates returns the file before and after the turn. h must be listed.
func (h *fileHistory) getNetStates() (before, after history.State) {
	return h.turnSteps[0].Old, h.turnSteps[len(h.turnSteps)-1].New
}

// listPaths returns every path that the file had in the turn.
func (h *fileHistory) listPaths() (paths []string) {
	for _, entry := range h.entries {
		paths = append(paths, entry.Old.Path, entry.New.Path)
	}
	return paths
}

// endsInOppositeStep reports whether the last entry is an undo, if isRedo, or else a redo.
// If Undone disagrees, a crash came between that entry and the update of Undone.
func (h *fileHistory) endsInOppositeStep(isRedo bool) bool {
	lastAct := h.entries[len(h.entries)-1].Action
	return isRedo && lastAct == history.Undo || !isRedo && lastAct == history.Redo
}

// listLastOppositeSteps returns the last run of entries in the opposite direction, with any that a crash left after it.
func (h *fileHistory) listLastOppositeSteps(isRedo bool) []history.Entry {
	isOpposite := func(i int) bool { return (h.entries[i].Action == history.Undo) == isRedo }
	start := len(h.entries)
	for start > 0 && !isOpposite(start-1) {
		start--
	}
	if start == 0 && isRedo {
		return nil
	}
	last := start - 1
	for start > 0 && h.entries[start-1].Action == h.entries[last].Action {
		start--
	}
	return coalesceEntries(h.entries[start:])
}

// selectSteps returns the steps that an undo or a redo reverses in a file whose state is current.
//
// The last undo or redo left no step if a revert, a restore or an edit had already made its change.
// Then the turn's own steps are used, inverted for a redo.
func (h *fileHistory) selectSteps(isRedo bool, current history.State) []history.Entry {
	steps := h.listLastOppositeSteps(isRedo)
	if len(steps) > 0 || current.Equal(h.entries[len(h.entries)-1].New) {
		return steps
	}
	if !isRedo {
		return h.turnSteps
	}
	for _, step := range slices.Backward(h.turnSteps) {
		step.Old, step.New = step.New, step.Old
		steps = append(steps, step)
	}
	return steps
}
