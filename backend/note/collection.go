package note

import "strings"

// A collection is the source of a YAML list, or of a flow mapping, split into its members. The YAML parser reports no
// end offsets and rejects sloppy input, so it cannot supply these.
type collection struct {
	head, tail    string // the source before the first member's prefix, and after the last member
	members       []member
	isFlow        bool   // delimited by brackets or braces, as in JSON
	trailingComma bool   // of a flow collection
	comment       string // after a flow collection's opening bracket
	indent        string // before each dash of a block list
}

// A member is one item of a list, or one `key: value` pair of a flow mapping.
type member struct {
	prefix  string // flow: the whitespace before body; block: the comment lines above it
	body    string // flow: the value or pair; block: the item's lines from just after its dash
	padding string // flow: between body and its comma
	comment string // flow: the comments that follow the comma
	offset  int    // flow: of body in the parsed source
}

const yamlWhitespace = " \t\r\n"

// parseFlowCollection splits the first bracketed value in source. It reports false if anything but whitespace and
// comments surrounds that value, or if it is not closed.
func parseFlowCollection(source string) (collection, bool) {
	open := skipWhitespaceAndComments(source, 0)
	if open == len(source) || source[open] != '[' && source[open] != '{' {
		return collection{}, false
	}
	c := collection{head: source[:open+1], isFlow: true}
	comment := &c.comment
	for gapStart := open + 1; ; {
		start := skipWhitespaceAndComments(source, gapStart)
		if start == len(source) || source[start] == ',' {
			return collection{}, false
		}
		*comment = strings.TrimRight(source[gapStart:start], yamlWhitespace)
		gapStart += len(*comment)
		if source[start] == ']' || source[start] == '}' {
			c.tail = source[gapStart:]
			return c, skipWhitespaceAndComments(source, start+1) == len(source)
		}
		end, delimiter := findFlowMemberEnd(source, start)
		if delimiter == len(source) {
			return collection{}, false
		}
		m := member{prefix: source[gapStart:start], body: source[start:end], offset: start}
		gapStart = end
		c.trailingComma = source[delimiter] == ','
		if c.trailingComma {
			m.padding = source[end:delimiter]
			gapStart = delimiter + 1
		}
		c.members = append(c.members, m)
		comment = &c.members[len(c.members)-1].comment
	}
}

// findFlowMemberEnd returns the end of the member at start, and the offset of the comma or bracket that follows it.
func findFlowMemberEnd(source string, start int) (end, delimiter int) {
	depth := 0
	atScalarStart := true
	afterQuote := false
	for i := start; i < len(source); i = skipWhitespaceAndComments(source, end) {
		c := source[i]
		if depth == 0 && (c == ',' || c == ']' || c == '}') {
			return end, i
		}
		end = i + 1
		if atScalarStart {
			end = max(end, i+getQuotedLength(source[i:]))
		}
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		endsKey := c == ':' && (afterQuote || end < len(source) && source[end] <= ' ')
		atScalarStart = endsKey || c == '[' || c == '{' || c == ','
		afterQuote = end > i+1
	}
	return end, len(source)
}

// getQuotedLength returns the length of the quoted scalar that starts source: 0 if there is none, and len(source) if
// it is not closed.
func getQuotedLength(source string) int {
	if source == "" || source[0] != '"' && source[0] != '\'' {
		return 0
	}
	quote := source[0]
	for i := 1; i < len(source); i++ {
		switch {
		case quote == '"' && source[i] == '\\', quote == '\'' && strings.HasPrefix(source[i:], "''"):
			i++
		case source[i] == quote:
			return i + 1
		}
	}
	return len(source)
}

// skipWhitespaceAndComments returns the offset of the first YAML content at or after i.
func skipWhitespaceAndComments(source string, i int) int {
	for i < len(source) {
		switch {
		case strings.IndexByte(yamlWhitespace, source[i]) >= 0:
			i++
		case source[i] == '#' && (i == 0 || source[i-1] <= ' '):
			_, i = readLine(source, i)
		default:
			return i
		}
	}
	return i
}

