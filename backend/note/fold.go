package note

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// NormalizeName returns the form in which names are compared: NFC, case-folded,
// and with each no-break space replaced by a space.
func NormalizeName(name string) string { return foldString(name, getKeyTable) }

// Fold returns the form in which text is searched: NormalizeName without Latin accents.
func Fold(text string) string { return foldString(text, getSearchTable) }

// foldString folds text with table. It returns text itself, without allocating, if folding does not change it.
func foldString(text string, table func() *foldTable) string {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			valid := text
			if !utf8.ValidString(text[i:]) {
				valid = string([]rune(text)) // U+FFFD for each invalid byte, as in a decoded link to that name
			}
			b := appendFolded(make([]byte, 0, 256), valid, table())
			if string(b) != text {
				return string(b)
			}
			break
		}
	}
	return text
}

// AppendFold appends Fold(text) to dst. It may keep bytes that are not UTF-8.
func AppendFold(dst []byte, text string) []byte { return appendFolded(dst, text, getSearchTable()) }

// A foldTable is a lookup table for the alphabets that have case. The unicode
// package uses binary search, which is several times slower.
type foldTable struct {
	runes      [0x2000]rune
	dropAccent bool
}

var getKeyTable = sync.OnceValue(func() *foldTable {
	t := new(foldTable)
	for r := range t.runes {
		t.runes[r] = foldCase(rune(r))
	}
	t.runes['\u00a0'] = ' '
	return t
})

var getSearchTable = sync.OnceValue(func() *foldTable {
	t := &foldTable{runes: getKeyTable().runes, dropAccent: true}
	strokedLetters := map[rune]rune{'ø': 'o', 'ł': 'l', 'đ': 'd', 'ħ': 'h', 'ŧ': 't'}
	for i, r := range t.runes {
		if r < utf8.RuneSelf || !unicode.Is(unicode.Latin, r) {
			continue
		}
		r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		if base, ok := strokedLetters[r]; ok {
			r = base
		}
		t.runes[i] = r
	}
	return t
})

func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func appendFolded(dst []byte, text string, t *foldTable) []byte {
	if folded, ok := t.appendText(dst, text, false); ok {
		return folded
	}
	folded, _ := t.appendText(dst, norm.NFC.String(text), true)
	return folded
}

// appendText appends the folded text to dst. Unless composed is set, it returns false at the first character that
// may combine with the previous one. Few notes have one, so most skip the NFC pass.
func (t *foldTable) appendText(dst []byte, text string, composed bool) ([]byte, bool) {
	for i := 0; i < len(text); {
		c := text[i]
		isASCIIOrHan := c < 0xc0 || firstHan <= c && c <= lastHan
		if isASCIIOrHan && i+8 <= len(text) {
			dst = slices.Grow(dst, len(text)-i)
			n := foldASCIIAndHan(dst[len(dst):cap(dst)], text[i:])
			dst = dst[:len(dst)+n]
			i += n
			continue
		}
		if isASCIIOrHan {
			if c < utf8.RuneSelf {
				c = byte(t.runes[c])
			}
			dst = append(dst, c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !composed && !isNeverCombining(r) && !norm.NFC.PropertiesString(text[i:]).BoundaryBefore() {
			return nil, false
		}
		i += size
		switch {
		case r == 'ß' || r == 'ẞ':
			dst = append(dst, "ss"...)
		case t.dropAccent && 0x300 <= r && r <= 0x36f && len(dst) > 0 && dst[len(dst)-1] < utf8.RuneSelf:
		case int(r) < len(t.runes):
			dst = utf8.AppendRune(dst, t.runes[r])
		case r == '\u202f':
			dst = append(dst, ' ')
		case 0x2e00 <= r && r < 0xa640 || 0xac00 <= r && r < 0xff21: // East Asian scripts have no case
			dst = utf8.AppendRune(dst, r)
		default:
			dst = utf8.AppendRune(dst, foldCase(r))
		}
	}
	return dst, true
}

// The range of UTF-8 lead bytes of the common ideographs, which folding does not change.
const firstHan, lastHan = 0xe4, 0xe9

// foldASCIIAndHan folds the leading ASCII and ideographs of text into out, eight bytes at a time.
// It returns the number of bytes consumed.
func foldASCIIAndHan(out []byte, text string) (n int) {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	out = out[:len(text)]
	for ; n < len(text)-7; n += 8 {
		w := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		low := w &^ high
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ w & high
		binary.LittleEndian.PutUint64(out[n:n+8], w|upper>>2)
		han := (low + (0x100-firstHan)*ones) &^ (low + (0xff-lastHan)*ones)
		if others := w & (w << 1) &^ han & high; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	return n
}

// isNeverCombining is true for the common letters and punctuation that never combine with the previous character.
func isNeverCombining(r rune) bool {
	return r < 0x300 || 0x400 <= r && r < 0x483 || 0x2000 <= r && r < 0x20d0 || 0x3000 <= r && r < 0x302a ||
		0x3041 <= r && r < 0x3099 || 0x30a0 <= r && r < 0x3100 || 0xac00 <= r && r < 0xd7a4 || 0xff00 <= r && r < 0xfff0
}
