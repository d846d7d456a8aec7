package history

import "fmt"

// A Draft is a note's unsaved text.
type Draft struct {
	Path string
	Base string // the hash of the version that Text was edited from
	Text string
}

// PutDraft replaces the draft of its note. It is durable once PutDraft returns.
func (s *Store) PutDraft(d Draft) error {
	compressed, err := compressBytes([]byte(d.Text))
	if err != nil {
		return err
	}
	return s.writeInTransaction(func(w *txWriter) {
		w.exec("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)", d.Path, d.Base, compressed)
	})
}

// GetDraft returns the draft of the note at path, or nil.
func (s *Store) GetDraft(path string) (*Draft, error) {
	getScanTargets := func(d *Draft) []any { return []any{&d.Path, &d.Base, &d.Text} }
	found, err := queryRows(s, getScanTargets, "SELECT * FROM drafts WHERE path = ?", path)
	if len(found) == 0 {
		return nil, err
	}
	text, err := decompressBytes([]byte(found[0].Text))
	if err != nil {
		return nil, fmt.Errorf("history: %w", err)
	}
	found[0].Text = string(text)
	return &found[0], nil
}

// DeleteDraft deletes the draft of the note at path, if it has one.
func (s *Store) DeleteDraft(path string) error {
	return s.writeInTransaction(func(w *txWriter) { w.exec("DELETE FROM drafts WHERE path = ?", path) })
}

// ListDraftPaths returns the sorted paths of the notes that have a draft.
func (s *Store) ListDraftPaths() ([]string, error) {
	return queryRows(s, scanColumn[string], "SELECT path FROM drafts ORDER BY path")
}
