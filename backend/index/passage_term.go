package index

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// A questionTerm is a stem, a bigram, or a number such as a date.
type questionTerm struct {
	stem   string
	prefix needle // starts every occurrence
	grams  []gram // of prefix
	kind   termKind
	weight float64
}

// A termKind says which occurrences of a term's prefix are occurrences of the term.
type termKind int

const (
	literalTerm termKind = iota // all of them
	numberTerm                  // those that neither start nor end inside a number
	wordTerm                    // those that start a word with the term's stem
)

func newQuestionTerm(kind termKind, prefix string, weight float64) questionTerm {
	return questionTerm{prefix, newNeedle(prefix), splitGrams(prefix), kind, weight}
}

func newTokenTerm(t token, stems stemmer) questionTerm {
	if t.class != wordClass {
		return newQuestionTerm(literalTerm, t.text, weighBigram(t))
	}
	stem := stems.getStem(t.text)
	prefix := getStemPrefix(stem)
	for !strings.HasPrefix(t.text, prefix) { // an irregular form, such as "dying"
		_, size := utf8.DecodeLastRuneInString(prefix)
		prefix = prefix[:len(prefix)-size]
	}
	term := newQuestionTerm(wordTerm, cmp.Or(prefix, t.text), 1)
	term.stem = stem
	return term
}

// weighBigram returns less than a word's weight, since bigrams overlap, and much less for one that is probably grammar.
func weighBigram(t token) float64 {
	if t.class == hiraganaClass || strings.ContainsAny(t.text, "的了吗嗎呢吧么麼哪怎我是") {
		return 0.2
	}
	return 0.7
}

// An occurrence is the offset of a term in a folded text, above the term's index. Occurrences sort by offset.
type occurrence uint32

// One scan looks for at most maxTerms terms.
const (
	termBits = 5
	maxTerms = 1 << termBits
)

func (o occurrence) offset() int { return int(o >> termBits) }
func (o occurrence) term() int   { return int(o % maxTerms) }

// appendOccurrences appends the occurrences in folded text of t, whose index in its question is termIndex.
func (t *questionTerm) appendOccurrences(list []occurrence, text string, termIndex int, stems stemmer) []occurrence {
	for from := 0; ; {
		distance := t.prefix.index(text[from:])
		if distance < 0 {
			return list
		}
		start := from + distance
		end, isMatch := t.matchAt(text, start, stems)
		if isMatch {
			list = append(list, occurrence(start<<termBits|termIndex))
		}
		from = end
	}
}

// matchAt reports whether t occurs at text[start], where t.prefix does, and returns the end of the match.
func (t *questionTerm) matchAt(text string, start int, stems stemmer) (end int, isMatch bool) {
	end = start + len(t.prefix.text)
	switch t.kind {
	case literalTerm:
		return end, true
	case numberTerm:
		isDigitAt := func(i int) bool { return 0 <= i && i < len(text) && '0' <= text[i] && text[i] <= '9' }
		startsInsideNumber := isDigitAt(start-1) && isDigitAt(start)
		return end, !startsInsideNumber && !isDigitAt(end)
	}
	previous, _ := utf8.DecodeLastRuneInString(text[:start])
	if classifyCharacter(previous) == wordClass {
		return end, false
	}
	end = findRunEnd(text, end, wordClass)
	return end, stems.getStem(text[start:end]) == t.stem
}
