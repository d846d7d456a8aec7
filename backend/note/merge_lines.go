package note

import (
	"regexp"
	"slices"
	"strings"
)

// itemMarker matches the parts of a list item or numbered heading that change while the item stays the same.
var itemMarker = regexp.MustCompile(`^[ \t>#]*(?:(?:\d+|[a-zA-Z]|[ivx]+)[.)]|[-*+])[ \t]+(?:\[.\][ \t])?`)

func stripMarkers(lines []string) []string {
	stripped := make([]string, len(lines))
	for i, line := range lines {
		stripped[i] = line[len(itemMarker.FindString(line)):]
	}
	return stripped
}

// diffLines returns the hunks that turn the lines a into b, in order. They may touch. A hunk that is not
// atomic holds one line and its edited form, or lines that were split, joined or rewritten in place.
func diffLines(a, b []string) []hunk {
	a, b, offset := trimCommon(a, b)
	if len(a) == 0 || len(b) == 0 {
		return appendAtomic(nil, a, b, offset)
	}
	matcher := newLineMatcher(a, b)
	changes := matcher.findChanges()
	return shiftHunks(matcher.refineChanges(changes), offset)
}

// appendAtomic appends the diff of lines that have no counterpart unless they are equal.
func appendAtomic(hunks []hunk, a, b []string, offset int) []hunk {
	for _, h := range shiftHunks(diffTokens(a, b), offset) {
		h.atomic = true
		hunks = append(hunks, h)
	}
	return hunks
}

// A lineChange replaces the lines a[from.a:to.a] with b[from.b:to.b].
type lineChange struct {
	from, to   tokenMatch
	markerOnly bool // one line, whose itemMarker changed
}

// findChanges aligns lines by their text without itemMarker, so that renumbering does not misalign a list.
func (m *lineMatcher) findChanges() (changes []lineChange) {
	var next tokenMatch
	advanceTo := func(index int) {
		for ; next.a < index; next = next.getSuccessor() {
			if m.old.lines[next.a] != m.new.lines[next.b] {
				changes = append(changes, lineChange{next, next.getSuccessor(), true})
			}
		}
	}
	end := tokenMatch{len(m.old.lines), len(m.new.lines)}
	for _, anchor := range append(findUniqueMatches(m.old.keys, m.new.keys), end) {
		// Between anchors, keys may repeat. Markers then tell lines apart, unless ignoring them matches more lines.
		hunks := diffTokens(m.old.lines[next.a:anchor.a], m.new.lines[next.b:anchor.b])
		byKey := diffTokens(m.old.keys[next.a:anchor.a], m.new.keys[next.b:anchor.b])
		if countRemoved(byKey) < countRemoved(hunks) {
			hunks = byKey
		}
		for _, h := range shiftHunks(hunks, next.a) {
			advanceTo(h.from)
			to := tokenMatch{h.to, next.b + len(h.replacement)}
			changes = append(changes, lineChange{from: next, to: to})
			next = to
		}
		advanceTo(min(anchor.a+1, end.a))
	}
	return changes
}

func countRemoved(hunks []hunk) (count int) {
	for _, h := range hunks {
		count += h.to - h.from
	}
	return count
}

// refineChanges splits changes into hunks at the lines that have a counterpart.
func (m *lineMatcher) refineChanges(changes []lineChange) (hunks []hunk) {
	m.indexWords(changes)
	var unaligned *lineChange // consecutive changes whose lines are to be paired by similarity
	flush := func() {
		if unaligned != nil {
			hunks = m.appendPairs(hunks, *unaligned, m.findSimilarPairs(*unaligned), true)
		}
		unaligned = nil
	}
	for _, c := range changes {
		switch {
		case c.markerOnly || m.isEditedInPlace(c):
			flush()
			hunks = m.appendPairs(hunks, c, m.findPositionalPairs(c), false)
		case m.isReflowed(c):
			flush()
			hunks = append(hunks, hunk{from: c.from.a, to: c.to.a, replacement: m.new.lines[c.from.b:c.to.b]})
		case unaligned != nil && isAllWhitespace(m.old.lines[unaligned.to.a:c.from.a]):
			unaligned.to = c.to // any blank line matches any other, so it is no evidence of alignment
		default:
			flush()
			unaligned = &c
		}
	}
	flush()
	return hunks
}

// appendPairs appends a hunk for each of pairs, and hunks for the lines of c between them, which may be atomic.
func (m *lineMatcher) appendPairs(hunks []hunk, c lineChange, pairs []tokenMatch, atomic bool) []hunk {
	next := c.from
	for _, pair := range append(pairs, c.to) {
		oldLines, newLines := m.old.lines[next.a:pair.a], m.new.lines[next.b:pair.b]
		if atomic {
			hunks = appendAtomic(hunks, oldLines, newLines, next.a)
		} else if len(oldLines) > 0 {
			hunks = append(hunks, hunk{from: next.a, to: pair.a, replacement: newLines})
		}
		if pair != c.to {
			hunks = append(hunks, hunk{from: pair.a, to: pair.a + 1, replacement: m.new.lines[pair.b : pair.b+1]})
		}
		next = pair.getSuccessor()
	}
	return hunks
}

// diffWords returns the words of lines, and lineHunks as hunks of those words. Words match only within one hunk.
func diffWords(lines []string, lineHunks []hunk) (words []string, hunks []hunk) {
	consumed := 0
	for _, h := range lineHunks {
		words = append(words, splitWords(strings.Join(lines[consumed:h.from], ""))...)
		oldWords := splitWords(strings.Join(lines[h.from:h.to], ""))
		newWords := splitWords(strings.Join(h.replacement, ""))
		hunks = append(hunks, shiftHunks(diffTokens(oldWords, newWords), len(words))...)
		words = append(words, oldWords...)
		consumed = h.to
	}
	words = append(words, splitWords(strings.Join(lines[consumed:], ""))...)
	return words, joinPhrases(words, hunks)
}

// attachChildren extends each of hunks that inserts indented lines over their parent line, if one of others
// removes that line. The two then conflict; otherwise the children would pass to the item above.
func attachChildren(lines []string, hunks, others []hunk) (attached []hunk) {
	measureIndent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	removalEnds := map[int]bool{}
	for _, h := range others {
		if h.atomic && h.from < h.to {
			removalEnds[h.to] = true
		}
	}
	for _, h := range hunks {
		overlapsPrevious := len(attached) > 0 && attached[len(attached)-1].to == h.from
		if h.from == h.to && removalEnds[h.from] && !overlapsPrevious &&
			measureIndent(h.replacement[0]) > measureIndent(lines[h.from-1]) {
			h.from--
			h.replacement = slices.Concat(lines[h.from:h.to], h.replacement)
		}
		attached = append(attached, h)
	}
	return attached
}
