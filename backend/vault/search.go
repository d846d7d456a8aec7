package vault

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/scanner"
)

const (
	maxUnreadPaths   = 3
	maxExpandedLines = 1000
)

// SearchRequest asks for one page of a search.
type SearchRequest struct {
	Query           string      `json:"query"`
	Order           index.Order `json:"order,omitempty"`
	Limit           int         `json:"limit"`
	Offset          int         `json:"offset,omitempty"`
	IncludeExcluded bool        `json:"include_excluded,omitempty"`

	MaxLines      int      `json:"max_lines,omitempty"`      // the matching lines to return for each hit
	ExpandedPaths []string `json:"expanded_paths,omitempty"` // the hits whose limit is maxExpandedLines instead

	// SourcePath is the note that holds Query in a fence, if one does.
	// That note is left out, since it has the query's words, and the query is parsed strictly.
	SourcePath string `json:"source_path,omitempty"`
}

// Results is one page of a search.
type Results struct {
	Total         int    `json:"total"`
	Hits          []Hit  `json:"hits"`
	TotalExcluded int    `json:"total_excluded,omitempty"` // the matches among the vault's excluded files
	Warning       string `json:"warning,omitempty"`        // about the query, or the list of excluded files

	// The first few notes and directories that could not be searched completely, and their total number.
	Unread      []Problem `json:"unread,omitempty"`
	TotalUnread int       `json:"total_unread,omitempty"`
}

// Hit is a file that matches a search. An attachment has no snippet, and its Line is 0.
type Hit struct {
	Path    string   `json:"path"`
	Title   string   `json:"title"`
	Snippet string   `json:"snippet"`
	Line    int      `json:"line"`              // of the snippet
	Matches []string `json:"matches,omitempty"` // the substrings of the snippet to highlight
	Problem string   `json:"problem,omitempty"` // why the note could not be read completely

	Lines        []index.Line `json:"lines,omitempty"`
	HasMoreLines bool         `json:"more_lines,omitempty"`
	IsExcluded   bool         `json:"excluded,omitempty"`
}

// rankedMatches are the matches of a query, and the paths that could not be searched.
type rankedMatches struct {
	*index.Ranking
	unread []Problem
}

type rankFunc func(context.Context, *index.Query, index.RankOptions) (rankedMatches, error)

// Search is View.Search over the whole vault.
func (v *Vault) Search(ctx context.Context, text string, limit, offset int) (Results, error) {
	return v.NewView(nil).Search(ctx, text, limit, offset)
}

// Search is SearchNotes by relevance, with no matching lines.
func (w View) Search(ctx context.Context, text string, limit, offset int) (Results, error) {
	return w.SearchNotes(ctx, SearchRequest{Query: text, Limit: limit, Offset: offset})
}

// SearchNotes returns a page of the visible files that match the request's query.
func (w View) SearchNotes(ctx context.Context, request SearchRequest) (Results, error) {
	return w.runSearch(ctx, request, w.rankIndexed)
}

// SearchWithoutIndex returns the results of View.SearchNotes directly from the disk. For a process
// that makes one query, it is several times faster than building the index.
func (v *Vault) SearchWithoutIndex(ctx context.Context, request SearchRequest) (Results, error) {
	rank := func(ctx context.Context, query *index.Query, options index.RankOptions) (rankedMatches, error) {
		return rankUnindexed(ctx, v.scanner, query, options)
	}
	return v.NewView(nil).runSearch(ctx, request, rank)
}

