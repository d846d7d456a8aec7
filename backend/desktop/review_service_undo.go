package desktop

import (
	"sidenote/backend/events"
	"sidenote/backend/vault"
	"sidenote/backend/vault/undo"
)

// GetUndoStatus counts the files of turn that can be undone and redone.
func (s *ReviewService) GetUndoStatus(turn vault.TurnID) (undo.TurnFileCounts, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return undo.TurnFileCounts{}, err
	}
	return w.Vault.Undoer().CountTurnFiles(turn)
}

// ListTurnFiles returns the files that turn changed.
func (s *ReviewService) ListTurnFiles(turn vault.TurnID) ([]undo.TurnFile, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.Undoer().ListTurnFiles(turn)
}

// UndoTurn undoes or redoes the changes of turn to fileIDs, or to all files if it is empty.
func (s *ReviewService) UndoTurn(turn vault.TurnID, redo bool, fileIDs []int64) (events.Undone, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return events.Undone{}, err
	}
	selection := undo.Selection{Files: fileIDs}
	event, err := w.Conversations.UndoSelection(w.ctx, turn.Conversation, turn.Number, redo, selection)
	undone, _ := event.Body.(events.Undone) // Body is nil on an error
	return undone, err
}

// GetUndoConflict returns both sides of a conflict that UndoTurn reported.
func (s *ReviewService) GetUndoConflict(turn vault.TurnID, redo bool, fileID int64) (undo.ConflictSides, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return undo.ConflictSides{}, err
	}
	return w.Vault.Undoer().GetConflictSides(turn, redo, fileID)
}

// ListNotesWithStaleLinks returns the notes whose links were not updated for the moves of an undo or a revert. moves
// maps each old path to its new path.
func (s *ReviewService) ListNotesWithStaleLinks(moves map[string]string) ([]string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListFilesToRelink(w.ctx, moves)
}

// UpdateStaleLinks updates the links that ListNotesWithStaleLinks finds for moves.
func (s *ReviewService) UpdateStaleLinks(moves map[string]string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.Relink(moves))
}

// FilterBrokenLinks returns those of links that are still broken.
func (s *ReviewService) FilterBrokenLinks(links []vault.BrokenLink) ([]vault.BrokenLink, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.FilterBrokenLinks(w.ctx, links)
}
