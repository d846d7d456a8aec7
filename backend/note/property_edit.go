package note

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// SetPropertyText sets a scalar property to the text in its field. The value takes the type and the quotes that it
// has in initialText, the frontmatter from before the user started typing: an intermediate state, such as an empty
// field, changes neither.
func SetPropertyText(text, key, input, initialText string) (string, error) {
	initial := sourceValue{}
	capture := func(old sourceValue) (string, error) {
		initial = old
		return old.source, nil
	}
	if _, err := editProperties(initialText, map[string]valueEdit{key: capture}, nil); err != nil {
		return "", err
	}
	value := parseInput(input, initial)
	edit := func(old sourceValue) (string, error) {
		isSameComment := findLineComment(getFirstLine(old.source)) == findLineComment(getFirstLine(initial.source))
		if isSameComment && old.context == initial.context && old.indent == initial.indent {
			old = initial
		}
		return old.replaceValue(value)
	}
	return editProperties(text, map[string]valueEdit{key: edit}, nil)
}

func getFirstLine(source string) string {
	line, _ := readLine(source, 0)
	return line
}

// parseInput returns the value that input denotes in a field that held initial.
func parseInput(input string, initial sourceValue) any {
	switch {
	case input == "":
		return nil
	case initial.value == nil && isCanonicalNumber(input):
		return numberLiteral(input)
	case isYAMLNumber(initial.source) && !strings.ContainsAny(input, " \t\r\n&") && isYAMLNumber(input):
		return numberLiteral(input)
	}
	return input
}

// isCanonicalNumber reports whether text is a number that JSON spells the same way, unlike 007 or 1.10.
func isCanonicalNumber(text string) bool {
	number, isNumberLiteral := parsePlainScalar(text).(numberLiteral)
	_, isString := toJSON(number).(string)
	return isNumberLiteral && !isString
}

// isYAMLNumber reports whether source is an unquoted number, including the forms that are edited as text, such as 1e3.
func isYAMLNumber(source string) bool {
	node := parseMapping("k: " + source)["k"]
	if node == nil || node.Kind != yaml.ScalarNode || node.Style != 0 {
		return false
	}
	_, isNumberLiteral := parsePlainScalar(node.Value).(numberLiteral)
	return isNumberLiteral || node.ShortTag() == "!!int" || node.ShortTag() == "!!float"
}

// AddPropertyItem appends input to a list property, unless the list already has it. The item is a number only if
// input spells one and the list holds no text.
func AddPropertyItem(text, key, input string) (string, error) {
	return editListItems(text, key, func(items []listItem) []listItem {
		var value any = input
		isNumber := isCanonicalNumber(input) && !isTextListKey(key)
		for _, item := range items {
			if item.value != nil && fmt.Sprint(item.value) == input {
				return items
			}
			if _, isString := item.value.(string); isString {
				isNumber = false
			}
		}
		if isNumber {
			value = numberLiteral(input)
		}
		return append(items, listItem{newMember, value})
	})
}

// RemovePropertyItem removes Property.Items[index] from a list property. If that item no longer equals itemText,
// because the list has changed since it was displayed, the first item that does is removed.
func RemovePropertyItem(text, key string, index int, itemText string) (string, error) {
	return editListItems(text, key, func(items []listItem) []listItem {
		match := -1
		visibleIndex := 0
		for i, item := range items {
			if item.value == nil {
				continue
			}
			if fmt.Sprint(item.value) == itemText && (match < 0 || visibleIndex == index) {
				match = i
			}
			visibleIndex++
		}
		if match < 0 {
			return items
		}
		return slices.Delete(items, match, match+1)
	})
}

// editListItems replaces the items of the list under key, nulls included, with the result of change.
func editListItems(text, key string, change func([]listItem) []listItem) (string, error) {
	edit := func(old sourceValue) (string, error) {
		values, isList := old.value.([]any)
		if !isList && old.value != nil && old.value != "" {
			return "", fmt.Errorf("%v is not a list", old.value)
		}
		items := make([]listItem, len(values))
		for i, value := range values {
			items[i] = listItem{i, value}
		}
		return old.spliceList(change(items))
	}
	return editProperties(text, map[string]valueEdit{key: edit}, nil)
}
