package desktop

import (
	"sidenote/backend/conversation"
	"sidenote/backend/vault/review"
	"sidenote/backend/vault/undo"
)

// ReviewService exposes tracked changes, the undo of turns, and file history.
type ReviewService struct{ app *App }

// ListPendingChanges returns the files that await review.
func (s *ReviewService) ListPendingChanges() (review.Pending, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return review.Pending{}, err
	}
	return w.Vault.Reviewer().ListPending()
}

// GetTrackedChanges returns the hunks of a note that await review.
func (s *ReviewService) GetTrackedChanges(path string) (review.Tracked, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return review.Tracked{}, err
	}
	return w.Vault.Reviewer().GetTrackedChanges(path)
}

// ResolveHunk stops tracking one hunk of a GetTrackedChanges result.
func (s *ReviewService) ResolveHunk(fileID int64, hash string, hunkIndex int, reverted bool) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.Reviewer().ResolveHunk(fileID, hash, hunkIndex, reverted)
}

// AcceptChanges accepts the pending changes to fileIDs, or to all files if it is empty.
func (s *ReviewService) AcceptChanges(fileIDs []int64) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.Reviewer().KeepChanges(fileIDs...)
}

// RevertChanges reverts the pending changes to fileIDs, or to all files if it is empty.
func (s *ReviewService) RevertChanges(fileIDs []int64) ([]undo.Reversal, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.Reviewer().RevertChanges(w.ctx, fileIDs...)
}

// RewordSelection has the chat model rewrite a selection, as a tracked change. It cancels any earlier call.
func (s *ReviewService) RewordSelection(request conversation.RewordRequest) (conversation.RewordResult, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.RewordResult{}, err
	}
	return w.Conversations.Reword(w.ctx, request)
}

// StopRewording cancels the running RewordSelection.
func (s *ReviewService) StopRewording() error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	w.Conversations.StopRewording()
	return nil
}
