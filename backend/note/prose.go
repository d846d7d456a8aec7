package note

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// IterateProse yields the start and end of each run of text, within one line, where a link can be inserted.
// It skips the frontmatter, headings, code, formulas, comments, links, brackets, tags, block IDs, HTML tags, URLs,
// e-mail addresses and the keys of inline fields.
func IterateProse(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		s := proseScanner{text: text, line: 1}
		for b := range iterateBlocks(text, ParseFrontmatter(text).Body) {
			line, _ := readLine(text, b.start)
			blockText := text[:b.end]
			_, isDefinition := parseLinkDefinition(blockText, b.start)
			isProse := !isDefinition && !b.isBase && b.level == 0 && getHeadingLevel(parseLinePrefix(line).rest) == 0
			s.lastBacktickRuns = nil
			s.bracketDepth = 0
			start := max(b.start, s.scanned)
			for i := start; i < b.end; {
				next := s.skipMarkup(blockText, i)
				if next == i {
					i++
					continue
				}
				if start < i && isProse && !yield(start, i) {
					return
				}
				start, i = next, next
			}
			if start < b.end && isProse && !yield(start, b.end) {
				return
			}
			s.scanned = start
		}
	}
}

// A proseScanner follows the rules of scanner.scanInline, and also tracks the text that is neither markup nor prose.
type proseScanner struct {
	scanner
	bracketDepth   int
	addressEnd     int // of the last URL, e-mail address, tag, block ID or field key
	checkedWordEnd int // keeps the search for addresses linear
}

// skipMarkup returns the offset after the markup or the line ending that starts at text[i], or i if there is none.
func (s *proseScanner) skipMarkup(text string, i int) int {
	switch text[i] {
	case '\n', '\r':
		return i + 1
	case '\\':
		s.markAddress(skipAddress(text, i))
		_, size := utf8.DecodeRuneInString(text[i+1:])
		return i + 1 + size
	case '`':
		return s.skipCodeSpan(text, i)
	case '$':
		return s.skipFormula(text, i)
	case '%':
		s.scanComment(i)
	case '<':
		s.scanComment(i)
		if strings.HasPrefix(text[i:], "</") {
			return skipHTMLName(text, i+2)
		}
		return s.scanHTMLTag(text, i)
	case '[', ']':
		return s.skipBracket(text, i)
	case '#':
		s.markAddress(i + 1 + len(parseTag(text, i)))
	case '^', '@':
		if i >= s.addressEnd {
			s.markAddress(skipAddress(text, i))
		}
	default:
		s.checkWord(text, i)
	}
	if i < max(s.commentEnd, s.addressEnd) || s.bracketDepth > 0 {
		return i + 1
	}
	return i
}

func (s *proseScanner) markAddress(end int) { s.addressEnd = max(s.addressEnd, end) }

// skipBracket returns the offset after the bracket at text[i], or after the wikilink or the destination next to it.
func (s *proseScanner) skipBracket(text string, i int) int {
	var after int
	if text[i] == '[' {
		_, after = parseWikilink(text, i)
		if after == 0 {
			s.bracketDepth++
		}
	} else if s.bracketDepth > 0 {
		s.bracketDepth--
		_, after = parseInlineLink(text, i+1)
	}
	return max(after, i+1)
}

// checkWord marks the word that starts at text[i] if it is a URL, an e-mail address or the key of an inline field.
func (s *proseScanner) checkWord(text string, i int) {
	if i < max(s.checkedWordEnd, s.addressEnd) || !isASCIILetter(text[i]) {
		return
	}
	s.checkedWordEnd = skipAddress(text, i)
	word := text[i:s.checkedWordEnd]
	if strings.Contains(word, "://") || strings.HasPrefix(word, "www.") {
		s.markAddress(skipURL(text, i))
	} else if strings.Contains(word, "@") || strings.HasSuffix(word, "::") {
		s.markAddress(s.checkedWordEnd)
	}
}

// skipAddress returns the offset after text[start] and the ASCII letters, digits and URL punctuation that follow it.
func skipAddress(text string, start int) int {
	i := start + 1
	for i < len(text) && (isASCIILetter(text[i]) || strings.IndexByte("0123456789-_.:/@+", text[i]) >= 0) {
		i++
	}
	return i
}

func skipURL(text string, start int) int {
	length := strings.IndexAny(text[start:], " \t\r\n<>)，。")
	if length < 0 {
		return len(text)
	}
	return start + length
}

// InsertLink makes text[start:end], which is prose, a wikilink to target that displays the same words.
func InsertLink(text string, start, end int, target string) (string, error) {
	inner := target
	if label := text[start:end]; label != target {
		separator := "|"
		if isInTable(text, start) {
			separator = `\|`
		}
		inner += separator + label
	}
	linked := text[:start] + "[[" + inner + "]]" + text[end:]
	isInserted := func(l Link) bool { return l.start == start+len("[[") && l.Target == target }
	if !slices.ContainsFunc(Parse(linked).Links, isInserted) {
		return "", errors.New("a wikilink cannot hold this note's name; rename it without # [ ] or |")
	}
	return linked, nil
}

// isInTable reports whether the line at offset is in a run of lines with a pipe that includes a delimiter row.
func isInTable(text string, offset int) bool {
	isTable, hasReachedOffset := false, false
	for start := 0; start < len(text); {
		line, next := readLine(text, start)
		if !strings.Contains(line, "|") {
			if hasReachedOffset {
				break
			}
			isTable = false
		} else if strings.Contains(line, "-") && strings.Trim(line, "|-:> \t") == "" {
			isTable = true
		}
		if start <= offset && offset < next {
			if !strings.Contains(line, "|") {
				return false
			}
			hasReachedOffset = true
		}
		start = next
	}
	return isTable
}
