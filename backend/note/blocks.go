package note

import (
	"cmp"
	"iter"
	"strings"
)

// A block is a heading or a run of text lines. Inline code cannot reach past its end.
type block struct {
	start, end int
	level      int  // of a heading; 0 for other text
	isBase     bool // the content of a fence named base, which is YAML
}

// iterateBlocks yields the blocks of text from the offset from on, skipping code and blank lines.
func iterateBlocks(text string, from int) iter.Seq[block] {
	return func(yield func(block) bool) {
		var current block
		var openFence fence
		var indented indentedCode
		canUnderline := false
		flush := func() bool {
			b := current
			current = block{}
			canUnderline = false
			return b.end == b.start || yield(b)
		}
		for start, end := from, 0; start < len(text); start = end {
			var line string
			line, end = readLine(text, start)
			p := parseLinePrefix(line)
			if openFence.consumeLine(p) {
				if openFence.isBase && openFence.length > 0 {
					current = block{start: cmp.Or(current.start, start), end: end, isBase: true}
				}
				continue
			}
			if current.isBase && !flush() {
				return
			}
			if indented.consumeLine(p, current.end > current.start) {
				openFence = fence{}
				continue
			}
			openFence = parseFenceOpening(p)
			if openFence.length > 0 || p.rest == "" {
				if !flush() {
					return
				}
				continue
			}
			isTopLevel := p.quoteDepth == 0 && !p.isListItem && p.indent < 4
			if level := getUnderlineLevel(p.rest); level > 0 && isTopLevel && canUnderline {
				current.level = level
				current.end = end
				if !flush() {
					return
				}
				continue
			}
			level := getHeadingLevel(p.rest)
			if (level > 0 || p.isListItem || p.rest[0] == '|') && !flush() {
				return
			}
			canUnderline = current.end == current.start && isTopLevel && p.rest[0] != '|' &&
				getUnderlineLevel(p.rest) == 0
			if current.end == current.start {
				current.start = start
			}
			current.end = end
			if level > 0 && isTopLevel {
				current.level = level
			}
			if level > 0 && !flush() {
				return
			}
		}
		flush()
	}
}

// readLine returns the line at start without its line ending, and the offset of the next line.
func readLine(text string, start int) (line string, next int) {
	n := strings.IndexByte(text[start:], '\n')
	if n < 0 {
		return strings.TrimSuffix(text[start:], "\r"), len(text)
	}
	return strings.TrimSuffix(text[start:start+n], "\r"), start + n + 1
}

// A linePrefix is the indentation, quote marks and list markers that begin a line.
type linePrefix struct {
	indent      int // the column of the first list marker, or else of rest
	column      int // the column of rest
	quoteDepth  int
	quoteColumn int // the column after the last quote mark and its space
	isListItem  bool
	rest        string
}

func parseLinePrefix(line string) (p linePrefix) {
	for line != "" {
		n := 1
		switch line[0] {
		case ' ':
		case '\t':
			p.column += 3 - p.column%4
		case '>':
			p.quoteDepth++
			p.quoteColumn = p.column + 2
		default:
			n = measureListMarker(line)
			if n == 0 {
				p.rest = line
				return p
			}
			p.isListItem = true
		}
		p.column += n
		line = line[n:]
		if !p.isListItem {
			p.indent = p.column
		}
	}
	return p
}

// measureListMarker returns the length of the bullet or number that begins line, or 0.
func measureListMarker(line string) int {
	n := 0
	for n < len(line) && n < 9 && '0' <= line[n] && line[n] <= '9' {
		n++
	}
	if n+1 >= len(line) || line[n+1] != ' ' && line[n+1] != '\t' {
		return 0
	}
	if c := line[n]; n > 0 && (c == '.' || c == ')') || n == 0 && (c == '-' || c == '*' || c == '+') {
		return n + 1
	}
	return 0
}

// indentedCode tracks the state that decides whether a line belongs to an indented code block.
type indentedCode struct {
	itemColumn int // the content column of the last list item or footnote; 0 outside a list
	isOpen     bool
}

// consumeLine reports whether the line with prefix p is indented code. Unlike in CommonMark, a list item or a
// fence never starts such a block, because outliners indent them under headings.
func (c *indentedCode) consumeLine(p linePrefix, inParagraph bool) bool {
	if p.rest == "" && !p.isListItem {
		c.isOpen = false
		return false
	}
	isIndented := !inParagraph && p.indent >= max(c.itemColumn, p.quoteColumn)+4
	c.isOpen = isIndented && (c.isOpen || !p.isListItem && parseFenceOpening(p).length == 0)
	switch {
	case c.isOpen:
	case p.isListItem:
		c.itemColumn = p.column
	case strings.HasPrefix(p.rest, "[^") && strings.Contains(p.rest, "]:"):
		c.itemColumn = p.column + 4
	case p.indent <= p.quoteColumn && (!inParagraph || getHeadingLevel(p.rest) > 0):
		c.itemColumn = 0
	}
	return c.isOpen
}

// A fence is an open fenced code block. The zero value means none.
type fence struct {
	linePrefix
	marker byte
	length int
	isBase bool
}

func parseFenceOpening(p linePrefix) fence {
	if p.rest == "" || p.rest[0] != '`' && p.rest[0] != '~' {
		return fence{}
	}
	marker := p.rest[0]
	n := countRun(p.rest, marker)
	if n < 3 || marker == '`' && strings.Contains(p.rest[n:], "`") {
		return fence{}
	}
	return fence{p, marker, n, strings.TrimSpace(p.rest[n:]) == "base"}
}

// consumeLine reports whether the line with prefix p belongs to the fence. The fence ends
// at its closing line, or where the enclosing quote or list item ends.
func (f *fence) consumeLine(p linePrefix) bool {
	if f.length == 0 {
		return false
	}
	n := countRun(p.rest, f.marker)
	atSameLevel := !p.isListItem && p.quoteDepth == f.quoteDepth && p.column < f.column+4
	if n >= f.length && atSameLevel && strings.TrimSpace(p.rest[n:]) == "" {
		*f = fence{}
		return true
	}
	return p.quoteDepth >= f.quoteDepth && (!f.isListItem || p.rest == "" || p.indent > f.indent)
}

func countRun(s string, c byte) int {
	n := 0
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

func getHeadingLevel(line string) int {
	if n := countRun(line, '#'); n <= 6 && (n == len(line) || line[n] == ' ' || line[n] == '\t') {
		return n
	}
	return 0
}

// getUnderlineLevel returns the level of the setext heading that line underlines, or 0.
func getUnderlineLevel(line string) int {
	level := strings.IndexByte("=-", line[0]) + 1
	if n := countRun(line, line[0]); n < 2 || strings.TrimSpace(line[n:]) != "" {
		return 0
	}
	return level
}

// getHeadingText returns the text of the heading b, without its # markers.
func (b block) getHeadingText(text string) string {
	line, _ := readLine(text, b.start)
	line = strings.TrimSpace(line)
	line = line[getHeadingLevel(line):]
	if trimmed := strings.TrimRight(line, "#"); strings.HasSuffix(trimmed, " ") {
		line = trimmed
	}
	return strings.TrimSpace(line)
}
