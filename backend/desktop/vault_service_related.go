package desktop

import (
	"slices"

	"sidenote/backend/index"
	"sidenote/backend/vault"
)

const (
	closestNoteCount = 10
	relatedNoteCount = 5
)

// ListClosestNotes returns the notes that answer question best, less those at shownPaths.
// It returns none if question has a search operator, which those notes might not satisfy.
func (s *VaultService) ListClosestNotes(question string, shownPaths []string) ([]vault.Hit, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	query, err := index.ParseQuery(question)
	if err != nil || !query.IsPlainText() {
		return nil, err
	}
	passages, err := w.Vault.NewView(nil).SearchPassages(w.ctx, question, closestNoteCount+len(shownPaths))
	hits := []vault.Hit{}
	for _, p := range passages {
		if len(hits) < closestNoteCount && !slices.Contains(shownPaths, p.Path) {
			hits = append(hits, vault.Hit{
				Path: p.Path, Title: p.Title, Snippet: p.Snippet.Text, Line: p.Snippet.Line, Matches: p.Snippet.Matches,
			})
		}
	}
	return hits, err
}

// ListRelatedNotes returns the notes on the subject of the note at path that no link connects to it.
func (s *VaultService) ListRelatedNotes(path string) ([]index.NameMatch, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.NewView(nil).ListRelatedNotes(w.ctx, path, relatedNoteCount)
}

// ListMentions returns the first limit unlinked mentions of the note at path.
func (s *VaultService) ListMentions(path string, limit int) (vault.Mentions, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Mentions{}, err
	}
	return w.Vault.NewView(nil).ListMentions(w.ctx, path, limit)
}

// LinkMention makes the mention with this id, in the note sourcePath, a link to the note targetPath.
func (s *VaultService) LinkMention(sourcePath, id, targetPath string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.LinkMention(sourcePath, id, targetPath))
}
