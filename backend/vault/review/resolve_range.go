package review

import (
	"cmp"
	"context"
	"slices"

	"sidenote/backend/history"
	"sidenote/backend/hunk"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
)

// A HunkRange identifies one hunk of a FileDiff.
type HunkRange struct {
	File int64  `json:"file"`
	Hash string `json:"hash"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// partitionMarks separates the marks of r that are in target from the others.
func (r review) partitionMarks(target HunkRange) (inside, outside []note.Mark, err error) {
	h := hunk.Hunk{From: target.From, To: target.To}
	inside = slices.DeleteFunc(slices.Clone(r.marks), func(mark note.Mark) bool { return !h.Contains(mark) })
	if r.current.Hash != target.Hash || len(inside) == 0 {
		return nil, nil, ErrStaleHunk
	}
	return inside, slices.DeleteFunc(slices.Clone(r.marks), h.Contains), nil
}

// ResolveRange keeps the changes in target or, if isReverted, restores their old text in the file.
func (rv *Reviewer) ResolveRange(ctx context.Context, target HunkRange, isReverted bool) error {
	if isReverted {
		return rv.revertRange(ctx, target)
	}
	_, err := rv.updateReview(target.File, func(r review) (review, error) {
		_, outside, err := r.partitionMarks(target)
		return r.withMarks(outside), err
	})
	return err
}

func (rv *Reviewer) revertRange(ctx context.Context, target HunkRange) error {
	r, err := rv.loadReview(target.File)
	if err != nil {
		return err
	}
	inside, _, err := r.partitionMarks(target)
	if err != nil {
		return err
	}
	text, isText := rv.journal.ReadNoteText(r.current)
	if !isText {
		return history.ErrVersionNotFound
	}
	data, err := rv.journal.EncodeLikeVersion(r.current.Hash, note.RevertMarks(text, inside))
	if err != nil {
		return err
	}
	restoration := &undo.Restoration{FileID: target.File, ReportedPath: r.current.Path}
	restoration.GetTarget = func(current history.State) (history.State, error) {
		if current.Hash != target.Hash {
			return current, ErrStaleHunk
		}
		current.Hash = vaultfs.Hash(data)
		return current, rv.store.PutVersion(current.Hash, data)
	}
	// The fold over the resulting entry drops the marks.
	author := journal.Author{By: history.User, Act: history.Revert}
	_, err = rv.undoer.RestoreFiles(ctx, author, []*undo.Restoration{restoration}, func() error {
		if restoration.Err != nil {
			return restoration.Err
		}
		record := restoration.NewReversalRecord(r.lastAuthor.Turn, history.Revert)
		return rv.store.RecordReversals([]history.Reversal{record})
	})
	return cmp.Or(restoration.Err, err)
}