// ListMatchingNotes returns the sorted paths of all visible notes that match the query text, less the excluded files.
// It parses text strictly.
func (s Snapshot) ListMatchingNotes(ctx context.Context, text string) (paths []string, err error) {
	query, err := index.ParseStrictQuery(text)
	if err != nil {
		return nil, err
	}
	options := index.RankOptions{Limit: scanner.MaxFiles, Exclusions: s.view.loadExclusions()}
	ranking := s.filterIndex().StartSearch(query, options)
	if err := query.FinishSearch(ctx, ranking, s.view.readIndexedText); err != nil {
		return nil, err
	}
	for _, file := range ranking.Files() {
		if note.IsNote(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

// readIndexedText returns the text of a visible note, since the index has it only folded, or "" if it is unreadable.
func (w View) readIndexedText(file *index.File) string {
	if file.Warning == scanner.ErrSymlink.Error() { // its target may be hidden or restricted
		return ""
	}
	return w.vault.files.ReadTextOrEmpty(file.Path)
}

func (w View) rankIndexed(ctx context.Context, query *index.Query, options index.RankOptions) (rankedMatches, error) {
	matches, err := queryIndex(ctx, w, func(s Snapshot) rankedMatches {
		visible := s.filterIndex()
		matches := rankedMatches{visible.StartSearch(query, options), s.listDirectoryProblems()}
		for file := range visible.IncompleteNotes() {
			matches.unread = append(matches.unread, Problem{file.Path, file.Warning})
		}
		return matches
	})
	if err != nil {
		return matches, err
	}
	return matches, query.FinishSearch(ctx, matches.Ranking, w.readIndexedText)
}

func rankUnindexed(
	ctx context.Context, source *scanner.Scanner, query *index.Query, options index.RankOptions,
) (rankedMatches, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	scan, err := source.ScanDirectory(ctx, "")
	if err != nil {
		return rankedMatches{}, err
	}
	matches := rankedMatches{&index.Ranking{RankOptions: options}, newDirectoryProblems(scan.ListDirectoryErrors())}
	var mu sync.Mutex
	err = scan.ReadBatches(func(reader *scanner.Reader, batch []scanner.ScannedFile) {
		batchMatches := rankedMatches{Ranking: &index.Ranking{RankOptions: options}}
		for i := range batch {
			if !note.IsNote(batch[i].Path) && !query.MayMatchAttachments() {
				continue
			}
			file := reader.ReadSource(&batch[i])
			if err := reader.RankUnindexed(ctx, query, batchMatches.Ranking, file); err != nil {
				cancel(err) // ReadBatches returns it
			}
			if file.Err != nil {
				batchMatches.unread = append(batchMatches.unread, Problem{file.Path, file.Err.Error()})
			}
		}
		mu.Lock()
		defer mu.Unlock()
		matches.Merge(batchMatches.Ranking)
		matches.unread = append(matches.unread, batchMatches.unread...)
	})
	return matches, err
}

// runQuery calls run, which returns a number of matches, with query, and again with its literal form if there is none.
// It returns the query that ran last, and what is wrong with it.
func runQuery(query *index.Query, run func(*index.Query) (int, error)) (_ *index.Query, warning string, err error) {
	matchCount, err := run(query)
	if err == nil && matchCount == 0 && query.Literal() != nil {
		query = query.Literal()
		matchCount, err = run(query)
	}
	if err == nil {
		warning, err = query.Diagnose(matchCount)
	}
	return query, warning, err
}

func (w View) runSearch(ctx context.Context, request SearchRequest, rank rankFunc) (Results, error) {
	parseQuery := index.ParseQuery
	if request.SourcePath != "" {
		parseQuery = index.ParseStrictQuery
	}
	query, err := parseQuery(request.Query)
	if err := cmp.Or(err, request.Order.Validate()); err != nil {
		return Results{}, err
	}
	offset := min(max(request.Offset, 0), scanner.MaxFiles)
	options := index.RankOptions{
		Limit:            offset + min(max(request.Limit, 0), scanner.MaxFiles),
		Order:            request.Order,
		IncludesExcluded: request.IncludeExcluded,
		OmittedPath:      request.SourcePath,
	}
	var exclusionsErr error
	options.Exclusions, exclusionsErr = w.readExclusions()
	var matches rankedMatches
	query, warning, err := runQuery(query, func(query *index.Query) (matchCount int, err error) {
		matches, err = rank(ctx, query, options)
		if err != nil {
			return 0, err
		}
		return max(matches.Total, matches.ExcludedCount), nil
	})
	if err != nil {
		return Results{}, err
	}
	if exclusionsErr != nil {
		warning = strings.TrimPrefix(warning+"; "+exclusionsErr.Error(), "; ")
	}
	page := matches.Files()
	hits, err := w.buildHits(ctx, query, page[min(offset, len(page)):], request)
	for i := range hits {
		hits[i].IsExcluded = options.Exclusions.Contains(hits[i].Path)
	}
	unread := sortProblems(matches.unread)
	return Results{
		Total:         matches.Total,
		Hits:          hits,
		TotalExcluded: matches.ExcludedCount,
		Warning:       warning,
		Unread:        unread[:min(len(unread), maxUnreadPaths)],
		TotalUnread:   len(unread),
	}, err
}

// buildHits reads the excerpts of files from the disk. A note that is unreadable now has none.
func (w View) buildHits(
	ctx context.Context, query *index.Query, files []*index.File, request SearchRequest,
) ([]Hit, error) {
	hits := make([]Hit, len(files))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		hit := &hits[i]
		*hit = Hit{Path: file.Path, Title: file.Title, Problem: file.Warning}
		if !note.IsNote(file.Path) {
			continue
		}
		maxLines := max(request.MaxLines, 0)
		if slices.Contains(request.ExpandedPaths, file.Path) {
			maxLines = maxExpandedLines
		}
		readers.Go(func() error {
			excerpts, err := query.BuildExcerpts(ctx, file, w.readIndexedText(file), maxLines)
			hit.Snippet = excerpts.Snippet.Text
			hit.Line = excerpts.Snippet.Line
			hit.Matches = excerpts.Snippet.Matches
			hit.Lines = excerpts.Lines
			hit.HasMoreLines = excerpts.HasMoreLines
			return err
		})
	}
	return hits, readers.Wait()
}
