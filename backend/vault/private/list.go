// Package private keeps a vault's list of the paths that are hidden from every model.
//
// The list is one file in the data directory, which every process checks before each use. An entry has its file's
// fingerprint, so it follows a move that any program made, at any time. An entry that cannot be found stays private,
// and is reported as missing.
package private

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"sidenote/backend/access"
	"sidenote/backend/note"
	"sidenote/backend/settings"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/vaultfs"
)

// listPollInterval is how soon WaitForChange notices a change that another process made to the list.
const listPollInterval = 500 * time.Millisecond

// PrivatePath is one item of the list, as the user sees it.
type PrivatePath struct {
	Path        string `json:"path"`
	IsDirectory bool   `json:"is_directory,omitempty"`
	IsMissing   bool   `json:"is_missing,omitempty"` // it was deleted, or moved in a way that left no trace
	// Vault is the root of the enclosing or nested vault whose list has the path, or "" for this one.
	Vault string `json:"vault,omitempty"`
}

// List is the private paths of one vault. Its methods are safe for concurrent use.
// Those with a context may take the vault's write lock.
type List struct {
	files   *vaultfs.FS
	scanner *scanner.Scanner

	mu      sync.Mutex // precedes the write lock
	current *state     // nil before the first load
}

// New returns the list of the vault that files and scanner belong to. It does no I/O.
func New(files *vaultfs.FS, scanner *scanner.Scanner) *List {
	return &List{files: files, scanner: scanner}
}

// ExtendFilter returns rules, which may be nil, with the paths that are private now: those of the list, the
// trash if there are any, the data directory, and those of other vaults. After an error, nothing may be sent.
func (l *List) ExtendFilter(ctx context.Context, rules *access.Filter) (*access.Filter, error) {
	current, err := l.loadState(ctx)
	if err != nil {
		return nil, err
	}
	return rules.WithPrivatePaths(current.privatePaths), nil
}

// ListPaths returns the private paths in order, except those in the trash. The result is never nil without an error.
func (l *List) ListPaths(ctx context.Context) ([]PrivatePath, error) {
	current, err := l.loadState(ctx)
	if err != nil {
		return nil, err
	}
	return append([]PrivatePath{}, current.listed...), nil
}

// IsStored reports whether the stored list has rel or an ancestor of it. It follows no move, and takes no lock.
func (l *List) IsStored(rel string) (bool, error) {
	stored, err := settings.LoadPrivateList(l.files.DataDir())
	return slices.ContainsFunc(stored, func(entry settings.PrivateEntry) bool {
		return vaultfs.IsWithin(note.NormalizeName(rel), note.NormalizeName(entry.Path))
	}), err
}

// WaitForChange returns the result of ListPaths once it differs from previous. Meanwhile it follows each move at once.
func (l *List) WaitForChange(ctx context.Context, previous []PrivatePath) ([]PrivatePath, error) {
	for {
		revision := l.scanner.GetRevision()
		listStamps := readListStamps(l.files.DataDir())
		paths, err := l.ListPaths(ctx)
		if err != nil || !slices.Equal(paths, previous) {
			return paths, err
		}
		for revision == l.scanner.GetRevision() && maps.Equal(listStamps, readListStamps(l.files.DataDir())) {
			pollCtx, cancel := context.WithTimeout(ctx, listPollInterval)
			_, err := l.scanner.WaitForUpdate(pollCtx, revision)
			cancel()
			if err != nil && (ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded)) {
				return nil, err
			}
		}
	}
}

// AddPath makes the existing file or directory name private. name is absolute or relative to the vault, in any
// letter case, and a note's may omit .md. For a symbolic link, the target becomes private.
func (l *List) AddPath(name string) error {
	rel, err := l.locateExisting(name)
	if err != nil {
		return err
	}
	if !utf8.ValidString(rel) {
		return fmt.Errorf("cannot hide %q, whose name is not valid UTF-8; rename it first", rel)
	}
	entry, err := settings.ReadPrivateEntry(l.files.Dir(), rel, settings.PrivateEntry{})
	if err != nil {
		return fmt.Errorf("cannot hide %s: %w", name, vaultfs.StripPath(err))
	}
	_, err = settings.UpdatePrivateList(l.files.DataDir(), func(stored entries) (entries, error) {
		return append(stored, entry), nil // a stored entry of this path wins: its file may have moved elsewhere
	})
	return err
}

