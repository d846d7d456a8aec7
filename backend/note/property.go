package note

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kind is the type of a property, which selects the field that edits it.
type Kind string

// The kinds of property.
const (
	Text     Kind = "text"
	Number   Kind = "number"
	Date     Kind = "date"
	Checkbox Kind = "checkbox"
	List     Kind = "list"
	Nested   Kind = "nested" // its Text is YAML
)

// Property is one key of the frontmatter. Scalars stay as written: 1.10 is not 1.1.
type Property struct {
	Key   string   `json:"key"`
	Kind  Kind     `json:"kind"`
	Text  string   `json:"text"`            // of any kind but a list
	Items []string `json:"items,omitempty"` // of a list, without its nulls

	value any // nil, string, numberLiteral, boolLiteral, []any or map[string]any
}

// The source text of unquoted scalars that YAML does not type as strings.
type (
	numberLiteral string
	boolLiteral   string
)

func newProperty(key string, value any, source string) Property {
	p := Property{Key: key, Kind: Text, value: value}
	switch value := value.(type) {
	case string:
		p.Text = value
		if isDate(value) {
			p.Kind = Date
		}
	case numberLiteral:
		p.Kind = Number
		p.Text = string(value)
	case boolLiteral:
		p.Kind = Checkbox
		p.Text = strings.ToLower(string(value))
	case []any:
		if !slices.ContainsFunc(value, isCollection) {
			p.Kind = List
			p.Items = appendScalars(make([]string, 0, len(value)), value)
			break
		}
		p.Kind = Nested
		p.Text = strings.TrimSpace(NormalizeLineEndings(source))
	case map[string]any:
		p.Kind = Nested
		p.Text = strings.TrimSpace(NormalizeLineEndings(source))
	}
	return p
}

func isCollection(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

func isDate(s string) bool {
	if len(s) < 10 || s[4] != '-' || len(s) > 10 && (len(s) < 16 || s[13] != ':') {
		return false
	}
	_, err := time.Parse(time.DateOnly, s[:10])
	return err == nil
}

// Values returns the scalars in the property, at any depth.
func (p Property) Values() []string {
	if p.Kind == List {
		return p.Items
	}
	return appendScalars(nil, p.value)
}

func appendScalars(scalars []string, value any) []string {
	switch value := value.(type) {
	case nil:
	case string:
		scalars = append(scalars, value)
	case []any:
		for _, item := range value {
			scalars = appendScalars(scalars, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			scalars = appendScalars(scalars, value[key])
		}
	default:
		scalars = append(scalars, fmt.Sprint(value))
	}
	return scalars
}

// JSON returns the value for encoding/json. A number whose text would not
// round-trip through a JSON parser (007, 1.10, a long ID) is a string.
func (p Property) JSON() any { return toJSON(p.value) }

func toJSON(value any) any {
	switch value := value.(type) {
	case boolLiteral:
		return strings.EqualFold(string(value), "true")
	case numberLiteral:
		n, err := strconv.ParseFloat(string(value), 64)
		if err == nil && strconv.FormatFloat(n, 'f', -1, 64) == string(value) {
			return json.Number(value)
		}
		return string(value)
	case []any:
		items := []any{}
		for _, item := range value {
			if item != nil {
				items = append(items, toJSON(item))
			}
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for key, field := range value {
			fields[key] = toJSON(field)
		}
		return fields
	}
	return value
}
