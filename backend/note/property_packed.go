package note

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
)

// A PackedValue is a YAML value in a compact form that is read without allocation. Its first byte is its PackedKind.
// A scalar's text follows; for a collection, a length-prefixed key and value for each member (an item has no key).
type PackedValue string

// PackedKind is the YAML type of a PackedValue.
type PackedKind byte

// The values of PackedKind.
const (
	PackedNull PackedKind = iota
	PackedString
	PackedNumber
	PackedBoolean
	PackedList
	PackedMap
)

// AppendPacked appends the properties to dst as one PackedValue of the kind PackedMap, in source order.
func (f Frontmatter) AppendPacked(dst []byte) []byte {
	dst = append(dst, byte(PackedMap))
	for _, p := range f.Properties {
		dst = appendPackedMember(dst, p.Key, p.value)
	}
	return dst
}

func appendPackedMember(dst []byte, key string, value any) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(key))), key...)
	start := len(dst)
	dst = appendPackedValue(dst, value)
	var length [binary.MaxVarintLen64]byte
	return slices.Insert(dst, start, binary.AppendUvarint(length[:0], uint64(len(dst)-start))...)
}

func appendPackedValue(dst []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return append(append(dst, byte(PackedString)), value...)
	case numberLiteral:
		return append(append(dst, byte(PackedNumber)), value...)
	case boolLiteral:
		return append(append(dst, byte(PackedBoolean)), value...)
	case []any:
		dst = append(dst, byte(PackedList))
		for _, item := range value {
			if item != nil {
				dst = appendPackedMember(dst, "", item)
			}
		}
		return dst
	case map[string]any:
		dst = append(dst, byte(PackedMap))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			dst = appendPackedMember(dst, key, value[key])
		}
		return dst
	}
	return append(dst, byte(PackedNull))
}

// Kind returns the type of v.
func (v PackedValue) Kind() PackedKind { return PackedKind(v[0]) }

// Text returns a scalar as it is written.
func (v PackedValue) Text() string { return string(v[1:]) }

// Members yields the keys and values of a map, or the items of a list, without its nulls, with empty keys.
func (v PackedValue) Members() iter.Seq2[string, PackedValue] {
	return func(yield func(string, PackedValue) bool) {
		for rest := v.Text(); rest != ""; {
			var key, value string
			key, rest = cutLengthPrefixed(rest)
			value, rest = cutLengthPrefixed(rest)
			if !yield(key, PackedValue(value)) {
				return
			}
		}
	}
}

func cutLengthPrefixed(data string) (field, rest string) {
	length, size := uint64(data[0]), 1
	if length >= 0x80 {
		length, size = binary.Uvarint([]byte(data[:min(len(data), binary.MaxVarintLen64)]))
	}
	end := size + int(length)
	return data[size:end], data[end:]
}
