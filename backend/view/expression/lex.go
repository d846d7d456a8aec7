package expression

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	literalToken
	symbolToken
)

type token struct {
	kind   tokenKind
	text   string // as written
	value  Value  // of a literal
	offset int
}

// A lexer holds the current token of an expression, and the first error.
type lexer struct {
	text  string
	token token
	err   *Error
}

// fail records an error, unless there is one, and ends the input.
func (l *lexer) fail(offset int, format string, arguments ...any) {
	l.err = cmp.Or(l.err, &Error{Message: fmt.Sprintf(format, arguments...), Expression: l.text, Offset: offset})
	l.token = token{offset: len(l.text)}
}

var (
	numberPattern = regexp.MustCompile(`^(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?`)
	symbolPattern = regexp.MustCompile(`^(\|\||&&|[=!<>]=|(?s:.))`)
	regexPattern  = regexp.MustCompile(`^/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])+)/([a-z]*)`)
)

// readToken replaces the current token with the next.
func (l *lexer) readToken() {
	previous := l.token
	followsValue := previous.kind == nameToken || previous.kind == literalToken ||
		previous.text == ")" || previous.text == "]"
	rest := strings.TrimLeftFunc(l.text[previous.offset+len(previous.text):], unicode.IsSpace)
	next := token{kind: literalToken, offset: len(l.text) - len(rest)}
	var err error
	switch {
	case rest == "":
		next.kind = endToken
	case measureName(rest) > 0:
		next.kind = nameToken
		next.text = rest[:measureName(rest)]
	case rest[0] == '"' || rest[0] == '\'':
		next.text, next.value, err = readString(rest)
	case rest[0] == '/' && !followsValue:
		next.text, next.value, err = readRegex(rest)
	case !followsValue && numberPattern.MatchString(rest):
		next.text = numberPattern.FindString(rest)
		next.value, _ = strconv.ParseFloat(next.text, 64) // a number out of range is infinite, as in JavaScript
	default:
		next.kind = symbolToken
		next.text = symbolPattern.FindString(rest)
	}
	l.token = next
	if err != nil {
		l.fail(next.offset, "%v", err)
	}
}

// measureName returns the length of the identifier that starts text, or 0.
func measureName(text string) int {
	for i, r := range text {
		canStart := r == '_' || r == '$' || unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.Is(unicode.So, r)
		if !canStart && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return i
		}
	}
	return len(text)
}

var (
	controlEscapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'f': '\f'}
	unicodeEscapes = regexp.MustCompile(`^(\\u[0-9a-fA-F]{4})+`)
)

// readString reads the quoted literal that starts text.
func readString(text string) (source string, value Value, err error) {
	var decoded []byte
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == text[0]:
			return text[:i+1], string(decoded), nil
		case c != '\\' || i+1 == len(text):
			decoded = append(decoded, c)
		case unicodeEscapes.MatchString(text[i:]):
			escapes := unicodeEscapes.FindString(text[i:])
			decoded = append(decoded, decodeUnicodeEscapes(escapes)...)
			i += len(escapes) - 1
		default:
			i++
			decoded = append(decoded, cmp.Or(controlEscapes[text[i]], text[i]))
		}
	}
	return "", nil, newError("The text has no closing %c", text[0])
}

func decodeUnicodeEscapes(escapes string) string {
	var units []uint16
	for digits := range strings.SplitSeq(escapes[len(`\u`):], `\u`) {
		unit, _ := strconv.ParseUint(digits, 16, 16) // unicodeEscapes has matched four hexadecimal digits
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}

// readRegex reads the regular expression literal that starts text.
func readRegex(text string) (source string, value Value, err error) {
	match := regexPattern.FindStringSubmatch(text)
	if match == nil {
		return "", nil, newError("The regular expression has no closing /")
	}
	regex, err := NewRegex(match[1], match[2])
	return match[0], regex, err
}
