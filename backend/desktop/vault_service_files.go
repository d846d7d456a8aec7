package desktop

import (
	"path"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

// CreateNote creates a note from the template of noteType, or an empty one if noteType is nil.
func (s *VaultService) CreateNote(path string, noteType *index.Type) (vault.Outcome, error) {
	if noteType == nil {
		return s.app.applyOperation(vault.Create(path, ""))
	}
	text, err := note.SetProperties(noteType.Template, map[string]any{"type": noteType.Name}, nil)
	if err != nil {
		return vault.Outcome{}, err
	}
	return s.app.applyOperation(vault.Create(path, text))
}

// CreateLinkTarget creates the note that the link target in the note sourcePath names, and returns its path.
func (s *VaultService) CreateLinkTarget(sourcePath, target string) (string, error) {
	// A target with directories is relative to the root, unless it starts with ./ or ../.
	if strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../") {
		target = path.Join(path.Dir(sourcePath), target)
	} else if !strings.Contains(target, "/") {
		directory, err := s.GetNewNoteDirectory(sourcePath)
		if err != nil {
			return "", err
		}
		target = path.Join(directory, target)
	}
	outcome, err := s.app.applyOperation(vault.Create(strings.TrimPrefix(target, "/"), ""))
	return outcome.Path, err
}

// CreateDirectory creates a directory.
func (s *VaultService) CreateDirectory(path string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.CreateDirectory(path))
}

// MoveFile moves or renames a file or a directory, and updates the links to it.
func (s *VaultService) MoveFile(from, to string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.Move(from, to))
}

// RenameFile gives a file or a directory exactly the path to, and updates the links to it.
func (s *VaultService) RenameFile(from, to string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.Rename(from, to))
}

// DuplicateFile copies a file to an unused name in the same directory.
func (s *VaultService) DuplicateFile(path string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.Duplicate(path))
}

// TrashFile moves a file or a directory to the vault's trash.
func (s *VaultService) TrashFile(path string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.Trash(path))
}

// RestoreFile moves the trash entry at path back to its original path.
func (s *VaultService) RestoreFile(path string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.Restore(path))
}

// ListTrash returns the entries that RestoreFile accepts.
func (s *VaultService) ListTrash() ([]vault.TrashEntry, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListTrash()
}
