package note

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner collects links and tags in one pass. A full Markdown parser is
// over ten times slower, and is used only as the tests' oracle.
type scanner struct {
	text    string
	links   []Link
	tags    []string
	anchors []byte // in the form of Anchors
	// onTag, if not nil, receives each inline tag and the offset after its #.
	onTag func(tag string, offset int)

	line, countedOffset int // line is the line number of text[countedOffset]
	commentEnd          int
	scanned             int  // a formula or a <style> element may end after the block in which it starts
	noHTMLEnd           bool // the rest of text has no -->

	// lastBacktickRuns maps a length to the offset of the block's last backtick run of that length.
	// It is nil until a run is found to be unclosed.
	lastBacktickRuns map[int]int
}

var isSyntaxByte = [256]bool{
	'\\': true, '`': true, '[': true, ']': true, '#': true, '%': true, '<': true, '$': true, '^': true,
}

func (s *scanner) scanBlock(b block) {
	start := max(b.start, s.scanned)
	switch {
	case start >= b.end:
		return
	case b.isBase:
		s.scanBase(start, b.end)
		return
	case b.level > 0:
		s.addAnchor(hashHeading(b.getHeadingText(s.text)))
	}
	s.scanInline(start, b.end)
}

// scanInline scans text[i:end], which is one block of the body.
func (s *scanner) scanInline(i, end int) {
	text := s.text[:end]
	s.lastBacktickRuns = nil
	brackets := 0
	if l, ok := parseLinkDefinition(text, i); ok {
		i = s.scanDefinitions(text, l)
	}
	for i < end {
		if !isSyntaxByte[text[i]] {
			i++
			continue
		}
		next := i + 1
		switch text[i] {
		case '\\':
			next++
		case '`':
			next = s.skipCodeSpan(text, i)
		case '[':
			if l, after := parseWikilink(text, i); after > 0 {
				s.addLink(l)
				next = after
			} else {
				brackets++
			}
		case ']':
			if brackets == 0 {
				break
			}
			brackets--
			if l, after := parseInlineLink(text, i+1); after > 0 {
				s.addLink(l)
				next = after
			}
		case '#':
			if tag := parseTag(text, i); tag != "" && i >= s.commentEnd {
				s.addTag(tag, i+1)
			}
		case '$':
			next = s.skipFormula(text, i)
		case '^':
			if id := getBlockID(text, i); id != "" {
				s.addAnchor(hashBlockID(id))
			}
		case '<':
			s.scanComment(i)
			next = s.scanHTMLTag(text, i)
		default:
			s.scanComment(i)
		}
		i = next
	}
	s.scanned = i
}

// skipFormula returns the offset after the formula that opens at text[start], or after its dollar signs if it
// is not closed. A formula ends on its line, except that $$ at the start of a line reaches to a blank line.
func (s *scanner) skipFormula(text string, start int) int {
	delimiter := "$"
	source := text
	if strings.HasPrefix(text[start:], "$$") {
		delimiter = "$$"
		source = s.text
	}
	contentStart := start + len(delimiter)
	contentEnd := contentStart
	for {
		n := strings.Index(source[contentEnd:], delimiter)
		if n < 0 {
			return contentStart
		}
		contentEnd += n
		if source[contentEnd-1] != '\\' {
			break
		}
		contentEnd++
	}
	content := source[contentStart:contentEnd]
	end := contentEnd + len(delimiter)
	isFormula := !strings.ContainsAny(content, "`\n")
	if delimiter == "$" {
		beforeDigit := end < len(source) && '0' <= source[end] && source[end] <= '9'
		afterDigit := start > 0 && '0' <= source[start-1] && source[start-1] <= '9'
		isPrice := beforeDigit || afterDigit && !isASCIILetter(content[0]) && strings.IndexByte(`\^_`, content[0]) < 0
		isFormula = isFormula && !isPrice && content == strings.TrimSpace(content)
	} else if strings.Contains(content, "\n") {
		isFormula = startsLine(source, start) && !containsBlankLine(content)
	}
	if !isFormula {
		return contentStart
	}
	return end
}

// startsLine reports whether only indentation, quote marks and list markers precede text[offset] on its line.
func startsLine(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t>-*+.)0123456789")
	return before == "" || before[len(before)-1] == '\n'
}

// containsBlankLine reports whether text has a blank line between two line ends.
func containsBlankLine(text string) bool {
	_, text, _ = strings.Cut(text, "\n")
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") && strings.Trim(line, " \t>\r\n") == "" {
			return true
		}
	}
	return false
}

// scanDefinitions adds first and the `[label]: destination` lines after it, and returns the offset of their end.
func (s *scanner) scanDefinitions(text string, first Link) (end int) {
	for l, ok := first, true; ok; l, ok = parseLinkDefinition(text, end) {
		s.addLink(l)
		_, end = readLine(text, l.end)
	}
	return end
}