// RemovePath removes name, given as for AddPath, from the list. It need not exist.
func (l *List) RemovePath(ctx context.Context, name string) error {
	paths, err := l.ListPaths(ctx)
	if err != nil {
		return err
	}
	listed, err := l.findListed(paths, name)
	if err != nil {
		return err
	}
	_, err = settings.UpdatePrivateList(l.files.DataDir(), func(stored entries) (entries, error) {
		return slices.DeleteFunc(stored, func(entry settings.PrivateEntry) bool { return entry.Path == listed }), nil
	})
	return err
}

// findListed returns the path of the item of paths that name refers to, or an error that says why it cannot be removed.
func (l *List) findListed(paths []PrivatePath, name string) (string, error) {
	unresolved, _ := l.files.LocateNoFollow(name) // "" is in no list
	resolved, _ := l.locateExisting(name)
	isEqualFold := func(a, b string) bool { return note.NormalizeName(a) == note.NormalizeName(b) }
	for _, isEqual := range []func(a, b string) bool{func(a, b string) bool { return a == b }, isEqualFold} {
		for _, rel := range []string{name, unresolved, resolved, unresolved + ".md"} {
			i := slices.IndexFunc(paths, func(listed PrivatePath) bool { return isEqual(listed.Path, rel) })
			if i >= 0 && paths[i].Vault != "" {
				return "", fmt.Errorf("%s is private in the vault %s; open that one to change it", name, paths[i].Vault)
			}
			if i >= 0 {
				return paths[i].Path, nil
			}
		}
	}
	for _, listed := range paths {
		if vaultfs.IsWithin(note.NormalizeName(unresolved), note.NormalizeName(listed.Path)) {
			return "", fmt.Errorf("%s is private because its folder %q is; move it out, or remove that folder "+
				"from the list", name, listed.Path)
		}
	}
	return "", fmt.Errorf("%s is not in the list of private paths", name)
}

// locateExisting returns the vault path that name leads to, as the disk spells it.
func (l *List) locateExisting(name string) (string, error) {
	for _, candidate := range []string{name, name + ".md"} {
		rel, err := l.locatePath(candidate)
		if err != nil {
			return "", err
		}
		if rel == "" {
			return "", errors.New("that is the vault itself; name a note or a folder in it")
		}
		if spelled := l.findSpelling(rel); spelled != "" {
			return l.locatePath(spelled)
		}
	}
	return "", fmt.Errorf("%s: %w; give a path from the top of the vault", name, fs.ErrNotExist)
}

// locatePath is vaultfs.FS.Locate that accepts a hidden path.
func (l *List) locatePath(name string) (string, error) {
	rel, err := l.files.Locate(name)
	if errors.Is(err, vaultfs.ErrHidden) {
		return rel, nil
	}
	return rel, err
}

// findSpelling returns the existing path that equals rel, exactly or else in another case or Unicode form, or "".
func (l *List) findSpelling(rel string) (spelled string) {
	for name := range strings.SplitSeq(rel, "/") {
		children, _ := os.ReadDir(l.files.ToAbsolute(spelled)) // an unreadable directory has no match
		i := slices.IndexFunc(children, func(child fs.DirEntry) bool { return child.Name() == name })
		if i < 0 {
			key := note.NormalizeName(name)
			i = slices.IndexFunc(children, func(child fs.DirEntry) bool {
				return note.NormalizeName(child.Name()) == key
			})
		}
		if i < 0 {
			return ""
		}
		spelled = vaultfs.Join(spelled, children[i].Name())
	}
	return spelled
}
