package index

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"sidenote/backend/note"
	"sidenote/backend/pattern"
)

// searchTimeout limits the second pass of a query.
const searchTimeout = 20 * time.Second

var errSearchTimeout = fmt.Errorf(
	"the search took longer than the limit of %v; narrow it with a word or a path: filter", searchTimeout)

// withSearchTimeout returns a context that ends, with an error that names the limit, once a search has taken too long.
func withSearchTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, searchTimeout, errSearchTimeout)
}

// A TextReader returns the text of a note as it is on disk, or "". It is called concurrently.
type TextReader func(*File) string

// A textLoader serves the second pass of a query on one goroutine. It caches what it derives from the current file.
type textLoader struct {
	ctx             context.Context
	readText        TextReader
	isCaseSensitive bool  // of the query
	err             error // of a pattern; it invalidates every verdict

	textFile, tagsFile *File
	text               string
	tagsOutsideTasks   []string
}

func (q *Query) newLoader(ctx context.Context, readText TextReader) *textLoader {
	return &textLoader{ctx: ctx, readText: readText, isCaseSensitive: q.isCaseSensitive}
}

// loadText returns the text of f in NFC, with LF line endings. It reads the file only if the index's text will not do.
func (l *textLoader) loadText(f *File) string {
	if folded := f.getPart(textPart); folded == "" || f.isOnlyCaseFolded && !l.isCaseSensitive {
		return folded
	}
	if l.textFile != f {
		l.textFile = f
		l.text = normalizeText(l.readText(f))
	}
	return l.text
}

func normalizeText(text string) string { return norm.NFC.String(note.NormalizeLineEndings(text)) }

// differsOnlyInCase reports whether a text of foldedSize bytes after folding is its normalizeText but for case.
// Every other change that folding makes alters the size, except that of ß to ss.
func differsOnlyInCase(text string, foldedSize int) bool {
	return len(text) == foldedSize && !strings.Contains(text, "ß") && !strings.Contains(text, "\r")
}

func (l *textLoader) matchPattern(p *pattern.Pattern, text string) (isMatch bool) {
	if l.getError() == nil {
		isMatch, l.err = p.Match(text)
	}
	return isMatch
}

func (l *textLoader) getError() error {
	if l.err == nil && l.ctx.Err() != nil {
		l.err = context.Cause(l.ctx)
	}
	return l.err
}

// listTagsOutsideTasks returns the folded tags that f has in its properties, or in text that is not a task.
func (l *textLoader) listTagsOutsideTasks(f *File) []string {
	if l.tagsFile == f {
		return l.tagsOutsideTasks
	}
	text := f.getPart(textPart)
	var remainder strings.Builder
	start := 0
	for _, task := range note.ParseTasks(text) {
		remainder.WriteString(text[start:task.Start] + "\n")
		start = task.End
	}
	remainder.WriteString(text[start:])
	l.tagsFile = f
	l.tagsOutsideTasks = note.Parse(remainder.String()).Tags
	return l.tagsOutsideTasks
}

// runSecondPass calls work with each index below count, on all cores. It needs no lock, since a File never changes.
func (q *Query) runSecondPass(ctx context.Context, readText TextReader, count int, work func(*textLoader, int)) error {
	if count == 0 {
		return nil
	}
	ctx, cancel := withSearchTimeout(ctx)
	defer cancel()
	workers, ctx := errgroup.WithContext(ctx)
	var takenCount atomic.Int64
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() error {
			loader := q.newLoader(ctx, readText)
			for loader.getError() == nil {
				i := int(takenCount.Add(1)) - 1
				if i >= count {
					break
				}
				work(loader, i)
			}
			return loader.err
		})
	}
	return workers.Wait()
}
