package index

import (
	"strings"
	"unicode"
)

func trimLeadingSpace(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

// isAtEnd reports whether text is empty, or starts with the end of the current group.
func (p *parser) isAtEnd(text string) bool { return text == "" || p.groupDepth > 0 && text[0] == ')' }

// cutWord cuts text at its first space or, in a group, at a closing parenthesis that the word has not opened.
func (p *parser) cutWord(text string) (word, rest string) {
	openCount := 0
	for i, r := range text {
		switch {
		case unicode.IsSpace(r), r == ')' && openCount == 0 && p.groupDepth > 0:
			return text[:i], text[i:]
		case r == '(':
			openCount++
		case r == ')':
			openCount--
		}
	}
	return text, ""
}

// cutOr cuts a leading OR that has a term after it.
func (p *parser) cutOr(text string) (rest string, isOr bool) {
	word, rest := p.cutWord(text)
	return rest, word == "OR" && !p.isAtEnd(trimLeadingSpace(rest))
}

// cutValue cuts a leading word or "phrase". An unclosed quote is dropped.
func (p *parser) cutValue(text string) (value, rest string) {
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		inner, isQuoted := strings.CutPrefix(text, quotes[0])
		if !isQuoted {
			continue
		}
		if phrase, rest, isClosed := strings.Cut(inner, quotes[1]); isClosed && phrase != "" {
			return phrase, rest
		}
		if value, rest := p.cutWord(inner); value != "" {
			return value, rest
		}
	}
	return p.cutWord(text)
}

// cutPattern cuts a leading /regular expression/ that ends its word. Neither /usr/bin nor a / b / c is one.
func (p *parser) cutPattern(text string) (source, rest string, isPattern bool) {
	end := findPatternEnd(text)
	if end < 0 {
		return "", text, false
	}
	source = text[1:end]
	extra, _ := p.cutWord(text[end+1:])
	isSpaced := strings.HasPrefix(source, " ") && strings.HasSuffix(source, " ")
	return source, text[end+1:], source != "" && extra == "" && !isSpaced
}

// findPatternEnd returns the offset of the slash that closes the one that begins text, or -1.
// A slash in a [character class] does so only if the class is never closed.
func findPatternEnd(text string) int {
	if !strings.HasPrefix(text, "/") {
		return -1
	}
	isInClass := false
	slashInClass := -1
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[':
			isInClass = true
		case c == ']':
			isInClass = false
			slashInClass = -1
		case c == '/' && !isInClass:
			return i
		case c == '/' && slashInClass < 0:
			slashInClass = i
		}
	}
	return slashInClass
}

// findClosingBracket returns the offset of the bracket that closes the one that begins text, or -1.
func findClosingBracket(text string, opening, closing rune) int {
	depth := 0
	return strings.IndexFunc(text, func(r rune) bool {
		switch r {
		case opening:
			depth++
		case closing:
			depth--
		}
		return depth == 0
	})
}

// isParenthesizedText reports whether the parenthesis that begins text is part of a word, as in "(s)he" and "()".
func isParenthesizedText(text string) bool {
	word := strings.Fields(text)[0]
	end := findClosingBracket(word, '(', ')')
	if end < 0 || strings.ContainsAny(word[:end], `"/`) {
		return false
	}
	return end == 1 || strings.TrimRight(word[end:], ")") != ""
}
