package note

import (
	"encoding/json"
	"reflect"
	"strings"
)

// A syntaxContext is the construct that contains a value, which determines how the value is serialized.
type syntaxContext int

const (
	blockValueContext syntaxContext = iota // after `key:`
	blockItemContext                       // after a list item's dash
	flowContext                            // within YAML's brackets or braces
	jsonContext
)

// A sourceValue is a frontmatter value together with its source text.
type sourceValue struct {
	source  string // in a block context, from just after the colon or dash through the last line end
	value   any    // as in Property.value
	context syntaxContext
	indent  string // of the line that holds the key or dash
	eol     string
}

func (v sourceValue) isInBlock() bool {
	return v.context == blockValueContext || v.context == blockItemContext
}

// getComparisonKey returns a string that is equal for values that Property.JSON does not distinguish.
func getComparisonKey(value any) string {
	data, _ := json.Marshal(toJSON(value)) // toJSON returns only types that marshal
	return string(data)
}

// replaceValue returns the source of value, reusing as much of v's source as it can.
func (v sourceValue) replaceValue(value any) (string, error) {
	if reflect.DeepEqual(v.value, value) {
		return v.source, nil
	}
	switch value := value.(type) {
	case []any:
		if oldItems, isList := v.value.([]any); isList {
			return v.spliceList(matchItems(oldItems, value))
		}
	case map[string]any:
		if source, ok := v.spliceMapping(value); ok {
			return source, nil
		}
	}
	return v.rewriteValue(value)
}

// rewriteValue serializes value anew. It keeps the spacing before the old value and the comments after it.
func (v sourceValue) rewriteValue(value any) (string, error) {
	rendered, err := v.renderValue(value)
	if err != nil {
		return "", err
	}
	content := strings.TrimLeft(v.source, " \t")
	spacing := v.source[:len(v.source)-len(content)]
	if !v.isInBlock() {
		return spacing + rendered, nil
	}
	firstLine, nextLine := readLine(v.source, 0)
	comment := findLineComment(firstLine)
	rest := v.eol
	if v.value != nil && skipWhitespaceAndComments(v.source, 0) == len(v.source) {
		comment = "" // in `tags: #idea`, it is the value
	}
	isBlockScalar := strings.HasPrefix(content, "|") || strings.HasPrefix(content, ">")
	if !isBlockScalar && skipWhitespaceAndComments(v.source, nextLine) == len(v.source) {
		rest += v.source[nextLine:]
	}
	switch {
	case rendered == "" || strings.HasPrefix(rendered, v.eol):
		return comment + rendered + rest, nil
	case spacing == "" || comment == firstLine || v.context == blockItemContext && isCollection(value):
		spacing = " "
	}
	return spacing + rendered + comment + rest, nil
}

// findLineComment returns the comment that ends a value's first line, with the whitespace before it.
func findLineComment(line string) string {
	if c, isFlow := parseFlowCollection(line); isFlow {
		return strings.TrimLeft(c.tail, yamlWhitespace)[1:]
	}
	start := len(line) - len(strings.TrimLeft(line, " \t"))
	for i := max(start+getQuotedLength(line[start:]), 1); i < len(line); i++ {
		if line[i] == '#' && line[i-1] <= ' ' {
			return line[len(strings.TrimRight(line[:i], " \t")):]
		}
	}
	return ""
}

// A listItem is one item of an edited list.
type listItem struct {
	index int // of the original item whose source it reuses, or newMember
	value any
}

