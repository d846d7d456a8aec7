package note

import "strings"

// A Mark is a tracked change: the bytes From..To of a text replaced Old.
type Mark struct {
	From, To int
	Old      string
}

// ComputeMarks returns the marks on after that revert it to before.
// They cover whole words, or characters in scripts without spaces.
func ComputeMarks(before, after string) (marks []Mark) {
	lines := splitLines(before)
	walkHunks(lines, diffLines(lines, splitLines(after)), 0, func(offset int, h hunk, old, replacement string) {
		if h.atomic {
			marks = append(marks, Mark{offset, offset + len(replacement), old})
		} else {
			marks = appendWordMarks(marks, offset, old, replacement)
		}
	})
	return marks
}

// appendWordMarks appends the marks on after, which starts at offset, that revert it to before.
func appendWordMarks(marks []Mark, offset int, before, after string) []Mark {
	words := splitWords(before)
	hunks := joinPhrases(words, diffTokens(words, splitWords(after)))
	walkHunks(words, hunks, offset, func(offset int, _ hunk, old, replacement string) {
		marks = append(marks, Mark{offset, offset + len(replacement), old})
	})
	return marks
}

// walkHunks calls visit with the old and new text of each hunk, and with its offset in the patched text.
func walkHunks(tokens []string, hunks []hunk, offset int, visit func(offset int, h hunk, old, replacement string)) {
	consumed := 0
	for _, h := range hunks {
		for _, token := range tokens[consumed:h.from] {
			offset += len(token)
		}
		replacement := strings.Join(h.replacement, "")
		visit(offset, h, strings.Join(tokens[h.from:h.to], ""), replacement)
		offset += len(replacement)
		consumed = h.to
	}
}

// RevertMarks returns text with marks reverted.
func RevertMarks(text string, marks []Mark) string {
	var out strings.Builder
	consumed := 0
	for _, m := range marks {
		out.WriteString(text[consumed:m.From])
		out.WriteString(m.Old)
		consumed = m.To
	}
	return out.String() + text[consumed:]
}
