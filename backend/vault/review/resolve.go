package review

import (
	"context"
	"errors"
	"slices"

	"sidenote/backend/errcode"
	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
)

// ErrStaleHunk means that a note has changed since GetTrackedChanges returned the hunk.
var ErrStaleHunk = errcode.Errorf("stale_hunk", "the note changed just now; look at the change again")

// ResolveHunk stops tracking the change at hunkIndex in the version hash that GetTrackedChanges
// returned. It writes no file: if isReverted, the editor then restores the old text as an edit.
func (rv *Reviewer) ResolveHunk(fileID int64, hash string, hunkIndex int, isReverted bool) error {
	_, err := rv.updateReview(fileID, func(r review) (review, error) {
		if r.current.Hash != hash || hunkIndex < 0 || hunkIndex >= len(r.marks) {
			return r, ErrStaleHunk
		}
		var err error
		if isReverted {
			retraction := history.Reversal{Turn: r.lastAuthor.Turn, Action: history.Revert, Path: r.current.Path}
			err = rv.store.RecordReversals([]history.Reversal{retraction})
		}
		return r.withMarks(slices.Delete(r.marks, hunkIndex, hunkIndex+1)), err
	})
	return err
}

// maxRowQueries is the number of files above which one query for every review is faster than one for each.
const maxRowQueries = 200

// listRows returns the stored reviews of fileIDs or, with none, of every file.
func (rv *Reviewer) listRows(fileIDs []int64) (rows []history.Review, err error) {
	if len(fileIDs) == 0 {
		return rv.store.ListReviews(-1)
	}
	if len(fileIDs) > maxRowQueries {
		isRequested := map[int64]bool{}
		for _, fileID := range fileIDs {
			isRequested[fileID] = true
		}
		rows, err = rv.store.ListReviews(-1)
		return slices.DeleteFunc(rows, func(row history.Review) bool { return !isRequested[row.File] }), err
	}
	for _, fileID := range fileIDs {
		row, err := rv.store.GetReview(fileID)
		if err != nil {
			return nil, err
		}
		if row.File != 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// KeepChanges accepts every pending change to fileIDs or, with none, to every file.
func (rv *Reviewer) KeepChanges(fileIDs ...int64) error {
	return rv.store.WithJournalLock(func() error {
		rows, err := rv.listRows(fileIDs)
		for i := range rows {
			rows[i] = endReview(rows[i])
		}
		return errors.Join(err, rv.store.PutReviews(rows...))
	})
}

// RevertChanges reverses every pending change to fileIDs or, with none, to every file.
func (rv *Reviewer) RevertChanges(ctx context.Context, fileIDs ...int64) ([]undo.Reversal, error) {
	rows, err := rv.listRows(fileIDs)
	if err != nil {
		return nil, err
	}
	// These three slices are parallel.
	var restorations []*undo.Restoration
	var pendingRows []history.Review
	var turns []history.Turn
	for _, row := range rows {
		r, err := rv.computeReview(row)
		if err != nil {
			return nil, err
		}
		if !r.isPending() {
			continue
		}
		restorations = append(restorations, &undo.Restoration{
			FileID: row.File, ReportedPath: journal.NewChange(r.base, r.current).Path,
			TargetPaths: []string{r.base.Path}, TrashPath: r.trashPath,
			GetTarget: func(history.State) (history.State, error) { return rv.computeRevertedState(row.File) },
		})
		pendingRows = append(pendingRows, row)
		turns = append(turns, r.lastAuthor.Turn)
	}
	author := journal.Author{By: history.User, Act: history.Revert}
	return rv.undoer.RestoreFiles(ctx, author, restorations, func() error {
		var endedRows []history.Review
		var retractions []history.Reversal
		for i, restoration := range restorations {
			if restoration.Err == nil {
				endedRows = append(endedRows, endReview(pendingRows[i]))
				retractions = append(retractions, restoration.NewReversalRecord(turns[i], history.Revert))
			}
		}
		return errors.Join(rv.store.PutReviews(endedRows...), rv.store.RecordReversals(retractions))
	})
}

// computeRevertedState returns the state of fileID without its pending changes, and stores that version.
func (rv *Reviewer) computeRevertedState(fileID int64) (history.State, error) {
	r, err := rv.loadReview(fileID)
	if err != nil || !r.isPending() {
		return r.current, errors.Join(err, undo.ErrChangedSince)
	}
	if r.isBinary || r.base.HasSameContent(r.current) {
		return r.base, nil
	}
	text, isText := rv.journal.ReadNoteText(r.current)
	if !isText {
		return r.current, history.ErrVersionNotFound
	}
	text = note.RevertMarks(text, r.marks)
	if baseText, isText := rv.journal.ReadNoteText(r.base); isText && baseText == text {
		return r.base, nil
	}
	target := r.base
	formatHash := r.current.Hash
	if !r.base.Exists() {
		target = r.current
	} else if !r.current.Exists() {
		formatHash = r.base.Hash
	}
	data, err := rv.journal.EncodeLikeVersion(formatHash, text)
	if err != nil {
		return r.current, err
	}
	target.Hash = vaultfs.Hash(data)
	return target, rv.store.PutVersion(target.Hash, data)
}

// endReview returns the row that ends what is pending in row and preserves its suspended reviews.
func endReview(row history.Review) history.Review {
	// decodeReview logs its error, and a corrupt row is deleted.
	r, _ := decodeReview(row)
	ended, _ := encodeReview(row.File, review{suspended: r.suspended, revision: row.Latest}) // it was just decoded
	return ended
}
