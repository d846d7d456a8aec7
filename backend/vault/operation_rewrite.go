package vault

import (
	"fmt"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/vaultfs"
)

// Rewrite replaces a note's text with the result of edit, and preserves its encoding and mode.
func Rewrite(name string, edit func(text string) (string, error)) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		rel, err := pl.findNote(name)
		if err != nil {
			return plan{}, err
		}
		changes := pl.newChangeSet()
		if err := changes.editFiles([]string{rel}, requiredEdit, ignorePath(edit)); err != nil {
			return plan{}, err
		}
		p := changes.toPlan(mover.Batch{}, keepPath)
		p.Path = rel
		if len(p.edits) > 0 { // one write needs no intent
			p.apply = func() error { return pl.files.Replace(rel, changes.byPath[rel].data, p.writes[rel]) }
		}
		return p, nil
	}}
}

// findNote returns the path of the note that name refers to.
func (pl planner) findNote(name string) (string, error) {
	rel, err := pl.FindFile(name)
	if err == nil && !note.IsNote(rel) {
		return "", fmt.Errorf("%s is not a Markdown note, so its text cannot be changed here", rel)
	}
	return rel, err
}

func validateText(rel, text string) error {
	if len(text) > vaultfs.MaxNoteSize {
		return fmt.Errorf("cannot write %s: %w", rel, vaultfs.ErrTooLarge)
	}
	if strings.ContainsRune(text, 0) {
		return fmt.Errorf("cannot write %s: a note cannot hold a NUL character", rel)
	}
	return nil
}
