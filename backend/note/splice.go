package note

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// SetProperties sets and removes keys of the frontmatter. Only the bytes of the scalars, list items and keys that
// differ are changed; new keys go last. Values are those of encoding/json. One of the wrong shape for its property is
// corrected or refused: see correctShape.
func SetProperties(text string, set map[string]any, remove []string) (string, error) {
	f := ParseFrontmatter(text)
	edits := make(map[string]valueEdit, len(set))
	for key, input := range set {
		value, err := normalizeValue(input)
		if err == nil {
			value, err = correctShape(key, value, f.getExact(f.getSourceKey(key)))
		}
		if err != nil {
			return "", fmt.Errorf("the value of %q: %w", key, err)
		}
		edits[key] = replaceWith(value)
	}
	return editProperties(text, edits, remove)
}

// SetProperty is SetProperties for one key, without the correction: it can change the property's kind.
func SetProperty(text, key string, input any) (string, error) {
	value, err := normalizeValue(input)
	if err != nil {
		return "", fmt.Errorf("the value of %q: %w", key, err)
	}
	return editProperties(text, map[string]valueEdit{key: replaceWith(value)}, nil)
}

// normalizeValue converts a value of encoding/json to the types of Property.value.
func normalizeValue(input any) (any, error) {
	data, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	return decodeJSONValue(data)
}

// A valueEdit returns the new source of a value.
type valueEdit func(old sourceValue) (string, error)

func replaceWith(value any) valueEdit {
	return func(old sourceValue) (string, error) { return old.replaceValue(value) }
}

// editProperties applies edits by key, and removes the keys in remove.
func editProperties(text string, edits map[string]valueEdit, remove []string) (string, error) {
	before := ParseFrontmatter(text)
	if before.readOnly {
		return "", errors.New(before.Warning)
	}
	f := before
	eol := detectLineEnding(text)
	if before.Body == 0 && len(edits) > 0 {
		text = "---" + eol + "---" + eol + text
		f = ParseFrontmatter(text)
	}
	changes := map[string]string{} // the new source of each key's entry, by the key as the note spells it
	for _, key := range remove {
		changes[f.getSourceKey(key)] = ""
	}
	last := map[string]entry{}
	for _, e := range f.entries {
		last[e.key] = e
	}
	var added []string
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		key := f.getSourceKey(name)
		if _, isDuplicate := changes[key]; isDuplicate {
			return "", fmt.Errorf("the property %q is named twice; set it or remove it, once", name)
		}
		source, err := f.editEntry(text, key, last[key], edits[name])
		if err != nil {
			return "", err
		}
		changes[key] = source
		if last[key].end == 0 {
			added = append(added, source)
		}
	}
	// An earlier duplicate of a changed key is removed.
	getEntrySource := func(e entry) string {
		source, isChanged := changes[e.key]
		switch {
		case !isChanged:
			return text[e.start:e.end]
		case e == last[e.key]:
			return source
		}
		return ""
	}
	result := f.joinEntries(text, getEntrySource, added)
	return result, checkOthersUnchanged(before, ParseFrontmatter(result), changes)
}

// editEntry returns the source of key's entry after edit. old is zero for a new key.
func (f Frontmatter) editEntry(text, key string, old entry, edit valueEdit) (string, error) {
	value := sourceValue{
		source: text[old.valueStart:old.end],
		value:  f.getExact(key).value,
		eol:    detectLineEnding(text),
	}
	switch {
	case f.isFlow && (len(f.entries) == 0 || text[f.entries[0].start] == '"'):
		value.context = jsonContext
	case f.isFlow:
		value.context = flowContext
	case len(f.entries) > 0:
		value.indent = text[f.entries[0].start:][:f.entries[0].indent]
	}
	name := text[old.start:old.valueStart]
	if old.end == 0 {
		renderedKey, err := f.renderKey(key)
		if err != nil {
			return "", err
		}
		name = value.indent + renderedKey
		value.source = value.eol
		if f.isFlow {
			value.source = " null"
		}
	}
	source, err := edit(value)
	if err != nil {
		return "", fmt.Errorf("the value of %q: %w", key, err)
	}
	return name + source, nil
}

// joinEntries returns text with each entry replaced by getEntrySource ("" removes it), and with added after them.
func (f Frontmatter) joinEntries(text string, getEntrySource func(entry) string, added []string) string {
	if f.isFlow {
		var members []memberEdit
		for i, e := range f.entries {
			if source := getEntrySource(e); source != "" {
				members = append(members, memberEdit{i, source})
			}
		}
		for _, source := range added {
			members = append(members, memberEdit{newMember, source})
		}
		_, opening := readLine(text, 0)
		object, _ := parseFlowCollection(text[opening:f.closing])
		return text[:opening] + object.renderMembers(members, detectLineEnding(text)) + text[f.closing:]
	}
	var out strings.Builder
	copied := 0
	for _, e := range f.entries {
		out.WriteString(text[copied:e.start])
		out.WriteString(getEntrySource(e))
		copied = e.end
	}
	return out.String() + text[copied:f.closing] + strings.Join(added, "") + text[f.closing:]
}

// checkOthersUnchanged rejects an edit that affects keys outside changes, such as the removal of a YAML anchor.
func checkOthersUnchanged(before, after Frontmatter, changes map[string]string) error {
	listUnchanged := func(f Frontmatter) []Property {
		return slices.DeleteFunc(slices.Clone(f.Properties), func(p Property) bool {
			_, changed := changes[p.Key]
			return changed
		})
	}
	if !reflect.DeepEqual(listUnchanged(before), listUnchanged(after)) {
		return errors.New(
			"that would change other properties too, which refer to this one; edit the frontmatter as text")
	}
	return nil
}

// RenameProperty renames the key from to to, and preserves its value and its position.
func RenameProperty(text, from, to string) (string, error) {
	f := ParseFrontmatter(text)
	from = f.getSourceKey(from)
	for _, p := range f.Properties {
		if p.Key != from && strings.EqualFold(p.Key, to) {
			return "", fmt.Errorf("there is already a property %q", p.Key)
		}
	}
	name, err := f.renderKey(to)
	if err != nil {
		return "", err
	}
	if f.Get(from).Key == "" {
		return "", fmt.Errorf("there is no property %q", from)
	}
	for _, e := range slices.Backward(f.entries) {
		if e.key == from {
			text = text[:e.start+e.indent] + name + text[e.valueStart:]
		}
	}
	return text, nil
}

// getSourceKey returns the note's spelling of key, which may differ in letter case, or key if the note lacks it.
func (f Frontmatter) getSourceKey(key string) string {
	hasExactKey := slices.ContainsFunc(f.Properties, func(p Property) bool { return p.Key == key })
	if found := f.Get(key).Key; found != "" && !hasExactKey {
		return found
	}
	return key
}

// getExact returns the property whose key equals key, letter case included.
func (f Frontmatter) getExact(key string) Property {
	for _, p := range f.Properties {
		if p.Key == key {
			return p
		}
	}
	return Property{}
}

// renderKey returns a key with its colon.
func (f Frontmatter) renderKey(key string) (string, error) {
	isForbidden := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }
	if strings.TrimSpace(key) == "" || strings.ContainsFunc(key, isForbidden) {
		return "", fmt.Errorf("%q cannot be a property's name; use one line of text without \" or \\", key)
	}
	_, plain := parseSimpleScalar(key)
	if f.isFlow || !plain || key != strings.TrimSpace(key) || strings.ContainsAny(key[:1], "'[{") {
		return `"` + key + `":`, nil
	}
	return key + ":", nil
}
