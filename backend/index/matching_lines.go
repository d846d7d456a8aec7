package index

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sidenote/backend/note"
)

const (
	maxPatternMatches = 5000 // in one note
	maxHighlightBytes = 100
)

// Line is a line of a note that matches a query. A long one is cut to the sentence around its first match.
type Line struct {
	Number  int      `json:"line"`
	Text    string   `json:"text"`
	Matches []string `json:"matches,omitempty"` // the substrings of Text to highlight
}

// Excerpts are the parts of a note that show why it matched.
type Excerpts struct {
	Snippet      Snippet
	Lines        []Line // in order
	HasMoreLines bool
}

// BuildExcerpts returns the snippet and the first maxLines matching lines of f, whose text on disk is text.
func (q *Query) BuildExcerpts(ctx context.Context, f *File, text string, maxLines int) (Excerpts, error) {
	excerpts := Excerpts{Snippet: q.BuildSnippet(text)}
	if maxLines == 0 && !q.hasConstrainedText {
		return excerpts, nil
	}
	whole := subject{file: f, isSegment: true, exact: text, folded: f.getPart(textPart)}
	if q.hasExtendedSyntax {
		var cancel context.CancelFunc
		ctx, cancel = withSearchTimeout(ctx)
		defer cancel()
		text = normalizeText(text)
	}
	if q.hasExtendedSyntax || int64(len(text)) != f.size { // otherwise the index has the same text, already folded
		whole = whole.newSegment(text, true)
	}
	whole.loader = q.newLoader(ctx, func(*File) string { return text })
	finder := lineFinder{limit: maxLines + 1}
	finder.addMarks(q.root, whole, 1)
	lines := finder.buildLines(text)
	if q.hasConstrainedText && len(lines) > 0 {
		isInBody := func(line Line) bool { return line.Number >= excerpts.Snippet.Line }
		best := lines[max(slices.IndexFunc(lines, isInBody), 0)]
		excerpts.Snippet = Snippet{best.Text, best.Number, best.Matches}
	}
	excerpts.Lines = lines[:min(len(lines), maxLines)]
	excerpts.HasMoreLines = len(lines) > maxLines
	return excerpts, whole.loader.err
}

// A lineFinder collects the lines on which the conditions that are not negated match.
type lineFinder struct {
	limit int // on the lines that each condition adds
	marks []mark
}

// A mark is a match in a line, or the line as a whole if its range is empty.
type mark struct {
	lineNumber  int
	start, end  int    // from the start of the line
	isFolded    bool   // the range is in the folded line
	replacement string // shown in place of the line
}

// addMarks adds the matches of c in s, a segment of whole lines that starts on lineNumber.
func (f *lineFinder) addMarks(c condition, s subject, lineNumber int) {
	switch c := c.(type) {
	case allOf:
		for _, operand := range c {
			f.addMarks(operand, s, lineNumber)
		}
	case anyOf:
		f.addMarks(allOf(c), s, lineNumber)
	case *term:
		f.addTermMarks(c, s, lineNumber)
	case *patternTerm:
		f.addPatternMarks(c, s, lineNumber)
	case *scope:
		f.addScopeMarks(c, s, lineNumber)
	case *property:
		f.addPropertyMarks(c, s)
	}
}

// A lineCursor converts ascending offsets of a text to lines.
type lineCursor struct {
	text          string
	offset        int
	number, start int // of the line that has offset
}

func (c *lineCursor) advanceTo(offset int) {
	skipped := c.text[c.offset:offset]
	if count := strings.Count(skipped, "\n"); count > 0 {
		c.number += count
		c.start = c.offset + strings.LastIndexByte(skipped, '\n') + 1
	}
	c.offset = offset
}

func (f *lineFinder) addTermMarks(t *term, s subject, lineNumber int) {
	word := t.needle
	if t.field == tagField {
		word = newNeedle("#" + t.text)
	} else if !t.field.isText() || t.text == "" {
		return
	}
	cursor := lineCursor{text: s.folded, number: lineNumber}
	for from, count := 0, 0; count < f.limit; {
		n := word.index(s.folded[from:])
		if n < 0 {
			return
		}
		cursor.advanceTo(from + n)
		line, _, _ := strings.Cut(s.folded[cursor.start:], "\n")
		if t.field != tagField || t.matches(s.newSegment(line, false)) {
			start := cursor.offset - cursor.start
			f.marks = append(f.marks, mark{cursor.number, start, start + len(word.text), true, ""})
			count++
		}
		from = cursor.start + len(line)
	}
}

