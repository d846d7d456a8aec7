package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

const maxDeletedNotes = 200

// Version is a note's state after one change.
type Version struct {
	ID   int64 `json:"id"` // an entry's revision; negated, it identifies the note before that entry
	File int64 `json:"file"`
	journal.Change
	Time         time.Time `json:"time"`
	Act          string    `json:"action,omitempty"` // undo, redo, revert or restore
	Conversation string    `json:"conversation,omitempty"`
	Turn         int       `json:"turn,omitempty"`
	Prompt       string    `json:"prompt,omitempty"` // set by the package conversation
}

func newVersion(entry history.Entry) Version {
	change := journal.NewChange(entry.Old, entry.New)
	change.By = entry.By
	change.Undoable = getVersionState(entry, entry.Rev).Hash != ""
	if entry.Turn.Conversation == history.UserConversation {
		entry.Turn = history.Turn{} // it has no prompt to show
	}
	return Version{
		ID: entry.Rev, File: entry.File, Change: change,
		Time: time.Unix(0, min(cmp.Or(entry.ChangedAt, entry.RecordedAt), entry.RecordedAt)),
		Act:  string(entry.Action), Conversation: entry.Turn.Conversation, Turn: entry.Turn.Number,
	}
}

// getVersionState returns the state that versionID identifies in entry. For a deletion it is the deleted state.
func getVersionState(entry history.Entry, versionID int64) history.State {
	if versionID < 0 || !entry.New.Exists() {
		return entry.Old
	}
	return entry.New
}

// ListVersions returns the versions of the note at rel, or last deleted there, the latest first. It follows moves.
func (u *Undoer) ListVersions(rel string) ([]Version, error) {
	fileID, err := u.store.FindFileID(rel)
	if err != nil {
		return nil, err
	}
	return u.ListFileVersions(fileID)
}

// ListFileVersions is ListVersions by file id, which also finds a deleted note whose path another file has taken.
func (u *Undoer) ListFileVersions(fileID int64) (versions []Version, err error) {
	if fileID == 0 {
		return nil, nil
	}
	entries, err := u.store.ListFileEntries(fileID, 0)
	var last history.State
	for _, entry := range entries {
		if before := entry.Old; before.Exists() && !before.HasSameContent(last) {
			versions = append(versions, Version{
				ID: -entry.Rev, File: fileID, Time: time.Unix(0, before.Modified),
				Path: before.Path, Op: journal.OpModified, Undoable: before.Hash != "",
			})
		}
		versions = append(versions, newVersion(entry))
		last = entry.New
	}
	slices.Reverse(versions)
	return versions, err
}

// ListDeletedNotes returns the latest 200 restorable deletions of notes whose path contains query.
func (u *Undoer) ListDeletedNotes(query string) (versions []Version, err error) {
	entries, err := u.store.ListDeletions()
	query = note.Fold(strings.TrimSpace(query))
	for _, entry := range entries {
		if len(versions) < maxDeletedNotes && strings.Contains(note.Fold(entry.Old.Path), query) {
			versions = append(versions, newVersion(entry))
		}
	}
	return versions, err
}

func (u *Undoer) loadVersion(versionID int64) (history.Entry, history.State, error) {
	entry, err := u.store.GetEntry(max(versionID, -versionID))
	state := getVersionState(entry, versionID)
	if err == nil && state.Hash == "" {
		err = history.ErrVersionNotFound
	}
	return entry, state, err
}

// ReadVersionText returns the text of a version, with plain line ends.
func (u *Undoer) ReadVersionText(versionID int64) (string, error) {
	_, state, err := u.loadVersion(versionID)
	text, isText := u.journal.ReadNoteText(state)
	if err == nil && !isText {
		err = errors.New("that version cannot be read as text")
	}
	return text, err
}

// RestoreVersion writes the bytes of a version to its note, and returns the note's
// path. A deleted note is recreated, with a number if its path is now in use.
func (u *Undoer) RestoreVersion(ctx context.Context, versionID int64) (string, error) {
	entry, state, err := u.loadVersion(versionID)
	if err != nil {
		return "", err
	}
	err = u.scanner.WithWriteLock(ctx, func() error {
		state.Path = u.scanner.FindUnusedPath(state.Path)
		return nil
	})
	if err != nil {
		return "", err
	}
	r := &Restoration{FileID: entry.File, TargetPaths: []string{state.Path}, TrashPath: entry.Trash}
	r.GetTarget = func(current history.State) (history.State, error) {
		if current.Exists() {
			state.Path = current.Path
			state.Mode = current.Mode
		}
		return state, nil
	}
	author := journal.Author{By: history.User, Act: history.Restore}
	if _, err := u.RestoreFiles(ctx, author, []*Restoration{r}, func() error { return nil }); err != nil {
		return "", err
	}
	if r.Err != nil {
		return "", fmt.Errorf("cannot restore %s: %w", state.Path, vaultfs.StripPath(r.Err))
	}
	return state.Path, nil
}
