package vault

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/errcode"
	"sidenote/backend/note"
	"sidenote/backend/vault/mover"
)

// The limits of the optional edits of one operation, whose old and new texts are all in memory.
const (
	maxEditedNotes = 20_000
	maxEditedBytes = 256 << 20
)

var errTooManyEdits = errcode.Errorf("too_many_files",
	"nothing was changed: one change may cover at most %d notes and %d MiB; select fewer notes",
	maxEditedNotes, maxEditedBytes>>20)

// An editRole is why an operation changes a file.
type editRole int

const (
	linkUpdate   editRole = iota // only to keep its links resolving
	requiredEdit                 // it is an operand
	optionalEdit                 // it is one of many selected notes
)

// A changeSet collects the edits of one operation in memory.
type changeSet struct {
	planner
	byPath map[string]*fileChange // by the path before any move
}

// A fileChange is a file as it was read, and its text after the edits so far.
type fileChange struct {
	role          editRole // of its first edit
	data          []byte
	encoding      note.Encoding
	before, after string
}

// A fileEdit returns the new text of the file rel. It is called concurrently for different files.
type fileEdit func(rel, text string) (string, error)

func ignorePath(edit func(text string) (string, error)) fileEdit {
	return func(_, text string) (string, error) { return edit(text) }
}

func (pl planner) newChangeSet() *changeSet { return &changeSet{pl, map[string]*fileChange{}} }

// editFiles applies edit to each of paths, which are distinct, on top of earlier edits. It returns the error
// of the first path that has one. A file that edit leaves as it is joins the set only as a requiredEdit.
func (c *changeSet) editFiles(paths []string, role editRole, edit fileEdit) error {
	var mu sync.Mutex
	changed := map[string]*fileChange{}
	byteCount := 0
	errs := make([]error, len(paths))
	editors, ctx := errgroup.WithContext(c.ctx)
	editors.SetLimit(runtime.GOMAXPROCS(0))
	for i, rel := range paths {
		if ctx.Err() != nil {
			break
		}
		editors.Go(func() error {
			var change *fileChange
			change, errs[i] = c.editFile(rel, role, edit)
			if change == nil {
				return errs[i]
			}
			mu.Lock()
			defer mu.Unlock()
			changed[rel] = change
			byteCount += max(len(change.before), len(change.after))
			if role == optionalEdit && (len(changed) > maxEditedNotes || byteCount > maxEditedBytes) {
				return errTooManyEdits
			}
			return nil
		})
	}
	waitErr := editors.Wait()
	maps.Copy(c.byPath, changed)
	return cmp.Or(cmp.Or(errs...), waitErr, c.ctx.Err())
}

// editFile returns nil if rel need not join the set.
func (c *changeSet) editFile(rel string, role editRole, edit fileEdit) (*fileChange, error) {
	change := c.byPath[rel]
	var decodeErr error
	if change == nil {
		data, err := c.files.ReadFile(rel)
		if err != nil {
			return nil, err
		}
		change = &fileChange{role: role, data: data}
		change.before, change.encoding, decodeErr = note.Decode(data)
		change.after = change.before
	}
	after, err := edit(rel, change.after)
	if err == nil && after == change.after && role != requiredEdit {
		return nil, nil
	}
	if err := cmp.Or(decodeErr, err); err != nil {
		return nil, fmt.Errorf("cannot change %s: %w", rel, err)
	}
	change.after = after
	return change, validateText(rel, after)
}

func keepPath(rel string) string { return rel }

// toPlan returns the plan that applies the set's edits as part of batch.
// getNewPath returns the path of a file after the rename of batch.
func (c *changeSet) toPlan(batch mover.Batch, getNewPath func(rel string) string) plan {
	p := plan{writes: map[string][]byte{}, linkUpdates: map[string]bool{}}
	addEdit := func(rel, before, after string, role editRole) {
		edit := Edit{Path: rel, Op: OpModified, Before: before, After: after, IsOptional: role == optionalEdit}
		p.edits = append(p.edits, edit)
		p.touchedPaths = append(p.touchedPaths, rel)
		p.Updated = append(p.Updated, getNewPath(rel))
		if role == linkUpdate {
			p.linkUpdates[rel] = true
		}
	}
	for _, rel := range slices.Sorted(maps.Keys(c.byPath)) {
		change := c.byPath[rel]
		if change.after == change.before {
			continue
		}
		data := note.Encode(change.after, change.encoding)
		batch.Rewrites = append(batch.Rewrites, mover.Rewrite{Path: rel, Before: change.data, After: data})
		p.writes[getNewPath(rel)] = data
		addEdit(rel, change.before, change.after, change.role)
	}
	for _, update := range batch.Symlinks {
		addEdit(update.Path, update.Before, update.After, linkUpdate)
	}
	p.apply = func() error { return batch.Apply(c.files) }
	return p
}
