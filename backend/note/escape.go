package note

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A quoting is the escape syntax of a string literal that contains a link.
type quoting byte

const (
	unquoted        quoting = iota
	doubleQuoted            // "a \" b": JSON, YAML and Bases expressions
	yamlSingle              // 'a '' b'
	backslashSingle         // 'a \' b': Bases expressions
)

// getYAMLQuoting returns the quoting of a YAML scalar delimited by quote, which is 0 for a plain scalar.
func getYAMLQuoting(quote byte) quoting {
	switch quote {
	case '"':
		return doubleQuoted
	case '\'':
		return yamlSingle
	}
	return unquoted
}

func (q quoting) escapeText(text string) string {
	switch q {
	case doubleQuoted:
		return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
	case backslashSingle:
		return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `'`, `\'`)
	case yamlSingle:
		return strings.ReplaceAll(text, "'", "''")
	}
	return text
}

// A stringLiteral is a decoded string that maps its offsets back to the source text.
type stringLiteral struct {
	value   string
	offsets []int // the source offset of each byte of value, then of the closing quote
	quoting quoting
}

// decodeLiteral decodes the string whose opening quote is source[start]. An unclosed string ends with source.
func decodeLiteral(source string, start int, q quoting) stringLiteral {
	var value []byte
	var offsets []int
	i := start + 1
	for i < len(source) {
		size := 1
		if q == yamlSingle && strings.HasPrefix(source[i:], "''") {
			value = append(value, '\'')
			size = 2
		} else if source[i] == source[start] {
			break
		} else if q != yamlSingle && source[i] == '\\' && i+1 < len(source) {
			var r rune
			r, size = decodeEscape(source[i:])
			value = utf8.AppendRune(value, r)
		} else {
			value = append(value, source[i])
		}
		for len(offsets) < len(value) {
			offsets = append(offsets, i)
		}
		i += size
	}
	return stringLiteral{string(value), append(offsets, i), q}
}

// decodeEscape decodes the backslash escape that begins text. It drops the backslash of an unknown escape.
func decodeEscape(text string) (r rune, size int) {
	if strings.HasPrefix(text, `\u`) && len(text) >= 12 && text[6:8] == `\u` {
		high, _ := strconv.ParseUint(text[2:6], 16, 16) // 0 if malformed, which is no surrogate
		low, _ := strconv.ParseUint(text[8:12], 16, 16)
		r = utf16.DecodeRune(rune(high), rune(low))
		if r != utf8.RuneError {
			return r, 12
		}
	}
	r, _, rest, err := strconv.UnquoteChar(text, 0)
	if err != nil {
		r, size = utf8.DecodeRuneInString(text[1:])
		return r, size + 1
	}
	return r, len(text) - len(rest)
}

// getEnd returns the source offset after the closing quote.
func (s stringLiteral) getEnd() int { return s.offsets[len(s.value)] + 1 }

// mapLink converts a link found in s.value to a link in the source text.
func (s stringLiteral) mapLink(l Link) Link {
	l.anchorStart = s.offsets[l.end+l.anchorStart] - s.offsets[l.end]
	l.anchorEnd = s.offsets[l.end+l.anchorEnd] - s.offsets[l.end]
	l.start, l.end = s.offsets[l.start], s.offsets[l.end]
	l.quotings[slices.Index(l.quotings[:], unquoted)] = s.quoting
	return l
}
