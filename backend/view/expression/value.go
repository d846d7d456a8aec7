package expression

import (
	"math"
	"strconv"
	"strings"

	"sidenote/backend/index"
)

// A Value is a typed property value of package index, or a Duration, an *index.File, a *Regex, an Image, an Icon,
// HTML or an *Error. Values are immutable, and no list or object contains an *Error.
type Value = any

// Image is a picture. Its address is a URL, or the target of a link.
type Image index.Wikilink

// Icon is the name of a Lucide icon.
type Icon string

// HTML is markup that has not been sanitised.
type HTML string

// A valueType is the dynamic type of a Value.
type valueType uint8

const (
	nullType valueType = iota
	booleanType
	numberType
	stringType
	dateType
	durationType
	listType
	objectType
	linkType
	tagType
	fileType
	regexType
	imageType
	iconType
	htmlType
	errorType
	typeCount
)

var typeNames = [typeCount]string{
	"Null", "Boolean", "Number", "String", "Date", "Duration", "List", "Object", "Link", "Tag", "File", "RegExp",
	"Image", "Icon", "HTML", "Error",
}

func (t valueType) String() string { return typeNames[t] }

func getType(value Value) valueType {
	switch value.(type) {
	case nil:
		return nullType
	case bool:
		return booleanType
	case float64:
		return numberType
	case string:
		return stringType
	case index.Date:
		return dateType
	case Duration:
		return durationType
	case []any:
		return listType
	case index.Object:
		return objectType
	case *index.Wikilink:
		return linkType
	case index.TagName:
		return tagType
	case *index.File:
		return fileType
	case *Regex:
		return regexType
	case Image:
		return imageType
	case Icon:
		return iconType
	case HTML:
		return htmlType
	}
	return errorType
}

func isError(value Value) bool {
	_, ok := value.(*Error)
	return ok
}

// IsEmpty reports whether value is null, or is text, a list or an object of length 0.
func IsEmpty(value Value) bool {
	switch value := value.(type) {
	case nil:
		return true
	case []any:
		return len(value) == 0
	case index.Object:
		return len(value) == 0
	case *index.Wikilink:
		return value.Target == "" && value.Anchor == ""
	}
	text, isText := getText(value)
	return isText && text == ""
}

// IsTruthy reports whether a filter accepts value. It rejects an error, false, 0, NaN and what IsEmpty.
func IsTruthy(value Value) bool {
	switch value := value.(type) {
	case bool:
		return value
	case float64:
		return value != 0 && !math.IsNaN(value)
	case Duration:
		return value.CountMilliseconds() != 0
	case *Error:
		return false
	}
	return !IsEmpty(value)
}

// getText returns the text of a value that has the methods of a string. That of a link is its address.
func getText(value Value) (text string, ok bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case *index.Wikilink:
		return value.Address(), true
	case index.TagName:
		return string(value), true
	case Icon:
		return string(value), true
	case HTML:
		return string(value), true
	}
	return "", false
}

// ToString returns the result of value.toString(), and "" for null.
func ToString(value Value) string {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return formatNumber(value)
	case []any:
		return joinValues(value, ", ")
	case index.Object:
		fields := make([]string, len(value))
		for i, field := range value {
			fields[i] = field.Key + ": " + ToString(field.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case *index.File:
		return value.Path
	case Image:
		return "![](" + value.Target + ")"
	case *Error:
		return value.Error()
	case interface{ String() string }:
		return value.String()
	}
	text, _ := getText(value)
	return text
}

func joinValues(values []any, separator string) string {
	return strings.Join(MapSlice(values, ToString), separator)
}

// formatNumber is JavaScript's Number.prototype.toString.
func formatNumber(number float64) string {
	switch magnitude := math.Abs(number); {
	case number == 0:
		return "0"
	case math.IsInf(number, 1):
		return "Infinity"
	case math.IsInf(number, -1):
		return "-Infinity"
	case magnitude < 1e-6 || magnitude >= 1e21:
		return strings.Replace(strconv.FormatFloat(number, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// ToJSON returns value for encoding/json. What JSON has no type for is its ToString, and an error is {"error": text}.
func ToJSON(value Value) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case float64:
		if !math.IsInf(value, 0) && !math.IsNaN(value) {
			return value + 0 // turns -0 into 0
		}
	case []any:
		return MapSlice(value, ToJSON)
	case index.Object:
		fields := map[string]any{}
		for _, field := range value {
			fields[field.Key] = ToJSON(field.Value)
		}
		return fields
	case *Error:
		return map[string]any{"error": value.Error()}
	}
	return ToString(value)
}

// ToList returns the result of list(value): a list itself, no item for null, and otherwise one.
func ToList(value Value) []any {
	if items, isList := value.([]any); isList || value == nil {
		return items
	}
	return []any{value}
}

// bytesPerValue approximates the memory of a value without its text.
const bytesPerValue = 32

// MeasureSize returns the approximate size of value in bytes. An item that occurs twice counts twice.
func MeasureSize(value Value) int {
	size := bytesPerValue
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			size += MeasureSize(item)
		}
	case index.Object:
		for _, field := range value {
			size += len(field.Key) + MeasureSize(field.Value)
		}
	case *index.Wikilink:
		size += len(value.Target) + len(value.Anchor) + len(value.Label)
	case Image:
		size += len(value.Target)
	case *index.File:
		size += len(value.Path)
	case *Regex:
		size += len(value.literal)
	default:
		text, _ := getText(value)
		size += len(text)
	}
	return size
}