func (f *lineFinder) addPatternMarks(t *patternTerm, s subject, lineNumber int) {
	if !t.field.isText() || s.loader.getError() != nil {
		return
	}
	var matches [][]int
	matches, s.loader.err = t.pattern.FindAll(s.exact, maxPatternMatches)
	cursor := lineCursor{text: s.exact, number: lineNumber}
	for _, match := range matches {
		cursor.advanceTo(match[0])
		f.marks = append(f.marks, mark{cursor.number, match[0] - cursor.start, match[1] - cursor.start, false, ""})
	}
}

func (f *lineFinder) addScopeMarks(c *scope, s subject, lineNumber int) {
	cursor := lineCursor{text: s.exact, number: lineNumber}
	count := 0
	for span := range c.findMatchingSpans(s, s.exact, true) {
		segment := s.exact[span.Start:span.End]
		cursor.advanceTo(span.End - len(strings.TrimLeft(segment, "\n")))
		markCount := len(f.marks)
		f.addMarks(c.operand, s.newSegment(s.exact[cursor.start:span.End], true), cursor.number)
		if len(f.marks) == markCount || c.taskStatus != "" {
			f.marks = append(f.marks, mark{lineNumber: cursor.number})
		}
		count++
		if count == f.limit {
			return
		}
	}
}

// addPropertyMarks shows a matching property on its first line, with all its values.
func (f *lineFinder) addPropertyMarks(c *property, s subject) {
	frontmatter := note.ParseFrontmatter(s.exact)
	lines := strings.Split(s.exact[:frontmatter.Body], "\n")
	for _, p := range frontmatter.Properties {
		if !c.matchesProperty(s, p) {
			continue
		}
		i := slices.IndexFunc(lines, func(line string) bool {
			key, _, _ := strings.Cut(line, ":")
			return strings.Trim(key, " \t\"'{") == p.Key
		})
		replacement := flattenLines(p.Key + ": " + strings.Join(p.Values(), ", "))
		f.marks = append(f.marks, mark{lineNumber: max(i, 0) + 1, replacement: replacement})
	}
}

// buildLines returns the first limit marked lines of text.
func (f *lineFinder) buildLines(text string) (lines []Line) {
	slices.SortStableFunc(f.marks, func(a, b mark) int { return a.lineNumber - b.lineNumber })
	marks := f.marks
	lineNumber := 0
	for line := range strings.Lines(text) {
		lineNumber++
		if len(marks) == 0 || len(lines) == f.limit {
			break
		}
		count := 0
		for count < len(marks) && marks[count].lineNumber == lineNumber {
			count++
		}
		if count > 0 {
			lines = append(lines, buildLine(strings.TrimRight(line, "\r\n"), marks[:count]))
		}
		marks = marks[count:]
	}
	return lines
}

func buildLine(text string, marks []mark) Line {
	line := Line{Number: marks[0].lineNumber}
	firstOffset := len(text)
	replacement := ""
	foldingShiftsOffsets := len(note.AppendFold(make([]byte, 0, 512), text)) != len(text)
	for _, m := range marks {
		replacement = cmp.Or(replacement, m.replacement)
		if m.isFolded && foldingShiftsOffsets {
			m.start = unfoldOffset(text, m.start)
			m.end = unfoldOffset(text, m.end)
		}
		m.start = findRuneStart(text, m.start)
		end := findRuneStart(text, min(m.end, m.start+maxHighlightBytes))
		if m.start >= end {
			continue
		}
		firstOffset = min(firstOffset, m.start)
		if match := text[m.start:end]; !slices.Contains(line.Matches, match) {
			line.Matches = append(line.Matches, match)
		}
	}
	if line.Matches == nil || replacement != "" {
		firstOffset = 0
	}
	line.Text = note.ExtractExcerpt(cmp.Or(replacement, text), firstOffset)
	isCutOff := func(match string) bool { return !strings.Contains(line.Text, match) }
	line.Matches = slices.DeleteFunc(line.Matches, isCutOff)
	return line
}
