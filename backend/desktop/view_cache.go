package desktop

import (
	"errors"
	"slices"
	"sync"
	"time"

	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/backend/view"
	"sidenote/backend/view/editing"
)

// maxOpenViews exceeds the number of views that a note and a tab display at once.
const maxOpenViews = 12

// retryDelayFactor multiplies the duration of a failed evaluation, to give the delay before the next attempt.
// A view that exceeds its time limit then does not hold the index for every change to the vault.
const retryDelayFactor = 20

// A viewCache keeps the live queries of the views that were read last, so the page never opens or closes one.
// Its zero value is empty.
type viewCache struct {
	mu     sync.Mutex
	views  []*openView // the most recently used is last
	lastID int
}

// An openView is one version of a view's text, parsed. Its methods are safe for concurrent use.
type openView struct {
	id       int
	source   ViewSource // with the file's text
	document *view.Document
	index    int // in document.Views, or -1
	settings editing.ViewSettings

	mu        sync.Mutex
	query     *vault.LiveQuery
	err       error // why query is nil
	retryTime time.Time
}

// openView reads the view's file on each call, and reuses the query for as long as the text is the same.
func (w *activeWorkspace) openView(source ViewSource) (*openView, error) {
	if source.Path != "" {
		file, err := w.Vault.ReadNote(source.Path)
		if err != nil {
			return nil, err
		}
		if file.ReadOnly != "" {
			return nil, errors.New(file.ReadOnly)
		}
		source.Text = note.NormalizeLineEndings(file.Text)
	}
	cache := &w.viewCache
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if i := slices.IndexFunc(cache.views, func(cached *openView) bool { return cached.source == source }); i >= 0 {
		opened := cache.views[i]
		cache.views = append(slices.Delete(cache.views, i, i+1), opened)
		return opened, nil
	}
	opened, err := w.parseView(source)
	if err != nil {
		return nil, err
	}
	cache.lastID++
	opened.id = cache.lastID
	cache.views = append(cache.views, opened)
	if len(cache.views) > maxOpenViews {
		cache.views = slices.Delete(cache.views, 0, 1)
	}
	return opened, nil
}

func (w *activeWorkspace) parseView(source ViewSource) (*openView, error) {
	document, err := view.Parse(source.Path, source.Text)
	if err != nil {
		return nil, err
	}
	opened := &openView{source: source, document: document, index: -1}
	index, err := document.FindView(source.View)
	opened.err = err
	if err == nil {
		opened.index = index
		opened.settings = editing.ReadSettings(source.Text, document, index)
	}
	return opened, nil
}

// getQuery opens the view's query on its first call.
func (v *openView) getQuery(w *activeWorkspace) (*vault.LiveQuery, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.query == nil && v.index >= 0 && time.Now().After(v.retryTime) {
		start := time.Now()
		v.query, v.err = w.Vault.NewView(nil).OpenQuery(w.ctx, v.document, v.index, v.source.This)
		v.retryTime = time.Now().Add(retryDelayFactor * time.Since(start))
	}
	return v.query, v.err
}

// readResult calls read with the view's current result, which is valid only during that call.
func (v *openView) readResult(w *activeWorkspace, read func(*view.Result)) error {
	query, err := v.getQuery(w)
	if err != nil {
		return err
	}
	return query.Read(w.ctx, func(result *view.Result) error {
		read(result)
		return nil
	})
}

// newState returns the part of the view's state that does not depend on the vault.
func (v *openView) newState() ViewState {
	state := ViewState{Index: v.index, Settings: v.settings}
	for _, definition := range v.document.Views {
		state.Views = append(state.Views, ViewEntry{definition.Name, definition.Type, string(definition.Layout)})
	}
	if v.index >= 0 {
		state.ViewEntry = state.Views[v.index]
	}
	return state
}
