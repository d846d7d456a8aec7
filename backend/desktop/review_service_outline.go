package desktop

import (
	"sidenote/backend/conversation"
	"sidenote/backend/vault"
	"sidenote/backend/vault/review"
)

// GetReviewOutline returns the changes of scope. With a maxFiles other than -1, it may return only that many.
func (s *ReviewService) GetReviewOutline(scope vault.TurnID, maxFiles int) (review.Outline, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return review.Outline{}, err
	}
	return w.Vault.Reviewer().LoadOutline(scope, maxFiles)
}

// GetReviewDiff returns the hunks of one file of GetReviewOutline.
func (s *ReviewService) GetReviewDiff(scope vault.TurnID, fileID int64, status review.FileStatus) (review.FileDiff, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return review.FileDiff{}, err
	}
	return w.Vault.Reviewer().LoadDiff(scope, fileID, status)
}

// ResolveRange keeps or reverts one hunk of GetReviewDiff.
func (s *ReviewService) ResolveRange(target review.HunkRange, isReverted bool) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.Reviewer().ResolveRange(w.ctx, target, isReverted)
}

// GetReviewHeading returns the title of scope's conversation, and the prompt of its turn.
func (s *ReviewService) GetReviewHeading(scope vault.TurnID) (conversation.TurnHeading, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.TurnHeading{}, err
	}
	return w.Conversations.ReadHeading(scope.Conversation, scope.Number), nil
}

// GetProposalOutline is GetReviewOutline for the call of the pending request askID.
func (s *ReviewService) GetProposalOutline(conversationID, askID string, maxFiles int) (review.Outline, error) {
	edits, err := s.listProposedEdits(conversationID, askID)
	return review.OutlineProposal(edits, maxFiles), err
}

// GetProposalDiff returns the hunks of one file of GetProposalOutline.
func (s *ReviewService) GetProposalDiff(conversationID, askID string, index int) (review.FileDiff, error) {
	edits, err := s.listProposedEdits(conversationID, askID)
	if index < 0 || index >= len(edits) {
		return review.FileDiff{}, err
	}
	return review.DiffProposal(edits[index]), nil
}

func (s *ReviewService) listProposedEdits(conversationID, askID string) ([]vault.Edit, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	c, err := w.Conversations.Get(conversationID)
	if err != nil {
		return nil, err
	}
	return c.ListProposedEdits(askID)
}
