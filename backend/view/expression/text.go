package expression

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"sidenote/backend/note"
)

// newTextMethod returns a method of every type that getText accepts.
func newTextMethod(apply func(e *Evaluator, text string, arguments []Value) Value, parameters ...parameter) function {
	return function{parameters, func(e *Evaluator, receiver Value, arguments []Value) Value {
		return apply(e, convertToText(receiver), arguments)
	}}
}

func newTextTransform(transform func(string) string) function {
	return newTextMethod(func(_ *Evaluator, text string, _ []Value) Value { return transform(text) })
}

func newAffixTest(hasAffix func(text, affix string) bool) function {
	return newTextMethod(func(_ *Evaluator, text string, a []Value) Value {
		return hasAffix(text, a[0].(string))
	}, textParameter)
}

var textMethods = map[string]function{
	"contains":    newMethod(newContainsTest(containsText, false), anyParameter),
	"containsAny": newMethod(newContainsTest(containsText, false), anyParameter|repeated),
	"containsAll": newMethod(newContainsTest(containsText, true), anyParameter|repeated),
	"startsWith":  newAffixTest(strings.HasPrefix),
	"endsWith":    newAffixTest(strings.HasSuffix),
	"lower":       newTextTransform(strings.ToLower),
	"trim":        newTextTransform(strings.TrimSpace),
	"title":       newTextTransform(convertToTitleCase),
	"reverse":     newTextTransform(reverseText),
	"repeat":      newTextMethod(repeatText, numberParameter),
	"split":       newTextMethod(splitText, anyParameter, numberParameter|optional),
	"replace":     newTextMethod(replaceText, anyParameter, textParameter),
	"slice": newTextMethod(func(_ *Evaluator, text string, a []Value) Value {
		return sliceText(text, a[0].(float64), getOptional(a, 1, math.Inf(1)))
	}, numberParameter, numberParameter|optional),
}

// containsText reports whether the text of receiver has that of part, in any case.
// A link contains a link or a file if the two are equal.
func containsText(e *Evaluator, receiver, part Value) bool {
	partType := getType(part)
	if getType(receiver) == linkType && (partType == linkType || partType == fileType) {
		return e.areEqual(receiver, part)
	}
	return part != nil &&
		strings.Contains(note.NormalizeName(convertToText(receiver)), note.NormalizeName(convertToText(part)))
}

func convertToTitleCase(text string) string {
	startsWord := true
	return strings.Map(func(r rune) rune {
		converted := unicode.ToLower(r)
		if startsWord {
			converted = unicode.ToTitle(r)
		}
		startsWord = unicode.IsSpace(r)
		return converted
	}, text)
}

func reverseText(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func repeatText(_ *Evaluator, text string, arguments []Value) Value {
	count := arguments[0].(float64)
	if count < 0 {
		return newError("The count of \"repeat\" is %s, and cannot be negative", formatNumber(count))
	}
	if err := checkTextSize(float64(len(text)) * count); err != nil {
		return err
	}
	return strings.Repeat(text, toInteger(count, 0, maxTextBytes))
}

// countUTF16 returns JavaScript's length of text.
func countUTF16(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// sliceText is JavaScript's slice, which counts UTF-16 code units.
func sliceText(text string, start, end float64) string {
	return string(utf16.Decode(sliceItems(utf16.Encode([]rune(text)), start, end)))
}

// sliceItems is JavaScript's slice: a negative index counts from the end.
func sliceItems[T any](items []T, start, end float64) []T {
	resolveIndex := func(position float64) int {
		i := toInteger(position, -len(items), len(items))
		if i < 0 {
			return len(items) + i
		}
		return i
	}
	return items[resolveIndex(start):max(resolveIndex(start), resolveIndex(end))]
}

func splitText(e *Evaluator, text string, arguments []Value) Value {
	limit := toInteger(getOptional(arguments, 1, math.Inf(1)), 0, math.MaxInt32)
	var parts []any
	if regex, isRegex := arguments[0].(*Regex); isRegex {
		var err *Error
		if parts, err = regex.splitText(e, text); err != nil {
			return err
		}
	} else {
		parts = MapSlice(strings.Split(text, convertToText(arguments[0])), func(part string) any { return part })
	}
	return parts[:min(limit, len(parts))]
}

func replaceText(e *Evaluator, text string, arguments []Value) Value {
	replacement := arguments[1].(string)
	if regex, isRegex := arguments[0].(*Regex); isRegex {
		return regex.replaceMatches(e, text, replacement)
	}
	if arguments[0] == nil {
		return text
	}
	old := convertToText(arguments[0])
	growth := float64(strings.Count(text, old)) * float64(len(replacement)-len(old))
	if err := checkTextSize(float64(len(text)) + growth); err != nil {
		return err
	}
	return strings.ReplaceAll(text, old, replacement)
}
