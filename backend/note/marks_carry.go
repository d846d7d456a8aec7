package note

import (
	"slices"
	"sort"
	"strings"
)

// A textEdit replaces the bytes from..to of a text with replacement.
type textEdit struct {
	from, to    int
	replacement string
}

// RebaseMarks maps marks on before to after, across an untracked edit. An edit inside a mark removes it for that
// line only, since reverting part of a line is meaningless. Deleted lines stay marked unless they are reinserted.
func RebaseMarks(marks []Mark, before, after string) []Mark {
	if len(marks) == 0 || RevertMarks(before, marks) == after {
		return nil
	}
	// With a newline appended, a last line that lacks one needs no special case.
	before, after = before+"\n", after+"\n"
	edits := listEdits(before, after)
	marks = splitEditedMarks(before, marks, edits)

	var rebased []Mark
	shift := 0
	for _, m := range marks {
		for len(edits) > 0 && edits[0].isBeforeMark(before, m) {
			shift += len(edits[0].replacement) - (edits[0].to - edits[0].from)
			edits = edits[1:]
		}
		switch {
		case len(edits) == 0 || !edits[0].conflictsWithMark(before, m):
			rebased = appendMark(rebased, after, Mark{m.From + shift, m.To + shift, m.Old})
		case m.From == m.To && strings.HasSuffix(m.Old, "\n") && !edits[0].reinsertsDeletion(m):
			rebased = appendMark(rebased, after, moveDeletion(m, edits[0].from+shift, edits[0].replacement, after))
		}
	}
	return trimFinalNewline(rebased, len(after)-1)
}

func listEdits(before, after string) (edits []textEdit) {
	shift := 0
	for _, m := range ComputeMarks(before, after) {
		from := m.From - shift
		edits = append(edits, textEdit{from, from + len(m.Old), after[m.From:m.To]})
		shift += m.To - m.From - len(m.Old)
	}
	return edits
}

func isLineStart(text string, offset int) bool { return offset == 0 || text[offset-1] == '\n' }

// coversWholeLines reports whether m replaces whole lines of text with whole lines.
func (m Mark) coversWholeLines(text string) bool {
	return isLineStart(text, m.From) && isLineStart(text, m.To) && (m.Old == "" || strings.HasSuffix(m.Old, "\n"))
}

// reinsertsDeletion reports whether e inserts the text that m deleted.
func (e textEdit) reinsertsDeletion(m Mark) bool {
	touchesDeletion := m.From == m.To && e.from <= m.From && m.From <= e.to
	return touchesDeletion && strings.Contains(e.replacement, strings.TrimSpace(m.Old))
}

// conflictsWithMark reports whether e overlaps m, reinserts it, or adds text to the start of a line that m added.
func (e textEdit) conflictsWithMark(text string, m Mark) bool {
	endsLine := strings.HasSuffix(e.replacement, "\n") || e.replacement == "" && isLineStart(text, e.from)
	joinsAddedLine := e.to == m.From && m.From < m.To && m.coversWholeLines(text) && !endsLine
	return e.from < m.To && m.From < e.to || e.reinsertsDeletion(m) || joinsAddedLine
}

// isBeforeMark reports whether e only shifts m. Text inserted at a deletion goes after it.
func (e textEdit) isBeforeMark(text string, m Mark) bool {
	return e.to <= m.From && e.from < m.To && !e.conflictsWithMark(text, m)
}

// moveDeletion moves the deleted lines m to a line start in text, after replacement overwrote their position at offset.
func moveDeletion(m Mark, offset int, replacement, text string) Mark {
	offset += strings.LastIndexByte(replacement, '\n') + 1
	if !isLineStart(text, offset) {
		m.Old = "\n" + m.Old
	}
	return Mark{offset, offset, m.Old}
}

// appendMark appends m to the marks on text, and joins adjacent marks that cover whole lines.
func appendMark(marks []Mark, text string, m Mark) []Mark {
	last := len(marks) - 1
	if last < 0 || marks[last].To != m.From || !marks[last].coversWholeLines(text) || !m.coversWholeLines(text) {
		return append(marks, m)
	}
	marks[last].To = m.To
	marks[last].Old += m.Old
	return marks
}

