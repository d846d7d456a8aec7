package vault

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sidenote/backend/view"
)

// queryPollInterval is how soon an open view notices what the change feed omits: the clock, and types.json.
const queryPollInterval = 5 * time.Second

// NewViewSource returns the input of package view. It is valid as long as s is.
func (s Snapshot) NewViewSource() view.Source {
	return view.Source{Files: s.filterIndex(), Types: s.ReadPropertyTypes(), Now: time.Now()}
}

// ListViewFiles returns the sorted paths of the Bases and of Tolaria's views.
func (s Snapshot) ListViewFiles() []string {
	return view.ListViewFiles(view.Source{Files: s.filterIndex()})
}

// A LiveQuery is the result of one view, which follows the vault's changes. It does not follow the view's own file.
// Its methods are safe for concurrent use. It holds no resource but memory.
type LiveQuery struct {
	view View

	mu     sync.Mutex // taken before the scanner's locks
	result *view.Result
}

// OpenQuery evaluates a view of document. thisPath is the file that `this` refers to, or "".
func (w View) OpenQuery(
	ctx context.Context, document *view.Document, viewIndex int, thisPath string,
) (*LiveQuery, error) {
	result, err := view.NewResult(document, viewIndex, thisPath)
	if err != nil {
		return nil, err
	}
	q := &LiveQuery{view: w, result: result}
	if err := q.Read(ctx, func(*view.Result) error { return nil }); err != nil {
		return nil, err
	}
	return q, nil
}

// Read updates the result, and calls read with it under the rules of ReadIndex. read may not retain the result.
func (q *LiveQuery) Read(ctx context.Context, read func(*view.Result) error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.view.ReadIndex(ctx, func(s Snapshot) error { return readResult(ctx, s, q.result, read) })
}

func readResult(ctx context.Context, s Snapshot, result *view.Result, read func(*view.Result) error) error {
	ctx, cancel := view.WithTimeLimit(ctx)
	defer cancel()
	if err := result.Update(ctx, s.NewViewSource()); err != nil {
		return err
	}
	return read(result)
}

// WaitForChange waits until the result's Revision is not revision, and returns it.
func (q *LiveQuery) WaitForChange(ctx context.Context, revision int) (current int, err error) {
	for vaultRevision := 0; ; {
		err := q.Read(ctx, func(result *view.Result) error {
			current = result.Revision()
			return nil
		})
		if err != nil || current != revision {
			return current, err
		}
		pollCtx, cancel := context.WithTimeout(ctx, queryPollInterval)
		update, err := q.view.vault.WaitForUpdate(pollCtx, vaultRevision)
		cancel()
		if err == nil {
			vaultRevision = update.Revision
		} else if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return current, err
		}
	}
}

// Query names a view and a page of it.
type Query struct {
	Path          string // a view file, by path or by name; "" to use YAML
	YAML          string // the text of a Base
	View          string // "" for the first
	This          string // a file, by path or by name; "" for Path
	Offset, Limit int
}

// RunQuery evaluates a view once. It fails if the filter fails for some file and accepts none.
func (w View) RunQuery(ctx context.Context, query Query) (table view.Table, err error) {
	err = w.ReadIndex(ctx, func(s Snapshot) error {
		result, err := s.compileQuery(query)
		if err != nil {
			return err
		}
		return readResult(ctx, s, result, func(result *view.Result) error {
			if err := result.GetFilterFailure(); err != nil && result.Total() == 0 {
				return fmt.Errorf("no file matches, and %w", err)
			}
			table = result.GetTable(query.Offset, query.Limit)
			return nil
		})
	})
	return table, err
}

func (s Snapshot) compileQuery(query Query) (result *view.Result, err error) {
	file := Note{Text: query.YAML}
	if query.Path != "" {
		if file, err = s.readViewFile(query.Path); err != nil {
			return nil, err
		}
	}
	thisPath := file.Path
	if query.This != "" {
		if thisPath, err = s.FindFile(query.This); err != nil {
			return nil, err
		}
		if s.filterIndex().GetFile(thisPath) == nil { // under an ask rule, which no approval of the call covers
			return nil, newNotFoundError(query.This, s.filterIndex())
		}
	}
	document, err := view.Parse(file.Path, file.Text)
	if err != nil {
		return nil, err
	}
	viewIndex, err := document.FindView(query.View)
	if err != nil {
		return nil, err
	}
	return view.NewResult(document, viewIndex, thisPath)
}

func (s Snapshot) readViewFile(name string) (Note, error) {
	rel, err := s.FindFile(name)
	if err != nil {
		return Note{}, err
	}
	if !view.IsViewFile(rel) {
		return Note{}, fmt.Errorf("%s is not a view; name a .base file, or a .yml file in views/", rel)
	}
	return s.view.ReadNote(rel)
}
