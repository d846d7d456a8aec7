package editing

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"sidenote/backend/note"
)

// A mapping is a YAML mapping, with the value types of encoding/json.
type mapping = map[string]any

// A splicer edits a YAML file as if it were a note's frontmatter, so only the lines of the values that differ change.
// After an error its methods do nothing.
type splicer struct {
	head       string // through the document's --- line, if it has one
	text       string // the rest, between two --- lines
	hasLineEnd bool   // whether the file ends in one
	err        error
}

const delimiter = "---\n"

var documentStartPattern = regexp.MustCompile(`\A(?:[ \t]*(?:[#%].*)?\n)*---[ \t]*(?:#.*)?\n`)

// newSplicer takes text with plain line ends.
func newSplicer(text string) *splicer {
	s := &splicer{head: documentStartPattern.FindString(text), hasLineEnd: text == "" || strings.HasSuffix(text, "\n")}
	body := text[len(s.head):]
	if !s.hasLineEnd {
		body += "\n"
	}
	s.text = delimiter + body + delimiter
	return s
}

// checkSpliceable returns an error if an edit to one value of text could change or rewrite others.
func checkSpliceable(text string) error {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return fmt.Errorf("the view is not valid YAML; edit it as text: %w", err)
	}
	if containsAlias(&document) {
		return errors.New("the view shares values through YAML aliases (*name); edit it as text")
	}
	return nil
}

func containsAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, containsAlias)
}

func (s *splicer) getText() (string, error) {
	body := strings.TrimSuffix(strings.TrimPrefix(s.text, delimiter), delimiter)
	if !s.hasLineEnd {
		body = strings.TrimSuffix(body, "\n")
	}
	return s.head + body, s.err
}

// getValue returns a copy of the value at path, whose elements are keys and list indexes, or nil.
func (s *splicer) getValue(path ...any) any {
	root := mapping{}
	for _, property := range note.ParseFrontmatter(s.text).Properties {
		root[property.Key] = property.JSON()
	}
	var value any = root
	for _, step := range path {
		value = getChild(value, step)
	}
	return value
}

func (s *splicer) getList(path ...any) []any {
	items, _ := s.getValue(path...).([]any)
	return items
}

func getChild(parent, step any) any {
	index, isIndex := step.(int)
	if items, _ := parent.([]any); isIndex && index < len(items) {
		return items[index]
	}
	fields, _ := parent.(mapping)
	key, _ := step.(string)
	return fields[key]
}

// setValue replaces the value at path, or removes it if value is nil. A new key goes last, and missing parents are
// created. The index after a list's last appends to it.
func (s *splicer) setValue(value any, path ...any) {
	if s.err != nil || reflect.DeepEqual(s.getValue(path...), value) {
		return
	}
	key, _ := path[0].(string)
	if replaced := replaceDescendant(s.getValue(key), path[1:], value); replaced != nil {
		s.text, s.err = note.SetProperty(s.text, key, replaced)
	} else {
		s.text, s.err = note.SetProperties(s.text, nil, []string{key})
	}
}

// replaceDescendant returns parent with value at path. It returns nil for a mapping that has lost its last key.
func replaceDescendant(parent any, path []any, value any) any {
	if len(path) == 0 {
		return value
	}
	child := replaceDescendant(getChild(parent, path[0]), path[1:], value)
	if index, isIndex := path[0].(int); isIndex {
		items, _ := parent.([]any)
		before := items[:min(index, len(items))]
		after := items[min(index+1, len(items)):]
		if child == nil {
			return slices.Concat([]any{}, before, after)
		}
		return slices.Concat(before, []any{child}, after)
	}
	fields, isMapping := parent.(mapping)
	if !isMapping {
		fields = mapping{}
	}
	key, _ := path[0].(string)
	fields[key] = child
	if child == nil {
		delete(fields, key)
	}
	if len(fields) == 0 {
		return nil
	}
	return fields
}

// omitZero returns nil, which removes a key, for the zero value.
func omitZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