// trimFinalNewline rewrites marks that include the newline appended to a text of the given length.
func trimFinalNewline(marks []Mark, length int) []Mark {
	if len(marks) == 0 || marks[len(marks)-1].To <= length {
		return marks
	}
	m := marks[len(marks)-1]
	marks = marks[:len(marks)-1]
	for len(marks) > 0 && marks[len(marks)-1].To == m.From {
		previous := marks[len(marks)-1]
		m = Mark{previous.From, m.To, previous.Old + m.Old}
		marks = marks[:len(marks)-1]
	}
	if m.From > 0 && (m.From == m.To || m.Old == "") {
		m.From-- // the mark covers the preceding newline instead of its own
		m.Old = "\n" + m.Old
	}
	return append(marks, Mark{m.From, length, strings.TrimSuffix(m.Old, "\n")})
}

// splitEditedMarks splits by line each mark on text that spans lines and that one of edits touches.
// Marks that share a line with it are recomputed too.
func splitEditedMarks(text string, marks []Mark, edits []textEdit) (split []Mark) {
	needsSplit := func(m Mark) bool {
		i := sort.Search(len(edits), func(i int) bool { return edits[i].to >= m.From })
		spansLines := strings.Contains(m.Old, "\n") || strings.Contains(text[m.From:m.To], "\n")
		return spansLines && i < len(edits) && edits[i].from <= m.To
	}
	for len(marks) > 0 {
		if m := marks[0]; m.coversWholeLines(text) {
			if m.From < m.To && needsSplit(m) {
				split = appendLineMarks(split, m.From, splitLines(m.Old), splitLines(text[m.From:m.To]), false)
			} else {
				split = append(split, m)
			}
			marks = marks[1:]
			continue
		}
		from := strings.LastIndexByte(text[:marks[0].From], '\n') + 1
		to := from
		count := 0
		for count == 0 || count < len(marks) && marks[count].From < to {
			if m := marks[count]; m.To >= to {
				to = m.To + strings.IndexByte(text[m.To:], '\n') + 1
			}
			count++
		}
		group := marks[:count]
		marks = marks[count:]
		if slices.ContainsFunc(group, needsSplit) {
			oldText := RevertMarks(text[from:to], shiftMarks(group, -from))
			group = shiftMarks(compareByLine(oldText, text[from:to]), from)
		}
		split = append(split, group...)
	}
	return split
}

func shiftMarks(marks []Mark, delta int) []Mark {
	shifted := make([]Mark, len(marks))
	for i, m := range marks {
		shifted[i] = Mark{m.From + delta, m.To + delta, m.Old}
	}
	return shifted
}

// compareByLine is ComputeMarks with marks that each lie within a line, delete a line or add a line.
func compareByLine(before, after string) (marks []Mark) {
	lines := splitLines(before)
	walkHunks(lines, diffLines(lines, splitLines(after)), 0, func(offset int, h hunk, _, _ string) {
		paired := !h.atomic && h.to-h.from == len(h.replacement)
		marks = appendLineMarks(marks, offset, lines[h.from:h.to], h.replacement, paired)
	})
	return marks
}

// appendLineMarks marks newLines, which start at offset and replace oldLines. Unless lines are paired by position,
// each is marked as deleted or added, so that ending the mark of an added line accepts no deletion.
func appendLineMarks(marks []Mark, offset int, oldLines, newLines []string, paired bool) []Mark {
	for i := range max(len(oldLines), len(newLines)) {
		if paired && strings.TrimSpace(newLines[i]) != "" {
			marks = appendWordMarks(marks, offset, oldLines[i], newLines[i])
			offset += len(newLines[i])
			continue
		}
		if i < len(oldLines) {
			marks = append(marks, Mark{offset, offset, oldLines[i]})
		}
		if i < len(newLines) {
			marks = append(marks, Mark{offset, offset + len(newLines[i]), ""})
			offset += len(newLines[i])
		}
	}
	return marks
}
