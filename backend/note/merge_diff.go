package note

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A hunk replaces the tokens from..to of a text with replacement.
type hunk struct {
	from, to    int
	replacement []string
	atomic      bool // its lines were added, deleted or moved, so their words do not correspond
}

// sortsBefore orders hunks by position, with an insertion before a replacement that starts at the same index.
func (h hunk) sortsBefore(other hunk) bool {
	return h.from < other.from || h.from == other.from && h.to <= other.to
}

func applyHunks(base []string, hunks []hunk) string {
	var tokens []string
	consumed := 0
	for _, h := range hunks {
		tokens = append(append(tokens, base[consumed:h.from]...), h.replacement...)
		consumed = h.to
	}
	return strings.Join(append(tokens, base[consumed:]...), "")
}

func shiftHunks(hunks []hunk, delta int) []hunk {
	shifted := make([]hunk, len(hunks))
	for i, h := range hunks {
		shifted[i] = hunk{h.from + delta, h.to + delta, h.replacement, h.atomic}
	}
	return shifted
}

// diffTokens returns the hunks that turn a into b, in order and never adjacent.
func diffTokens(a, b []string) []hunk {
	const anchorPasses = 4 // each is linear, so the whole diff is too
	return appendDiff(nil, a, b, 0, anchorPasses)
}

// appendDiff splits the diff at tokens that occur once in each text. The lcs package
// stops searching after 100 edits, which is enough only between such anchors.
func appendDiff(hunks []hunk, a, b []string, offset, passes int) []hunk {
	a, b, prefixLength := trimCommon(a, b)
	offset += prefixLength
	switch {
	case len(a)+len(b) == 0:
		return hunks
	case min(len(a), len(b)) == 0 || len(a)+len(b) == 2:
		return append(hunks, hunk{from: offset, to: offset + len(a), replacement: b})
	}
	if passes > 0 {
		if anchors := findUniqueMatches(a, b); len(anchors) > 0 {
			i, j := 0, 0
			for _, m := range append(anchors, tokenMatch{len(a), len(b)}) {
				hunks = appendDiff(hunks, a[i:m.a], b[j:m.b], offset+i, passes-1)
				i, j = m.a+1, m.b+1
			}
			return hunks
		}
	}
	return append(hunks, shiftHunks(computeShortestDiff(a, b), offset)...)
}

// trimCommon removes the common prefix and suffix of a and b.
func trimCommon(a, b []string) (trimmedA, trimmedB []string, prefixLength int) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
		prefixLength++
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b, prefixLength
}

// computeShortestDiff prefers in-place changes to an equally short diff that shifts
// repeated tokens, which would move the other side's edits with them.
func computeShortestDiff(a, b []string) []hunk {
	var found, inPlace []hunk
	removed := 0
	for _, d := range lcs.DiffLines(a, b) {
		found = append(found, hunk{from: d.Start, to: d.End, replacement: b[d.ReplStart:d.ReplEnd]})
		removed += d.End - d.Start
	}
	if len(a) != len(b) {
		return found
	}
	for i := 0; i < len(a); i++ {
		from := i
		for i < len(a) && a[i] != b[i] {
			i++
		}
		if i > from {
			inPlace = append(inPlace, hunk{from: from, to: i, replacement: b[from:i]})
			removed -= i - from
		}
	}
	if removed < 0 {
		return found
	}
	return inPlace
}

type tokenMatch struct{ a, b int }

func (m tokenMatch) getSuccessor() tokenMatch { return tokenMatch{m.a + 1, m.b + 1} }

// findUniqueMatches returns the longest chain of tokens that occur once in each text and in the same order.
func findUniqueMatches(a, b []string) []tokenMatch {
	type count struct{ inA, inB, indexB int }
	counts := make(map[string]count, len(a))
	for _, token := range a {
		counts[token] = count{inA: counts[token].inA + 1}
	}
	for j, token := range b {
		if c, ok := counts[token]; ok {
			counts[token] = count{c.inA, c.inB + 1, j}
		}
	}
	var matches []tokenMatch
	var previous, tails []int // tails[n] ends the best chain of n+1 matches
	for i, token := range a {
		c := counts[token]
		if c.inA != 1 || c.inB != 1 || strings.TrimSpace(token) == "" {
			continue
		}
		n := sort.Search(len(tails), func(n int) bool { return matches[tails[n]].b > c.indexB })
		previous = append(previous, -1)
		if n > 0 {
			previous[len(matches)] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, 0)
		}
		tails[n] = len(matches)
		matches = append(matches, tokenMatch{i, c.indexB})
	}
	if len(tails) == 0 {
		return nil
	}
	chain := make([]tokenMatch, len(tails))
	for n, index := len(tails)-1, tails[len(tails)-1]; n >= 0; n, index = n-1, previous[index] {
		chain[n] = matches[index]
	}
	return chain
}

// joinPhrases merges hunks that only white space separates, so that
// nothing can be inserted into the middle of a rewritten phrase.
func joinPhrases(words []string, hunks []hunk) []hunk {
	var joined []hunk
	for _, h := range hunks {
		if n := len(joined) - 1; n >= 0 && isAllWhitespace(words[joined[n].to:h.from]) {
			joined[n].replacement = append(joined[n].replacement, words[joined[n].to:h.from]...)
			joined[n].replacement = append(joined[n].replacement, h.replacement...)
			joined[n].to = h.to
			continue
		}
		joined = append(joined, hunk{from: h.from, to: h.to, replacement: slices.Clip(h.replacement)})
	}
	return joined
}

func isAllWhitespace(tokens []string) bool {
	return !slices.ContainsFunc(tokens, func(token string) bool { return strings.TrimSpace(token) != "" })
}

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// splitWords tokenizes text into words and single other characters. A number, a date or a
// hyphenated name is one word, since merging parts of one gives a value that neither side wrote.
func splitWords(text string) []string {
	var words []string
	for text != "" {
		last, end := utf8.DecodeRuneInString(text)
		word := isWordRune(last)
		for end < len(text) {
			r, size := utf8.DecodeRuneInString(text[end:])
			next, _ := utf8.DecodeRuneInString(text[end+size:])
			joins := word && (isWordRune(r) || strings.ContainsRune(".,:/-'’", r) && isWordRune(next))
			if !joins && !continuesGrapheme(last, r) {
				break
			}
			last = r
			end += size
		}
		words = append(words, text[:end])
		text = text[end:]
	}
	return words
}

// continuesGrapheme reports whether r only modifies last, as an accent or a part of an emoji does.
func continuesGrapheme(last, r rune) bool {
	const joiner, lightSkin, darkSkin = '\u200d', 0x1f3fb, 0x1f3ff
	if unicode.IsSpace(last) || unicode.IsSpace(r) {
		return last == '\r' && r == '\n'
	}
	return last == joiner || r == joiner || r >= lightSkin && r <= darkSkin || unicode.IsMark(r)
}

// characterScripts are the scripts that are compared by character, not by word.
var characterScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isWordRune(r rune) bool {
	if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && !unicode.Is(unicode.Sc, r) {
		return false
	}
	const firstThaiRune = 0x0e00 // no rune of characterScripts is lower
	return r < firstThaiRune || !unicode.In(r, characterScripts...) && r != 'ー'
}
