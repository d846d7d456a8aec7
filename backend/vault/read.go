package vault

import (
	"context"
	"errors"
	"os"

	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// truncatedNoteSize is how much of a note past the size limit is shown.
const truncatedNoteSize = 1 << 20

// Note is a note's text as it is on disk, without a byte order mark.
type Note struct {
	Path     string        `json:"path"`
	Text     string        `json:"text"`
	Hash     string        `json:"hash"`
	ReadOnly string        `json:"read_only,omitempty"` // why it cannot be edited
	Encoding note.Encoding `json:"-"`
}

// Locate resolves an absolute or vault-relative name to a vault path, following symbolic links,
// whether or not the file exists. The root is "". With ErrHidden it returns the path too.
func (v *Vault) Locate(name string) (string, error) { return v.files.Locate(name) }

// ReadNote reads a note from the disk, without waiting for the index.
// Of a note past the size limit it returns a prefix.
func (v *Vault) ReadNote(name string) (Note, error) {
	rel, err := v.Locate(name)
	if err != nil {
		return Note{}, err
	}
	data, err := v.files.ReadFile(rel)
	isTruncated := errors.Is(err, vaultfs.ErrTooLarge)
	if isTruncated {
		data = data[:truncatedNoteSize]
	} else if err != nil {
		return Note{}, err
	}
	text, encoding, decodeErr := note.Decode(data)
	result := Note{Path: rel, Text: text, Hash: vaultfs.Hash(data), Encoding: encoding}
	if isTruncated {
		result.ReadOnly = vaultfs.ErrTooLarge.Error() + ", so only its start is shown"
	} else if decodeErr != nil {
		result.ReadOnly = decodeErr.Error()
	}
	v.scanner.MarkOpened(rel)
	return result, nil
}

// ReadOutline returns a note's headings and block ids.
func (v *Vault) ReadOutline(rel string) (note.Outline, error) {
	current, err := v.ReadNote(rel)
	return note.ParseOutline(current.Text), err
}

// OpenFile opens any file of the vault for reading.
func (v *Vault) OpenFile(name string) (*os.File, error) {
	rel, err := v.Locate(name)
	if err != nil {
		return nil, err
	}
	return v.files.OpenFile(rel)
}

// ListDirectory returns the children of dir in natural order, directories first. The root is "".
// It does not wait for the index.
func (v *Vault) ListDirectory(ctx context.Context, dir string) ([]Entry, error) {
	return v.NewView(nil).ListDirectory(ctx, dir)
}

// ListAllDirectories returns the path of every directory but the root, in pre-order. It does not wait for the index.
func (v *Vault) ListAllDirectories(ctx context.Context) (paths []string, err error) {
	if err := v.scanner.WaitUntilListed(ctx); err != nil {
		return nil, err
	}
	err = v.scanner.WithReadLock(func() error {
		paths = v.scanner.Tree().ListAllDirectories()
		return nil
	})
	return paths, err
}

// ListTrash lists the trash, the latest first, with each directory just before its contents.
func (v *Vault) ListTrash() ([]TrashEntry, error) { return loadTrash(v).List() }
