package history

import (
	"database/sql"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// State is a snapshot of a file or a directory. The zero value is one that does not exist.
type State struct {
	Path     string
	Hash     string // of its bytes, or of a symbolic link's target; empty unless they are stored
	Mode     fs.FileMode
	Size     int64
	Modified int64 // in Unix nanoseconds, like every timestamp in this package
}

// Exists reports whether the file or directory exists in s.
func (s State) Exists() bool { return s.Path != "" }

// IsRestorable reports whether s can be recreated from the history.
func (s State) IsRestorable() bool { return s.Hash != "" || !s.Exists() || s.Mode.IsDir() }

// HasSameContent compares by hash or, if either hash is unknown, by size and modification time.
func (s State) HasSameContent(other State) bool {
	if s.Exists() != other.Exists() || s.Mode.Type() != other.Mode.Type() {
		return false
	}
	if s.Hash != "" && other.Hash != "" {
		return s.Hash == other.Hash
	}
	return s.Size == other.Size && s.Modified == other.Modified
}

// Equal reports whether s and other have the same path, mode and content.
func (s State) Equal(other State) bool {
	return s.Path == other.Path && s.Mode == other.Mode && s.HasSameContent(other)
}

// File is the last recorded state of a file or a directory.
type File struct {
	ID int64 // stable across moves and the recreation of a deleted file; 0 for a new file
	State
	Fingerprint     int64 // changes whenever the file does; 0 if that cannot be guaranteed
	AttachmentBytes int64 // the bytes that count towards the quota for attachments
}

const selectFiles = "SELECT id, path, hash, mode, size, modified, stamp, bulk FROM files WHERE "

func (f *File) getScanTargets() []any {
	return []any{&f.ID, &f.Path, &f.Hash, &f.Mode, &f.Size, &f.Modified, &f.Fingerprint, &f.AttachmentBytes}
}

// GetFiles returns the last recorded state of each of paths that exists, by path.
func (s *Store) GetFiles(paths []string) (map[string]File, error) {
	byPath := map[string]File{}
	for chunk := range slices.Chunk(paths, 500) {
		args := make([]any, len(chunk))
		for i, path := range chunk {
			args[i] = path
		}
		placeholders := "?" + strings.Repeat(", ?", len(chunk)-1)
		query := selectFiles + "gone = 0 AND path IN (" + placeholders + ")"
		found, err := queryRows(s, (*File).getScanTargets, query, args...)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			byPath[f.Path] = f
		}
	}
	return byPath, nil
}

// GetFileState returns the last recorded state of the file id, or the zero State if it was deleted.
func (s *Store) GetFileState(id int64) (State, error) {
	f, err := getFirstRow(queryRows(s, (*File).getScanTargets, selectFiles+"id = ? AND gone = 0", id))
	return f.State, err
}

// FindFileID returns the ID of the file at path, or else of the last file deleted there, or else 0.
func (s *Store) FindFileID(path string) (int64, error) {
	const query = "SELECT id FROM files WHERE path = ? ORDER BY gone = 0 DESC, gone DESC LIMIT 1"
	return getFirstRow(queryRows(s, scanColumn[int64], query, path))
}

// ListDescendants returns the recorded paths inside directory, at any depth.
func (s *Store) ListDescendants(directory string) ([]string, error) {
	const query = "SELECT path FROM files WHERE path > ? AND path < ? AND gone = 0"
	return queryRows(s, scanColumn[string], query, directory+"/", directory+"0") // '0' follows '/'
}

// GetFingerprints returns File.Fingerprint of every file and directory, by path.
func (s *Store) GetFingerprints() (fingerprints map[string]int64, err error) {
	err = s.withDatabase(func(db *sql.DB) error {
		rows, err := db.Query("SELECT path, stamp FROM files WHERE gone = 0")
		if err != nil {
			return err
		}
		defer rows.Close()
		var path string
		var fingerprint int64
		fingerprints = map[string]int64{}
		for rows.Next() {
			if err := rows.Scan(&path, &fingerprint); err != nil {
				return err
			}
			fingerprints[path] = fingerprint
		}
		return rows.Err()
	})
	return fingerprints, err
}