func (s *scanner) addLink(l Link) {
	if l.Target == "" && l.Anchor == "" {
		return
	}
	s.line += strings.Count(s.text[s.countedOffset:l.start], "\n")
	s.countedOffset = l.start
	l.Line = s.line
	l.Hidden = l.Hidden || l.start < s.commentEnd
	s.links = append(s.links, l)
}

func (s *scanner) addTag(tag string, offset int) {
	s.tags = append(s.tags, tag)
	if s.onTag != nil {
		s.onTag(tag, offset)
	}
}

// scanComment records the end of a comment that opens at offset i. An unclosed comment is ordinary text.
func (s *scanner) scanComment(i int) {
	switch rest := s.text[i:]; {
	case i < s.commentEnd:
	case strings.HasPrefix(rest, "%%"):
		if n := strings.Index(rest[2:], "%%"); n >= 0 {
			s.commentEnd = i + n + 4
		}
	case strings.HasPrefix(rest, "<!--") && !s.noHTMLEnd:
		n := strings.Index(rest, "-->")
		s.commentEnd = i + n + 1
		s.noHTMLEnd = n < 0
	}
}

// skipCodeSpan returns the end of the code span at offset i, or of its opening backticks if it is unclosed.
func (s *scanner) skipCodeSpan(text string, i int) int {
	length := countRun(text[i:], '`')
	if s.lastBacktickRuns != nil && s.lastBacktickRuns[length] <= i {
		return i + length
	}
	for offset, n := findBacktickRun(text, i+length); n > 0; offset, n = findBacktickRun(text, offset+n) {
		if n == length {
			return offset + n
		}
	}
	s.lastBacktickRuns = map[int]int{}
	for offset, n := findBacktickRun(text, i+length); n > 0; offset, n = findBacktickRun(text, offset+n) {
		s.lastBacktickRuns[n] = offset
	}
	return i + length
}

func findBacktickRun(text string, from int) (offset, length int) {
	n := strings.IndexByte(text[from:], '`')
	if n < 0 {
		return 0, 0
	}
	return from + n, countRun(text[from+n:], '`')
}

// parseTag returns the tag whose # is at offset i, or "".
func parseTag(text string, i int) string {
	if before, _ := utf8.DecodeLastRuneInString(text[:i]); i > 0 && !unicode.IsSpace(before) {
		return ""
	}
	tag := text[i+1:]
	if n := strings.IndexFunc(tag, endsTag); n >= 0 {
		tag = tag[:n]
	}
	tag = strings.TrimRight(tag, "/")
	if strings.TrimFunc(tag, unicode.IsDigit) == "" {
		return ""
	}
	return tag
}

func endsTag(r rune) bool {
	const joiner = '\u200d' // inside emoji and Indic words
	isSkinTone := 0x1f3fb <= r && r <= 0x1f3ff
	return r != '_' && r != '-' && r != '/' && r != joiner && !isSkinTone &&
		!unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So)
}

// scanProperty adds the links in the frontmatter entry e. It scans the source, not the
// parsed value, so that a move can rewrite links even in invalid YAML.
func (s *scanner) scanProperty(e entry) {
	text := s.text[:e.end]
	if !strings.Contains(text[e.valueStart:], "[[") && !strings.Contains(text[e.valueStart:], "](") {
		return
	}
	head := strings.TrimLeft(text[e.valueStart:], " \t")
	verbatim := head[0] == '|' || head[0] == '>'
	var quote byte
	last := byte(':') // the last byte that is not white space
	var inComment, inLabel bool
	for i := e.valueStart; i < len(text); i++ {
		c := text[i]
		l, after := parseWikilink(text, i)
		if c == ']' && inLabel {
			l, after = parsePropertyDestination(text, i+1)
		}
		inLabel = after == 0 && (inLabel || c == '[')
		if after > 0 {
			l.Property = e.key
			l.Hidden = inComment
			l.Target = unescapeYAML(l.Target, quote)
			l.Anchor = unescapeYAML(l.Anchor, quote)
			l.quotings[0] = getYAMLQuoting(quote)
			s.addLink(l)
			i = after - 1
			last = ']'
			continue
		}
		switch {
		case verbatim:
		case inComment:
			inComment = c != '\n'
		case quote == '"' && c == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && strings.IndexByte(":-[,{", last) >= 0:
			quote = c
		case c == '#' && text[i-1] <= ' ':
			inComment = true
		}
		if c > ' ' {
			last = c
		}
	}
}

// parsePropertyDestination is parseInlineLink for YAML source, in which the quotes of a title may be escaped.
// It returns the offset after the destination, or 0.
func parsePropertyDestination(text string, start int) (Link, int) {
	if !strings.HasPrefix(text[start:], "(") {
		return Link{}, 0
	}
	l, after := parseDestination(text, skipSpace(text, start+1))
	next := skipSpace(text, after)
	if after == 0 || next == len(text) || strings.IndexByte(`)"'\`, text[next]) < 0 {
		return Link{}, 0
	}
	if omitPlaceholder(l.Target) == "" {
		return Link{}, after // a URL, a template placeholder or a fragment alone
	}
	return l, after
}
