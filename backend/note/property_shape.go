package note

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// isTextListKey reports whether note apps require the property key to be a list of strings.
func isTextListKey(key string) bool {
	return slices.Contains([]string{"tags", "aliases", "cssclasses"}, strings.ToLower(key))
}

// correctShape returns value in the shape that the property needs, given its key and its old value, or an error if
// there is no unambiguous correction. The old content in another type is a deliberate conversion, and is accepted.
func correctShape(key string, value any, old Property) (any, error) {
	if getComparisonKey(value) == getComparisonKey(old.value) {
		return old.value, nil
	}
	if value == nil || old.Kind == Nested && !isTextListKey(key) {
		return value, nil
	}
	isList := old.Kind == List || isTextListKey(key)
	value = restoreWikilinks(decodeQuotedList(value, isList))
	_, isObject := value.(map[string]any)
	lowerKey := strings.ToLower(key)
	switch {
	case isTextListKey(key):
		return correctTextList(value, lowerKey == "tags", old)
	case lowerKey == "title" && isCollection(value), lowerKey == "type" && isObject:
		return nil, errors.New("this property takes text, not a list or an object")
	case old.value == nil:
		return value, nil
	case isObject:
		return nil, fmt.Errorf("this property is of the kind %s, not an object; give its whole new value", old.Kind)
	case isCollection(value), slices.Equal(appendScalars(nil, value), old.Values()):
		return value, nil
	case isList && value == "":
		return []any{}, nil
	case isList:
		return []any{value}, nil
	}
	return convertScalar(value, old), nil
}

// convertScalar gives value the type of old, if its text is valid in that type.
func convertScalar(value any, old Property) any {
	text := fmt.Sprint(value)
	_, isBoolean := parsePlainScalar(text).(boolLiteral)
	_, wasNumericText := parsePlainScalar(old.Text).(numberLiteral)
	switch {
	case old.Kind == Checkbox && isBoolean:
		return boolLiteral(strings.ToLower(text))
	case old.Kind == Number && isCanonicalNumber(text):
		return numberLiteral(text)
	case old.Kind == Text && wasNumericText:
		return text
	}
	return value
}

// decodeQuotedList parses a list that was passed as a string: a JSON array that starts with a string or, if isList,
// any flow list. Other values are returned as they are.
func decodeQuotedList(value any, isList bool) any {
	text, _ := value.(string)
	if _, isFlow := parseFlowCollection(text); !isFlow {
		return value
	}
	decoded, err := decodeJSONValue([]byte(text))
	if err == nil && strings.HasPrefix(strings.TrimLeft(text, "[ \n"), `"`) {
		return decoded
	}
	if node := parseMapping("k: " + text)["k"]; node != nil && isList {
		decoded = (&valueReader{budget: 4 * len(text)}).convertNode(node, 0)
		if isCollection(decoded) {
			return decoded
		}
	}
	return value
}

// restoreWikilinks converts [["Note"]], a wikilink that was passed as nested arrays, to its text.
func restoreWikilinks(value any) any {
	items, isList := value.([]any)
	if !isList {
		return value
	}
	if len(items) == 1 {
		if inner, _ := items[0].([]any); len(inner) == 1 {
			if name, isString := inner[0].(string); isString && !strings.Contains(name, "[[") {
				return "[[" + name + "]]"
			}
		}
	}
	for i, item := range items {
		items[i] = restoreWikilinks(item)
	}
	return items
}

// correctTextList flattens value to a list of distinct, non-empty strings. Items that old has stay as they are.
func correctTextList(value any, isTags bool, old Property) (any, error) {
	if containsMapping(value) {
		return nil, errors.New(`this property takes a list of text, such as ["a", "b"], which replaces the old list`)
	}
	oldItems, _ := old.value.([]any)
	existing := map[string]any{}
	for _, item := range oldItems {
		existing[fmt.Sprint(item)] = item
	}
	items := []any{}
	seen := map[string]bool{}
	add := func(name string) {
		if name == "" || seen[name] {
			return
		}
		seen[name] = true
		if item := existing[name]; item != nil {
			items = append(items, item)
		} else {
			items = append(items, name)
		}
	}
	for _, text := range appendScalars(nil, value) {
		if existing[text] != nil || !isTags || omitPlaceholder(text) == "" {
			add(text)
			continue
		}
		tags := Property{Kind: Text, value: text}
		if isCollection(value) {
			tags = Property{Kind: List, Items: []string{text}} // a space does not separate tags within a list item
		}
		for _, tag := range parsePropertyTags(tags) {
			if existing[tag] == nil && strings.ContainsFunc(tag, unicode.IsSpace) {
				return nil, fmt.Errorf("the tag %q contains a space; join its words with - or give separate tags", tag)
			}
			add(tag)
		}
	}
	return items, nil
}

func containsMapping(value any) bool {
	_, isMapping := value.(map[string]any)
	items, _ := value.([]any)
	return isMapping || slices.ContainsFunc(items, containsMapping)
}
