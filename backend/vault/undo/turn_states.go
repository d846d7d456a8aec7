package undo

import (
	"slices"

	"sidenote/backend/history"
)

// A TurnChange is a TurnFile with the file's states before and after the turn.
type TurnChange struct {
	TurnFile
	Before, After history.State
}

// ListTurnChanges is ListTurnFiles with states.
func (u *Undoer) ListTurnChanges(turn history.Turn) ([]TurnChange, error) {
	histories, err := u.loadFileHistories(turn)
	var changes []TurnChange
	for _, h := range histories {
		if h.isListed {
			changes = append(changes, h.toTurnChange())
		}
	}
	return changes, err
}

// GetTurnChange returns one file of ListTurnChanges, or the zero value. Its cost is independent of the turn's size.
func (u *Undoer) GetTurnChange(turn history.Turn, fileID int64) (TurnChange, error) {
	entries, err := u.store.ListFileEntries(fileID, 0)
	entries = slices.DeleteFunc(entries, func(entry history.Entry) bool { return entry.Turn != turn })
	histories := groupEntriesByFile(entries)
	if fileID == 0 || len(histories) == 0 || !histories[0].isListed {
		return TurnChange{}, err
	}
	return histories[0].toTurnChange(), err
}

func (h *fileHistory) toTurnChange() TurnChange {
	before, after := h.getNetStates()
	return TurnChange{TurnFile{h.fileID, h.Change}, before, after}
}