// matchItems pairs each of newItems with an equal original item or, failing that, with the one that it replaces.
// Null items are invisible to callers, so each stays after its predecessor.
func matchItems(oldItems, newItems []any) []listItem {
	oldKeys := make([]string, len(oldItems))
	var visible []int
	for i, item := range oldItems {
		if item != nil {
			oldKeys[i] = getComparisonKey(item)
			visible = append(visible, i)
		}
	}
	matches := make([]listItem, len(newItems))
	isUsed := make([]bool, len(oldItems))
	match := func(newIndex, oldIndex int) {
		matches[newIndex] = listItem{oldIndex, oldItems[oldIndex]}
		isUsed[oldIndex] = true
	}
	// The common prefix and suffix go first, so that duplicates keep their positions.
	start := 0
	oldEnd, newEnd := len(visible), len(newItems)
	for ; start < min(oldEnd, newEnd) && oldKeys[visible[start]] == getComparisonKey(newItems[start]); start++ {
		match(start, visible[start])
	}
	for start < min(oldEnd, newEnd) && oldKeys[visible[oldEnd-1]] == getComparisonKey(newItems[newEnd-1]) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
		match(newEnd, visible[oldEnd])
	}
	candidates := map[string][]int{}
	for _, index := range visible[start:oldEnd] {
		candidates[oldKeys[index]] = append(candidates[oldKeys[index]], index)
	}
	for i := start; i < newEnd; i++ {
		matches[i] = listItem{newMember, newItems[i]}
		key := getComparisonKey(newItems[i])
		if indexes := candidates[key]; len(indexes) > 0 {
			match(i, indexes[0])
			candidates[key] = indexes[1:]
		}
	}
	for i := start; i < min(oldEnd, newEnd); i++ {
		if matches[i].index == newMember && !isUsed[visible[i]] {
			matches[i].index = visible[i]
			isUsed[visible[i]] = true
		}
	}
	items := make([]listItem, 0, len(newItems))
	appendNullsFrom := func(index int) {
		for ; index < len(oldItems) && !isUsed[index]; index++ {
			if oldItems[index] == nil {
				items = append(items, listItem{index, nil})
			}
		}
	}
	appendNullsFrom(0)
	for _, item := range matches {
		if item.value == nil {
			continue
		}
		items = append(items, item)
		if item.index != newMember {
			appendNullsFrom(item.index + 1)
		}
	}
	return items
}

// spliceList returns the source of the list v with items as its items.
func (v sourceValue) spliceList(items []listItem) (string, error) {
	oldItems, _ := v.value.([]any)
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item.value
	}
	list, ok := parseFlowCollection(v.source)
	child := sourceValue{context: max(v.context, flowContext), indent: v.indent, eol: v.eol}
	if !ok {
		list, ok = parseBlockList(v.source)
		child.context = blockItemContext
		child.indent = list.indent
	}
	if !ok || len(list.members) != len(oldItems) || oldItems == nil {
		return v.rewriteValue(values)
	}
	edits := make([]memberEdit, len(items))
	for i, item := range items {
		child.source = ""
		child.value = nil
		if item.index != newMember {
			child.source = list.members[item.index].body
			child.value = oldItems[item.index]
		}
		body, err := child.replaceValue(item.value)
		if err != nil {
			return "", err
		}
		edits[i] = memberEdit{item.index, body}
	}
	source := list.renderMembers(edits, v.eol)
	// A list with an alias to another key does not parse in isolation, before or after the edit.
	if v.parsesTo(source, values) || !v.parsesTo(v.source, v.value) {
		return source, nil
	}
	return v.rewriteValue(values)
}

// spliceMapping edits the mapping v as if it were a frontmatter of its own. It reports false if that is not possible.
func (v sourceValue) spliceMapping(fields map[string]any) (string, bool) {
	oldFields, isMapping := v.value.(map[string]any)
	if !isMapping {
		return "", false
	}
	edits := map[string]valueEdit{}
	for key, field := range fields {
		if old, exists := oldFields[key]; !exists || getComparisonKey(old) != getComparisonKey(field) {
			edits[key] = replaceWith(field)
		}
	}
	var remove []string
	for key := range oldFields {
		if _, exists := fields[key]; !exists {
			remove = append(remove, key)
		}
	}
	var head string
	opening, closing := "---"+v.eol, "---"+v.eol
	_, isFlow := parseFlowCollection(v.source)
	switch {
	case isFlow:
		closing = v.eol + closing
	case v.context == blockItemContext:
		opening += v.indent + " " // the dash's column
	default:
		_, nextLine := readLine(v.source, 0)
		head = v.source[:nextLine]
	}
	edited, err := editProperties(opening+v.source[len(head):]+closing, edits, remove)
	source := head + strings.TrimSuffix(strings.TrimPrefix(edited, opening), closing)
	return source, err == nil && v.parsesTo(source, fields)
}

// parsesTo reports whether source, in v's position, parses to value. It catches a splice into malformed YAML.
func (v sourceValue) parsesTo(source string, value any) bool {
	opening, closing := v.indent+"k:", ""
	switch v.context {
	case blockItemContext:
		opening = "k:" + v.eol + v.indent + "-"
		value = []any{value}
	case flowContext, jsonContext:
		opening, closing = `{"k": `, "}"+v.eol
	}
	parsed := ParseFrontmatter("---" + v.eol + opening + source + closing + "---").Get("k")
	return getComparisonKey(parsed.value) == getComparisonKey(value)
}
