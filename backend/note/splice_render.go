package note

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// renderValue serializes value for v's context, in the quoting or flow style of v's source. The result has no
// surrounding whitespace, except that a block collection under a key starts with a line end.
func (v sourceValue) renderValue(value any) (string, error) {
	if v.context == jsonContext {
		return renderJSON(value)
	}
	if value == nil && v.context != flowContext {
		return "", nil
	}
	node := buildNode(value)
	_, isString := value.(string)
	first := strings.TrimLeft(v.source, " \t") + " "
	switch {
	case isString && first[0] == '"':
		node.Style = yaml.DoubleQuotedStyle
	case isString && first[0] == '\'' && !strings.ContainsAny(node.Value, "\r\n"):
		node.Style = yaml.SingleQuotedStyle
	case isString && v.value != nil && v.isInBlock() && isPlainTextWithEmoji(node.Value):
		return node.Value, nil
	case isCollection(value) && isCollection(v.value) && (first[0] == '[' || first[0] == '{'):
		node.Style = yaml.FlowStyle
	}
	parent := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
	opening, closing := "-", "\n"
	switch v.context {
	case flowContext:
		parent.Style = yaml.FlowStyle
		opening, closing = "[", "]\n"
	case blockValueContext:
		parent.Kind = yaml.MappingNode
		parent.Content = []*yaml.Node{buildNode("k"), node}
		opening = "k:"
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(parent), encoder.Close()); err != nil {
		return "", err
	}
	source := strings.TrimSuffix(strings.TrimPrefix(restoreEmoji(out.String()), opening), closing)
	return strings.ReplaceAll(strings.TrimPrefix(source, " "), "\n", v.eol+v.indent), nil
}

// isPlainTextWithEmoji reports whether text is valid unquoted, although the encoder would quote it for its emoji.
func isPlainTextWithEmoji(text string) bool {
	parsed, isExact := parseSimpleScalar(text)
	hasEmoji := strings.ContainsFunc(text, func(r rune) bool { return r > 0xffff })
	return hasEmoji && isExact && parsed == text &&
		text == strings.TrimSpace(text) && !strings.ContainsAny(text, "[{")
}

// renderJSON serializes value on one line. Unlike toJSON, it keeps null items and the spelling of numbers.
func renderJSON(value any) (string, error) {
	data, err := jsonv2.Marshal(value, inlineJSONOptions)
	return string(data), err
}

var inlineJSONOptions = jsonv2.JoinOptions(
	jsonv2.Deterministic(true),
	jsontext.SpaceAfterColon(true),
	jsontext.SpaceAfterComma(true),
	jsontext.AllowInvalidUTF8(true), // it becomes U+FFFD
	jsonv2.WithMarshalers(jsonv2.JoinMarshalers(
		jsonv2.MarshalFunc(func(value boolLiteral) ([]byte, error) {
			return []byte(strings.ToLower(string(value))), nil
		}),
		jsonv2.MarshalToFunc(func(encoder *jsontext.Encoder, value numberLiteral) error {
			if raw := jsontext.Value(value); raw.IsValid() {
				return encoder.WriteValue(raw)
			}
			return encoder.WriteToken(jsontext.String(string(value))) // such as 007
		}),
	)),
)

func buildNode(value any) *yaml.Node {
	switch value := value.(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case string:
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
		if _, plain := parseSimpleScalar(value); isDate(value) && plain {
			n.Tag = "" // note apps expect a date without quotes
		} else if strings.Contains(value, "[[") || strings.ContainsAny(value, "\r\n") {
			n.Style = yaml.DoubleQuotedStyle
		}
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			n.Content = append(n.Content, buildNode(item))
		}
		return n
	case map[string]any:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Content = append(n.Content, buildNode(key), buildNode(value[key]))
		}
		return n
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

// restoreEmoji decodes the encoder's escapes such as \U0001F600, which search and other apps would not match.
func restoreEmoji(yamlText string) string {
	if !strings.Contains(yamlText, `\U`) {
		return yamlText
	}
	restored := escapePattern.ReplaceAllStringFunc(yamlText, func(escape string) string {
		if len(escape) == 2 {
			return escape
		}
		return unescapeYAML(escape, '"')
	})
	parse := func(source string) any {
		var document yaml.Node
		if yaml.Unmarshal([]byte(source), &document) != nil {
			return nil
		}
		return (&valueReader{budget: 4 * len(source)}).convertNode(document.Content[0], 0)
	}
	if !reflect.DeepEqual(parse(yamlText), parse(restored)) {
		return yamlText // the backslash is literal, outside double quotes
	}
	return restored
}

var escapePattern = regexp.MustCompile(`\\\\|\\U[0-9A-F]{8}`)
