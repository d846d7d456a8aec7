package index

import (
	"encoding/json"
	"strings"

	"sidenote/backend/note"
)

// PropertyType is the type that Obsidian's types.json declares for a key, or "".
type PropertyType string

// The values of PropertyType.
const (
	TypeText      PropertyType = "text"
	TypeMultitext PropertyType = "multitext"
	TypeNumber    PropertyType = "number"
	TypeCheckbox  PropertyType = "checkbox"
	TypeDate      PropertyType = "date"
	TypeDateTime  PropertyType = "datetime"
	TypeAliases   PropertyType = "aliases"
	TypeTags      PropertyType = "tags"
)

// IsList reports whether a property of the type holds a list.
func (t PropertyType) IsList() bool { return t == TypeMultitext || t == TypeAliases || t == TypeTags }

func (t PropertyType) isText() bool { return t == TypeText || t == TypeAliases || t == TypeTags }

// PropertyTypes maps lower-case keys to their declared types. It may be nil.
type PropertyTypes map[string]PropertyType

// ParsePropertyTypes parses the text of types.json. It skips the types that plug-ins add.
func ParsePropertyTypes(text string) (PropertyTypes, error) {
	var file struct{ Types map[string]any }
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	types := PropertyTypes{}
	for key, value := range file.Types {
		name, _ := value.(string)
		switch declared := PropertyType(name); declared {
		case TypeText, TypeMultitext, TypeNumber, TypeCheckbox, TypeDate, TypeDateTime, TypeAliases, TypeTags:
			key = strings.ToLower(key)
			types[key] = max(types[key], declared) // deterministic if a key is declared in two cases
		}
	}
	return types, nil
}

// Get returns the declared type of key, in any case. The types of tags, aliases and cssclasses are fixed.
func (t PropertyTypes) Get(key string) PropertyType {
	switch key = strings.ToLower(key); key {
	case "tags":
		return TypeTags
	case "aliases":
		return TypeAliases
	case "cssclasses":
		return TypeMultitext
	}
	return t[key]
}

// InferPropertyType returns the type that a value suggests for its key, or "" if it is empty.
func InferPropertyType(value note.PackedValue) PropertyType {
	if value == "" || value.Text() == "" && value.Kind() != note.PackedList {
		return ""
	}
	switch value.Kind() {
	case note.PackedList:
		return TypeMultitext
	case note.PackedNumber:
		return TypeNumber
	case note.PackedBoolean:
		return TypeCheckbox
	}
	switch date, isDate := ParseDate(value.Text()); {
	case !isDate:
		return TypeText
	case date.HasTime:
		return TypeDateTime
	}
	return TypeDate
}
