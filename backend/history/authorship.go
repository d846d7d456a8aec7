package history

// Authorship is the stored record of which words of a note an agent wrote.
type Authorship struct {
	File   int64
	Rev    int64  // the last revision that Record covers, or 0
	Record []byte // opaque to this package
}

// GetAuthorship returns the authorship of file. If none is stored, only its File is set.
func (s *Store) GetAuthorship(file int64) (Authorship, error) {
	getScanTargets := func(a *Authorship) []any { return []any{&a.Rev, &a.Record} }
	const query = "SELECT rev, record FROM authorship WHERE file = ?"
	authorship, err := getFirstRow(queryRows(s, getScanTargets, query, file))
	authorship.File = file
	return authorship, err
}

// PutAuthorships stores each of authorships, unless another process has stored a later one.
func (s *Store) PutAuthorships(authorships ...Authorship) error {
	return s.writeInTransaction(func(w *txWriter) {
		for _, a := range authorships {
			w.exec(`INSERT INTO authorship VALUES (?1, ?2, ?3)
				ON CONFLICT DO UPDATE SET rev = ?2, record = ?3 WHERE rev < ?2`, a.File, a.Rev, a.Record)
		}
	})
}

// ListStaleAuthorships returns the notes that an agent has changed, and whose authorship lacks some of their entries.
func (s *Store) ListStaleAuthorships() ([]int64, error) {
	return queryRows(s, scanColumn[int64], `SELECT DISTINCT e.file FROM entries e LEFT JOIN authorship a USING (file)
		WHERE e.file > 0 AND e.rev > coalesce(a.rev, 0) AND e.new_path LIKE '%.md'
		AND (a.file IS NOT NULL OR e.who IN ('agent', 'shell'))`)
}

// ListTurnDeletions returns at most limit of the entries in which t deleted a note.
func (s *Store) ListTurnDeletions(t Turn, limit int) ([]Entry, error) {
	return s.queryEntries(`conversation = ? AND turn = ? AND turn > 0 AND act = ''
		AND new_path = '' AND old_path LIKE '%.md' LIMIT ?`, t.Conversation, t.Number, limit)
}