// SumAttachmentBytes returns the stored size of the attachments that currently exist.
func (s *Store) SumAttachmentBytes() (int64, error) {
	return getFirstRow(queryRows(s, scanColumn[int64], "SELECT coalesce(sum(bulk), 0) FROM files WHERE bulk > 0"))
}

// IsCheckpointed reports whether every file has been recorded once. Until then, an unknown file may not be new.
func (s *Store) IsCheckpointed() (bool, error) {
	return getFirstRow(queryRows(s, scanColumn[bool], "SELECT done FROM checkpoint"))
}

// SetCheckpointed records that every file has been recorded once.
func (s *Store) SetCheckpointed() error {
	return s.writeInTransaction(func(w *txWriter) { w.exec("INSERT OR IGNORE INTO checkpoint VALUES (1)") })
}

// An Update is the new state of one file, with the changes that led to it.
type Update struct {
	File    File    // with the zero State if it was deleted
	Entries []Entry // in order; empty if it is unchanged, or is recorded for the first time
}

// RecordUpdates stores packs and updates in one transaction.
func (s *Store) RecordUpdates(packs []*Pack, updates []Update) error {
	return s.writeInTransaction(func(w *txWriter) {
		w.putPacks(packs)
		for _, u := range updates {
			id := w.putFile(u)
			for _, e := range u.Entries {
				rev := w.putEntry(id, e)
				if !e.New.Exists() {
					w.exec("UPDATE files SET gone = ?, bulk = 0 WHERE id = ?", rev, id)
				}
				if e.NeedsReview() && !e.IsDirectory() {
					w.exec("INSERT OR IGNORE INTO reviews VALUES (?, ?, 0, NULL)", id, rev)
				}
			}
		}
	})
}

func (w *txWriter) putFile(u Update) int64 {
	f := u.File
	if !f.Exists() {
		return f.ID
	}
	if f.ID == 0 && len(u.Entries) > 0 {
		f.ID = w.findRecreatedFile(u.Entries[0])
	}
	return w.exec("INSERT OR REPLACE INTO files VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, 0)",
		f.ID, f.Path, f.Hash, int64(f.Mode), f.Size, f.Modified, f.Fingerprint, f.AttachmentBytes)
}

// maxRecreateDelay is the longest that a program which saves by deleting and creating leaves the file absent.
const maxRecreateDelay = 2 * time.Second

// findRecreatedFile returns the ID of the deleted file that the creation e recreates, or 0 if e is a different file
// at the same path. It is the same file if it has the same bytes, if e has an Action, if the user saves a draft
// of it, or if the program that deleted it is saving by deleting and creating.
func (w *txWriter) findRecreatedFile(e Entry) int64 {
	const query = `
	SELECT id FROM files JOIN entries ON rev = gone
	WHERE path = :path AND mode & :typeMask = :type AND (
		hash = :hash OR :act != ''
		OR :who = 'user' AND EXISTS (SELECT 1 FROM drafts WHERE drafts.path = :path AND base = hash)
		OR :who != 'user' AND who = :who AND trash = '' AND seen >= :since)
	ORDER BY hash = :hash DESC, gone DESC LIMIT 1`
	ids := queryInTx(w, scanColumn[int64], query,
		sql.Named("path", e.New.Path), sql.Named("hash", e.New.Hash),
		sql.Named("who", e.By), sql.Named("act", e.Action),
		sql.Named("typeMask", fs.ModeType), sql.Named("type", e.New.Mode.Type()),
		sql.Named("since", time.Now().Add(-maxRecreateDelay).UnixNano()))
	if len(ids) == 0 {
		return 0
	}
	return ids[0]
}
