package note

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A valueReader reads the values of one frontmatter.
type valueReader struct {
	text          string
	closing       int
	isFlow        bool
	budget        int                   // the bytes that values may still occupy, which bounds alias expansion
	documentNodes map[string]*yaml.Node // the frontmatter parsed as one document, for aliases between keys
}

// readValue returns the value of e, and whether it is valid YAML. parseSimpleValue is tried first
// because it is many times faster, and is the fallback because it accepts any input.
func (r *valueReader) readValue(e entry) (any, bool) {
	source := r.text[e.valueStart:e.end]
	lenient, exact := parseSimpleValue(source)
	if exact {
		return lenient, true
	}
	pair := r.text[e.start:e.end]
	if r.isFlow {
		// The YAML parser rejects some JSON, such as an escaped surrogate pair.
		if value, err := decodeJSONValue([]byte(source)); err == nil {
			return value, true
		}
		pair = "{" + pair + "}"
	}
	nodes := parseMapping(pair)
	if node := nodes[e.key]; node != nil { // the range may also hold a key that parseKey rejects, such as [a]
		return r.convertNode(node, 0), true
	}
	for _, node := range nodes { // YAML spells the key differently
		return r.convertNode(node, 0), true
	}
	if strings.Contains(source, "*") {
		if r.documentNodes == nil {
			r.documentNodes = parseMapping(r.text[:r.closing])
		}
		if node := r.documentNodes[e.key]; node != nil {
			return r.convertNode(node, 0), true
		}
	}
	return lenient, false
}

// parseMapping returns the value nodes of a YAML mapping by key. It is empty unless source is a valid mapping.
func parseMapping(source string) map[string]*yaml.Node {
	nodes := map[string]*yaml.Node{}
	var doc yaml.Node
	err := yaml.Unmarshal([]byte(source), &doc)
	if err != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nodes
	}
	for pair := range slices.Chunk(doc.Content[0].Content, 2) {
		nodes[pair[0].Value] = pair[1]
	}
	return nodes
}

func (r *valueReader) convertNode(n *yaml.Node, depth int) any {
	r.budget -= len(n.Value) + 1
	if r.budget < 0 || depth > 32 {
		return "…"
	}
	if written, ok := restoreDoubleBrackets(n); ok {
		r.budget -= len(written)
		return written
	}
	switch n.Kind {
	case yaml.AliasNode:
		return r.convertNode(n.Alias, depth+1)
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			if r.budget >= 0 {
				items = append(items, r.convertNode(item, depth+1))
			}
		}
		return items
	case yaml.MappingNode:
		fields := map[string]any{}
		for pair := range slices.Chunk(n.Content, 2) {
			r.budget -= len(pair[0].Value)
			if r.budget >= 0 {
				fields[pair[0].Value] = r.convertNode(pair[1], depth+1)
			}
		}
		return fields
	}
	if n.Style != 0 {
		return n.Value
	}
	return parsePlainScalar(n.Value)
}

// restoreDoubleBrackets returns the text of an unquoted [[link]] or {{placeholder}},
// which YAML parses as nested collections.
func restoreDoubleBrackets(n *yaml.Node) (string, bool) {
	if n.Style != yaml.FlowStyle || len(n.Content) == 0 || n.Content[0].Kind != n.Kind ||
		n.Content[0].Column != n.Column+1 {
		return "", false
	}
	var words []string
	for _, word := range n.Content[0].Content {
		if word.Value != "" {
			words = append(words, word.Value)
		}
	}
	if n.Kind == yaml.MappingNode {
		return "{{" + strings.Join(words, ": ") + "}}", true
	}
	return "[[" + strings.Join(words, ", ") + "]]", len(n.Content) == 1
}

func parsePlainScalar(s string) any {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return boolLiteral(s)
	}
	digits := strings.TrimPrefix(s, "-")
	integer, fraction, _ := strings.Cut(digits, ".")
	notDigit := func(r rune) bool { return r < '0' || r > '9' }
	if integer != "" && !strings.ContainsFunc(integer, notDigit) && !strings.ContainsFunc(fraction, notDigit) {
		return numberLiteral(s)
	}
	return s
}

// parseSimpleValue parses source as a scalar or a list of scalars, without the YAML parser.
// exact reports whether the YAML parser is guaranteed to return the same value.
func parseSimpleValue(source string) (value any, exact bool) {
	head, next := readLine(source, 0)
	exact = head == "" || head[0] == ' '
	head = strings.Trim(head, " \t")
	if head != "" {
		if inner, ok := strings.CutPrefix(head, "["); ok && !strings.HasPrefix(inner, "[") {
			items, isExact := parseSimpleFlowList(inner)
			return items, exact && isExact && next == len(source)
		}
		scalar, isExact := parseSimpleScalar(head)
		return scalar, exact && isExact && next == len(source)
	}
	if next == len(source) {
		return nil, exact
	}
	var items []any
	indent := countRun(source[next:], ' ')
	for next < len(source) {
		var line string
		line, next = readLine(source, next)
		content := strings.TrimLeft(line, " \t")
		if content == "" || strings.HasPrefix(content, "# ") {
			exact = false
			continue
		}
		item, hasDash := strings.CutPrefix(content, "-")
		scalar, isExact := parseSimpleScalar(strings.Trim(item, " \t"))
		items = append(items, scalar)
		isAligned := countRun(line, ' ') == indent && line[indent] == '-'
		exact = exact && isExact && hasDash && isAligned && (item == "" || item[0] == ' ')
	}
	return items, exact
}

// parseSimpleFlowList is parseSimpleValue for a one-line flow list. source starts after the opening bracket.
func parseSimpleFlowList(source string) (items []any, exact bool) {
	inner, exact := strings.CutSuffix(source, "]")
	items = []any{}
	for item := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ',' }) {
		scalar, isExact := parseSimpleScalar(strings.Trim(item, " \t"))
		items = append(items, scalar)
		exact = exact && isExact && scalar != nil && !strings.ContainsAny(item, "[]{}?:")
	}
	return items, exact && strings.Count(inner, ",") == max(len(items)-1, 0)
}

// needsYAMLEscape reports whether r is a control character, a line break or a noncharacter.
func needsYAMLEscape(r rune) bool {
	return r < ' ' || 0x7f <= r && r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || 0xfffd <= r && r <= 0xffff
}

func parseSimpleScalar(s string) (value any, exact bool) {
	if s == "" {
		return nil, true
	}
	if strings.ContainsFunc(s, needsYAMLEscape) {
		return s, false
	}
	if quote := s[0]; (quote == '"' || quote == '\'') && len(s) > 1 && s[len(s)-1] == quote {
		inner := s[1 : len(s)-1]
		return inner, strings.IndexByte(inner, quote) < 0 && strings.IndexByte(inner, '\\') < 0
	}
	if strings.HasPrefix(s, "{{") && strings.HasSuffix(s, "}}") {
		return s, true // a template's placeholder is meant as text
	}
	if _, after := parseWikilink(s, 0); after == len(s) {
		return s, true
	}
	hasIndicator := strings.IndexByte("-?:,[]{}#&*!|>'\"%@`", s[0]) >= 0 ||
		s[len(s)-1] == ':' || strings.Contains(s, ": ") || strings.Contains(s, " #")
	return parsePlainScalar(s), !hasIndicator
}
