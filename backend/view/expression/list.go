package expression

import (
	"math"
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
)

// listMethods lacks filter, map and reduce; see compileIteration.
var listMethods = map[string]function{
	"contains":    newMethod(newContainsTest(containsItem, false), anyParameter),
	"containsAny": newMethod(newContainsTest(containsItem, false), anyParameter|repeated),
	"containsAll": newMethod(newContainsTest(containsItem, true), anyParameter|repeated),
	"flat":        newGetter(flattenList),
	"unique":      newGetter(removeDuplicates),
	"sort":        newGetter(sortValues),
	"reverse": newGetter(func(items []any) []any {
		reversed := slices.Clone(items)
		slices.Reverse(reversed)
		return reversed
	}),
	"slice": newMethod(func(_ *Evaluator, items []any, a []Value) Value {
		return sliceItems(items, a[0].(float64), getOptional(a, 1, math.Inf(1)))
	}, numberParameter, numberParameter|optional),
	"join": newMethod(func(_ *Evaluator, items []any, a []Value) Value {
		separator := getOptional(a, 0, ",")
		if err := checkTextSize(float64(len(items)) * float64(len(separator))); err != nil {
			return err
		}
		return joinValues(items, separator)
	}, textParameter|optional),
}

// newContainsTest returns containsAll or containsAny. An argument that is a list stands for its items.
func newContainsTest(
	contains func(e *Evaluator, receiver, part Value) bool, requiresAll bool,
) func(*Evaluator, Value, []Value) Value {
	return func(e *Evaluator, receiver Value, arguments []Value) Value {
		stepsPerPart := MeasureSize(receiver) / bytesPerValue
		for _, part := range flattenList(arguments) {
			if err := e.chargeSteps(stepsPerPart * (MeasureSize(part) / bytesPerValue)); err != nil {
				return err
			}
			if contains(e, receiver, part) != requiresAll {
				return !requiresAll
			}
		}
		return requiresAll
	}
}

// containsItem compares text in any case, and finds a tag among the tags nested under it.
func containsItem(e *Evaluator, list, expected Value) bool {
	expectedText, isText := expected.(string)
	for _, item := range list.([]any) {
		var found bool
		switch text, isItemText := item.(string); {
		case isText && isItemText:
			found = text == expectedText || note.NormalizeName(text) == note.NormalizeName(expectedText)
		case getType(item) == tagType:
			found = isTagWithin(convertToText(item), normalizeTag(convertToText(expected)))
		default:
			found = e.areEqual(item, expected)
		}
		if found {
			return true
		}
	}
	return false
}

func normalizeTag(tag string) string { return note.NormalizeName(strings.TrimPrefix(tag, "#")) }

// isTagWithin reports whether tag is the normalised tag ancestor, or is nested under it.
func isTagWithin(tag, ancestor string) bool { return hasPathPrefix(normalizeTag(tag), ancestor) }

func hasPathPrefix(path, prefix string) bool {
	rest, found := strings.CutPrefix(path, prefix)
	return found && (rest == "" || rest[0] == '/')
}

// flattenList replaces each list in items, at any depth, with its items. It returns items if there is none.
func flattenList(items []any) []any {
	if !slices.ContainsFunc(items, func(item any) bool { return getType(item) == listType }) {
		return items
	}
	return appendFlattened(nil, items)
}

func appendFlattened(flat, items []any) []any {
	for _, item := range items {
		if inner, isList := item.([]any); isList {
			flat = appendFlattened(flat, inner)
		} else {
			flat = append(flat, item)
		}
	}
	return flat
}

// removeDuplicates keeps the first of identical items. As in Obsidian, links with different labels are distinct.
func removeDuplicates(items []any) (unique []any) {
	seen := map[string]bool{}
	for _, item := range items {
		if identity := getIdentity(item); !seen[identity] {
			seen[identity] = true
			unique = append(unique, item)
		}
	}
	return unique
}

func sortValues(items []any) []any {
	keyed := make(index.Object, len(items))
	for i, item := range items {
		keyed[i] = index.Field{Key: string(AppendSortKey(nil, item, false)), Value: item}
	}
	slices.SortStableFunc(keyed, func(a, b index.Field) int { return strings.Compare(a.Key, b.Key) })
	return MapSlice(keyed, func(field index.Field) any { return field.Value })
}
