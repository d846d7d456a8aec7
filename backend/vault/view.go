package vault

import (
	"context"
	"path"
	"path/filepath"
	"regexp"

	"sidenote/backend/access"
	"sidenote/backend/index"
)

// View is the vault as a model may see it. No result, count or error of a View reveals a path that its filter hides.
type View struct {
	vault  *Vault
	filter *access.Filter // nil unless it can restrict a path in the vault
}

// NewView returns the view that filter allows. With a nil filter it is the whole vault.
func (v *Vault) NewView(filter *access.Filter) View {
	if !filter.RestrictsVault() {
		filter = nil
	}
	return View{v, filter}
}

// CheckPath applies the filter to an absolute or vault-relative name, as requested and with symbolic links resolved.
// The result does not depend on whether the file exists.
func (w View) CheckPath(operation access.Operation, name string) error {
	if w.filter == nil {
		return nil
	}
	// Whether a/b/.. resolves depends on what a/b is, so each path that precedes a .. is read.
	slashed := filepath.ToSlash(name)
	for _, match := range parentSegment.FindAllStringIndex(slashed, -1) {
		if err := w.checkResolved(access.Read, slashed[:match[0]]); err != nil {
			return err
		}
	}
	return w.checkResolved(operation, name)
}

var parentSegment = regexp.MustCompile(`/\.\.`)

func (w View) checkResolved(operation access.Operation, name string) error {
	paths := []string{path.Clean(filepath.ToSlash(name))}
	if filepath.IsAbs(name) {
		rel, _ := filepath.Rel(w.vault.Root(), name) // "" on another volume
		paths[0] = filepath.ToSlash(rel)
	}
	for _, locate := range []func(string) (string, error){w.vault.files.Locate, w.vault.files.LocateNoFollow} {
		rel, _ := locate(name) // "" outside the vault, which the operation itself refuses
		paths = append(paths, rel)
	}
	return w.filter.Check(operation, paths...)
}

// ReadNote returns the note at a path that FindFile has returned.
func (w View) ReadNote(rel string) (Note, error) {
	if err := w.CheckPath(access.Read, rel); err != nil {
		return Note{}, err
	}
	return w.vault.ReadNote(rel)
}

// ListDirectory is Snapshot.ListDirectory. It does not wait for the index.
func (w View) ListDirectory(ctx context.Context, directory string) (entries []Entry, err error) {
	if err := w.vault.scanner.WaitUntilListed(ctx); err != nil {
		return nil, err
	}
	err = w.vault.scanner.WithReadLock(func() (err error) {
		entries, err = w.newSnapshot().ListDirectory(directory)
		return err
	})
	return entries, err
}

// CountFiles is Snapshot.CountFiles for the files listed so far. It does not wait.
func (w View) CountFiles() (noteCount, attachmentCount int) {
	_ = w.vault.scanner.WithReadLock(func() error { // never fails
		noteCount, attachmentCount = w.newSnapshot().CountFiles()
		return nil
	})
	return noteCount, attachmentCount
}

// FindFile is Snapshot.FindFile.
func (w View) FindFile(ctx context.Context, name string) (rel string, err error) {
	err = w.ReadIndex(ctx, func(s Snapshot) (err error) {
		rel, err = s.FindFile(name)
		return err
	})
	return rel, err
}

// SearchNames is Snapshot.SearchNames.
func (w View) SearchNames(ctx context.Context, name string, limit int) ([]index.NameMatch, error) {
	return queryIndex(ctx, w, func(s Snapshot) []index.NameMatch { return s.SearchNames(name, limit) })
}

// ListNotes is Snapshot.ListNotes.
func (w View) ListNotes(ctx context.Context, directory string, limit int) ([]index.NameMatch, error) {
	return queryIndex(ctx, w, func(s Snapshot) []index.NameMatch { return s.ListNotes(directory, limit) })
}

// ListTags is Snapshot.ListTags.
func (w View) ListTags(ctx context.Context) ([]index.Tag, error) {
	return queryIndex(ctx, w, Snapshot.ListTags)
}

// ListTypes is Snapshot.ListTypes.
func (w View) ListTypes(ctx context.Context) ([]index.Type, error) {
	return queryIndex(ctx, w, Snapshot.ListTypes)
}

// ListProblems is Snapshot.ListProblems.
func (w View) ListProblems(ctx context.Context) ([]Problem, error) {
	return queryIndex(ctx, w, Snapshot.ListProblems)
}

// GetLinks is Snapshot.GetLinks.
func (w View) GetLinks(ctx context.Context, rel string) (Links, error) {
	return queryIndex(ctx, w, func(s Snapshot) Links { return s.GetLinks(rel) })
}

// ListUnresolvedLinks is Snapshot.ListUnresolvedLinks.
func (w View) ListUnresolvedLinks(ctx context.Context, under string) (links []index.Link, err error) {
	err = w.ReadIndex(ctx, func(s Snapshot) (err error) {
		links, err = s.ListUnresolvedLinks(under)
		return err
	})
	return links, err
}
