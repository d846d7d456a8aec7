// Package hunk presents the marks on a text as the changes that a person reviews, and identifies identical edits.
package hunk

import (
	"strings"
	"unicode/utf8"

	"sidenote/backend/note"
)

// contextBytes limits the unchanged text on each side of a mark.
const contextBytes = 160

// A Hunk is one change: the marks on one line of the body, or those on one property.
type Hunk struct {
	// From and To are the byte range of its marks in the text.
	From int `json:"from"`
	To   int `json:"to"`
	Line int `json:"line"` // from 1

	// Exactly one of these is set.
	Pieces     []Piece              `json:"pieces,omitempty"`
	Properties []PropertyDifference `json:"properties,omitempty"`
}

// A Piece is unchanged text followed by one change. The last piece of a text has no change.
type Piece struct {
	Same string `json:"unchanged"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// Contains reports whether mark is one of h's.
func (h Hunk) Contains(mark note.Mark) bool { return h.From <= mark.From && mark.To <= h.To }

// Split returns the hunks of marks, which are on text, in order. Each mark is in exactly one hunk.
func Split(text string, marks []note.Mark) []Hunk {
	hunks, marks := splitFrontmatter(text, marks)
	for len(marks) > 0 {
		count := 1
		for count < len(marks) && isSameLine(text, marks[count-1], marks[count]) {
			count++
		}
		hunks = append(hunks, newTextHunk(text, marks[:count]))
		marks = marks[count:]
	}
	line, offset := 1, 0
	for i, h := range hunks {
		line += strings.Count(text[offset:h.From], "\n")
		offset = h.From
		hunks[i].Line = line
	}
	return hunks
}

// isSameLine reports whether no line ends between previous and next. Marks that touch are never separated.
func isSameLine(text string, previous, next note.Mark) bool {
	gap := text[previous.To:next.From]
	endsLine := strings.HasSuffix(text[previous.From:previous.To], "\n")
	return gap == "" || !endsLine && !strings.Contains(gap, "\n")
}

func newTextHunk(text string, marks []note.Mark) Hunk {
	first, last := marks[0], marks[len(marks)-1]
	h := Hunk{From: first.From, To: last.To}
	same := extractLeadingContext(text, first.From)
	for i, mark := range marks {
		if i > 0 {
			same = elideMiddle(text[marks[i-1].To:mark.From])
		}
		h.Pieces = append(h.Pieces, Piece{same, mark.Old, text[mark.From:mark.To]})
	}
	var trailing string
	if !coversWholeLines(text, last) {
		restOfLine, _, _ := strings.Cut(text[last.To:min(len(text), last.To+2*contextBytes)], "\n")
		trailing = keepStart(restOfLine)
	}
	h.Pieces = append(h.Pieces, Piece{Same: trailing})
	return h
}

// coversWholeLines reports whether the old and the new text of mark both end at the end of a line.
func coversWholeLines(text string, mark note.Mark) bool {
	endsLine := func(part string) bool {
		return strings.HasSuffix(part, "\n") || part == "" && (mark.From == 0 || text[mark.From-1] == '\n')
	}
	return endsLine(mark.Old) && endsLine(text[mark.From:mark.To])
}

// extractLeadingContext returns the text before offset on its line or, at a line's start, the last line with text.
func extractLeadingContext(text string, offset int) string {
	before := text[max(0, offset-2*contextBytes):offset]
	lineStart := strings.LastIndexByte(strings.TrimRight(before, "\n"), '\n') + 1
	return keepEnd(before[lineStart:])
}

func keepStart(text string) string {
	if len(text) <= contextBytes {
		return text
	}
	return text[:findBoundary(text, contextBytes)] + "…"
}

func keepEnd(text string) string {
	if len(text) <= contextBytes {
		return text
	}
	return "…" + text[findBoundary(text, len(text)-contextBytes):]
}

func elideMiddle(text string) string {
	if len(text) <= 3*contextBytes {
		return text
	}
	return keepStart(text) + strings.TrimPrefix(keepEnd(text), "…")
}

// findBoundary returns an offset shortly after offset at which a word starts, or else a character.
func findBoundary(text string, offset int) int {
	const maxWordBytes = 20
	if i := strings.IndexByte(text[offset:min(len(text), offset+maxWordBytes)], ' '); i >= 0 {
		return offset + i + 1
	}
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return offset
}
