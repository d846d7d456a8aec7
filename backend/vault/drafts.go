package vault

import (
	"errors"
	"io/fs"

	"sidenote/backend/history"
	"sidenote/backend/note"
)

// Editable is a note as the editor loads it. Every line of its text ends in a plain "\n".
type Editable struct {
	Text     string `json:"text"`
	Hash     string `json:"hash"`
	ReadOnly string `json:"read_only,omitempty"` // why it cannot be edited
	Missing  bool   `json:"missing,omitempty"`
	Draft    *Draft `json:"draft,omitempty"`
	Warning  string `json:"warning,omitempty"` // an error of the history
}

// Draft is text that was typed into a note and has not been written to its file.
type Draft struct {
	Base string `json:"base"`
	Text string `json:"text"`
}

// LoadEditable reads a note and stores that version, so that SaveNote can use it as a merge base.
//
// An editor that has the note open passes its version as knownHash. The result
// then has no draft, and no text unless the file has changed.
func (v *Vault) LoadEditable(name, knownHash string) (Editable, error) {
	var editable Editable
	var historyErr error
	if knownHash == "" {
		var draft *history.Draft
		draft, historyErr = v.store.GetDraft(name)
		if draft != nil {
			editable.Draft = &Draft{Base: draft.Base, Text: draft.Text}
		}
	}
	current, err := v.ReadNote(name)
	editable.Hash = current.Hash
	editable.ReadOnly = current.ReadOnly
	editable.Missing = errors.Is(err, fs.ErrNotExist)
	if err != nil && editable.Draft == nil && (knownHash == "" || !editable.Missing) {
		return Editable{}, err
	}
	if err == nil && current.Hash != knownHash {
		editable.Text = note.NormalizeLineEndings(current.Text)
		if current.ReadOnly == "" {
			data := note.Encode(current.Text, current.Encoding)
			historyErr = errors.Join(historyErr, v.store.PutVersion(current.Hash, data))
		}
	}
	editable.Warning = formatHistoryWarning(v.store, historyErr)
	return editable, nil
}

// ListDraftPaths lists the notes that have a draft.
func (v *Vault) ListDraftPaths() ([]string, error) { return v.store.ListDraftPaths() }

// DiscardDraft deletes the draft of a note.
func (v *Vault) DiscardDraft(name string) error { return v.store.DeleteDraft(name) }

// formatHistoryWarning describes err, or else any corruption of store. Neither prevents reading or writing a note.
func formatHistoryWarning(store *history.Store, err error) string {
	if err != nil {
		return "Sidenote cannot keep drafts and earlier versions just now: " + err.Error()
	}
	return store.TakeCorruptionNotice()
}
