package tools

import (
	"cmp"
	"context"

	"sidenote/backend/events"
	"sidenote/backend/index"
	"sidenote/backend/vault"
)

const (
	// MaxLinesPerHit is the vault.SearchRequest.MaxLines for LimitLines.
	MaxLinesPerHit = 100

	// lineBudgetBytes limits the matching lines of all hits together, each counted with lineOverheadBytes of JSON.
	lineBudgetBytes   = 8000
	lineOverheadBytes = 20
)

func newSearchNotesTool() Tool {
	return newReadTool(searchNotes, Tool{
		Name:  "search_notes",
		Title: "Search notes",
		Kind:  events.ToolKindSearch,
		verb:  "Search",
		Description: `Finds the notes that have every word, as a substring in any case, with their matching lines. ` +
			`Obsidian's syntax: "a phrase", OR, -word, (group), /regex/, tag:, path:, file:, type:, content:, ` +
			`match-case:, line:(a b), block:, section:, task:, task-todo:, task-done:, [key], [key:value], ` +
			`[key:>5], [key:null]. A note whose name, title or alias is the query comes first.`,
	})
}

type searchInput struct {
	Query           string `json:"query"`
	Limit           int    `json:"limit,omitempty" jsonschema:"20 by default, 100 at most"`
	Offset          int    `json:"offset,omitempty"`
	Order           string `json:"order,omitempty" jsonschema:"relevance (default), name, modified or created"`
	IncludeExcluded bool   `json:"include_excluded,omitempty" jsonschema:"also list the hits in total_excluded"`
}

// SearchResult is the result of search_notes.
type SearchResult struct {
	vault.Results
	Truncated bool `json:"truncated,omitempty" jsonschema:"there are more hits: raise offset or narrow the query"`
}

// NewSearchResult converts the page of results that starts at offset to the result of search_notes.
// A hit has lines only if they say more than its snippet.
func NewSearchResult(results vault.Results, offset int) SearchResult {
	for i := range results.Hits {
		hit := &results.Hits[i]
		hit.Matches = nil
		for n := range hit.Lines {
			hit.Lines[n].Matches = nil
		}
		if len(hit.Lines) == 1 && hit.Lines[0].Number == hit.Line && !hit.HasMoreLines {
			hit.Lines = nil
		}
	}
	return SearchResult{results, offset < results.Total-len(results.Hits)}
}

// LimitLines cuts the lines of result to lineBudgetBytes. The hits take turns, so that none uses the others' share.
func LimitLines(result SearchResult) SearchResult {
	hits := result.Hits
	keptCounts := make([]int, len(hits))
	remainingBytes := lineBudgetBytes
	for round := range MaxLinesPerHit {
		for i, hit := range hits {
			if round < len(hit.Lines) && remainingBytes > 0 {
				remainingBytes -= len(hit.Lines[round].Text) + lineOverheadBytes
				keptCounts[i]++
			}
		}
	}
	for i, count := range keptCounts {
		hits[i].HasMoreLines = hits[i].HasMoreLines || count < len(hits[i].Lines)
		hits[i].Lines = hits[i].Lines[:count]
	}
	return result
}

func searchNotes(ctx context.Context, s callScope, input searchInput) (SearchResult, error) {
	if input.Limit < 0 || input.Offset < 0 {
		return SearchResult{}, errNegativeRange
	}
	results, err := s.view.SearchNotes(ctx, vault.SearchRequest{
		Query:           input.Query,
		Order:           index.Order(input.Order),
		Limit:           min(cmp.Or(input.Limit, defaultHitLimit), maxHitLimit),
		Offset:          input.Offset,
		IncludeExcluded: input.IncludeExcluded,
		MaxLines:        MaxLinesPerHit,
	})
	return LimitLines(NewSearchResult(results, input.Offset)), err
}