// parseBlockList splits source, which starts just after a key's colon, into the items on the lines below the key.
func parseBlockList(source string) (collection, bool) {
	_, consumed := readLine(source, 0)
	c := collection{head: source[:consumed]}
	bodyStart := 0
	for start, end := consumed, 0; start < len(source); start = end {
		var line string
		line, end = readLine(source, start)
		content := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(content)]
		isNested := len(c.members) > 0 && len(indent) > len(c.indent)
		switch {
		case content == "":
			continue
		case content[0] == '#' && !isNested:
			continue
		case isNested:
		case content[0] == '-' && (len(c.members) == 0 || indent == c.indent):
			c.indent = indent
			bodyStart = start + len(indent) + 1
			c.members = append(c.members, member{prefix: source[consumed:start]})
		default:
			return collection{}, false
		}
		c.members[len(c.members)-1].body = source[bodyStart:end]
		consumed = end
	}
	c.tail = source[consumed:]
	return c, len(c.members) > 0
}

// A memberEdit is one member of an edited collection.
type memberEdit struct {
	index int // in the original collection, or newMember
	body  string
}

const newMember = -1

// renderMembers returns the source of c with edits as its members. An original member keeps its spacing and comments.
// The comments around a removed member are preserved, except those within the lines of a block item.
func (c collection) renderMembers(edits []memberEdit, eol string) string {
	isKept := make([]bool, len(c.members))
	for _, edit := range edits {
		if edit.index != newMember {
			isKept[edit.index] = true
		}
	}
	// orphans[i+1] holds the comments of the removed members that follow member i.
	orphans := make([][]string, len(c.members)+1)
	slot := 0
	for i, m := range c.members {
		switch {
		case isKept[i]:
			slot = i + 1
		case !c.isFlow:
			orphans[slot] = append(orphans[slot], m.prefix)
		default:
			orphans[slot] = append(orphans[slot], strings.TrimRight(m.padding, yamlWhitespace), m.comment)
		}
	}
	if c.isFlow {
		return c.renderFlow(edits, orphans, eol)
	}
	head := c.head
	if len(edits) == 0 {
		head = " []" + head
	}
	parts := append([]string{head}, orphans[0]...)
	for _, edit := range edits {
		if edit.index == newMember {
			parts = append(parts, c.indent, "-", edit.body)
			continue
		}
		parts = append(parts, c.members[edit.index].prefix, c.indent, "-", edit.body)
		parts = append(parts, orphans[edit.index+1]...)
	}
	return strings.Join(parts, "") + c.tail
}

func (c collection) renderFlow(edits []memberEdit, orphans [][]string, eol string) string {
	firstPrefix := ""
	separator := " "
	if count := len(c.members); count > 0 {
		firstPrefix = c.members[0].prefix
		if lastPrefix := c.members[count-1].prefix; count > 1 || strings.Contains(lastPrefix, "\n") {
			separator = lastPrefix
		}
	}
	var out strings.Builder
	out.WriteString(c.head)
	comment := c.comment + strings.Join(orphans[0], "")
	// A comment extends to the end of its line, so the text after one must start a new line.
	writeAfterComment := func(whitespace string) {
		if comment != "" && !strings.Contains(whitespace, "\n") {
			whitespace = eol + "  "
		}
		out.WriteString(comment + whitespace)
	}
	for i, edit := range edits {
		m := member{prefix: separator}
		if edit.index != newMember {
			m = c.members[edit.index]
			m.comment += strings.Join(orphans[edit.index+1], "")
		}
		if i == 0 {
			m.prefix = firstPrefix
		} else if edit.index == 0 {
			m.prefix = separator
		}
		writeAfterComment(m.prefix)
		out.WriteString(edit.body)
		comment = m.comment
		if i < len(edits)-1 || c.trailingComma {
			out.WriteString(m.padding + ",")
		} else {
			comment = strings.TrimRight(m.padding, yamlWhitespace) + comment
		}
	}
	closing := strings.TrimLeft(c.tail, yamlWhitespace)
	writeAfterComment(strings.TrimSuffix(c.tail, closing))
	return out.String() + closing
}
