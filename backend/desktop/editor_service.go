package desktop

import (
	"encoding/base64"
	"path"

	"sidenote/backend/vault"
)

// EditorService loads and saves notes, and answers the editor's queries about links and properties.
type EditorService struct{ app *App }

// LoadNote reads a note for the editor. cachedHash is the hash of the version that the editor has, or "" when it
// opens the note.
func (s *EditorService) LoadNote(path, cachedHash string) (vault.Editable, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Editable{}, err
	}
	return w.Vault.LoadEditable(path, cachedHash)
}

// SaveNote saves text, which is an edit of the version baseHash. The caller keeps at most one call in flight per
// note.
func (s *EditorService) SaveNote(path, baseHash, text string) (vault.Saved, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Saved{}, err
	}
	return w.Vault.SaveNote(w.ctx, path, baseHash, text)
}

// RecreateNote saves text at the path of a deleted note.
func (s *EditorService) RecreateNote(path, baseHash, text string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.RecreateNote(w.ctx, path, baseHash, text)
}

// FindOverwrite reports whether another program has just replaced saved edits to a note with a stale copy.
func (s *EditorService) FindOverwrite(path string) (vault.Overwrite, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Overwrite{}, err
	}
	return w.Vault.FindOverwrite(w.ctx, path)
}

// ListDraftPaths returns the notes that have unsaved text.
func (s *EditorService) ListDraftPaths() ([]string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListDraftPaths()
}

// DiscardDraft deletes a note's unsaved text.
func (s *EditorService) DiscardDraft(path string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.DiscardDraft(path)
}

// SaveAttachment stores a file as an attachment of the note sourcePath, and returns the text of a link to it.
func (s *EditorService) SaveAttachment(sourcePath, name, base64Data string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	data, err := base64.StdEncoding.DecodeString(base64Data)
	if err != nil {
		return "", err
	}
	directory, err := w.Vault.GetAttachmentDirectory(w.ctx, sourcePath)
	if err != nil {
		return "", err
	}
	outcome, err := w.Vault.ApplyOperation(w.ctx, vault.Attach(path.Join(directory, path.Base(name)), data))
	if err != nil {
		return "", err
	}
	return w.Vault.GetLinkText(w.ctx, sourcePath, outcome.Path)
}
