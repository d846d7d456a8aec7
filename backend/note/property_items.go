package note

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A PropertyChange is the arguments of set_properties. Values are those of encoding/json.
type PropertyChange struct {
	Set    map[string]any `json:"set,omitempty" jsonschema:"values by key; a link is the text [[Note]]"`
	Remove []string       `json:"remove,omitempty" jsonschema:"keys"`
	// Each value is a list of items, or one item.
	AddItems    map[string]any `json:"add_items,omitempty" jsonschema:"list items to add, by key"`
	RemoveItems map[string]any `json:"remove_items,omitempty"`
}

// IsEmpty reports whether c names no property.
func (c PropertyChange) IsEmpty() bool {
	return len(c.Set)+len(c.Remove)+len(c.AddItems)+len(c.RemoveItems) == 0
}

// EditText applies Set and Remove as SetProperties does, then RemoveItems, then AddItems. Items are compared
// without letter case or a leading #. A list gains no item that it has, and a text value counts as a list.
func (c PropertyChange) EditText(text string) (_ string, err error) {
	if len(c.Set)+len(c.Remove) > 0 {
		text, err = SetProperties(text, c.Set, c.Remove)
		if err != nil {
			return "", err
		}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(c.AddItems)), maps.Keys(c.RemoveItems))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		removed, err := parseItems(key, c.RemoveItems[key], false)
		if err != nil {
			return "", err
		}
		added, err := parseItems(key, c.AddItems[key], true)
		if err != nil {
			return "", err
		}
		text, err = changeItems(text, key, added, removed)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// parseItems returns the items that input names for the property key. Only those that isNew are validated.
func parseItems(key string, input any, isNew bool) ([]any, error) {
	value, err := normalizeValue(input)
	if err == nil && isNew {
		value, err = correctShape(key, value, Property{})
	}
	if err != nil {
		return nil, fmt.Errorf("the items of %q: %w", key, err)
	}
	return listItemValues(newProperty(key, restoreWikilinks(decodeQuotedList(value, false)), "")), nil
}

// listItemValues returns the items of p without nulls. A scalar is one item, or the tags or aliases that it lists.
func listItemValues(p Property) (values []any) {
	var names []string
	switch items, isList := p.value.([]any); {
	case isList:
		return slices.DeleteFunc(slices.Clone(items), func(item any) bool { return item == nil })
	case p.value == nil || p.value == "":
		return nil
	case p.Kind != Text || omitPlaceholder(p.Text) == "":
		return []any{p.value}
	case isTagsKey(p.Key):
		names = parsePropertyTags(p)
	case strings.EqualFold(p.Key, "aliases") || strings.EqualFold(p.Key, "alias"):
		names = parseAliases(p)
	default:
		names = []string{p.Text}
	}
	for _, name := range names {
		values = append(values, name)
	}
	return values
}

// getItemKey returns a string that is equal for items that count as the same.
func getItemKey(item any) string {
	if isCollection(item) {
		return getComparisonKey(item)
	}
	return NormalizeName(strings.TrimPrefix(fmt.Sprint(item), "#"))
}

// changeItems removes and then adds items of the property key. It returns text itself if the items stay the same.
func changeItems(text, key string, added, removed []any) (string, error) {
	f := ParseFrontmatter(text)
	p := f.getExact(f.getSourceKey(key))
	oldValues := listItemValues(p)
	removedKeys := map[string]bool{}
	for _, item := range removed {
		removedKeys[getItemKey(item)] = true
	}
	values := []any{}
	presentKeys := map[string]bool{}
	for i, item := range slices.Concat(oldValues, added) {
		itemKey := getItemKey(item)
		if isOld := i < len(oldValues); isOld && !removedKeys[itemKey] || !isOld && !presentKeys[itemKey] {
			values = append(values, item)
			presentKeys[itemKey] = true
		}
	}
	if slices.EqualFunc(values, oldValues, reflect.DeepEqual) && !f.readOnly {
		return text, nil
	}
	if _, isMapping := p.value.(map[string]any); isMapping || p.Kind == Checkbox {
		return "", fmt.Errorf("the property %q is of the kind %s, not a list; set its whole value", p.Key, p.Kind)
	}
	return editProperties(text, map[string]valueEdit{key: replaceWith(values)}, nil)
}

// spliceListIfChanged is spliceList that returns v.source itself for the items that v has.
func (v sourceValue) spliceListIfChanged(items []listItem) (string, error) {
	oldItems, _ := v.value.([]any)
	isSame := func(item listItem, old any) bool { return reflect.DeepEqual(item.value, old) }
	if slices.EqualFunc(items, oldItems, isSame) {
		return v.source, nil
	}
	return v.spliceList(items)
}
