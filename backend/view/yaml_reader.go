package view

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"sidenote/backend/index"
)

const (
	maxNodeCount = 100_000
	maxYAMLDepth = 50
)

// A yamlReader reads nodes leniently: a nil node is null, and a scalar stands for a list of one item.
// It counts the nodes that it visits, and past maxNodeCount every node is null, which bounds alias expansion.
type yamlReader struct {
	nodeCount int
	fault     string // the first since takeFault
}

func (r *yamlReader) recordFault(n *yaml.Node, format string, arguments ...any) {
	if r.fault == "" {
		r.fault = fmt.Sprintf("line %d: %s", n.Line, fmt.Sprintf(format, arguments...))
	}
}

func (r *yamlReader) takeFault() (fault string) {
	fault, r.fault = r.fault, ""
	return fault
}

// resolveNode follows an alias, and returns nil for null.
func (r *yamlReader) resolveNode(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	r.nodeCount += 1 + len(n.Value)/100
	if r.nodeCount > maxNodeCount || n.ShortTag() == "!!null" {
		return nil
	}
	return n
}

// readFields yields the keys and values of a map.
func (r *yamlReader) readFields(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		if n == nil || n.Kind != yaml.MappingNode {
			return
		}
		for pair := range slices.Chunk(n.Content, 2) {
			if r.nodeCount > maxNodeCount || !yield(pair[0].Value, r.resolveNode(pair[1])) {
				return
			}
		}
	}
}

// readField returns the value of the last of keys that the map has.
func (r *yamlReader) readField(n *yaml.Node, keys ...string) (value *yaml.Node) {
	for key, field := range r.readFields(n) {
		if slices.Contains(keys, key) {
			value = field
		}
	}
	return value
}

func (r *yamlReader) readItems(n *yaml.Node) (items []*yaml.Node) {
	if n == nil || r.nodeCount > maxNodeCount {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	for _, item := range n.Content {
		items = append(items, r.resolveNode(item))
	}
	return items
}

// readText returns a scalar as it is written, and "" for any other node.
func readText(n *yaml.Node) string {
	if n == nil {
		return ""
	}
	return n.Value
}

func (r *yamlReader) readTextField(n *yaml.Node, keys ...string) string {
	return readText(r.readField(n, keys...))
}

// readExpression returns the text of an expression. YAML reads an unquoted !x as a tag, which would drop a negation.
func readExpression(n *yaml.Node) string {
	if n != nil && strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!") {
		return strings.TrimSpace(n.Tag + " " + n.Value)
	}
	return readText(n)
}

// readJSON returns the value of n for encoding/json. A date stays text, and so does an unquoted [[link]].
func (r *yamlReader) readJSON(n *yaml.Node, depth int) any {
	switch {
	case n == nil || depth > maxYAMLDepth:
		return nil
	case isUnquotedLink(n):
		return "[[" + n.Content[0].Content[0].Value + "]]"
	case n.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range r.readItems(n) {
			items = append(items, r.readJSON(item, depth+1))
		}
		return items
	case n.Kind == yaml.MappingNode:
		fields := map[string]any{}
		for key, field := range r.readFields(n) {
			fields[key] = r.readJSON(field, depth+1)
		}
		return fields
	case n.ShortTag() == "!!bool":
		return strings.EqualFold(n.Value, "true")
	}
	if number, ok := index.ParseNumber(n.Value); ok && n.Style == 0 {
		return number
	}
	return n.Value
}

func isUnquotedLink(n *yaml.Node) bool {
	isSingleton := func(n *yaml.Node) bool {
		return n.Kind == yaml.SequenceNode && n.Style == yaml.FlowStyle && len(n.Content) == 1
	}
	return isSingleton(n) && isSingleton(n.Content[0])
}

func (r *yamlReader) readJSONItems(n *yaml.Node) (items []any) {
	for _, item := range r.readItems(n) {
		items = append(items, r.readJSON(item, 0))
	}
	return items
}

// readGroup returns a filter group whose children readChild parses. It skips null children.
func (r *yamlReader) readGroup(
	operator string, n *yaml.Node, depth int, readChild func(n *yaml.Node, depth int) *Filter,
) *Filter {
	group := &Filter{Operator: operator}
	for _, item := range r.readItems(n) {
		if depth >= maxYAMLDepth {
			r.recordFault(n, "the filter is nested deeper than the limit of %d levels", maxYAMLDepth)
			break
		}
		if child := readChild(item, depth+1); child != nil {
			group.Children = append(group.Children, child)
		}
	}
	return group
}
