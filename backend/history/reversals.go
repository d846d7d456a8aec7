package history

import "time"

// GetLatestUndoneTurn returns the last turn that was undone in conversation or, for "", in any agent's.
func (s *Store) GetLatestUndoneTurn(conversation string) (Turn, error) {
	return getFirstRow(queryRows(s, (*Turn).getScanTargets, `SELECT conversation, turn FROM undone
		WHERE `+matchesConversation+` ORDER BY rowid DESC LIMIT 1`, conversation))
}

// GetUndoneFiles returns the set of IDs of the files of t that are currently undone.
func (s *Store) GetUndoneFiles(t Turn) (map[int64]bool, error) {
	const query = "SELECT file FROM undone WHERE conversation = ? AND turn = ?"
	ids, err := queryRows(s, scanColumn[int64], query, t.Conversation, t.Number)
	undone := map[int64]bool{}
	for _, id := range ids {
		undone[id] = true
	}
	return undone, err
}

// A Reversal records that the user undid, redid or reverted a turn's change to a file.
type Reversal struct {
	Turn   Turn
	Action Action
	Path   string // empty if the agent need not be notified
	File   int64
}

// RecordReversals records reversals that have been applied to the files.
func (s *Store) RecordReversals(reversals []Reversal) error {
	return s.writeInTransaction(func(w *txWriter) {
		for _, r := range reversals {
			switch r.Action {
			case Undo:
				w.exec("INSERT OR REPLACE INTO undone VALUES (?, ?, ?)", r.Turn.Conversation, r.Turn.Number, r.File)
			case Redo:
				w.exec("DELETE FROM undone WHERE conversation = ? AND turn = ? AND file = ?",
					r.Turn.Conversation, r.Turn.Number, r.File)
			}
			if r.Path != "" {
				w.exec("INSERT INTO retractions VALUES (?, ?, ?, ?, ?)",
					time.Now().UnixNano(), r.Turn.Conversation, r.Turn.Number, r.Action, r.Path)
			}
		}
	})
}

// ListReversals returns the reversals recorded at or after since, in order.
func (s *Store) ListReversals(since time.Time) ([]Reversal, error) {
	getScanTargets := func(r *Reversal) []any { return append(r.Turn.getScanTargets(), &r.Action, &r.Path) }
	const query = "SELECT conversation, turn, act, path FROM retractions WHERE time >= ? ORDER BY time"
	return queryRows(s, getScanTargets, query, since.UnixNano())
}
