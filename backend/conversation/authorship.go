package conversation

import (
	"context"

	"sidenote/backend/authorship"
)

// NoteAuthorship is vault.Authorship with the prompt of each author.
type NoteAuthorship struct {
	Spans   []authorship.Span `json:"spans,omitempty"`
	Authors []NoteAuthor      `json:"authors,omitempty"`
}

// NoteAuthor is a turn that wrote part of a note.
type NoteAuthor struct {
	authorship.Author
	Prompt string `json:"prompt,omitempty"` // its start; empty if the conversation is not stored
}

// FindAuthorship returns which parts of text, the note at path as the editor has it, agents wrote, and why.
func (m *Manager) FindAuthorship(ctx context.Context, path, text string) (NoteAuthorship, error) {
	found, err := m.vault.FindAuthorship(ctx, path, text)
	result := NoteAuthorship{Spans: found.Spans}
	findPrompt := m.newPromptFinder()
	for _, author := range found.Authors {
		result.Authors = append(result.Authors, NoteAuthor{author, findPrompt(author.Conversation, author.Turn)})
	}
	return result, err
}
