package undo

import (
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// A Selection is some of a turn's files. The zero value is all of them.
type Selection struct {
	Paths []string // files and directories
	Files []int64  // ids, as ListTurnFiles returns them
}

// selectFileHistories returns the histories of selection in turn, with those of their ancestor directories.
func (u *Undoer) selectFileHistories(turn history.Turn, selection Selection) ([]*fileHistory, error) {
	histories, err := u.loadFileHistories(turn)
	if err == nil && len(histories) == 0 {
		err = fmt.Errorf("turn %d changed no files, or its history is no longer kept", turn.Number)
	}
	if err != nil || len(selection.Paths)+len(selection.Files) == 0 {
		return histories, err
	}
	listedByPath := map[string][]*fileHistory{}
	for _, h := range histories {
		if h.isListed {
			listedByPath[h.Path] = append(listedByPath[h.Path], h)
		}
	}
	getKey := func(rel string) string { return note.NormalizeName(strings.TrimSuffix(rel, "/")) }
	requestedKeys := map[string]bool{}
	selected := map[*fileHistory]bool{}
	for _, rel := range selection.Paths {
		// A path as the turn listed it selects only that file, even if another once had the path.
		for _, h := range listedByPath[rel] {
			selected[h] = true
		}
		if listedByPath[rel] == nil {
			requestedKeys[getKey(rel)] = true
		}
	}
	requestedIDs := map[int64]bool{}
	for _, fileID := range selection.Files {
		requestedIDs[fileID] = true
	}
	matchedKeys := map[string]bool{}
	ancestors := map[string]bool{}
	for _, h := range histories {
		selected[h] = selected[h] || requestedIDs[h.fileID]
		paths := h.listPaths()
		for _, rel := range paths {
			for key := note.NormalizeName(rel); key != ""; key = vaultfs.Parent(key) {
				if requestedKeys[key] {
					selected[h] = true
					matchedKeys[key] = true
				}
			}
		}
		if selected[h] {
			for _, rel := range paths {
				vaultfs.AddAncestors(ancestors, rel, "/")
			}
		}
	}
	for _, rel := range selection.Paths {
		if listedByPath[rel] == nil && !matchedKeys[getKey(rel)] {
			return nil, fmt.Errorf("turn %d did not change %s", turn.Number, rel)
		}
	}
	return slices.DeleteFunc(histories, func(h *fileHistory) bool { return !selected[h] && !ancestors[h.Path] }), nil
}
