package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/vault"
)

type pathInput struct {
	Path string `json:"path" jsonschema:"a path in the vault, or a name as a wikilink would give it"`
}

type noteInput struct {
	Path   string `json:"path" jsonschema:"a path in the vault, or a name as a wikilink would give it"`
	Offset int    `json:"offset,omitempty" jsonschema:"the next_offset of the part before"`
}

type noteResult struct {
	Path       string         `json:"path"`
	Title      string         `json:"title"`
	Properties map[string]any `json:"properties"`
	Tags       []string       `json:"tags"`
	Content    string         `json:"content"`
	Problem    string         `json:"problem,omitempty" jsonschema:"why the note may be misread"`
	Truncated  bool           `json:"truncated,omitempty"`
	NextOffset int            `json:"next_offset,omitempty"`
}

// readNote reads the note that name, a path or a link target, resolves to.
func (s callScope) readNote(ctx context.Context, name string) (vault.Note, error) {
	path, err := s.view.FindFile(ctx, name)
	if err != nil {
		return vault.Note{}, err
	}
	if !note.IsNote(path) {
		return vault.Note{}, fmt.Errorf("%s is an attachment, not a Markdown note; use a tool that reads files", path)
	}
	return s.view.ReadNote(path)
}

func getNote(ctx context.Context, s callScope, input noteInput) (noteResult, error) {
	n, err := s.readNote(ctx, input.Path)
	if err != nil {
		return noteResult{}, err
	}
	if input.Offset < 0 || input.Offset > len(n.Text) {
		return noteResult{}, fmt.Errorf(
			"the offset is outside %s, which has %d bytes; leave it out to start at the top", n.Path, len(n.Text))
	}
	parsed := note.Parse(n.Text)
	result := noteResult{
		Path:       n.Path,
		Title:      cmp.Or(parsed.Title, note.GetStem(n.Path)),
		Properties: map[string]any{},
		Content:    n.Text[input.Offset:],
		Problem:    cmp.Or(n.ReadOnly, parsed.Warning),
	}
	result.Tags = truncateList(parsed.Tags, maxLinks, &result.Truncated)
	if parsed.Body > maxContentBytes {
		parsed.Properties = nil
		result.Truncated = true
	}
	for _, p := range parsed.Properties {
		if !strings.HasPrefix(p.Key, "_") {
			result.Properties[p.Key] = p.JSON()
		}
	}
	if len(result.Content) > maxContentBytes {
		result.Content = truncateContent(result.Content, maxContentBytes)
		result.Truncated = true
		result.NextOffset = input.Offset + len(result.Content)
	}
	return result, nil
}

type openInput struct {
	pathInput
	Heading string `json:"heading,omitempty"`
}

func openNote(ctx context.Context, s callScope, input openInput) (pathResult, error) {
	n, err := s.readNote(ctx, input.Path)
	if err != nil {
		return pathResult{}, err
	}
	if input.Heading != "" {
		outline := note.ParseOutline(n.Text)
		i, err := outline.FindHeading(input.Heading)
		if err != nil {
			return pathResult{}, fmt.Errorf("%s: %w", n.Path, err)
		}
		input.Heading = outline.Headings[i].Text
	}
	s.set.options.Show(n.Path, input.Heading)
	return pathResult{n.Path}, nil
}
