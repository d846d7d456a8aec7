package desktop

import (
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

const maxLinkSuggestions = 20

// LinkTarget is the file that a link resolves to.
type LinkTarget struct {
	Path string `json:"path"` // empty for a broken link
	Text string `json:"text"` // empty unless the file is a note
}

// ReadLinkTarget reads the file that target resolves to from the note sourcePath.
func (s *EditorService) ReadLinkTarget(sourcePath, target string) (LinkTarget, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return LinkTarget{}, err
	}
	path, err := w.Vault.ResolveLink(w.ctx, sourcePath, target)
	if err != nil || !note.IsNote(path) {
		return LinkTarget{Path: path}, err
	}
	content, err := w.Vault.ReadNote(path)
	return LinkTarget{Path: path, Text: note.NormalizeLineEndings(content.Text)}, err
}

// FindUnresolvedLinks returns the targets that resolve to no file from the note sourcePath.
func (s *EditorService) FindUnresolvedLinks(sourcePath string, targets []string) ([]string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	var unresolved []string
	err = w.Vault.ReadIndex(w.ctx, func(snapshot vault.Snapshot) error {
		for _, target := range targets {
			if snapshot.ResolveLink(sourcePath, target) == "" {
				unresolved = append(unresolved, target)
			}
		}
		return nil
	})
	return unresolved, err
}

// LinkSuggestion is a completion for a link.
type LinkSuggestion struct {
	Path  string `json:"path"`
	Link  string `json:"link"` // the shortest link text that resolves to Path
	Alias string `json:"alias,omitempty"`
}

// SuggestLinks completes query, a partial link in the note sourcePath.
func (s *EditorService) SuggestLinks(sourcePath, query string) ([]LinkSuggestion, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	suggestions := []LinkSuggestion{}
	err = w.Vault.ReadIndex(w.ctx, func(snapshot vault.Snapshot) error {
		for _, match := range snapshot.SearchNames(query, maxLinkSuggestions) {
			link := snapshot.GetLinkText(sourcePath, match.Path)
			suggestions = append(suggestions, LinkSuggestion{Path: match.Path, Link: link, Alias: match.Alias})
		}
		return nil
	})
	return suggestions, err
}

// ListRelationships returns the notes whose properties link to path.
func (s *EditorService) ListRelationships(path string) ([]vault.Relationship, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListRelationships(w.ctx, path)
}
