// Package history persists file versions, the journal of changes and their authors,
// and unsaved drafts. They are in one SQLite database in the vault's data directory,
// which several processes may use concurrently.
package history

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"sidenote/backend/errcode"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

//go:embed schema_3.sql
var schema3 string

// migrations[n] upgrades the schema from version n to n+1.
var migrations = []string{schema, schema2, schema3}

// The codes of this package's errors.
const (
	CodeHistoryTooNew   errcode.Code = "history_too_new"
	CodeHistoryLocked   errcode.Code = "history_locked"
	CodeVersionNotFound errcode.Code = "version_not_found"
)

// ErrNewerSchema means that a later release wrote the database. The database is not modified.
var ErrNewerSchema = errcode.Errorf(CodeHistoryTooNew,
	"this vault's history was written by a newer Sidenote; update Sidenote to use it")

var errLockTimeout = errcode.Errorf(CodeHistoryLocked,
	"another Sidenote has held this vault's history for a minute; let it finish, or end it")

const (
	lockTimeout      = time.Minute
	lockPollInterval = 2 * time.Millisecond
)

const connectionOptions = "?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)" +
	"&_pragma=journal_size_limit(1000000)&_pragma=synchronous(FULL)" +
	"&_pragma=temp_store(MEMORY)" // otherwise each statement of a long transaction is journalled in a file

// A Store is one vault's history. It is safe for concurrent use.
//
// Lock order: journalMu, the ".hold" file lock, mu, the ".lock" file lock.
type Store struct {
	path      string
	journalMu sync.Mutex // see WithJournalLock

	mu             sync.Mutex
	db             *sql.DB
	file           fs.FileInfo // of the database that db has open
	closed         bool
	quarantinePath string // where a corrupt database was moved, until TakeCorruptionNotice reports it
	cachedPack     packCache
}

// New returns the store in directory. Nothing is opened before its first use.
func New(directory string) *Store { return &Store{path: filepath.Join(directory, "history.db")} }

// Close closes the database. Later calls fail with fs.ErrClosed.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return s.closeDatabase()
}

// TakeCorruptionNotice returns a message for the user once after a corrupt database was quarantined, or "".
func (s *Store) TakeCorruptionNotice() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.quarantinePath
	s.quarantinePath = ""
	if path == "" {
		return ""
	}
	return "This vault's history was damaged, so a new one was started. Your notes are untouched. " +
		"The old history is in " + path + "."
}

// withDatabase runs fn on the database. If that is corrupt, it quarantines it and runs fn again on a new one.
func (s *Store) withDatabase(fn func(*sql.DB) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return fmt.Errorf("history: %w", fs.ErrClosed)
	}
	attempt := func() error {
		if err := s.openDatabase(); err != nil {
			return err
		}
		return fn(s.db)
	}
	err := attempt()
	if isCorruption(err) {
		err = s.quarantineDatabase()
		if err == nil {
			err = attempt()
		}
	}
	if err != nil {
		return fmt.Errorf("history: %w", err)
	}
	return nil
}

// WithJournalLock runs fn while no other process or goroutine can record or prune,
// so that reading a file and recording its state are atomic. It is not reentrant.
func (s *Store) WithJournalLock(fn func() error) error {
	s.journalMu.Lock()
	defer s.journalMu.Unlock()
	return withFileLock(s.path+".hold", fn)
}

// openDatabase opens the database, or reopens it if another process has quarantined the open one.
func (s *Store) openDatabase() error {
	if s.db != nil && s.isCurrentFile() {
		return nil
	}
	if err := s.closeDatabase(); err != nil {
		return err
	}
	// SQLite does not wait for its own lock while it switches a new database to WAL.
	return s.withOpenLock(func() error {
		file, err := os.OpenFile(s.path, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			err = file.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		s.file, err = os.Stat(s.path)
		if err != nil {
			return err
		}
		options := connectionOptions
		if s.file.Size() == 0 {
			options += "&_pragma=auto_vacuum(INCREMENTAL)" // so that pruning shrinks the file
		}
		db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(s.path)}).EscapedPath()+options)
		if err != nil {
			return err
		}
		if err := runTransaction(db, migrateSchema); err != nil {
			return errors.Join(err, db.Close())
		}
		s.db = db
		return nil
	})
}

func migrateSchema(tx *sql.Tx) error {
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return ErrNewerSchema
	}
	for ; version < len(migrations); version++ {
		script := fmt.Sprintf("%s PRAGMA user_version = %d;", migrations[version], version+1)
		if _, err := tx.Exec(script); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) closeDatabase() error {
	db := s.db
	s.db = nil
	if db == nil {
		return nil
	}
	return db.Close()
}

// isCurrentFile reports whether s.path still names the file that was opened.
func (s *Store) isCurrentFile() bool {
	current, err := os.Stat(s.path)
	return err == nil && os.SameFile(current, s.file)
}

// withOpenLock runs fn while no other process can open or replace the database.
func (s *Store) withOpenLock(fn func() error) error {
	return withFileLock(s.path+".lock", fn)
}

func withFileLock(path string, fn func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, lockPollInterval)
	if errors.Is(err, context.DeadlineExceeded) {
		return errLockTimeout
	}
	if err != nil {
		return err
	}
	return errors.Join(fn(), lock.Unlock())
}

func (s *Store) quarantineDatabase() error {
	if err := s.closeDatabase(); err != nil {
		return err
	}
	return s.withOpenLock(func() error {
		if !s.isCurrentFile() {
			return nil // another process has already quarantined it
		}
		quarantined := s.path + ".damaged-" + time.Now().Format("20060102-150405.000")
		for _, suffix := range []string{"-wal", "-shm", ""} {
			err := os.Rename(s.path+suffix, quarantined+suffix)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		s.quarantinePath = quarantined
		slog.Warn("quarantined a corrupt history database", "path", quarantined)
		return nil
	})
}

func isCorruption(err error) bool {
	sqliteErr, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	code := sqliteErr.Code() & 0xff // the primary result code
	return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB
}
