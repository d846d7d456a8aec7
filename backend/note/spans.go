package note

import (
	"iter"
	"strings"
)

// Span is a range of byte offsets in a text.
type Span struct{ Start, End int }

// SplitIntoLines yields each line of text, without its line ending.
func SplitIntoLines(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for start := 0; start < len(text); {
			line, next := readLine(text, start)
			if !yield(Span{start, start + len(line)}) {
				return
			}
			start = next
		}
	}
}

// SplitIntoBlocks yields the frontmatter of text, and each heading, paragraph, list item, table and run of code.
func SplitIntoBlocks(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		current := Span{End: splitFrontmatter(text).Body}
		advanceTo := func(next Span) bool {
			previous := current
			current = next
			return strings.TrimSpace(text[previous.Start:previous.End]) == "" || yield(previous)
		}
		isTableRow := func(offset int) bool { return strings.HasPrefix(parseLinePrefix(text[offset:]).rest, "|") }
		for b := range iterateBlocks(text, current.End) {
			switch {
			case b.isBase: // code, which iterateBlocks otherwise skips
			case b.start == current.End && isTableRow(b.start) && isTableRow(current.Start):
				current.End = b.end
			case !advanceTo(Span{current.End, b.start}) || !advanceTo(Span{b.start, b.end}):
				return
			}
		}
		if advanceTo(Span{current.End, len(text)}) {
			advanceTo(Span{})
		}
	}
}

// SplitIntoSections yields the text before the first heading, and each heading with the text up to the next.
func SplitIntoSections(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		start := 0
		for b := range iterateBlocks(text, splitFrontmatter(text).Body) {
			if b.level == 0 || b.start == 0 {
				continue
			}
			if !yield(Span{start, b.start}) {
				return
			}
			start = b.start
		}
		if start < len(text) {
			yield(Span{start, len(text)})
		}
	}
}
