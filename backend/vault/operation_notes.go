package vault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/scanner"
)

// A NoteSelection names notes by Paths or by Query, not both.
type NoteSelection struct {
	// Paths holds notes and directories; "." is the whole vault. A final slash tells a directory from a note.
	Paths []string `json:"paths,omitempty" jsonschema:"notes or folders"`
	Query string   `json:"query,omitempty" jsonschema:"as in search_notes"`
}

// EditNotes applies edit, concurrently, to the text of each selected note. Like every operation in this file, it
// also updates the links that reach a note through a title, an alias or a heading that has changed.
func EditNotes(selection NoteSelection, edit func(text string) (string, error)) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		paths, err := pl.selectNotes(selection)
		if err != nil {
			return plan{}, err
		}
		return pl.planEdits(paths, optionalEdit, edit)
	}}
}

// ReplaceText replaces oldText with newText in the selected notes; see note.TextReplacer.
func ReplaceText(selection NoteSelection, oldText, newText string) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		replacer, err := note.NewTextReplacer(oldText, newText)
		if err != nil {
			return plan{}, err
		}
		paths, err := pl.selectNotes(selection)
		if err != nil {
			return plan{}, err
		}
		var replacedCount, skippedCount atomic.Int64
		p, err := pl.planEdits(pl.filterCandidates(paths, oldText), optionalEdit, func(text string) (string, error) {
			replacement, err := replacer.ReplaceAll(text)
			replacedCount.Add(int64(replacement.ReplacedCount))
			skippedCount.Add(int64(replacement.SkippedCount))
			return replacement.Text, err
		})
		if err != nil {
			return plan{}, err
		}
		p.ReplacementCount = int(replacedCount.Load())
		if skippedCount.Load() > 0 {
			p.Warning = fmt.Sprintf("Occurrences inside a link's target or a URL were left unchanged: %d. "+
				"To change one, start the old text with its bracket or its https://.", skippedCount.Load())
		}
		return p, pl.requireEdits(p, fmt.Sprintf("%q is not in the text of the selected notes", oldText))
	}}
}

// RenameTag renames a tag and those nested under it, in every note; see note.TagRename.
func RenameTag(from, to string) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		rename, err := note.NewTagRename(from, to)
		if err != nil {
			return plan{}, err
		}
		return pl.planRename("tag", rename.From, rename.To, rename.EditText)
	}}
}

// RenameProperty renames the key from, in any letter case, in every note. It fails if a note has both keys.
func RenameProperty(from, to string) Operation {
	from = strings.TrimSpace(from)
	to = strings.TrimSpace(to)
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		if from == "" || to == "" {
			return plan{}, errors.New("the old or the new property name is empty; give both")
		}
		return pl.planRename("property", from, to, func(text string) (string, error) {
			if note.ParseFrontmatter(text).Get(from).Key == "" {
				return text, nil
			}
			return note.RenameProperty(text, from, to)
		})
	}}
}

// RenameHeading renames one heading of a note; see note.RenameHeading for from and line.
func RenameHeading(name, from string, line int, to string) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		rel, err := pl.findNote(name)
		if err != nil {
			return plan{}, err
		}
		return pl.planEdits([]string{rel}, requiredEdit, func(text string) (string, error) {
			return note.RenameHeading(text, from, line, to)
		})
	}}
}

// RelinkHeading updates the links to a heading that has already been renamed, and is now on the 1-based line.
func RelinkHeading(name, from string, line int, to string) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		rel, err := pl.findNote(name)
		if err != nil {
			return plan{}, err
		}
		changes := pl.newChangeSet()
		revised := revisions{}
		err = changes.editFiles([]string{rel}, requiredEdit, func(_, current string) (string, error) {
			previous, err := note.RenameHeading(current, to, line, from)
			revised.addIfTargetsDiffer(rel, previous, current)
			return current, err
		})
		if err == nil {
			err = changes.newLinkUpdater().updateLinks(revised)
		}
		return changes.toPlan(mover.Batch{}, keepPath), err
	}}
}

