package note

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// linkFunctions are the Bases functions whose first argument names a file.
var linkFunctions = []string{"link", "file", "hasLink", "linksTo", "image"}

// scanBase adds the links of the Bases YAML in s.text[start:end]. Invalid YAML is scanned line by line.
func (s *scanner) scanBase(start, end int) {
	text := s.text[start:end]
	addAt := func(offset int, l Link) {
		l.start += start + offset
		l.end += start + offset
		s.addLink(l)
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		offset := 0
		for line := range strings.Lines(text) {
			expression := strings.TrimLeft(line, " \t>-'")
			for _, l := range findExpressionLinks(expression) {
				addAt(offset+len(line)-len(expression), l)
			}
			offset += len(line)
		}
		return
	}
	cursor := yamlCursor{text: text, line: 1, column: 1}
	scanned := 0
	for scalar := range iterateScalars(&document) {
		if !strings.ContainsAny(scalar.Value, `"'`) {
			continue
		}
		offset := max(cursor.advanceTo(scalar.Line, scalar.Column), scanned)
		if scalar.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
			offset, scanned = findUnquotedScalar(text, offset, scalar.Value)
			for _, l := range findExpressionLinks(text[offset:scanned]) {
				addAt(offset, l)
			}
		} else if n := strings.IndexAny(text[offset:], `"'`); n >= 0 {
			literal := decodeLiteral(text, offset+n, getYAMLQuoting(text[offset+n]))
			scanned = min(literal.getEnd(), len(text))
			for _, l := range findExpressionLinks(literal.value) {
				addAt(0, literal.mapLink(l))
			}
		}
	}
}

// iterateScalars yields the scalars under node in document order, without following aliases.
func iterateScalars(node *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		for stack := []*yaml.Node{node}; len(stack) > 0; {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if top.Kind == yaml.ScalarNode && !yield(top) {
				return
			}
			for _, child := range slices.Backward(top.Content) {
				stack = append(stack, child)
			}
		}
	}
}

// A yamlCursor converts ascending YAML positions, whose columns count runes, to byte offsets.
type yamlCursor struct {
	text                 string
	offset, line, column int
}

func (c *yamlCursor) advanceTo(line, column int) (offset int) {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		bareReturn := r == '\r' && !strings.HasPrefix(c.text[c.offset:], "\n")
		if bareReturn || strings.ContainsRune("\n\u0085\u2028\u2029", r) {
			c.line++
			c.column = 1
		}
	}
	return c.offset
}

// findUnquotedScalar returns the source range of a plain or block scalar at or after offset.
// Its source differs from value only in white space.
func findUnquotedScalar(text string, offset int, value string) (start, end int) {
	start = -1
	end = offset
	for word := range strings.FieldsSeq(value) {
		n := strings.Index(text[end:], word)
		if n < 0 {
			return offset, offset
		}
		if start < 0 {
			start = end + n
		}
		end += n + len(word)
	}
	return start, end
}

// findExpressionLinks returns the string literals of a Bases expression that name a file:
// a wikilink, or the whole first argument of one of linkFunctions.
func findExpressionLinks(expression string) (links []Link) {
	for end := 0; end < len(expression); {
		n := strings.IndexAny(expression[end:], `"'`)
		if n < 0 {
			break
		}
		before := expression[end : end+n]
		q := doubleQuoted
		if expression[end+n] == '\'' {
			q = backslashSingle
		}
		literal := decodeLiteral(expression, end+n, q)
		end = min(literal.getEnd(), len(expression))
		l, after := parseWikilink(literal.value, 0)
		if after != len(literal.value) {
			if !isLinkArgument(before, expression[end:]) || isRemote(literal.value) {
				continue
			}
			target, anchor := splitWikilink(literal.value)
			l = Link{Target: target, end: len(target)}
			l.setAnchor(anchor, len(target)+1)
		}
		if l.Target != "" {
			links = append(links, literal.mapLink(l))
		}
	}
	return links
}

// isLinkArgument reports whether the literal between before and after is the first argument of a link function.
func isLinkArgument(before, after string) bool {
	call, isCall := strings.CutSuffix(strings.TrimSpace(before), "(")
	receiver := strings.TrimRightFunc(call, func(r rune) bool { return unicode.IsLetter(r) || r == '_' })
	after = after[skipSpace(after, 0):]
	isWhole := strings.HasPrefix(after, ")") || strings.HasPrefix(after, ",")
	return isCall && isWhole && slices.Contains(linkFunctions, call[len(receiver):])
}
