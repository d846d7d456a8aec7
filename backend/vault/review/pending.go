package review

import (
	"sidenote/backend/history"
	"sidenote/backend/hunk"
	"sidenote/backend/vault/journal"
)

const maxPendingFiles = 1000

// PendingFile is a file with changes that await review.
type PendingFile struct {
	File int64 `json:"file"`
	journal.Change
	Conversation string `json:"conversation,omitempty"` // that changed it last
}

func (r review) toPendingFile(fileID int64) PendingFile {
	change := journal.NewChange(r.base, r.current)
	change.By = r.lastAuthor.By
	if change.By == history.User { // a redo
		change.By = history.Agent
	}
	change.Undoable = journal.IsReversible(r.base, r.current, r.trashPath)
	return PendingFile{fileID, change, r.lastAuthor.Turn.Conversation}
}

// Pending is everything that awaits review.
type Pending struct {
	Files              []PendingFile `json:"files"` // the latest 1,000
	Total              int           `json:"total"`
	IsCatchingUp       bool          `json:"is_checkpointing"`    // the history is behind the disk
	CheckpointProgress float64       `json:"checkpoint_progress"` // from 0 to 1, while the first checkpoint runs
	Warning            string        `json:"warning,omitempty"`
}

// ListPending returns the files that await review.
func (rv *Reviewer) ListPending() (pending Pending, err error) {
	pending.IsCatchingUp, pending.CheckpointProgress = rv.journal.Progress()
	rows, err := rv.store.ListReviews(maxPendingFiles)
	suspendedCount := 0 // rows that the store counts only because of a deferred entry
	for i := 0; i < len(rows) && err == nil; i++ {
		row := rows[i]
		var r review
		if isSingleEntry(row) {
			var entry history.Entry
			entry, err = rv.store.GetEntry(row.Since)
			r = newSingleEntryReview(entry)
		} else {
			r, err = rv.computeAndCacheReview(row)
			isDeferred := r.revision < row.Latest && (r.isPending() || len(r.suspended) > 0) // see mayBePartialSave
			pending.IsCatchingUp = pending.IsCatchingUp || isDeferred
			if isDeferred && !r.isPending() {
				suspendedCount++
			}
		}
		if r.isPending() {
			pending.Files = append(pending.Files, r.toPendingFile(row.File))
		}
	}
	if err == nil {
		pending.Total, err = rv.store.CountReviews()
		pending.Total -= suspendedCount
	}
	pending.Warning = rv.store.TakeCorruptionNotice()
	return pending, err
}

// Tracked is a note's text, split at its tracked changes. File is 0 if nothing in it awaits review.
type Tracked struct {
	PendingFile
	Hash   string       `json:"hash"`
	Pieces []hunk.Piece `json:"hunks"`
}

// GetTrackedChanges returns the tracked changes in the note at rel.
func (rv *Reviewer) GetTrackedChanges(rel string) (Tracked, error) {
	fileID, err := rv.store.FindFileID(rel)
	if err != nil {
		return Tracked{}, err
	}
	row, err := rv.store.GetReview(fileID)
	if err != nil {
		return Tracked{}, err
	}
	r, err := rv.computeAndCacheReview(row)
	if err != nil || !r.isPending() {
		return Tracked{}, err
	}
	tracked := Tracked{PendingFile: r.toPendingFile(fileID), Hash: r.current.Hash}
	text, _ := rv.journal.ReadNoteText(r.current) // without text, any mark is out of range
	offset := 0
	for _, mark := range r.marks {
		if mark.To > len(text) {
			return Tracked{}, history.ErrVersionNotFound
		}
		piece := hunk.Piece{Same: text[offset:mark.From], Old: mark.Old, New: text[mark.From:mark.To]}
		tracked.Pieces = append(tracked.Pieces, piece)
		offset = mark.To
	}
	tracked.Pieces = append(tracked.Pieces, hunk.Piece{Same: text[offset:]})
	return tracked, nil
}