// planEdits plans edit for those of paths that are not excluded, and the link updates that follow from it.
func (pl planner) planEdits(paths []string, role editRole, edit func(text string) (string, error)) (plan, error) {
	paths = slices.DeleteFunc(paths, func(rel string) bool { return role == optionalEdit && pl.excluded[rel] })
	changes := pl.newChangeSet()
	revised, err := changes.editAndListRevisions(paths, role, ignorePath(edit))
	if err == nil {
		err = changes.newLinkUpdater().updateLinks(revised)
	}
	if err != nil {
		return plan{}, err
	}
	return changes.toPlan(mover.Batch{}, keepPath), nil
}

// planRename plans edit, which renames a tag or a property, for every visible note.
func (pl planner) planRename(noun, from, to string, edit func(text string) (string, error)) (plan, error) {
	p, err := pl.planEdits(pl.filterCandidates(pl.listNotesUnder(""), from), optionalEdit, edit)
	if err != nil {
		return plan{}, err
	}
	unreadCount := 0
	for file := range pl.filterIndex().IncompleteNotes() {
		if !pl.isSymlink(file.Path) {
			unreadCount++
		}
	}
	if unreadCount > 0 {
		p.Warning = fmt.Sprintf("Notes that cannot be read fully, and may still have the %s: %d.", noun, unreadCount)
	}
	if from == to {
		return p, pl.requireEdits(p, fmt.Sprintf("the %s is already named %q", noun, to))
	}
	return p, pl.requireEdits(p, fmt.Sprintf("no note has the %s %q", noun, from))
}

// requireEdits returns an error with reason if p changes nothing, although no file was excluded.
func (pl planner) requireEdits(p plan, reason string) error {
	if len(p.edits) > 0 || len(pl.excluded) > 0 {
		return nil
	}
	return errors.New(strings.TrimSuffix(reason+". "+p.Warning, ". "))
}

// filterCandidates drops those of paths that need not be read, since the index shows that they lack text.
func (pl planner) filterCandidates(paths []string, text string) []string {
	mayContain := index.NewContainmentTest(text)
	return slices.DeleteFunc(paths, func(rel string) bool {
		file := pl.index.GetFile(rel)
		return file != nil && !mayContain(file)
	})
}

// selectNotes returns the sorted, distinct paths of the visible notes of selection. There is at least one.
func (pl planner) selectNotes(selection NoteSelection) (paths []string, err error) {
	hasQuery := strings.TrimSpace(selection.Query) != ""
	if hasQuery == (len(selection.Paths) > 0) {
		return nil, errors.New(`give either paths or a query; the path "." is the whole vault`)
	}
	if hasQuery {
		paths, err = pl.ListMatchingNotes(pl.ctx, selection.Query)
		if err != nil {
			return nil, err
		}
		paths = slices.DeleteFunc(paths, pl.isSymlink)
	}
	for _, name := range selection.Paths {
		named, err := pl.expandName(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, named...)
	}
	if len(paths) == 0 {
		return nil, errors.New("the selection has no note, so nothing was changed")
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// expandName returns the note that name refers to or, if it is only a directory, the visible notes in that.
func (pl planner) expandName(name string) ([]string, error) {
	rel, err := pl.files.Locate(name)
	isDirectory := err == nil && name != "" && pl.tree.HasDirectory(rel) && pl.isVisible(rel)
	isNoteToo := pl.tree.HasFile(rel+".md") && pl.isVisible(rel+".md")
	if isDirectory && (strings.HasSuffix(name, "/") || !isNoteToo) {
		return pl.listNotesUnder(rel), nil
	}
	rel, err = pl.findNote(name)
	return []string{rel}, err
}

// listNotesUnder returns the sorted paths of the visible notes at any depth under directory.
func (pl planner) listNotesUnder(directory string) []string {
	paths := slices.DeleteFunc(pl.tree.ListFiles(directory), func(rel string) bool {
		return !note.IsNote(rel) || pl.isSymlink(rel) || !pl.isVisible(rel)
	})
	slices.Sort(paths)
	return paths
}

// isSymlink also covers a symbolic link that leaves the vault, which Index.IsSymlink does not.
func (pl planner) isSymlink(rel string) bool {
	file := pl.index.GetFile(rel)
	return file != nil && file.Warning == scanner.ErrSymlink.Error()
}
