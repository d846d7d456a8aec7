package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// Create creates a note, adding .md to a name without it. It never overwrites.
func Create(name, text string) Operation { return newCreateOperation(name, text, false) }

// CreateNumbered is Create that appends the first unused number, from 2, to a name that is in use.
func CreateNumbered(name, text string) Operation { return newCreateOperation(name, text, true) }

func newCreateOperation(name, text string, mayNumber bool) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		base := name[strings.LastIndexByte(name, '/')+1:]
		if strings.TrimSpace(base) == "" {
			return plan{}, fmt.Errorf("%q has no name for the note; give one such as Folder/Name.md", name)
		}
		rel, err := pl.resolveUnusedPath(ensureNoteExtension(name), "")
		if existing, ok := errors.AsType[pathExistsError](err); ok && mayNumber {
			requested := vaultfs.Join(vaultfs.Parent(existing.path), ensureNoteExtension(base))
			rel = pl.vault.scanner.FindUnusedPath(requested)
		} else if err != nil {
			return plan{}, err
		}
		data := []byte(text)
		p := newCreatePlan(rel, func() error { return pl.files.CreateFile(rel, data) })
		p.edits[0].After = text
		p.writes = map[string][]byte{rel: data}
		return p, validateText(rel, text)
	}}
}

// newCreatePlan returns the plan in which apply creates the file rel.
func newCreatePlan(rel string, apply func() error) plan {
	return plan{Path: rel, touchedPaths: []string{rel}, edits: []Edit{{Path: rel, Op: OpCreated}}, apply: apply}
}

func ensureNoteExtension(name string) string {
	if note.IsNote(name) {
		return name
	}
	return name + ".md"
}

// CreateDirectory creates a directory and its ancestors.
func CreateDirectory(name string) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		rel, err := pl.resolveUnusedPath(name, "")
		apply := func() error { return pl.files.Root().MkdirAll(rel, 0o777) }
		return plan{Path: rel, touchedPaths: []string{rel}, apply: apply}, err
	}}
}

// Attach saves data as the file name. It replaces characters that are not allowed, and numbers a name that is in use.
func Attach(name string, data []byte) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		dir, base := path.Split(name)
		rel, err := pl.resolveUnusedPath(dir+vaultfs.SanitizeName(base), "")
		if existing, ok := errors.AsType[pathExistsError](err); ok && existing.path != "" {
			rel = pl.vault.scanner.FindUnusedPath(existing.path)
		} else if err != nil {
			return plan{}, err
		}
		return newCreatePlan(rel, func() error { return pl.files.CreateFile(rel, data) }), nil
	}}
}

// Duplicate copies a file into its own directory, with a number after its name.
func Duplicate(name string) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		from, err := pl.findUnfiltered(name, pl.files.Locate)
		if err != nil {
			return plan{}, err
		}
		info, err := pl.files.StatFile(from)
		if err != nil {
			return plan{}, err
		}
		rel := pl.vault.scanner.FindUnusedPath(from)
		return newCreatePlan(rel, pl.vault.private.WrapCopy(from, rel, func() error {
			source, err := pl.files.Root().Open(from)
			if err != nil {
				return err
			}
			defer source.Close()
			return pl.files.CreateFileFrom(rel, source, info.Mode().Perm()|0o200)
		})), nil
	}}
}

// resolveUnusedPath returns the vault path for a new file called name, with its directories in their existing
// spelling, or a pathExistsError. Names that differ only in case count as the same, as they do on most file
// systems and in every link. movedPath is the path of the file being moved, which conflicts with nothing, or "".
func (pl planner) resolveUnusedPath(name, movedPath string) (string, error) {
	located, err := pl.files.LocateNoFollow(name)
	if err != nil {
		return "", err
	}
	rel := ""
	components := strings.Split(located, "/")
	for i, component := range components {
		if pl.tree.HasFile(rel) {
			return "", fmt.Errorf("%s is a file, not a folder; choose another path", rel)
		}
		match := pl.findCaseInsensitiveMatch(rel, component)
		if match != "" && (match != movedPath || i < len(components)-1) {
			rel = match
			continue
		}
		rel = vaultfs.Join(rel, component)
		if component != path.Base(movedPath) {
			if err := vaultfs.ValidateName(component); err != nil {
				return "", err
			}
		}
	}
	_, err = pl.files.Root().Lstat(vaultfs.ToRootPath(rel))
	if err == nil && !pl.isCaseOnlyRename(movedPath, rel) {
		return "", pathExistsError{rel}
	}
	return rel, nil
}

// isCaseOnlyRename reports whether to is another spelling of from, and names no other file.
func (pl planner) isCaseOnlyRename(from, to string) bool {
	return to != from && note.NormalizeName(to) == note.NormalizeName(from) &&
		pl.findCaseInsensitiveMatch(vaultfs.Parent(to), path.Base(to)) == from
}

type pathExistsError struct{ path string }

func (e pathExistsError) Unwrap() error { return fs.ErrExist }

func (e pathExistsError) Error() string {
	return fmt.Sprintf("%q already exists, and is never overwritten; choose another name", e.path)
}
