package vault

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/scanner"
)

// Mentions is the first page of a note's unlinked mentions.
type Mentions struct {
	Items     []Mention `json:"items"`
	Truncated bool      `json:"truncated"`
}

// Mention is a note's name, title or alias in the prose of the note at Path.
type Mention struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Line  int    `json:"line"`
	ID    string `json:"id"` // for LinkMention

	// The sentence, split around the mention.
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
}

// ListMentions returns the first limit unlinked mentions of the note rel, less those in the excluded files.
// The notes changed last come first.
func (w View) ListMentions(ctx context.Context, rel string, limit int) (Mentions, error) {
	limit = min(max(limit, 0), scanner.MaxFiles)
	exclusions := w.loadExclusions()
	var finder index.MentionFinder
	sources, err := queryIndex(ctx, w, func(s Snapshot) []*index.File {
		visible := s.filterIndex()
		file := visible.GetFile(rel)
		if file == nil {
			return nil
		}
		finder = index.NewMentionFinder(file)
		return visible.ListMentioningNotes(finder, exclusions, limit+1)
	})
	items := []Mention{}
	for _, source := range sources {
		text := w.readIndexedText(source)
		for _, found := range finder.FindMentions(text) {
			if len(items) == limit {
				return Mentions{items, true}, nil
			}
			items = append(items, describeMention(source, text, found))
		}
	}
	return Mentions{items, false}, err
}

func describeMention(source *index.File, text string, found index.Mention) Mention {
	const marker = "\x00" // in no note
	excerpt := note.ExtractExcerpt(text[:found.Start]+marker+text[found.End:], found.Start)
	before, after, _ := strings.Cut(excerpt, marker)
	return Mention{
		Path: source.Path, Title: source.Title, Line: strings.Count(text[:found.Start], "\n") + 1, ID: found.ID,
		Before: before, Text: text[found.Start:found.End], After: after,
	}
}

var errMentionChanged = errors.New("the line with that mention has changed; choose it again from the list")

// LinkMention makes the mention with this id, in the note source, a link to the note target. It changes no other byte.
func LinkMention(source, id, target string) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		file := pl.index.GetFile(target)
		if file == nil {
			return plan{}, newNotFoundError(target, pl.filterIndex())
		}
		return Rewrite(source, func(text string) (string, error) {
			mentions := index.NewMentionFinder(file).FindMentions(text)
			i := slices.IndexFunc(mentions, func(m index.Mention) bool { return m.ID == id })
			if i < 0 {
				return "", errMentionChanged
			}
			start, end := mentions[i].Start, mentions[i].End
			linked, err := note.InsertLink(text, start, end, pl.GetLinkText(source, target))
			if err != nil {
				return "", err
			}
			wikilink := strings.TrimSuffix(linked[start:], text[end:])
			return text[:start] + pl.RestyleLink(source, wikilink) + text[end:], nil
		}).buildPlan(pl)
	}}
}
