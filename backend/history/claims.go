package history

// A Claim records the author of a change that is in progress. It is stored before the change,
// so the first process to observe the change, even after a crash, can attribute it.
type Claim struct {
	ID string
	Author
	Paths     []string // files and directories; empty for a shell command, which may change any path
	Since     int64    // when the claim was made
	Heartbeat int64    // the last heartbeat of its process

	Edit *PredictedEdit // nil if any change to Paths is the author's
}

// A PredictedEdit is the one change that a claim's author is about to make to a text file.
type PredictedEdit struct {
	BaseHash string // the version that it applies to; empty for a new file
	After    string // the resulting text, with LF line endings
}

// storedEdit is the stored form of a PredictedEdit. Gob stores the field names, so they must never change.
type storedEdit struct {
	BaseHash string
	After    string
}

// editScanner decodes the edit column into *target, which becomes nil for NULL.
type editScanner struct{ target **PredictedEdit }

func (s editScanner) Scan(column any) error {
	var stored *storedEdit
	err := gobScanner[*storedEdit]{&stored}.Scan(column)
	*s.target = nil
	if stored != nil {
		*s.target = &PredictedEdit{BaseHash: stored.BaseHash, After: stored.After}
	}
	return err
}

// PutClaim inserts c, or replaces the claim with the same ID.
func (s *Store) PutClaim(c Claim) error {
	var edit []byte
	if c.Edit != nil {
		edit = encodeGob(storedEdit{BaseHash: c.Edit.BaseHash, After: c.Edit.After})
	}
	return s.writeInTransaction(func(w *txWriter) {
		w.exec("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			c.ID, c.By, c.Turn.Conversation, c.Turn.Number, c.Action, encodeGob(c.Paths), c.Since, c.Heartbeat, edit)
	})
}

// DeleteClaim deletes the claim id, unless its heartbeat is later than heartbeat.
func (s *Store) DeleteClaim(id string, heartbeat int64) error {
	return s.writeInTransaction(func(w *txWriter) {
		w.exec("DELETE FROM claims WHERE id = ? AND beat <= ?", id, heartbeat)
	})
}

// ListClaims returns the claims of every process.
func (s *Store) ListClaims() ([]Claim, error) {
	return queryRows(s, func(c *Claim) []any {
		return []any{
			&c.ID, &c.By, &c.Turn.Conversation, &c.Turn.Number, &c.Action,
			gobScanner[[]string]{&c.Paths},
			&c.Since, &c.Heartbeat,
			editScanner{&c.Edit},
		}
	}, "SELECT * FROM claims")
}
