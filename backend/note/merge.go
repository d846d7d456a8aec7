package note

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Merge is a three-way merge of ours and theirs from base: by line and, where both changed
// the same lines, by word (by character in scripts without spaces). An edit stays on its own
// line when the other side renumbers, adds or removes lines around it. An edit to a line that
// the other side removed or moved is a conflict.
//
// Where both changed the same words, merged has our version of those words and clean
// is false. Swapping ours and theirs resolves the conflict the other way.
// To revert the change from before to after, call Merge(after, current, before).
func Merge(base, ours, theirs string) (merged string, clean bool) {
	switch {
	case base == theirs || ours == theirs:
		return ours, true
	case base == ours:
		return theirs, true
	}
	// With a newline appended, a last line that lacks one needs no special case.
	lines := splitLines(base + "\n")
	ourHunks := diffLines(lines, splitLines(ours+"\n"))
	theirHunks := diffLines(lines, splitLines(theirs+"\n"))
	ourHunks, theirHunks = attachChildren(lines, ourHunks, theirHunks), attachChildren(lines, theirHunks, ourHunks)
	merged, clean = applyBothSides(lines, ourHunks, theirHunks, mergeWords)
	return strings.TrimSuffix(merged, "\n"), clean
}

// mergeWords merges by word the lines that both sides changed.
func mergeWords(lines []string, ourLines, theirLines []hunk) (string, bool) {
	if len(lines) == 0 {
		return joinInsertions(ourLines[0].replacement, theirLines[0].replacement)
	}
	removesLines := func(h hunk) bool { return h.atomic && h.from < h.to }
	if slices.ContainsFunc(ourLines, removesLines) || slices.ContainsFunc(theirLines, removesLines) {
		ourText := applyHunks(lines, ourLines)
		return ourText, ourText == applyHunks(lines, theirLines)
	}
	words, ourWords := diffWords(lines, ourLines)
	_, theirWords := diffWords(lines, theirLines)
	return applyBothSides(words, ourWords, theirWords, resolveWordConflict)
}

// resolveWordConflict merges words that both sides changed. Only three cases are lossless.
func resolveWordConflict(words []string, ours, theirs []hunk) (string, bool) {
	ourText, theirText := applyHunks(words, ours), applyHunks(words, theirs)
	switch {
	case ourText == theirText:
		return ourText, true
	case len(words) == 0:
		return joinInsertions(ours[0].replacement, theirs[0].replacement)
	}
	hunks := slices.Concat(ours, theirs)
	slices.SortFunc(hunks, func(a, b hunk) int { return a.from - b.from })
	var text strings.Builder
	for i, h := range hunks {
		// Adjacent words, each deleted with the space between them, overlap only in that space.
		if i > 0 {
			last := hunks[i-1]
			if h.from <= last.from || h.to <= last.to || h.from > last.to || !isAllWhitespace(words[h.from:last.to]) {
				return ourText, false
			}
		}
		if !appendCheckingWordBoundary(&text, strings.Join(h.replacement, "")) {
			return ourText, false
		}
	}
	return text.String(), true
}

// joinInsertions keeps both of two insertions at the same offset, such as the end of a note.
func joinInsertions(ours, theirs []string) (string, bool) {
	ourText, theirText := strings.Join(ours, ""), strings.Join(theirs, "")
	switch {
	case isExtensionOf(ours, theirs):
		return ourText, true
	case isExtensionOf(theirs, ours):
		return theirText, true
	case getInsertionRank(theirText) < getInsertionRank(ourText):
		return theirText + ourText, true
	case !joinsWords(ourText, theirText):
		return ourText + theirText, true
	}
	return ourText, false
}

// getInsertionRank orders insertions so that words stay on the line that they were added to:
// whole lines sort before it, and new lines after it.
func getInsertionRank(inserted string) int {
	switch {
	case strings.HasPrefix(inserted, "\n"), strings.HasPrefix(inserted, "\r\n"):
		return 1
	case strings.HasSuffix(inserted, "\n"):
		return -1
	}
	return 0
}

// isExtensionOf reports whether short is a prefix or a suffix of long, as when one side already has the other's words.
func isExtensionOf(long, short []string) bool {
	extra := len(long) - len(short)
	if extra < 0 || isAllWhitespace(short) {
		return false
	}
	return slices.Equal(long[:len(short)], short) || slices.Equal(long[extra:], short)
}

// A conflictResolver merges overlapping hunks of base, and reports whether the merge is clean.
type conflictResolver func(base []string, ours, theirs []hunk) (merged string, clean bool)

// applyBothSides applies ours and theirs to base. It passes each group of overlapping
// hunks to resolveConflict, with the range of base that the group covers.
func applyBothSides(base []string, ours, theirs []hunk, resolveConflict conflictResolver) (string, bool) {
	var out strings.Builder
	clean := true
	consumed := 0
	for len(ours)+len(theirs) > 0 {
		from, to, ourCount, theirCount := findOverlapGroup(ours, theirs)
		part := base[from:to]
		ourPart := shiftHunks(ours[:ourCount], -from)
		theirPart := shiftHunks(theirs[:theirCount], -from)
		var text string
		ok := true
		switch {
		case theirCount == 0:
			text = applyHunks(part, ourPart)
		case ourCount == 0:
			text = applyHunks(part, theirPart)
		default:
			text, ok = resolveConflict(part, ourPart, theirPart)
		}
		unchangedIsSeparate := appendCheckingWordBoundary(&out, strings.Join(base[consumed:from], ""))
		textIsSeparate := appendCheckingWordBoundary(&out, text)
		clean = clean && ok && unchangedIsSeparate && textIsSeparate
		consumed = to
		ours, theirs = ours[ourCount:], theirs[theirCount:]
	}
	tailIsSeparate := appendCheckingWordBoundary(&out, strings.Join(base[consumed:], ""))
	return out.String(), clean && tailIsSeparate
}

// findOverlapGroup returns the range of the first group of overlapping hunks, and how many each side has in it.
func findOverlapGroup(ours, theirs []hunk) (from, to, ourCount, theirCount int) {
	if len(theirs) == 0 || len(ours) > 0 && ours[0].sortsBefore(theirs[0]) {
		from, to = ours[0].from, ours[0].to
		ourCount = 1
	} else {
		from, to = theirs[0].from, theirs[0].to
		theirCount = 1
	}
	overlaps := func(h hunk) bool { return h.from < to || from == to && h.to == to }
	for {
		switch {
		case ourCount < len(ours) && overlaps(ours[ourCount]):
			to = max(to, ours[ourCount].to)
			ourCount++
		case theirCount < len(theirs) && overlaps(theirs[theirCount]):
			to = max(to, theirs[theirCount].to)
			theirCount++
		default:
			return from, to, ourCount, theirCount
		}
	}
}

// appendCheckingWordBoundary appends text to out, and reports whether it did not join the preceding word.
func appendCheckingWordBoundary(out *strings.Builder, text string) bool {
	isSeparate := !joinsWords(out.String(), text)
	out.WriteString(text)
	return isSeparate
}

// joinsWords reports whether left followed by right forms a word that neither side wrote.
func joinsWords(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return isWordRune(last) && isWordRune(first)
}
