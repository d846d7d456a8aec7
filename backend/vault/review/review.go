// Package review tracks the changes by agents that the user has neither kept nor reverted.
//
// A review is a fold over one file's entries in the history, computed on demand and cached in the store.
package review

import (
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/undo"
)

// Reviewer lists and resolves the pending reviews of one vault. Its methods are safe for concurrent use.
type Reviewer struct {
	store   *history.Store
	journal *journal.Journal
	undoer  *undo.Undoer

	summaries summaryCache
}

// New returns a Reviewer that reverts through undoer.
func New(store *history.Store, j *journal.Journal, undoer *undo.Undoer) *Reviewer {
	return &Reviewer{store: store, journal: j, undoer: undoer}
}

// A review is the unresolved changes of agents to one file. Other authors' edits
// are applied to its base too, so they never appear in it. See storedReview for its encoding.
type review struct {
	base, current history.State
	marks         []note.Mark // on the text of current
	isBinary      bool        // the content changed, and is not text
	lastAuthor    history.Author
	trashPath     string
	suspended     []review // earlier reviews whose changes another program removed, the latest first
	revision      int64    // of the last entry that it includes
}

func (r review) isPending() bool {
	return r.base.Path != r.current.Path || r.base.Mode != r.current.Mode || len(r.marks) > 0 ||
		r.isBinary && !r.base.HasSameContent(r.current)
}

// newSingleEntryReview returns the review of entry alone, without its marks, which would need a diff.
func newSingleEntryReview(entry history.Entry) review {
	return review{base: entry.Old, current: entry.New, isBinary: true, lastAuthor: entry.Author, trashPath: entry.Trash}
}

// isSingleEntry reports whether row covers one entry, of which nothing is resolved. Such a review is always pending.
func isSingleEntry(row history.Review) bool { return row.Since == row.Latest && row.Marks == nil }

// withMarks returns r with only marks. With none, a created note belongs to the user and its review ends.
func (r review) withMarks(marks []note.Mark) review {
	if len(marks) == 0 && !r.base.Exists() {
		return review{}
	}
	r.marks = marks
	return r
}

// foldEntry returns r after one more change to its file.
func (rv *Reviewer) foldEntry(r review, entry history.Entry) review {
	if entry.NeedsReview() && !r.isPending() {
		r = review{base: entry.Old}
	} else if !entry.NeedsReview() && (!r.isPending() || !entry.Old.Exists() || !entry.New.Exists()) {
		return review{}
	}
	r.current = entry.New
	if entry.NeedsReview() {
		r.lastAuthor = entry.Author
		r.trashPath = entry.Trash
	} else if r.base.Exists() {
		if entry.Old.Path != entry.New.Path {
			r.base.Path = entry.New.Path
		}
		if entry.Old.Mode != entry.New.Mode {
			r.base.Mode = entry.New.Mode
		}
	}
	if entry.Old.HasSameContent(entry.New) {
		return r
	}
	before, wasText := rv.journal.ReadNoteText(entry.Old)
	after, isText := rv.journal.ReadNoteText(entry.New)
	r.isBinary = r.isBinary || !wasText || !isText
	switch {
	case r.isBinary && !entry.NeedsReview():
		return review{}
	case r.isBinary:
		r.marks = nil
	case entry.NeedsReview():
		r.marks = note.ComputeMarks(note.RevertMarks(before, r.marks), after)
	case entry.Action != "":
		base, _ := note.Merge(before, after, note.RevertMarks(before, r.marks)) // a conflict leaves nothing to review
		r = r.withMarks(note.ComputeMarks(base, after))
	default:
		r = r.withMarks(note.RebaseMarks(r.marks, before, after))
	}
	return r
}

// computeReview decodes row and applies the file's later entries. The zero row gives the zero review.
func (rv *Reviewer) computeReview(row history.Review) (review, error) {
	if row.File == 0 {
		return review{}, nil
	}
	r, err := decodeReview(row)
	if err != nil || row.Marks != nil && row.Rev == row.Latest {
		return r, err
	}
	entries, err := rv.store.ListFileEntries(row.File, max(row.Since, row.Rev+1))
	for i, entry := range entries {
		isLast := i == len(entries)-1
		switch {
		case mayBePartialSave(entry) && isLast && time.Since(time.Unix(0, entry.RecordedAt)) < journal.MaxSaveDuration:
			// Deferred until the save completes or times out.
		case mayBePartialSave(entry) && !isLast && entries[i+1].By == history.External:
			entries[i+1].Old = entry.Old
		default:
			r = rv.applyEntry(r, entry)
			r.revision = entry.Rev
		}
	}
	return r, err
}

// mayBePartialSave reports whether entry may be half of another program's save: many truncate or remove a file first.
func mayBePartialSave(entry history.Entry) bool {
	return entry.By == history.External && entry.New.Size == 0
}

// loadReview returns the current review of fileID.
func (rv *Reviewer) loadReview(fileID int64) (review, error) {
	row, err := rv.store.GetReview(fileID)
	if err != nil {
		return review{}, err
	}
	return rv.computeReview(row)
}

// updateReview stores and returns the result of update for the current review of fileID.
func (rv *Reviewer) updateReview(fileID int64, update func(review) (review, error)) (r review, err error) {
	err = rv.store.WithJournalLock(func() (err error) {
		r, err = rv.loadReview(fileID)
		if err != nil {
			return err
		}
		r, err = update(r)
		if err != nil {
			return err
		}
		row, err := encodeReview(fileID, r)
		if err != nil {
			return err
		}
		return rv.store.PutReviews(row)
	})
	return r, err
}

// computeAndCacheReview is computeReview that stores its result if row is out of date.
func (rv *Reviewer) computeAndCacheReview(row history.Review) (review, error) {
	if row.Rev == row.Latest {
		return rv.computeReview(row)
	}
	return rv.updateReview(row.File, func(r review) (review, error) { return r, nil })
}
