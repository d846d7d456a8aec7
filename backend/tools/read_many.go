package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/events"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

func newGetNotesTool() Tool {
	return newReadTool(getNotes, Tool{
		Name:  "get_notes",
		Title: "Read several notes",
		Kind:  events.ToolKindRead,
		verb:  "Read",
		Description: "The text of several notes or sections in one call. The longest are cut to fit one budget: " +
			"pass next_offset to get_note for the rest.",
	})
}

type notesInput struct {
	Paths []string `json:"paths" jsonschema:"paths or names, 50 at most; Note#Heading or Note#^block gives that part"`
}

type notesResult struct {
	Notes     []noteContent `json:"notes"`
	Truncated bool          `json:"truncated,omitempty"`
}

type noteContent struct {
	Path       string `json:"path"`
	Section    string `json:"section,omitempty" jsonschema:"the heading or block that was requested"`
	Content    string `json:"content"`
	Truncated  bool   `json:"truncated,omitempty"`
	NextOffset int    `json:"next_offset,omitempty"`
	Problem    string `json:"problem,omitempty" jsonschema:"why the note may be misread"`
	Error      string `json:"error,omitempty" jsonschema:"why this one has no content"`

	offset int // of Content in the note
}

// getNotes reports a path that cannot be read in its own item, so that the others need no second call.
func getNotes(ctx context.Context, s callScope, input notesInput) (notesResult, error) {
	if len(input.Paths) == 0 || len(input.Paths) > maxListLength {
		return notesResult{}, fmt.Errorf("paths has %d items; give from 1 to %d", len(input.Paths), maxListLength)
	}
	var result notesResult
	for _, name := range input.Paths {
		item, err := s.readSection(ctx, name)
		if err != nil {
			item = noteContent{Path: cmp.Or(item.Path, name), Error: err.Error()}
		}
		// One byte past the budget marks it as too long. The copy lets the rest of a long note be freed.
		item.Content = strings.Clone(item.Content[:min(len(item.Content), maxContentBytes+1)])
		result.Notes = append(result.Notes, item)
	}
	maxLength := computeMaxLength(result.Notes, maxContentBytes)
	for i := range result.Notes {
		if item := &result.Notes[i]; len(item.Content) > maxLength {
			item.Content = truncateContent(item.Content, maxLength)
			item.NextOffset = item.offset + len(item.Content)
			item.Truncated = true
			result.Truncated = true
		}
	}
	return result, ctx.Err()
}

// computeMaxLength returns the greatest length to which the contents of items can be cut to total at most budget.
func computeMaxLength(items []noteContent, budget int) int {
	lengths := make([]int, len(items))
	for i, item := range items {
		lengths[i] = len(item.Content)
	}
	slices.Sort(lengths)
	remaining := budget
	for i, length := range lengths {
		if share := remaining / (len(lengths) - i); length > share {
			return share
		}
		remaining -= length
	}
	return budget
}

// readSection reads the note, or the part of it, that name refers to.
func (s callScope) readSection(ctx context.Context, name string) (noteContent, error) {
	n, anchor, err := s.readAnchoredNote(ctx, name)
	item := noteContent{Path: n.Path, Section: anchor, Content: n.Text, Problem: n.ReadOnly}
	if err != nil || anchor == "" {
		return item, err
	}
	start, end, err := note.FindAnchorRange(n.Text, anchor)
	item.Content = n.Text[start:end]
	item.offset = start
	return item, err
}

// readAnchoredNote splits name into a note and an anchor at the first # that is not part of the note's path.
func (s callScope) readAnchoredNote(ctx context.Context, name string) (n vault.Note, anchor string, err error) {
	const maxHashCount = 3 // in a path
	if inner, isWikilink := strings.CutPrefix(strings.TrimPrefix(name, "!"), "[["); isWikilink {
		name, _, _ = strings.Cut(strings.TrimSuffix(inner, "]]"), "|")
	}
	parts := strings.Split(name, "#")
	for hashCount := min(len(parts)-1, maxHashCount); hashCount >= 0; hashCount-- {
		n, err = s.readNote(ctx, strings.Join(parts[:hashCount+1], "#"))
		if err == nil && strings.Count(n.Path, "#") >= hashCount {
			return n, strings.Join(parts[hashCount+1:], "#"), nil
		}
	}
	return vault.Note{}, "", err
}
