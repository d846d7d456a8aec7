package history

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/cespare/xxhash/v2"
)

// A delta is a sequence of instructions that build a target from a base. Each is three uvarints, the offset and
// length of a range to copy from the base and the length of a literal, followed by that literal.

// deltaBlockSize is the length of the blocks of the base that encodeDelta searches for.
const deltaBlockSize = 32

var errCorruptVersion = errors.New("a stored version is damaged")

// encodeDelta returns the delta from base to target, or nil if it would be longer than maxSize.
func encodeDelta(base, target []byte, maxSize int) []byte {
	prefixLength := countCommonPrefix(base, target)
	suffixLength := countCommonSuffix(base[prefixLength:], target[prefixLength:])
	baseEnd := len(base) - suffixLength
	targetEnd := len(target) - suffixLength
	blockOffsets := map[uint64]int{}
	for offset := baseEnd - deltaBlockSize; offset >= prefixLength; offset -= deltaBlockSize {
		blockOffsets[xxhash.Sum64(base[offset:offset+deltaBlockSize])] = offset
	}

	var delta []byte
	copyOffset := 0
	copyLength := prefixLength
	literalStart := prefixLength
	for i := prefixLength; i+deltaBlockSize <= targetEnd; i++ {
		if len(delta)+i-literalStart > maxSize {
			return nil
		}
		block := target[i : i+deltaBlockSize]
		offset, found := blockOffsets[xxhash.Sum64(block)]
		if !found || !bytes.HasPrefix(base[offset:], block) {
			continue
		}
		backward := countCommonSuffix(base[:offset], target[literalStart:i])
		forward := countCommonPrefix(base[offset:], target[i:targetEnd])
		delta = appendInstruction(delta, copyOffset, copyLength, target[literalStart:i-backward])
		copyOffset, copyLength = offset-backward, backward+forward
		literalStart = i + forward
		i = literalStart - 1
	}
	delta = appendInstruction(delta, copyOffset, copyLength, target[literalStart:targetEnd])
	delta = appendInstruction(delta, baseEnd, suffixLength, nil)
	if len(delta) > maxSize {
		return nil
	}
	return delta
}

func appendInstruction(delta []byte, copyOffset, copyLength int, literal []byte) []byte {
	for _, n := range [...]int{copyOffset, copyLength, len(literal)} {
		delta = binary.AppendUvarint(delta, uint64(n))
	}
	return append(delta, literal...)
}

// applyDelta returns the target that delta builds from base.
func applyDelta(base, delta []byte) ([]byte, error) {
	target := make([]byte, 0, len(base)+len(delta))
	for len(delta) > 0 {
		var fields [3]uint64
		for i := range fields {
			value, width := binary.Uvarint(delta)
			if width <= 0 {
				return nil, errCorruptVersion
			}
			fields[i] = value
			delta = delta[width:]
		}
		offset, length, literalLength := fields[0], fields[1], fields[2]
		if offset > uint64(len(base)) || length > uint64(len(base))-offset || literalLength > uint64(len(delta)) {
			return nil, errCorruptVersion
		}
		target = append(target, base[offset:offset+length]...)
		target = append(target, delta[:literalLength]...)
		delta = delta[literalLength:]
	}
	return target, nil
}

func countCommonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func countCommonSuffix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
