package desktop

import (
	"errors"
	"fmt"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/backend/vault/undo"
)

// BatchKind selects what a BatchRequest does.
type BatchKind string

// The kinds of BatchRequest, with the fields that each reads.
const (
	BatchSetProperties  BatchKind = "set_properties"  // Paths or Query, and Change
	BatchReplaceText    BatchKind = "replace_text"    // Paths or Query, From and To
	BatchRenameTag      BatchKind = "rename_tag"      // From and To
	BatchRenameProperty BatchKind = "rename_property" // From and To
	BatchRenameHeading  BatchKind = "rename_heading"  // Path, Line, From and To
	BatchRelinkHeading  BatchKind = "relink_heading"  // the same, after the heading was renamed in the editor
	BatchMergeNotes     BatchKind = "merge_notes"     // From and To
	BatchMoveFiles      BatchKind = "move_files"      // Paths, and the directory To
	BatchTrashFiles     BatchKind = "trash_files"     // Paths
)

// A BatchRequest is a command of the user that changes many files.
type BatchRequest struct {
	Kind   BatchKind           `json:"kind"`
	Paths  []string            `json:"paths,omitempty"`
	Query  string              `json:"query,omitempty"`
	Change note.PropertyChange `json:"change,omitzero"`
	Path   string              `json:"path,omitempty"`
	Line   int                 `json:"line,omitempty"`
	From   string              `json:"from,omitempty"`
	To     string              `json:"to,omitempty"`
}

// buildOperations returns one operation, or for a move or the trash one for each path.
func (r BatchRequest) buildOperations() (operations []vault.Operation) {
	selection := vault.NoteSelection{Paths: r.Paths, Query: r.Query}
	var operation vault.Operation
	switch r.Kind {
	case BatchSetProperties:
		operation = vault.EditNotes(selection, r.Change.EditText)
	case BatchReplaceText:
		operation = vault.ReplaceText(selection, r.From, r.To)
	case BatchRenameTag:
		operation = vault.RenameTag(r.From, r.To)
	case BatchRenameProperty:
		operation = vault.RenameProperty(r.From, r.To)
	case BatchRenameHeading:
		operation = vault.RenameHeading(r.Path, r.From, r.Line, r.To)
	case BatchRelinkHeading:
		operation = vault.RelinkHeading(r.Path, r.From, r.Line, r.To)
	case BatchMergeNotes:
		operation = vault.MergeNotes(r.From, r.To)
	case BatchMoveFiles:
		for _, path := range r.Paths {
			operations = append(operations, vault.Move(path, r.To))
		}
		return operations
	case BatchTrashFiles:
		for _, path := range r.Paths {
			operations = append(operations, vault.Trash(path))
		}
		return operations
	default:
		operation = vault.NewFailedOperation(fmt.Errorf("unknown kind of batch %q", r.Kind))
	}
	return []vault.Operation{operation}
}

const maxPreviewPaths = 100

// BatchPreview is the files that a request would change.
type BatchPreview struct {
	FileCount int      `json:"file_count"`
	Paths     []string `json:"paths"` // the first 100
}

// PreviewBatch returns what ApplyBatch would change, or its error. It writes nothing.
func (s *VaultService) PreviewBatch(request BatchRequest) (preview BatchPreview, err error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return preview, err
	}
	for _, operation := range request.buildOperations() {
		edits, err := w.Vault.PreviewOperation(w.ctx, operation)
		if err != nil {
			return BatchPreview{}, err
		}
		preview.FileCount += len(edits)
		for _, edit := range edits[:min(len(edits), maxPreviewPaths-len(preview.Paths))] {
			preview.Paths = append(preview.Paths, edit.Path)
		}
	}
	return preview, nil
}

// BatchResult is the result of ApplyBatch.
type BatchResult struct {
	Turn         int    `json:"turn"` // for UndoBatch
	UpdatedCount int    `json:"updated_count"`
	Warning      string `json:"warning,omitempty"`
}

// ApplyBatch applies request as one turn of the user. If one of several operations fails, it undoes the earlier ones.
func (s *VaultService) ApplyBatch(request BatchRequest) (BatchResult, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return BatchResult{}, err
	}
	turn := vault.NewUserTurn()
	result := BatchResult{Turn: turn.Number}
	for i, operation := range request.buildOperations() {
		outcome, err := w.Vault.ApplyInUserTurn(w.ctx, turn, operation)
		if err != nil && i > 0 {
			_, undoErr := w.Vault.Undoer().UndoTurn(w.ctx, turn, false, undo.Selection{})
			err = errors.Join(err, undoErr)
		}
		if err != nil {
			return BatchResult{}, err
		}
		result.UpdatedCount += len(outcome.Updated)
		result.Warning = outcome.Warning
	}
	return result, nil
}

// BatchReversal is the result of UndoBatch.
type BatchReversal struct {
	Turn      int             `json:"turn"`
	FileCount int             `json:"file_count"`          // of those that were changed
	Conflicts []undo.Reversal `json:"conflicts,omitempty"` // the files that were not
}

// UndoBatch undoes or redoes a turn of ApplyBatch, and keeps later edits. Turn 0 is the latest that can be.
func (s *VaultService) UndoBatch(turnNumber int, redo bool) (BatchReversal, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return BatchReversal{}, err
	}
	turn := vault.TurnID{Conversation: history.UserConversation, Number: turnNumber}
	if turnNumber == 0 {
		turn, err = w.Vault.Undoer().FindLatestUserTurn(redo)
		if err != nil || turn.Number == 0 {
			return BatchReversal{}, err
		}
	}
	reversals, err := w.Vault.Undoer().UndoTurn(w.ctx, turn, redo, undo.Selection{})
	result := BatchReversal{Turn: turn.Number}
	for _, reversal := range reversals {
		if reversal.Outcome == undo.Conflict {
			result.Conflicts = append(result.Conflicts, reversal)
		} else {
			result.FileCount++
		}
	}
	return result, err
}
