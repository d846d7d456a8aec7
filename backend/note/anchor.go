package note

import (
	"encoding/binary"
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Anchors lists the headings, block ids and HTML ids of a note in the order of its text,
// as hashes of anchorSize bytes. The hashes are valid within one process.
type Anchors string

const anchorSize = 4

var anchorSeed = maphash.MakeSeed()

func (s *scanner) addAnchor(hash uint32) {
	if s.anchors == nil {
		s.anchors = make([]byte, 0, 16*anchorSize)
	}
	s.anchors = binary.LittleEndian.AppendUint32(s.anchors, hash)
}

// Contains reports whether a link's decoded anchor exists: "Heading", "Parent#Heading" or "^block".
func (a Anchors) Contains(anchor string) bool {
	if id, isBlock := strings.CutPrefix(anchor, "^"); isBlock {
		_, found := a.cutAfter(hashBlockID(id))
		return found
	}
	if _, found := a.cutAfter(hashHeading(anchor)); found {
		return true
	}
	for heading := range strings.FieldsFuncSeq(anchor, func(r rune) bool { return r == '#' }) {
		var found bool
		a, found = a.cutAfter(hashHeading(heading))
		if !found {
			return false
		}
	}
	return true
}

// cutAfter returns the anchors that follow the first one with hash.
func (a Anchors) cutAfter(hash uint32) (rest Anchors, found bool) {
	for ; a != ""; a = a[anchorSize:] {
		if binary.LittleEndian.Uint32([]byte(a[:anchorSize])) == hash {
			return a[anchorSize:], true
		}
	}
	return "", false
}

// hashHeading hashes the case-folded letters and digits of heading, or all of it if it has none:
// Obsidian omits punctuation from a link to a heading, and other tools write a slug.
func hashHeading(heading string) uint32 {
	folded := appendFolded(make([]byte, 0, 128), heading, getKeyTable())
	key := folded[:0]
	for i := 0; i < len(folded); {
		r, size := utf8.DecodeRune(folded[i:])
		if 0x4e00 <= r && r <= 0x9fff || unicode.IsLetter(r) || unicode.IsNumber(r) { // ideographs skip the lookup
			key = append(key, folded[i:i+size]...)
		}
		i += size
	}
	if len(key) == 0 {
		key = folded
	}
	return uint32(maphash.Bytes(anchorSeed, key))
}

func hashBlockID(id string) uint32 {
	return ^uint32(maphash.String(anchorSeed, strings.ToLower(id))) // inverted, to differ from the heading id
}

// getBlockID returns the block id whose ^ is text[caret], or "" if it does not end its line.
// It may follow white space, an embed, or text in a script without spaces, but not the x of x^2.
func getBlockID(text string, caret int) string {
	if caret > 0 && text[caret-1] > ' ' && text[caret-1] != ']' && text[caret-1] < utf8.RuneSelf {
		return ""
	}
	end := caret + 1
	for end < len(text) && (isASCIILetter(text[end]) || text[end] == '-' || '0' <= text[end] && text[end] <= '9') {
		end++
	}
	if rest := strings.TrimLeft(text[end:], " \t\r"); rest != "" && rest[0] != '\n' {
		return ""
	}
	return text[caret+1 : end]
}

// DecodeAnchor returns the link's anchor without percent-encoding or surrounding white space.
func (l Link) DecodeAnchor() string {
	if l.Markdown && l.Anchor != "" {
		return strings.TrimSpace(decodeAddress(l.Anchor))
	}
	return strings.TrimSpace(l.Anchor)
}
