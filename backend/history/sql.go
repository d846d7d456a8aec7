package history

import (
	"bytes"
	"database/sql"
	"encoding/gob"
	"errors"
)

// queryRows returns the rows of query. getScanTargets returns the destination of each column in a row.
func queryRows[T any](s *Store, getScanTargets func(*T) []any, query string, args ...any) (values []T, err error) {
	err = s.withDatabase(func(db *sql.DB) error {
		run := func(args ...any) (*sql.Rows, error) { return db.Query(query, args...) }
		values, err = scanRows(run, getScanTargets, args...)
		return err
	})
	return values, err
}

func scanRows[T any](query func(...any) (*sql.Rows, error), getScanTargets func(*T) []any, args ...any) ([]T, error) {
	rows, err := query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values := []T{}
	var row T
	targets := getScanTargets(&row)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		values = append(values, row)
	}
	return values, rows.Err()
}

func scanColumn[T any](value *T) []any { return []any{value} }

// getFirstRow returns the first of rows, or the zero value.
func getFirstRow[T any](rows []T, err error) (row T, _ error) {
	if len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}

// A txWriter runs statements in one transaction. It prepares each once, and skips all that follow the first error.
type txWriter struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

func (s *Store) writeInTransaction(fn func(*txWriter)) error {
	return s.withDatabase(func(db *sql.DB) error {
		return runTransaction(db, func(tx *sql.Tx) error {
			w := &txWriter{tx: tx, prepared: map[string]*sql.Stmt{}}
			fn(w)
			return w.err
		})
	})
}

func (w *txWriter) prepareStatement(query string) {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.Prepare(query)
	}
}

// exec runs a statement and returns the ID of the row that it inserted.
func (w *txWriter) exec(query string, args ...any) (id int64) {
	w.prepareStatement(query)
	var result sql.Result
	if w.err == nil {
		result, w.err = w.prepared[query].Exec(args...)
	}
	if w.err == nil {
		id, w.err = result.LastInsertId()
	}
	return id
}

func queryInTx[T any](w *txWriter, getScanTargets func(*T) []any, query string, args ...any) (values []T) {
	w.prepareStatement(query)
	if w.err == nil {
		values, w.err = scanRows(w.prepared[query].Query, getScanTargets, args...)
	}
	return values
}

// runTransaction runs fn in one transaction, which holds the write lock from its start.
func runTransaction(db *sql.DB, fn func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// encodeGob encodes a column whose strings may hold any bytes, as paths do. JSON would replace invalid UTF-8.
func encodeGob(value any) []byte {
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(value) // cannot fail for strings, or slices and structs of them
	return data.Bytes()
}

// gobScanner decodes a column from encodeGob into *target, which becomes the zero value for an empty column.
type gobScanner[T any] struct{ target *T }

func (g gobScanner[T]) Scan(column any) error {
	data, _ := column.([]byte)
	*g.target = *new(T)
	if len(data) == 0 {
		return nil
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(g.target)
}
