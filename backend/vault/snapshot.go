package vault

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/vaultfs"
)

// A Snapshot is one state of the tree and the index, as a View shows it. It is valid only
// during the call to ReadIndex that provided it. Its methods take no lock and do not wait.
type Snapshot struct {
	view  View
	tree  *scanner.Tree
	index *index.Index
}

// ReadIndex catches up with the disk once, then calls read with a state that does not change until read returns.
// Writers wait meanwhile, so read must be brief, and may call no method of the Vault or a View except Locate,
// ReadNote, OpenFile and CheckPath.
func (v *Vault) ReadIndex(ctx context.Context, read func(Snapshot) error) error {
	return v.NewView(nil).ReadIndex(ctx, read)
}

// ReadIndex is Vault.ReadIndex with the view's filter applied.
func (w View) ReadIndex(ctx context.Context, read func(Snapshot) error) error {
	if err := w.vault.scanner.CatchUp(ctx); err != nil {
		return err
	}
	return w.vault.scanner.WithReadLock(func() error { return read(w.newSnapshot()) })
}

// newSnapshot does not catch up. The caller holds the read lock or the write lock while it uses the result.
func (w View) newSnapshot() Snapshot {
	return Snapshot{w, w.vault.scanner.Tree(), w.vault.scanner.Index()}
}

// queryIndex is ReadIndex for one result that cannot fail.
func queryIndex[T any](ctx context.Context, w View, query func(Snapshot) T) (result T, err error) {
	err = w.ReadIndex(ctx, func(s Snapshot) error {
		result = query(s)
		return nil
	})
	return result, err
}

func (s Snapshot) isVisible(rel string) bool { return s.view.filter.IsVisible(rel) }

// filterIndex returns the index as the view shows it. Every query that acts for a model starts here.
func (s Snapshot) filterIndex() index.View {
	if s.view.filter == nil {
		return s.index.Filter(nil)
	}
	return s.index.Filter(s.view.filter.IsVisible).WithCache(s.view.filter.GetVisibilityKey())
}

// ResolveLink returns the file that target, a link in the note from, resolves to, or "".
// target may have a #heading and a |label.
func (s Snapshot) ResolveLink(from, target string) string {
	return s.filterIndex().Resolve(from, note.ParseWikilinkTarget(target))
}

// GetLinkText returns the shortest wikilink target that resolves to rel from the note from.
func (s Snapshot) GetLinkText(from, rel string) string {
	return s.filterIndex().FindShortestTarget(from, rel)
}

// SearchNames finds files by a fuzzy name. An empty name gives the notes changed last.
func (s Snapshot) SearchNames(name string, limit int) []index.NameMatch {
	return s.filterIndex().SearchNames(name, max(limit, 0))
}

// ListNotes returns up to limit notes at any depth under directory, those changed last first.
func (s Snapshot) ListNotes(directory string, limit int) []index.NameMatch {
	isListed := func(rel string) bool { return vaultfs.IsWithin(rel, directory) && s.isVisible(rel) }
	return s.index.Filter(isListed).SearchNames("", limit)
}

// DescribeFiles returns the title and type of those of paths that exist.
func (s Snapshot) DescribeFiles(paths ...string) []index.NameMatch {
	names := []index.NameMatch{}
	for _, rel := range paths {
		if file := s.index.GetFile(rel); file != nil && s.isVisible(rel) {
			names = append(names, index.NameMatch{Path: rel, Title: file.Title, Type: file.Type})
		}
	}
	return names
}

// ListTags returns every tag, the most used first.
func (s Snapshot) ListTags() []index.Tag { return s.filterIndex().ListTags() }

// ListTypes returns every type of note, the most used first.
func (s Snapshot) ListTypes() []index.Type { return s.filterIndex().ListTypes() }

// ListDirectory returns the children of directory in natural order, directories first.
func (s Snapshot) ListDirectory(directory string) ([]Entry, error) {
	if !s.isVisible(directory) {
		return nil, fmt.Errorf("the folder %s: %w", directory, fs.ErrNotExist)
	}
	entries, err := s.tree.List(directory)
	if s.view.filter == nil {
		return entries, err
	}
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return !s.isVisible(entry.Path) })
	for i, entry := range entries {
		if entry.Kind == scanner.KindDirectory {
			entries[i].Notes, _ = s.countVisibleFiles(entry.Path)
		}
	}
	return entries, err
}

// CountFiles returns the number of notes and of attachments.
func (s Snapshot) CountFiles() (noteCount, attachmentCount int) {
	if s.view.filter != nil {
		return s.countVisibleFiles("")
	}
	noteCount, fileCount := s.tree.CountFiles()
	return noteCount, fileCount - noteCount
}

func (s Snapshot) countVisibleFiles(directory string) (noteCount, attachmentCount int) {
	s.tree.WalkFiles(directory, func(rel string) {
		switch {
		case !s.isVisible(rel):
		case note.IsNote(rel):
			noteCount++
		default:
			attachmentCount++
		}
	})
	return noteCount, attachmentCount
}

// Problem says why a note or a directory could not be read completely.
type Problem struct {
	Path    string `json:"path"`
	Problem string `json:"problem"`
}

// ListProblems returns the flagged notes and the directories that cannot be read, by path.
func (s Snapshot) ListProblems() []Problem {
	problems := s.listDirectoryProblems()
	for file := range s.filterIndex().Notes() {
		if file.Warning != "" {
			problems = append(problems, Problem{file.Path, file.Warning})
		}
	}
	return sortProblems(problems)
}

func (s Snapshot) listDirectoryProblems() []Problem {
	problems := newDirectoryProblems(s.tree.ListDirectoryErrors())
	return slices.DeleteFunc(problems, func(problem Problem) bool { return !s.isVisible(problem.Path) })
}

func newDirectoryProblems(errs map[string]error) []Problem {
	problems := []Problem{}
	for dir, err := range errs {
		problems = append(problems, Problem{dir, "cannot read this folder: " + err.Error()})
	}
	return problems
}

func sortProblems(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return problems
}
