package history

import "time"

// Actor is the kind of author of a change.
type Actor string

// The stored values of Actor.
const (
	User     Actor = "user"    // in the window
	Agent    Actor = "agent"   // through a vault tool, or the agent's own file tools
	Shell    Actor = "shell"   // inferred: the change happened while a shell command ran
	External Actor = "outside" // another program, at any other time
)

// Action marks a change that reverses an earlier one. It is empty for an ordinary change.
type Action string

// The stored values of Action.
const (
	Undo    Action = "undo"
	Redo    Action = "redo"
	Revert  Action = "revert"  // of a tracked change
	Restore Action = "restore" // of an earlier version
)

// Turn identifies one turn of a conversation. The zero value means no turn.
type Turn struct {
	Conversation string `json:"conversation"`
	Number       int    `json:"number"`
}

// UserConversation is the Turn.Conversation of the user's own changes to many files. No conversation has this id.
const UserConversation = "user"

// Author attributes a change. Turn is the turn that made it or, if Action is set, the turn that it reverses.
type Author struct {
	By     Actor
	Turn   Turn
	Action Action
}

// NeedsReview reports whether this author's changes await the user's review.
func (a Author) NeedsReview() bool {
	return a.By == Agent || a.By == Shell || a.Action == Redo && a.Turn.Conversation != UserConversation
}

// Entry is one change to one file.
type Entry struct {
	Rev        int64 // increases through the journal
	File       int64 // the file's ID; 0 for a file that is not part of the vault
	RecordedAt int64 // when the change was recorded
	ChangedAt  int64 // when the change happened, according to the file system; 0 if unknown
	Author
	Old, New State
	Trash    string // the path in the trash of a deleted file
}

// IsDirectory reports whether e is a change to a directory.
func (e Entry) IsDirectory() bool { return (e.Old.Mode | e.New.Mode).IsDir() }

func (e *Entry) getScanTargets() []any {
	return []any{
		&e.Rev, &e.File, &e.RecordedAt, &e.ChangedAt, &e.By, &e.Turn.Conversation, &e.Turn.Number, &e.Action,
		&e.Old.Path, &e.Old.Hash, &e.Old.Mode, &e.Old.Size, &e.Old.Modified,
		&e.New.Path, &e.New.Hash, &e.New.Mode, &e.New.Size, &e.New.Modified, &e.Trash,
	}
}

func (w *txWriter) putEntry(file int64, e Entry) (rev int64) {
	e.File = file
	e.RecordedAt = time.Now().UnixNano()
	const insert = "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	return w.exec(insert, e.getScanTargets()[1:]...)
}

func (s *Store) queryEntries(where string, args ...any) ([]Entry, error) {
	return queryRows(s, (*Entry).getScanTargets, "SELECT * FROM entries WHERE "+where, args...)
}

// PutUntrackedEntry records a change to a file that is not part of the vault.
func (s *Store) PutUntrackedEntry(e Entry) error {
	return s.writeInTransaction(func(w *txWriter) { w.putEntry(0, e) })
}

// GetEntry returns the entry with revision rev, or the zero value.
func (s *Store) GetEntry(rev int64) (Entry, error) {
	return getFirstRow(s.queryEntries("rev = ?", rev))
}

// ListTurnEntries returns the changes of t, with every undo and redo of them, in order.
func (s *Store) ListTurnEntries(t Turn) ([]Entry, error) {
	return s.queryEntries("conversation = ? AND turn = ? AND turn > 0 ORDER BY +rev", t.Conversation, t.Number)
}

// ListFileEntries returns the changes to file from revision minRev on, in order.
func (s *Store) ListFileEntries(file, minRev int64) ([]Entry, error) {
	return s.queryEntries("file = ? AND rev >= ? ORDER BY rev", file, minRev)
}

// ListRecentEntries returns at most limit of the changes to file, the latest first.
func (s *Store) ListRecentEntries(file int64, limit int) ([]Entry, error) {
	return s.queryEntries("file = ? ORDER BY rev DESC LIMIT ?", file, limit)
}

// ListExternalEntries returns the changes that other programs are known to have made at or after since, in order.
func (s *Store) ListExternalEntries(since time.Time) ([]Entry, error) {
	return s.queryEntries("seen >= ?1 AND made >= ?1 AND who = ?2 ORDER BY +rev", since.UnixNano(), External)
}

// ListDeletions returns the entries that deleted the notes that are still absent, the latest first.
func (s *Store) ListDeletions() ([]Entry, error) {
	return s.queryEntries(`rev IN (SELECT gone FROM files WHERE gone > 0)
		AND old_path LIKE '%.md' AND old_hash != '' ORDER BY rev DESC`)
}

func (t *Turn) getScanTargets() []any { return []any{&t.Conversation, &t.Number} }

// matchesConversation selects the rows of the conversation ?1 or, if that is empty, of every agent's conversation.
const matchesConversation = "(conversation = ?1 OR ?1 = '' AND conversation != '" + UserConversation + "')"

// GetLatestTurn returns the last turn that changed a file in conversation or, for "", in any agent's conversation.
func (s *Store) GetLatestTurn(conversation string) (Turn, error) {
	return getFirstRow(queryRows(s, (*Turn).getScanTargets, `SELECT conversation, turn FROM entries
		WHERE turn > 0 AND act = '' AND `+matchesConversation+` ORDER BY rev DESC LIMIT 1`, conversation))
}

// GetLatestAppliedUserTurn returns the last turn of UserConversation of which no file is undone.
func (s *Store) GetLatestAppliedUserTurn() (Turn, error) {
	return getFirstRow(queryRows(s, (*Turn).getScanTargets, `SELECT conversation, turn FROM entries
		WHERE conversation = ?1 AND turn > 0 AND turn NOT IN (SELECT turn FROM undone WHERE conversation = ?1)
		ORDER BY turn DESC LIMIT 1`, UserConversation))
}
