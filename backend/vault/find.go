package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

const maxSuggestions = 3

// FindFile returns the file that name, a path or a wikilink's target, refers to.
// A name never resolves to a restricted file, and is refused if it is itself a restricted path.
func (s Snapshot) FindFile(name string) (string, error) {
	if err := s.view.CheckPath(access.Read, name); err != nil {
		return "", err
	}
	rel, err := s.findUnfiltered(name, s.view.vault.files.Locate)
	return rel, s.redactError(err)
}

// isReadable is isVisible, except that it accepts a path under an ask rule in a call that the user has approved.
func (s Snapshot) isReadable(rel string) bool { return s.view.filter.Check(access.Read, rel) == nil }

// findUnfiltered is FindFile without the check of name itself. It resolves name among the readable files.
func (s Snapshot) findUnfiltered(name string, locate func(string) (string, error)) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", errors.New("the path is empty; give a note's path in the vault, or its name")
	}
	rel, err := locate(name)
	if errors.Is(err, ErrOutside) || errors.Is(err, ErrHidden) {
		return "", err
	}
	if s.tree.HasFile(rel) {
		return rel, nil
	}
	readable := s.index.Filter(s.isReadable)
	for _, target := range []string{name, rel, note.ParseWikilinkTarget(trimLinkBrackets(name))} {
		if resolved := readable.Resolve("", target); resolved != "" {
			return s.locateReadable(resolved, locate)
		}
	}
	if info, err := s.view.vault.files.Root().Lstat(vaultfs.ToRootPath(rel)); err == nil && !info.IsDir() {
		return rel, nil // not indexed yet
	}
	if rel != "" && s.tree.HasDirectory(rel) {
		return "", fmt.Errorf("%s is a folder; name a note in it", rel)
	}
	return "", newNotFoundError(name, s.filterIndex())
}

// locateReadable is locate for a file of the index, which may be a symbolic link to a restricted file.
func (s Snapshot) locateReadable(indexedPath string, locate func(string) (string, error)) (string, error) {
	rel, err := locate(indexedPath)
	if restriction := s.view.filter.Check(access.Read, rel); restriction != nil {
		return "", restriction
	}
	return rel, err
}

// findEntry is findUnfiltered for moving and trashing: it accepts a directory, and does not follow a symbolic link.
func (s Snapshot) findEntry(name string) (string, error) {
	locate := s.view.vault.files.LocateNoFollow
	rel, err := locate(name)
	if err == nil && rel == "" {
		return "", errors.New("that is the vault itself; name a note or a folder in it")
	}
	if err == nil {
		match := s.findCaseInsensitiveMatch(vaultfs.Parent(rel), path.Base(rel))
		if match != "" && s.tree.HasDirectory(match) {
			return match, nil
		}
	}
	return s.findUnfiltered(name, locate)
}

// findCaseInsensitiveMatch returns the path of the child of dir that is called name in any case, or "".
func (s Snapshot) findCaseInsensitiveMatch(dir, name string) string {
	rel := vaultfs.Join(dir, name)
	if s.tree.HasDirectory(rel) {
		return rel
	}
	for _, subdirectory := range s.tree.ListSubdirectories(dir) {
		if note.NormalizeName(subdirectory) == note.NormalizeName(name) {
			return vaultfs.Join(dir, subdirectory)
		}
	}
	return s.index.FindCaseInsensitiveMatch(rel)
}

func trimLinkBrackets(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "!"), "[["), "]]")
}

// newNotFoundError returns an error that suggests the files among candidates whose names are similar to name.
func newNotFoundError(name string, candidates index.View) error {
	err := notFoundError{name: name}
	for _, similar := range candidates.SearchNames(note.GetStem(trimLinkBrackets(name)), maxSuggestions) {
		err.suggestions = append(err.suggestions, similar.Path)
	}
	return err
}

type notFoundError struct {
	name        string
	suggestions []string
}

func (e notFoundError) Unwrap() error { return fs.ErrNotExist }

func (e notFoundError) Error() string {
	if len(e.suggestions) == 0 {
		return fmt.Sprintf("there is no note %q; search for it to get its path", e.name)
	}
	return fmt.Sprintf("there is no note %q; use one of %q, or search for it", e.name, e.suggestions)
}
