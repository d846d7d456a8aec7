// Package undo restores files to states in the history, for the undo or redo of a turn or for an earlier version.
package undo

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/vaultfs"
)

// Undoer reads and reverses the recorded changes of one vault. Its methods are safe for concurrent use.
type Undoer struct {
	files   *vaultfs.FS
	scanner *scanner.Scanner
	store   *history.Store
	journal *journal.Journal
}

// New returns the Undoer of files, and subscribes it to the records of j.
func New(files *vaultfs.FS, s *scanner.Scanner, store *history.Store, j *journal.Journal) *Undoer {
	u := &Undoer{files, s, store, j}
	j.OnRecord = u.markKilledUndos
	return u
}

// Why a file is left unchanged. Reversal.Reason holds the message.
var (
	ErrChangedSince  = errors.New("it was changed since")
	errMergeConflict = errors.New("the same words were changed since")
	errDeletedSince  = errors.New("it was deleted since")
	errNameTaken     = errors.New("another file now has its name")
	errNotStored     = errors.New("it is outside the vault or past the size limits, so no copy was kept")
)

// FindLatestTurn returns the last turn that changed a file or, if isRedo, that was undone.
// It searches one conversation or, for "", all of them.
func (u *Undoer) FindLatestTurn(ctx context.Context, conversation string, isRedo bool) (history.Turn, error) {
	if err := u.journal.RecordForeignClaims(ctx); err != nil {
		return history.Turn{}, err
	}
	findTurn := u.store.GetLatestTurn
	message := "no turn has changed a file, so there is nothing to undo"
	if isRedo {
		findTurn = u.store.GetLatestUndoneTurn
		message = "no turn stands undone, so there is nothing to redo"
	}
	turn, err := findTurn(conversation)
	if err == nil && turn.Number == 0 {
		err = errors.New(strings.TrimSpace(message + ". " + u.store.TakeCorruptionNotice()))
	}
	return turn, err
}

// FindLatestUserTurn returns the user's last turn that is not undone or, if isRedo, that is.
// Its Number is 0 if there is none.
func (u *Undoer) FindLatestUserTurn(isRedo bool) (history.Turn, error) {
	if isRedo {
		return u.store.GetLatestUndoneTurn(history.UserConversation)
	}
	return u.store.GetLatestAppliedUserTurn()
}

// UndoTurn reverses the changes of turn to the files of selection or, if isRedo, the undo of them.
// It is a reverse merge, so later edits are preserved.
func (u *Undoer) UndoTurn(
	ctx context.Context, turn history.Turn, isRedo bool, selection Selection,
) ([]Reversal, error) {
	if err := u.journal.RecordForeignClaims(ctx); err != nil {
		return nil, err
	}
	histories, err := u.selectFileHistories(turn, selection)
	if err != nil {
		return nil, err
	}
	author := journal.Author{By: history.User, Turn: turn, Act: history.Undo}
	if isRedo {
		author.Act = history.Redo
	}
	var restorations []*Restoration
	for _, h := range histories {
		if h.Undone == isRedo || h.endsInOppositeStep(isRedo) {
			restorations = append(restorations, u.planReversal(h, isRedo))
		}
	}
	return u.RestoreFiles(ctx, author, restorations, func() error {
		var records []history.Reversal
		for _, r := range restorations {
			if r.Err == nil {
				records = append(records, r.NewReversalRecord(turn, author.Act))
			}
		}
		return u.store.RecordReversals(records)
	})
}

// markKilledUndos is the journal's OnRecord. It marks the files that an undo or a redo had finished when it was
// killed. A running one holds the history lock, so undo and redo entries other than writer's are from a dead process.
func (u *Undoer) markKilledUndos(writer journal.Author, updates []history.Update) error {
	turns := map[history.Turn]bool{}
	paths := map[string]bool{}
	for _, update := range updates {
		for _, entry := range update.Entries {
			if entry.Action != writer.Act && (entry.Action == history.Undo || entry.Action == history.Redo) {
				turns[entry.Turn] = true
				paths[cmp.Or(entry.New.Path, entry.Old.Path)] = true
			}
		}
	}
	for turn := range turns {
		histories, err := u.loadFileHistories(turn)
		if err != nil {
			return err
		}
		var records []history.Reversal
		for _, h := range histories {
			last := h.entries[len(h.entries)-1]
			if !h.Undoable || !h.endsInOppositeStep(!h.Undone) || !paths[cmp.Or(last.New.Path, last.Old.Path)] {
				continue
			}
			r := u.planReversal(h, h.Undone)
			target, err := r.GetTarget(last.New) // after an error the file is not finished
			if err == nil && target.Equal(last.New) {
				records = append(records, r.NewReversalRecord(turn, last.Action))
			}
		}
		if err := u.store.RecordReversals(records); err != nil {
			return err
		}
	}
	return nil
}

// ConflictSides is a file's current text, and its text if an undo won every conflict.
type ConflictSides struct {
	Path    string `json:"path"` // the file's current path; empty if it is deleted
	Current string `json:"current"`
	Target  string `json:"target"`
}

// GetConflictSides returns both sides of a conflict that UndoTurn reported. They are empty for a file that is not text.
func (u *Undoer) GetConflictSides(turn history.Turn, isRedo bool, fileID int64) (ConflictSides, error) {
	h, err := u.findFileHistory(turn, fileID)
	if err != nil || h == nil {
		return ConflictSides{}, err
	}
	current, err := u.store.GetFileState(h.fileID)
	steps := h.selectSteps(isRedo, current)
	if err != nil || len(steps) == 0 {
		return ConflictSides{}, err
	}
	sides := ConflictSides{Path: current.Path}
	sides.Current, _ = u.journal.ReadNoteText(current)
	sides.Target, _ = u.journal.ReadNoteText(steps[0].Old)
	data, _ := u.mergeReverse(steps[0].Old, steps[len(steps)-1].New, current) // a conflict is expected
	if data != nil && note.IsNote(current.Path) {
		text, _, _ := note.Decode(data) // it was just encoded
		sides.Target = note.NormalizeLineEndings(text)
	}
	return sides, nil
}

// ListReversals returns, in order, the user's undos, redos and reverts of a turn's files from since on.
func (u *Undoer) ListReversals(since time.Time) ([]history.Reversal, error) {
	return u.store.ListReversals(since)
}
