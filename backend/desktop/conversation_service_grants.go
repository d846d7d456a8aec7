package desktop

import "sidenote/backend/events"

// ListVaultGrants returns the grants that apply in every conversation. A conversation's own are in its state.
func (s *ConversationService) ListVaultGrants() ([]events.Grant, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Conversations.ListVaultGrants()
}

// AddGrant grants text, which has the syntax of the flag --allow, to the conversation id or to its vault.
func (s *ConversationService) AddGrant(id string, scope events.GrantScope, text string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	c, err := w.Conversations.Get(id)
	if err != nil {
		return err
	}
	grant, err := w.Conversations.ResolveGrant(w.ctx, text)
	if err != nil {
		return err
	}
	return c.SetGrants(scope, true, grant)
}

// RevokeGrant removes grant from the conversation id or from its vault.
func (s *ConversationService) RevokeGrant(id string, scope events.GrantScope, grant events.Grant) error {
	_, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	return c.SetGrants(scope, false, grant)
}
