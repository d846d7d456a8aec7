package tools

import (
	"cmp"
	"context"

	"sidenote/backend/events"
	"sidenote/backend/vault"
)

const (
	defaultPassageLimit = 10
	maxPassageLimit     = 40
)

func newSearchPassagesTool() Tool {
	return newReadTool(searchPassages, Tool{
		Name:  "search_passages",
		Title: "Find the passages that answer a question",
		Kind:  events.ToolKindSearch,
		verb:  "Search",
		Description: "The notes that best answer a question in plain words, each with its best passage and heading. " +
			"A note need not have every word. It matches words, not meanings: use the notes' language, " +
			"and add synonyms.",
	})
}

type passagesInput struct {
	Question string `json:"question"`
	Limit    int    `json:"limit,omitempty" jsonschema:"10 by default and 40 at most"`
}

// PassagesResult is the result of search_passages.
type PassagesResult struct {
	Hits []vault.PassageHit `json:"hits"`
}

func searchPassages(ctx context.Context, s callScope, input passagesInput) (PassagesResult, error) {
	if input.Limit < 0 {
		return PassagesResult{}, errNegativeRange
	}
	limit := min(cmp.Or(input.Limit, defaultPassageLimit), maxPassageLimit)
	hits, err := s.view.SearchPassages(ctx, input.Question, limit)
	return PassagesResult{hits}, err
}
