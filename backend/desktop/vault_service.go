package desktop

import (
	"fmt"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

// VaultService lists, searches and reorganises the files of the open vault.
type VaultService struct{ app *App }

// WaitForVaultChange blocks until the vault has changed since revision.
func (s *VaultService) WaitForVaultChange(revision int) (vault.Update, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Update{}, err
	}
	return w.Vault.WaitForUpdate(w.ctx, revision)
}

// GetVaultStatus returns the progress of indexing.
func (s *VaultService) GetVaultStatus() (vault.Status, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Status{}, err
	}
	return w.Vault.Status(), nil
}

// DirectoryListing holds a directory's children by name only, which keeps a large directory cheap to send.
type DirectoryListing struct {
	Directories []Subdirectory `json:"directories,omitempty"`
	Files       []string       `json:"files,omitempty"`
	Partial     bool           `json:"partial,omitempty"` // the limit omitted some children
	Digest      string         `json:"digest"`
}

// Subdirectory is a directory in a DirectoryListing.
type Subdirectory struct {
	Name      string `json:"name"`
	NoteCount int    `json:"note_count"`
}

// ListDirectory returns at most limit children of directory, or nil if their digest equals cachedDigest.
func (s *VaultService) ListDirectory(directory string, limit int, cachedDigest string) (*DirectoryListing, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	entries, err := w.Vault.ListDirectory(w.ctx, directory)
	if err != nil {
		return nil, err
	}
	listing := DirectoryListing{Partial: len(entries) > limit}
	digest := xxhash.New()
	for _, entry := range entries[:min(len(entries), limit)] {
		fmt.Fprintln(digest, entry.Name, entry.Kind, entry.Notes)
		if entry.Kind == vault.KindDirectory {
			listing.Directories = append(listing.Directories, Subdirectory{entry.Name, entry.Notes})
		} else {
			listing.Files = append(listing.Files, entry.Name)
		}
	}
	listing.Digest = strconv.FormatUint(digest.Sum64(), 36)
	if listing.Digest == cachedDigest {
		return nil, nil
	}
	return &listing, nil
}

// ListAllDirectories returns every directory except the root.
func (s *VaultService) ListAllDirectories() ([]string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListAllDirectories(w.ctx)
}

// SearchNotes returns the best hits for query, which is in the search language.
func (s *VaultService) SearchNotes(query string, limit int) (vault.Results, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Results{}, err
	}
	return w.Vault.Search(w.ctx, query, limit, 0)
}

// FindFiles fuzzy-matches query against file names. An empty query returns the most recent notes.
func (s *VaultService) FindFiles(query string, limit int) ([]index.NameMatch, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.SearchNames(w.ctx, query, limit)
}

// DescribeNotes returns the title and type of each note in paths that exists.
func (s *VaultService) DescribeNotes(paths []string) ([]index.NameMatch, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.DescribeFiles(w.ctx, paths...)
}

// ListTags returns the vault's tags.
func (s *VaultService) ListTags() ([]index.Tag, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListTags(w.ctx)
}

// ListTypes returns the vault's note types.
func (s *VaultService) ListTypes() ([]index.Type, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.ListTypes(w.ctx)
}

// ListBacklinks returns the links that resolve to path.
func (s *VaultService) ListBacklinks(path string, limit int) (vault.Backlinks, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Backlinks{}, err
	}
	return w.Vault.ListBacklinks(w.ctx, path, limit)
}

// ListHeadings returns the headings of the note as it is on disk.
func (s *VaultService) ListHeadings(path string) ([]note.Heading, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	outline, err := w.Vault.ReadOutline(path)
	return outline.Headings, err
}

// ResolveLink returns the path that target resolves to from the note sourcePath, or "".
func (s *VaultService) ResolveLink(sourcePath, target string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.Vault.ResolveLink(w.ctx, sourcePath, target)
}
