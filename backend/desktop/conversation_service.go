package desktop

import (
	"context"

	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/backend/workspace"
)

// ConversationService exposes the conversations of the open vault. A parameter named id is a conversation's ID.
type ConversationService struct{ app *App }

// getConversation returns an open conversation, and a context that ends when its workspace closes.
func (s *ConversationService) getConversation(id string) (context.Context, *conversation.Conversation, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, nil, err
	}
	c, err := w.Conversations.Get(id)
	return w.ctx, c, err
}

// getState converts the results of a call that opens a conversation.
func getState(c *conversation.Conversation, err error) (conversation.State, error) {
	if err != nil {
		return conversation.State{}, err
	}
	return c.State(), nil
}

// CreateConversation opens an empty conversation with the mode and model of the settings.
func (s *ConversationService) CreateConversation(kind events.Kind) (conversation.State, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.State{}, err
	}
	return getState(w.Conversations.Create(kind, conversation.Setup{}))
}

// OpenConversation opens a stored conversation, unless it is already open.
func (s *ConversationService) OpenConversation(id string) (conversation.State, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.State{}, err
	}
	return getState(w.Conversations.Open(id, conversation.Setup{}))
}

// ForkConversation opens a copy of the first turnCount turns of a conversation, and sends text in it.
func (s *ConversationService) ForkConversation(id string, turnCount int, text string) (conversation.State, error) {
	_, c, err := s.getConversation(id)
	if err != nil {
		return conversation.State{}, err
	}
	return getState(c.Fork(turnCount, text))
}

// CloseOtherConversations closes every conversation that is neither in ids nor running.
func (s *ConversationService) CloseOtherConversations(ids []string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	w.Conversations.SetShown(ids...)
	return nil
}

// WaitForConversationStates blocks until the state of any conversation has changed since revision. The first call
// passes -1.
func (s *ConversationService) WaitForConversationStates(revision int) (conversation.States, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.States{}, err
	}
	return w.Conversations.WaitForStates(w.ctx, revision)
}

// ListConversations returns the stored conversations that contain every word of query.
func (s *ConversationService) ListConversations(query string) ([]events.Summary, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Conversations.List(w.ctx, query)
}

// RenameConversation sets a conversation's title.
func (s *ConversationService) RenameConversation(id, title string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Conversations.Rename(id, title)
}

// DeleteConversation deletes a conversation. The notes that it changed stay as they are.
func (s *ConversationService) DeleteConversation(id string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Conversations.Delete(id)
}

// ExportConversation saves a conversation as a note, and returns the note's path.
func (s *ConversationService) ExportConversation(id string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.Conversations.Export(w.ctx, id)
}

// SaveAsNote creates a note with text under an unused name made from title, and returns its path.
func (s *ConversationService) SaveAsNote(title, text string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.Conversations.SaveAsNote(w.ctx, title, text)
}

// LoadPanelState returns the panel's stored tab, conversations and draft messages.
func (s *ConversationService) LoadPanelState() (conversation.PanelState, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.PanelState{}, err
	}
	return w.Conversations.LoadPanelState()
}

// SavePanelState stores state for LoadPanelState.
func (s *ConversationService) SavePanelState(state conversation.PanelState) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Conversations.SavePanelState(state)
}

// LoadDraftState returns the attachments and setup stored with the draft message of the tab kind.
func (s *ConversationService) LoadDraftState(kind events.Kind) (conversation.DraftState, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.DraftState{}, err
	}
	return w.Conversations.LoadDraftState(kind)
}

// SaveDraftState stores draft for LoadDraftState.
func (s *ConversationService) SaveDraftState(kind events.Kind, draft conversation.DraftState) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Conversations.SaveDraftState(kind, draft)
}

// GetUsage sums the tokens and the nominal cost of the vault's conversations.
func (s *ConversationService) GetUsage() (workspace.UsageReport, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return workspace.UsageReport{}, err
	}
	return w.GetUsage(w.ctx)
}
