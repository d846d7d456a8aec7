package vault

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/index"
	"sidenote/backend/vault/scanner"
)

// PassageHit is a note that answers a question, with its best passage.
type PassageHit struct {
	Path    string `json:"path"`
	Title   string `json:"title"`
	Heading string `json:"heading"`
	Line    int    `json:"line"`
	Passage string `json:"passage"`
	Problem string `json:"problem,omitempty"` // why the note could not be read completely

	Snippet index.Snippet `json:"-"` // the passage's best sentence
}

// SearchPassages returns the limit visible notes that answer the question best, less the excluded files.
func (w View) SearchPassages(ctx context.Context, question string, limit int) ([]PassageHit, error) {
	parsed, err := index.ParseQuestion(question)
	if err != nil {
		return nil, err
	}
	exclusions := w.loadExclusions()
	var files []*index.File
	var scorer *index.Scorer
	err = w.ReadIndex(ctx, func(s Snapshot) error {
		files, scorer = s.filterIndex().RankByQuestion(parsed, exclusions, min(max(limit, 0), scanner.MaxFiles))
		return nil
	})
	if err != nil {
		return nil, err
	}
	hits := make([]PassageHit, len(files))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		readers.Go(func() error {
			passage := scorer.FindPassage(file, w.readIndexedText(file))
			hits[i] = PassageHit{
				Path: file.Path, Title: file.Title, Problem: file.Warning,
				Heading: passage.Heading, Line: passage.Line, Passage: passage.Text, Snippet: passage.Snippet,
			}
			return ctx.Err()
		})
	}
	return hits, readers.Wait()
}

// ListRelatedNotes returns at most limit notes on the subject of the note rel that no link connects to it,
// the most similar first, less the excluded files.
func (w View) ListRelatedNotes(ctx context.Context, rel string, limit int) ([]index.NameMatch, error) {
	exclusions := w.loadExclusions()
	return queryIndex(ctx, w, func(s Snapshot) []index.NameMatch {
		related := []index.NameMatch{}
		for _, file := range s.filterIndex().ListRelatedNotes(rel, exclusions, max(limit, 0)) {
			related = append(related, index.NameMatch{Path: file.Path, Title: file.Title, Type: file.Type})
		}
		return related
	})
}
