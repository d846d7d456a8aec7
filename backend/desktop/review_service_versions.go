package desktop

import (
	"sidenote/backend/vault/undo"
)

// ListNoteVersions returns the stored versions of the note at path, each with the prompt that caused it.
func (s *ReviewService) ListNoteVersions(path string) ([]undo.Version, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	versions, err := w.Vault.Undoer().ListVersions(path)
	w.Conversations.AddPrompts(versions)
	return versions, err
}

// ListFileVersions is ListNoteVersions by file ID.
func (s *ReviewService) ListFileVersions(fileID int64) ([]undo.Version, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	versions, err := w.Vault.Undoer().ListFileVersions(fileID)
	w.Conversations.AddPrompts(versions)
	return versions, err
}

// ReadVersionText returns the text of a stored version.
func (s *ReviewService) ReadVersionText(versionID int64) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.Vault.Undoer().ReadVersionText(versionID)
}

// RestoreVersion writes a stored version back to its note, and returns the note's path.
func (s *ReviewService) RestoreVersion(versionID int64) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.Vault.Undoer().RestoreVersion(w.ctx, versionID)
}

// ListDeletedNotes returns the last version of each deleted note that matches query.
func (s *ReviewService) ListDeletedNotes(query string) ([]undo.Version, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.Undoer().ListDeletedNotes(query)
}
