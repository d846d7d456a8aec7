package expression

import (
	"cmp"
	"encoding/binary"
	"math"

	"sidenote/backend/index"
	"sidenote/backend/note"
)

// Only a prefix of a long text or list decides its order, which bounds the memory of a row.
const (
	maxSortedTextBytes = 256
	maxSortKeyBytes    = 1024
)

// The first byte of a sort key. No direction changes the position of the last two.
const (
	endOfListRank = iota + 2
	booleanRank
	numberRank
	dateRank
	durationRank
	textRank
	emptyRank = 0xfe
	errorRank = 0xff
)

// AppendSortKey appends a key whose byte order is the order of values: booleans, numbers, dates, durations, then text
// in natural order, ignoring case and accents. A list is ordered by its items. Empty values and errors are last in
// either direction. No key is a prefix of another, so keys can be concatenated.
func AppendSortKey(key []byte, value Value, descending bool) []byte {
	if isError(value) {
		return append(key, errorRank)
	}
	if IsEmpty(value) {
		return append(key, emptyRank)
	}
	start := len(key)
	if items, isList := value.([]any); isList {
		for _, item := range flattenList(items) {
			if len(key)-start < maxSortKeyBytes {
				key = appendScalarKey(key, item)
			}
		}
	} else {
		key = appendScalarKey(key, value)
	}
	key = append(key, endOfListRank)
	for i := start; descending && i < len(key); i++ {
		key[i] = ^key[i]
	}
	return key
}

func appendScalarKey(key []byte, value Value) []byte {
	switch value := value.(type) {
	case bool:
		return append(key, booleanRank, ToString(value)[0])
	case float64:
		return appendNumberKey(append(key, numberRank), value)
	case index.Date:
		return appendNumberKey(append(key, dateRank), float64(value.Time.UnixMilli()))
	case Duration:
		return appendNumberKey(append(key, durationRank), value.CountMilliseconds())
	}
	return AppendTextKey(key, GetLabel(value))
}

// AppendTextKey appends the part of a sort key that orders text.
func AppendTextKey(key []byte, text string) []byte {
	folded := note.AppendFold(make([]byte, 0, maxSortedTextBytes), text[:min(len(text), maxSortedTextBytes)])
	key = note.AppendNaturalKey(append(key, textRank), string(folded))
	return append(key, 0)
}

func appendNumberKey(key []byte, number float64) []byte {
	bits := math.Float64bits(math.Abs(number)) | 1<<63
	if number < 0 {
		bits = ^bits
	}
	return binary.BigEndian.AppendUint64(key, bits)
}

// GetLabel returns the text that is shown for value.
func GetLabel(value Value) string {
	switch value := value.(type) {
	case *index.Wikilink:
		return cmp.Or(value.Label, getDefaultLabel(value))
	case *index.File:
		return note.GetStem(value.Path)
	}
	return ToString(value)
}
