package tools

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"

	"sidenote/backend/events"
	"sidenote/backend/vault"
	"sidenote/backend/view"
)

const (
	defaultRowLimit = 50
	maxRowLimit     = 1000
	maxCellBytes    = 2000
)

// baseGuide is returned on request, which keeps it out of the first request of every conversation.
//
//go:embed query_guide.md
var baseGuide string

func newQueryNotesTool() Tool {
	return newReadTool(queryNotes, Tool{
		Name:  "query_notes",
		Title: "Query notes",
		Kind:  events.ToolKindSearch,
		verb:  "Query",
		Description: "Filters, sorts, groups and totals notes by their properties. Give path (a .base file or a " +
			"Tolaria view), or yaml in Obsidian's Bases syntax, such as {filters: 'rating > 6 && " +
			`file.hasTag("book")', views: [{order: [file.name, rating], ` +
			`sort: [{property: rating, direction: DESC}]}]}.`,
	})
}

type queryInput struct {
	Path   string `json:"path,omitempty"`
	YAML   string `json:"yaml,omitempty"`
	View   string `json:"view,omitempty" jsonschema:"its name; the first by default"`
	This   string `json:"this,omitempty" jsonschema:"the note that embeds the view"`
	Limit  int    `json:"limit,omitempty" jsonschema:"50 by default"`
	Offset int    `json:"offset,omitempty"`
	Guide  bool   `json:"guide,omitempty" jsonschema:"return the whole syntax"`
}

type queryResult struct {
	view.Table
	Truncated bool   `json:"truncated,omitempty" jsonschema:"rows, groups or long values were left out"`
	Guide     string `json:"guide,omitempty"`
}

func queryNotes(ctx context.Context, s callScope, input queryInput) (result queryResult, err error) {
	if input.Guide {
		result.Guide = baseGuide
	}
	switch {
	case input.Limit < 0 || input.Offset < 0:
		return result, errNegativeRange
	case input.Path == "" && input.YAML == "" && input.Guide:
		result.Table = view.Table{Columns: []view.TableColumn{}, Rows: []view.TableRow{}}
		return result, nil
	case (input.Path == "") == (input.YAML == ""):
		return result, errors.New("give either path or yaml; guide: true returns the syntax")
	}
	result.Table, err = s.view.RunQuery(ctx, vault.Query{
		Path: input.Path, YAML: input.YAML, View: input.View, This: input.This,
		Offset: input.Offset, Limit: min(cmp.Or(input.Limit, defaultRowLimit), maxRowLimit),
	})
	result.fitToBudget()
	result.Truncated = result.Truncated || input.Offset < result.Total-len(result.Rows)
	return result, err
}

// fitToBudget shortens long values, and drops the groups and rows past maxContentBytes. It keeps the first row.
func (r *queryResult) fitToBudget() {
	byteCount := r.shortenValues(r.Summaries)
	r.Groups = truncateList(r.Groups, maxListLength, &r.Truncated)
	for i, group := range r.Groups {
		byteCount += r.shortenValue(&r.Groups[i].Value) + r.shortenValues(group.Summaries)
		if byteCount > maxContentBytes/2 {
			r.Groups = truncateList(r.Groups, i, &r.Truncated)
			break
		}
	}
	for i, row := range r.Rows {
		byteCount += len(row.Path) + r.shortenValues(row.Values) + r.shortenValue(&r.Rows[i].Group)
		if byteCount > maxContentBytes && i > 0 {
			r.Rows = r.Rows[:i]
			break
		}
	}
}

func (r *queryResult) shortenValues(values map[string]any) (byteCount int) {
	for id, value := range values {
		byteCount += len(id) + r.shortenValue(&value)
		values[id] = value
	}
	return byteCount
}

// shortenValue replaces a value of more than maxCellBytes with the start of its text, and returns its size as JSON.
func (r *queryResult) shortenValue(value *any) (byteCount int) {
	encoded, _ := json.Marshal(*value) // a Table holds only JSON values
	if len(encoded) <= maxCellBytes {
		return len(encoded)
	}
	if text := view.FormatJSONValue(*value); len(text) > maxCellBytes {
		*value = truncateContent(text, maxCellBytes) + "…"
		r.Truncated = true
	}
	return maxCellBytes
}
