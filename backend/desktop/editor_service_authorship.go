package desktop

import "sidenote/backend/conversation"

// FindAuthorship returns the parts of text, the open note at path, that agents wrote, with their prompts.
func (s *EditorService) FindAuthorship(path, text string) (conversation.NoteAuthorship, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return conversation.NoteAuthorship{}, err
	}
	return w.Conversations.FindAuthorship(w.ctx, path, text)
}
