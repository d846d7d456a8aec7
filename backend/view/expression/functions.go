package expression

import (
	"cmp"
	"html"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"

	"sidenote/backend/index"
)

// rowFunctions are the global functions whose result can differ between rows for the same arguments.
var rowFunctions = []string{"random", "link", "file", "image"}

// globalFunctions lacks `if`, which evaluates only some of its arguments.
var globalFunctions = map[string]function{
	"date":     newFunction(convertToDate, anyParameter),
	"duration": newFunction(convertToDuration, anyParameter),
	"number":   newFunction(convertToNumber, anyParameter),
	"link":     newFunction(convertToLink, anyParameter, anyParameter|optional),
	"image":    newFunction(convertToImage, anyParameter),
	"file":     newFunction(func(e *Evaluator, a []Value) Value { return wrapFile(e.findFile(a[0])) }, anyParameter),
	"list":     newFunction(func(_ *Evaluator, a []Value) Value { return ToList(a[0]) }, anyParameter),
	"icon":     newFunction(func(_ *Evaluator, a []Value) Value { return Icon(a[0].(string)) }, textParameter),
	"html":     newFunction(func(_ *Evaluator, a []Value) Value { return HTML(a[0].(string)) }, textParameter),
	"escapeHTML": newFunction(func(_ *Evaluator, a []Value) Value {
		return strings.ReplaceAll(html.EscapeString(a[0].(string)), "&#34;", "&quot;")
	}, textParameter),
	"min":    newFunction(func(_ *Evaluator, a []Value) Value { return findExtreme(a, -1) }, anyParameter|repeated),
	"max":    newFunction(func(_ *Evaluator, a []Value) Value { return findExtreme(a, 1) }, anyParameter|repeated),
	"random": newFunction(func(*Evaluator, []Value) Value { return rand.Float64() }),
	"now":    newFunction(func(e *Evaluator, _ []Value) Value { return newInstant(e.Now) }),
	"today":  newFunction(func(e *Evaluator, _ []Value) Value { return index.NewDay(e.Now.Date()) }),
}

// nullSafeMethods are the methods of every type, null included.
var nullSafeMethods = map[string]function{
	"isEmpty":  newGetter(IsEmpty),
	"isTruthy": newGetter(IsTruthy),
	"isType": newMethod(func(_ *Evaluator, receiver Value, a []Value) Value {
		actual := getType(receiver)
		return strings.EqualFold(actual.String(), a[0].(string)) || actual == tagType && a[0] == "string"
	}, textParameter),
}

// commonMethods are the methods of every other type.
var commonMethods = map[string]function{"toString": newGetter(ToString)}

var objectMethods = map[string]function{
	"keys":   newGetter(func(o index.Object) []any { return MapSlice(o, func(f index.Field) any { return f.Key }) }),
	"values": newGetter(func(o index.Object) []any { return MapSlice(o, func(f index.Field) any { return f.Value }) }),
}

// MapSlice returns convert of each of items. The result is never nil.
func MapSlice[T, Result any](items []T, convert func(T) Result) []Result {
	converted := make([]Result, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// maxDigits is JavaScript's limit for toFixed.
const maxDigits = 100

var numberMethods = map[string]function{
	"abs":   newGetter(math.Abs),
	"ceil":  newGetter(math.Ceil),
	"floor": newGetter(math.Floor),
	"round": newMethod(func(_ *Evaluator, number float64, a []Value) Value {
		scale := math.Pow10(toInteger(getOptional(a, 0, 0.0), -maxDigits, maxDigits))
		if math.Abs(number*scale) >= 1<<52 { // it has no further digits
			return number
		}
		return math.Floor(number*scale+0.5) / scale
	}, numberParameter|optional),
	"toFixed": newMethod(func(_ *Evaluator, number float64, a []Value) Value {
		if math.IsNaN(number) || math.Abs(number) >= 1e21 {
			return formatNumber(number)
		}
		// Unlike strconv, FloatString rounds a tie away from zero, as JavaScript does.
		return new(big.Rat).SetFloat64(number).FloatString(toInteger(getOptional(a, 0, 0.0), 0, maxDigits))
	}, numberParameter|optional),
}

// toInteger truncates number, and clamps it to a range that includes 0. NaN is 0.
func toInteger(number float64, lowest, highest int) int {
	if math.IsNaN(number) {
		return 0
	}
	return int(min(max(number, float64(lowest)), float64(highest)))
}

func convertToNumber(_ *Evaluator, arguments []Value) Value {
	switch value := arguments[0].(type) {
	case nil, float64:
		return value
	case bool:
		if value {
			return 1.0
		}
		return 0.0
	case index.Date:
		return float64(value.Time.UnixMilli())
	case Duration:
		return value.CountMilliseconds()
	}
	text := convertToText(arguments[0])
	if number, ok := index.ParseNumber(text); ok {
		return number
	}
	return newError("Unable to parse %q as a number.", truncateText(text))
}

// findExtreme returns the least (sign -1) or the greatest (sign 1) of values and of their items. It skips nulls.
func findExtreme(values []Value, sign int) (extreme Value) {
	for _, value := range flattenList(values) {
		if value == nil {
			continue
		}
		order, isOrdered := compareOperands(value, cmp.Or(extreme, value))
		if !isOrdered {
			return newError("Cannot compare %s with %s", getType(value), getType(extreme))
		}
		if extreme == nil || order*sign > 0 {
			extreme = value
		}
	}
	return extreme
}
