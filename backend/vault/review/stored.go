package review

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"sidenote/backend/errcode"
	"sidenote/backend/history"
	"sidenote/backend/note"
)

// The stored types are the format of the column reviews.marks. Gob matches fields by name and silently
// drops the rest, so never rename or retype a field here, and use no type from another package.
type (
	storedReview struct {
		Base, Now storedState
		Marks     []storedMark
		Opaque    bool
		Last      storedAuthor
		Trash     string
		Suspended []storedReview
	}
	storedState struct {
		Path, Hash     string
		Mode           uint32
		Size, Modified int64
	}
	storedMark struct {
		From, To int
		Old      string
	}
	storedAuthor struct {
		By   string
		Turn storedTurn
		Act  string
	}
	storedTurn struct {
		Conversation string
		Number       int
	}
)

// ErrCorrupt means that a stored review cannot be decoded. Keeping its file's changes deletes it.
var ErrCorrupt = errcode.Errorf("corrupt_review", "a stored review cannot be read; Keep all clears it")

// encodeReview returns the row that stores r, or that deletes it if nothing is pending or suspended.
func encodeReview(fileID int64, r review) (history.Review, error) {
	row := history.Review{File: fileID, Rev: r.revision, Suspended: !r.isPending()}
	if row.Suspended && len(r.suspended) == 0 {
		return row, nil
	}
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(newStoredReview(r))
	row.Marks = encoded.Bytes()
	return row, err
}

// decodeReview returns the review that row stores, which is empty if none has been computed yet.
func decodeReview(row history.Review) (review, error) {
	if row.Marks == nil {
		return review{revision: row.Rev}, nil
	}
	var stored storedReview
	err := gob.NewDecoder(bytes.NewReader(row.Marks)).Decode(&stored)
	r := stored.toReview()
	r.revision = row.Rev
	// encodeReview never stores such a review, so gob has dropped fields.
	if err == nil && !r.isPending() && len(r.suspended) == 0 {
		err = errors.New("it has no change")
	}
	if err != nil {
		slog.Error("decode review", "file_id", row.File, "byte_count", len(row.Marks))
		return review{}, fmt.Errorf("%w (file %d: %w)", ErrCorrupt, row.File, err)
	}
	return r, nil
}

func newStoredReview(r review) storedReview {
	stored := storedReview{
		Base: newStoredState(r.base), Now: newStoredState(r.current), Opaque: r.isBinary, Trash: r.trashPath,
		Last: storedAuthor{
			By:   string(r.lastAuthor.By),
			Turn: storedTurn{Conversation: r.lastAuthor.Turn.Conversation, Number: r.lastAuthor.Turn.Number},
			Act:  string(r.lastAuthor.Action),
		},
	}
	for _, mark := range r.marks {
		stored.Marks = append(stored.Marks, storedMark{From: mark.From, To: mark.To, Old: mark.Old})
	}
	for _, suspended := range r.suspended {
		stored.Suspended = append(stored.Suspended, newStoredReview(suspended))
	}
	return stored
}

func (s storedReview) toReview() review {
	r := review{
		base: s.Base.toState(), current: s.Now.toState(), isBinary: s.Opaque, trashPath: s.Trash,
		lastAuthor: history.Author{
			By:     history.Actor(s.Last.By),
			Turn:   history.Turn{Conversation: s.Last.Turn.Conversation, Number: s.Last.Turn.Number},
			Action: history.Action(s.Last.Act),
		},
	}
	for _, mark := range s.Marks {
		r.marks = append(r.marks, note.Mark{From: mark.From, To: mark.To, Old: mark.Old})
	}
	for _, suspended := range s.Suspended {
		r.suspended = append(r.suspended, suspended.toReview())
	}
	return r
}

func newStoredState(s history.State) storedState {
	return storedState{Path: s.Path, Hash: s.Hash, Mode: uint32(s.Mode), Size: s.Size, Modified: s.Modified}
}

func (s storedState) toState() history.State {
	return history.State{Path: s.Path, Hash: s.Hash, Mode: fs.FileMode(s.Mode), Size: s.Size, Modified: s.Modified}
}
