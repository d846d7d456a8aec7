package index

import (
	"math"
	"strconv"
	"strings"

	"sidenote/backend/note"
)

// A typed property value is nil, a bool, a float64, a string, a Date, a *Wikilink, a TagName, a []any or an Object.
// The index stores values as written, and types them when they are read, so new PropertyTypes need no reindexing.

// TagName is an item of a property of the type TypeTags.
type TagName string

// Object is a map, in source order at the top level of the frontmatter, and sorted by key below it.
type Object []Field

// Field is a member of an Object.
type Field struct {
	Key   string
	Value any
}

// Wikilink is an unresolved link.
type Wikilink struct {
	Source                string // the path of the file that contains the link
	Target, Anchor, Label string
}

// ParseWikilink returns the link that is all of text, or nil.
func ParseWikilink(source, text string) *Wikilink {
	target, anchor, label, ok := note.CutWikilink(text)
	if !ok {
		return nil
	}
	return &Wikilink{source, target, anchor, label}
}

// Address returns the target with its anchor.
func (l *Wikilink) Address() string {
	if l.Anchor == "" {
		return l.Target
	}
	return l.Target + "#" + l.Anchor
}

func (l *Wikilink) String() string {
	if l.Label == "" {
		return "[[" + l.Address() + "]]"
	}
	return "[[" + l.Address() + "|" + l.Label + "]]"
}

// GetPackedProperties returns the frontmatter as written, as a value of the kind note.PackedMap.
func (f *File) GetPackedProperties() note.PackedValue {
	return note.PackedValue(f.getPart(packedPropertiesPart))
}

// GetProperty returns the typed value of key. If no key has that spelling, it takes the first in another case.
func (f *File) GetProperty(key string, types PropertyTypes) (value any, found bool) {
	return f.GetPropertyAs(key, types.Get(key))
}

// GetPropertyAs is GetProperty for a caller that has looked up the key's declared type.
func (f *File) GetPropertyAs(key string, declared PropertyType) (value any, found bool) {
	packed := f.GetPackedProperty(key)
	if packed == "" {
		return nil, false
	}
	return f.unpackProperty(packed, declared), true
}

// GetPackedProperty returns the value of key as written, or "". It matches keys as GetProperty does.
func (f *File) GetPackedProperty(key string) (match note.PackedValue) {
	for name, packed := range f.GetPackedProperties().Members() {
		if name == key {
			return packed
		}
		if match == "" && strings.EqualFold(name, key) {
			match = packed
		}
	}
	return match
}

// ListProperties returns the typed value of every property.
func (f *File) ListProperties(types PropertyTypes) Object {
	properties := Object{}
	for key, packed := range f.GetPackedProperties().Members() {
		properties = append(properties, Field{key, f.unpackProperty(packed, types.Get(key))})
	}
	return properties
}

// unpackProperty wraps a scalar in a list if the declared type is a list.
func (f *File) unpackProperty(packed note.PackedValue, declared PropertyType) any {
	switch kind := packed.Kind(); {
	case !declared.IsList() || kind == note.PackedNull || kind == note.PackedList || kind == note.PackedMap:
		return f.unpackValue(packed, declared)
	case declared == TypeTags:
		tags := []any{}
		for tag := range strings.FieldsFuncSeq(packed.Text(), func(r rune) bool { return r == ',' || r == ' ' }) {
			tags = append(tags, TagName(tag))
		}
		return tags
	case packed.Text() == "":
		return []any{}
	}
	return []any{f.unpackValue(packed, declared)}
}

func (f *File) unpackValue(packed note.PackedValue, declared PropertyType) any {
	switch packed.Kind() {
	case note.PackedNull:
		return nil
	case note.PackedList:
		items := []any{}
		for _, item := range packed.Members() {
			items = append(items, f.unpackValue(item, declared))
		}
		return items
	case note.PackedMap:
		fields := Object{}
		for key, field := range packed.Members() {
			fields = append(fields, Field{key, f.unpackValue(field, "")})
		}
		return fields
	case note.PackedNumber:
		if number, ok := parseExactNumber(packed.Text()); ok && !declared.isText() {
			return number
		}
	case note.PackedBoolean:
		if !declared.isText() {
			return strings.EqualFold(packed.Text(), "true")
		}
	}
	return ParseScalar(f.Path, packed.Text(), declared)
}

// ParseScalar types a YAML string of the file at source. Text that is not valid in the declared type stays text.
func ParseScalar(source, text string, declared PropertyType) any {
	if link := ParseWikilink(source, text); link != nil {
		return link
	}
	switch declared {
	case TypeTags:
		return TagName(text)
	case TypeText, TypeAliases:
		return text
	case TypeNumber:
		if number, ok := parseExactNumber(text); ok {
			return number
		}
	case TypeCheckbox:
		if isTrue := strings.EqualFold(text, "true"); isTrue || strings.EqualFold(text, "false") {
			return isTrue
		}
	}
	date, isDate := ParseDate(text)
	if !isDate {
		return text
	}
	date.HasTime = date.HasTime || declared == TypeDateTime
	return date
}

// parseExactNumber is ParseNumber, except that it rejects an integer that a float64 would round, such as a long ID.
func parseExactNumber(text string) (float64, bool) {
	number, ok := ParseNumber(text)
	return number, ok && (math.Abs(number) < 1<<53 || strings.ContainsAny(text, ".eE"))
}

// ParseNumber parses a finite decimal number, with any white space around it.
func ParseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	isForeign := func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune("+-.eE", r) }
	if text == "" || strings.ContainsFunc(text, isForeign) {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}
