package conversation

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"math"
	"strings"
	"sync"

	"sidenote/backend/agent"
	"sidenote/backend/note"
)

var wholeFile = agent.LineRange{First: 1, Last: math.MaxInt32}

// readTracker records which version of each note the model has read. Replacing any other version would discard text
// that the model has not seen. It is safe for concurrent use.
type readTracker struct {
	mu    sync.Mutex
	notes map[string]readRecord // by vault path
}

type readRecord struct {
	hash      [sha256.Size]byte
	lineCount int // read contiguously from the first line
}

func (r *readTracker) recordRead(path, text string, lines agent.LineRange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	record := readRecord{hash: sha256.Sum256([]byte(text))}
	if previous := r.notes[path]; previous.hash == record.hash {
		record = previous
	}
	if lines.First <= record.lineCount+1 {
		record.lineCount = max(record.lineCount, lines.Last)
	}
	if r.notes == nil {
		r.notes = map[string]readRecord{}
	}
	r.notes[path] = record
}

// hasReadAll reports whether the model has read every line of text as the note at path.
func (r *readTracker) hasReadAll(path, text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	record := r.notes[path]
	lineCount := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	return record.hash == sha256.Sum256([]byte(text)) && record.lineCount >= lineCount
}

func (r *readTracker) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = nil
}

// beginRead captures the note at path before the model reads it, so that a change in between counts as unread.
func (t *turn) beginRead(path string, lines agent.LineRange) finishFunc {
	if lines == (agent.LineRange{}) {
		lines = wholeFile
	}
	current, readErr := t.vault.ReadNote(path)
	return func(failed bool) error {
		if !failed && readErr == nil { // the tool reports a note that cannot be read
			t.conversation.reads.recordRead(path, current.Text, lines)
			t.conversation.runner.markRead(path)
		}
		return nil
	}
}

// beginGetNote is beginRead for the tool get_note, which also takes a note's name, and returns a long note in parts.
// It returns nil unless the call returns a whole note.
func (t *turn) beginGetNote(ctx context.Context, input json.RawMessage) finishFunc {
	var request struct{ Offset int }
	var response struct {
		Path       string
		NextOffset int `json:"next_offset"`
	}
	output, err := t.conversation.tools.Call(ctx, "get_note", input)
	if err != nil || json.Unmarshal(output, &response) != nil || json.Unmarshal(input, &request) != nil {
		return nil // the session's own call reports the error
	}
	if request.Offset != 0 || response.NextOffset != 0 || !note.IsNote(response.Path) {
		return nil
	}
	return t.beginRead(response.Path, wholeFile)
}

// beginGetNotes is beginGetNote for each note that the tool get_notes returns whole.
func (t *turn) beginGetNotes(ctx context.Context, input json.RawMessage) finishFunc {
	var response struct {
		Notes []struct {
			Path, Section, Error string
			Truncated            bool
		}
	}
	output, err := t.conversation.tools.Call(ctx, "get_notes", input)
	if err != nil || json.Unmarshal(output, &response) != nil {
		return nil // the session's own call reports the error
	}
	var finishers []finishFunc
	for _, item := range response.Notes {
		if item.Section == "" && item.Error == "" && !item.Truncated {
			finishers = append(finishers, t.beginRead(item.Path, wholeFile))
		}
	}
	return combineFinishFuncs(finishers)
}
