package desktop

import (
	"errors"

	"sidenote/backend/access"
	"sidenote/backend/conversation"
	"sidenote/backend/events"
)

// ReadEventsBefore returns the page of events that ends at position.
func (s *ConversationService) ReadEventsBefore(id string, position int) (conversation.Page, error) {
	_, c, err := s.getConversation(id)
	if err != nil {
		return conversation.Page{}, err
	}
	return c.ReadPageBefore(position)
}

// WaitForEventsAfter blocks until the log has events from position on, and returns a page of them.
func (s *ConversationService) WaitForEventsAfter(id string, position int) (conversation.Page, error) {
	ctx, c, err := s.getConversation(id)
	if err != nil {
		return conversation.Page{}, err
	}
	return c.WaitForPageAfter(ctx, position)
}

// ConfigureConversation sets a conversation's mode, model and other options.
func (s *ConversationService) ConfigureConversation(id string, setup conversation.Setup) error {
	_, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	return c.Configure(setup)
}

// PrewarmSession starts the conversation's agent process ahead of its next message.
func (s *ConversationService) PrewarmSession(id string) error {
	_, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	c.Prewarm()
	return nil
}

// PrepareAttachment validates item, and returns it as it would be sent.
func (s *ConversationService) PrepareAttachment(id string, item events.Context) (events.Context, error) {
	ctx, c, err := s.getConversation(id)
	if err != nil {
		return events.Context{}, err
	}
	return c.Attach(ctx, item)
}

// OpenNoteStatus describes how the open note would be sent with a message.
type OpenNoteStatus struct {
	Truncated  bool `json:"truncated"`
	Restricted bool `json:"restricted"` // a permission rule hides it from the model
}

// CheckOpenNote is PrepareAttachment for the open-note chip, which does not need the note's text.
func (s *ConversationService) CheckOpenNote(id, path string) (OpenNoteStatus, error) {
	item, err := s.PrepareAttachment(id, events.Context{Kind: events.ContextNote, Path: path})
	if errors.Is(err, access.ErrRestricted) {
		return OpenNoteStatus{Restricted: true}, nil
	}
	return OpenNoteStatus{Truncated: item.Truncated}, err
}

// SendMessage starts a turn with message, or queues it behind the running turn.
func (s *ConversationService) SendMessage(id string, message conversation.Message) error {
	ctx, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	return c.Send(ctx, message)
}

// ResendLastMessage starts a turn with the previous turn's message.
func (s *ConversationService) ResendLastMessage(id string) error {
	_, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	return c.ResendLastMessage()
}

// RemoveQueuedMessage removes a message from the queue, and returns it.
func (s *ConversationService) RemoveQueuedMessage(id string, messageID int) (conversation.Message, error) {
	_, c, err := s.getConversation(id)
	if err != nil {
		return conversation.Message{}, err
	}
	return c.RemoveQueued(messageID)
}

// ResumeQueue resumes a paused queue.
func (s *ConversationService) ResumeQueue(id string) error {
	_, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	c.ResumeQueue()
	return nil
}

// StopTurn cancels the running turn, empties the queue, and returns the messages that were in it.
func (s *ConversationService) StopTurn(id string) ([]conversation.Message, error) {
	_, c, err := s.getConversation(id)
	if err != nil {
		return nil, err
	}
	return c.Stop(), nil
}

// AnswerRequest answers a pending events.Ask.
func (s *ConversationService) AnswerRequest(id string, answer events.Answer) error {
	_, c, err := s.getConversation(id)
	if err != nil {
		return err
	}
	return c.Answer(answer)
}

// ListServers returns the conversation's MCP servers, and those of the user's that are disabled.
func (s *ConversationService) ListServers(id string) ([]conversation.Server, error) {
	ctx, c, err := s.getConversation(id)
	if err != nil {
		return nil, err
	}
	return c.ListServers(ctx)
}
