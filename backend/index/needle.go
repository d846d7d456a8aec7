package index

import (
	"strings"
	"unicode/utf8"
)

// A needle is a folded substring to search for. strings.Index stops at each occurrence of the
// first byte, which for "the" or any Chinese word is every few bytes; a needle stops only
// at its rarest byte.
type needle struct {
	text      string
	rareIndex int
}

func newNeedle(text string) needle {
	n := needle{text: text}
	for i := range len(text) {
		if estimateRarity(text, i) >= estimateRarity(text, n.rareIndex) {
			n.rareIndex = i
		}
	}
	return n
}

func estimateRarity(text string, i int) int {
	const commonFirst = " \netaoinsrlhdcu-mp[]./gfbywkv"
	switch c := text[i]; {
	case c < utf8.RuneSelf:
		return int(uint8(strings.IndexByte(commonFirst, c)))
	case !utf8.RuneStart(c) && (i+1 == len(text) || utf8.RuneStart(text[i+1])):
		return len(commonFirst) / 2 // a character's last byte varies most
	}
	return 0
}

// index is strings.Index(s, n.text).
func (n needle) index(s string) int {
	if len(n.text) < 2 {
		return strings.Index(s, n.text)
	}
	last := len(s) - len(n.text)
	for offset, misses := 0, 0; offset <= last; offset++ {
		distance := strings.IndexByte(s[offset+n.rareIndex:last+n.rareIndex+1], n.text[n.rareIndex])
		if distance < 0 {
			break
		}
		offset += distance
		if s[offset] == n.text[0] && s[offset:offset+len(n.text)] == n.text {
			return offset
		}
		misses++
		if misses > 16+offset/8 { // the byte is not rare in s
			distance = strings.Index(s[offset:], n.text)
			if distance < 0 {
				break
			}
			return offset + distance
		}
	}
	return -1
}
