package note

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A TagRename renames a tag, in any letter case, and the tags nested under it.
type TagRename struct {
	From, To string // without the #
}

// NewTagRename accepts tags with or without their #. It fails unless to is valid as an inline tag.
func NewTagRename(from, to string) (TagRename, error) {
	trimTag := func(tag string) string { return strings.Trim(strings.TrimSpace(tag), "#/") }
	r := TagRename{trimTag(from), trimTag(to)}
	if r.From == "" || r.To == "" {
		return r, errors.New("the old or the new tag is empty; give both")
	}
	if parseTag("#"+r.To, 0) != r.To {
		return r, fmt.Errorf("%q cannot be a tag: use letters, digits, _, - and /, and not only digits", r.To)
	}
	return r, nil
}

// mapTag returns the new name of tag, and whether r applies to it.
func (r TagRename) mapTag(tag string) (string, bool) {
	depth := strings.Count(r.From, "/") + 1
	segments := strings.SplitN(tag, "/", depth+1)
	prefix := strings.Join(segments[:min(depth, len(segments))], "/")
	if NormalizeName(prefix) != NormalizeName(r.From) {
		return tag, false
	}
	return r.To + tag[len(prefix):], true
}

// EditText renames the inline tags of text and those in its tags property. Code and comments contain no tags.
func (r TagRename) EditText(text string) (string, error) {
	f := ParseFrontmatter(text)
	var splices []splice
	for i, e := range f.entries {
		isOverridden := func(later entry) bool { return later.key == e.key }
		if !isTagsKey(e.key) || slices.ContainsFunc(f.entries[i+1:], isOverridden) {
			continue
		}
		source, err := f.editEntry(text, e.key, e, r.editValue)
		if err != nil {
			return "", err
		}
		if f.readOnly && source != text[e.start:e.end] {
			return "", errors.New(f.Warning)
		}
		splices = append(splices, splice{e.start, e.end, source})
	}
	s := scanner{text: text, line: 1, onTag: func(tag string, offset int) {
		if renamed, isRenamed := r.mapTag(tag); isRenamed {
			splices = append(splices, splice{offset, offset + len(tag), renamed})
		}
	}}
	for b := range iterateBlocks(text, f.Body) {
		s.scanBlock(b)
	}
	return applySplices(text, splices), nil
}

func isTagsKey(key string) bool {
	return strings.EqualFold(key, "tags") || strings.EqualFold(key, "tag")
}

// editValue is the valueEdit of a tags property.
func (r TagRename) editValue(old sourceValue) (string, error) {
	if items, isList := old.value.([]any); isList {
		return old.spliceListIfChanged(r.mapItems(items))
	}
	oldText, _ := old.value.(string)
	newText := r.mapScalar(oldText, scalarTagPattern)
	spliced := strings.Replace(old.source, oldText, newText, 1)
	isYAMLComment := strings.HasPrefix(strings.TrimSpace(old.source), "#") // see ParseFrontmatter
	if newText == oldText || isYAMLComment || old.parsesTo(spliced, newText) {
		return spliced, nil
	}
	return old.replaceValue(newText)
}

// mapItems renames the tags in items, and drops a renamed item that equals another.
func (r TagRename) mapItems(items []any) (mapped []listItem) {
	itemCounts := map[string]int{}
	for i, item := range items {
		if item != nil && !isCollection(item) {
			if renamed := r.mapScalar(fmt.Sprint(item), itemTagPattern); renamed != fmt.Sprint(item) {
				item = renamed
			}
		}
		itemCounts[getItemKey(item)]++
		mapped = append(mapped, listItem{i, item})
	}
	for i, item := range slices.Backward(mapped) {
		key := getItemKey(item.value)
		if !isCollection(item.value) && item.value != items[i] && itemCounts[key] > 1 {
			itemCounts[key]--
			mapped = slices.Delete(mapped, i, i+1)
		}
	}
	return mapped
}

// These match the tags that parsePropertyTags finds. A space separates tags in a scalar, but not in a list's item.
var (
	scalarTagPattern = regexp.MustCompile(`[^,，#\s]+`)
	itemTagPattern   = regexp.MustCompile(`[^,，#\s]([^,，#]*[^,，#\s])?`)
)

func (r TagRename) mapScalar(text string, tagPattern *regexp.Regexp) string {
	if omitPlaceholder(text) == "" {
		return text
	}
	return tagPattern.ReplaceAllStringFunc(text, func(tag string) string {
		renamed, _ := r.mapTag(tag)
		return renamed
	})
}
