package index

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"sidenote/backend/note"
)

// Snippet is the passage of a note that shows why it matched.
type Snippet struct {
	Text    string
	Line    int
	Matches []string // the substrings of Text that match the query's words
}

// BuildSnippet returns the passage of text around a match in its body, or else in its frontmatter.
// The title is displayed separately, so a match in the title returns the start of the body.
func (q *Query) BuildSnippet(text string) Snippet {
	skipSpace := func(rest string) int { return len(text) - len(strings.TrimLeftFunc(rest, unicode.IsSpace)) }
	title := skipSpace(text[note.ParseFrontmatter(text).Body:])
	body := title
	line, rest, _ := strings.Cut(text[title:], "\n")
	if strings.HasPrefix(line, "# ") && skipSpace(rest) < len(text) {
		body = skipSpace(rest)
	}
	matchOffset := body
	if n := q.findMatch(text[body:]); n >= 0 {
		matchOffset += n
	} else if n := q.findMatch(text[:title]); n >= 0 && q.findMatch(text[title:body]) < 0 {
		matchOffset = n
	}
	s := Snippet{
		Text:    note.ExtractExcerpt(text, matchOffset),
		Line:    strings.Count(text[:matchOffset], "\n") + 1,
		Matches: []string{},
	}
	folded := note.Fold(s.Text)
	for _, w := range q.words {
		if n := strings.Index(folded, w.text); n >= 0 {
			s.Matches = append(s.Matches, s.Text[unfoldOffset(s.Text, n):unfoldOffset(s.Text, n+len(w.text))])
		}
	}
	return s
}

// findMatch returns the offset in text of the whole query, or else of its longest matching word, or -1.
// It folds one chunk at a time, since a long note's match is often near its start.
func (q *Query) findMatch(text string) int {
	const chunkSize = 8 << 10
	if len(q.words) == 0 {
		return -1
	}
	patterns := []string{q.getFullText()}
	for _, w := range q.words {
		patterns = append(patterns, w.text)
	}
	slices.SortStableFunc(patterns[1:], func(a, b string) int { return len(b) - len(a) })
	if patterns[0] == patterns[1] || strings.Trim(patterns[0], `"`) == patterns[1] {
		patterns = patterns[1:]
	}
	matchOffset := -1
	overlap := 4 * len(q.name.text)
	var folded []byte
	for start := 0; start < len(text) && len(patterns) > 0; start = findRuneStart(text, start+chunkSize) {
		chunk := text[start:findRuneStart(text, start+chunkSize+overlap)]
		folded = note.AppendFold(folded[:0], chunk)
		for i, word := range patterns {
			if n := bytes.Index(folded, []byte(word)); n >= 0 {
				matchOffset = start + unfoldOffset(chunk, n)
				patterns = patterns[:i]
				break
			}
		}
	}
	return matchOffset
}

// findRuneStart returns the first offset at or after i that starts a character, or len(text).
func findRuneStart(text string, i int) int {
	for i < len(text) && !utf8.RuneStart(text[i]) {
		i++
	}
	return min(i, len(text))
}

// unfoldOffset maps offset in the folded text to an offset in text.
func unfoldOffset(text string, offset int) int {
	if isASCII(text[:min(offset+1, len(text))]) {
		return min(offset, len(text))
	}
	var buffer []byte
	// Whole chunks are skipped first, so that a long text is folded once. No character combines with an ASCII one.
	const chunkBytes = 1024
	start := 0
	for end := chunkBytes; end < len(text); end++ {
		if text[end] >= utf8.RuneSelf {
			continue
		}
		buffer = note.AppendFold(buffer[:0], text[start:end])
		if len(buffer) > offset {
			text = text[:end]
			break
		}
		offset -= len(buffer)
		start = end
		end += chunkBytes
	}
	text = text[start:]
	end := sort.Search(len(text)+1, func(i int) bool {
		buffer = note.AppendFold(buffer[:0], text[:findRuneStart(text, i)])
		return len(buffer) > offset
	})
	return start + findRuneStart(text, end-1)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
