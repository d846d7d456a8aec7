package history

import (
	"database/sql"
	"time"
)

// isUnstored selects the existing files whose bytes are not stored. A directory's mode has bit 31.
const isUnstored = "gone = 0 AND hash = '' AND mode < 2147483648"

// ListUnstoredFiles returns the paths of the existing files whose current version is not stored.
func (s *Store) ListUnstoredFiles() ([]string, error) {
	// An index needs no schema version: SQLite maintains it for a release that does not know of it.
	err := s.withDatabase(func(db *sql.DB) error {
		_, err := db.Exec("CREATE INDEX IF NOT EXISTS unstored ON files (path) WHERE " + isUnstored)
		return err
	})
	if err != nil {
		return nil, err
	}
	return queryRows(s, scanColumn[string], "SELECT path FROM files INDEXED BY unstored WHERE "+isUnstored)
}

// ListEntriesSince returns the changes that were recorded at or after since, in order.
func (s *Store) ListEntriesSince(since time.Time) ([]Entry, error) {
	return s.queryEntries("seen >= ? ORDER BY +rev", since.UnixNano())
}
