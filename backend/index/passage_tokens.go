package index

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

// A characterClass says how a character is tokenized.
type characterClass int

const (
	separatorClass characterClass = iota
	wordClass                     // of a script that separates its words
	hanClass                      // this and the following classes are split into bigrams
	hiraganaClass
	unspacedClass
)

func classifyCharacter(r rune) characterClass {
	switch {
	case r < utf8.RuneSelf && isWordByte(byte(r)):
		return wordClass
	case r < utf8.RuneSelf:
		return separatorClass
	case 0x4e00 <= r && r <= 0x9fff:
		return hanClass
	case !unicode.In(r, unicode.L, unicode.N, unicode.M) || unicode.Is(unicode.Variation_Selector, r):
		return separatorClass
	case unicode.Is(unicode.Han, r):
		return hanClass
	case unicode.Is(unicode.Hiragana, r):
		return hiraganaClass
	case r == 'ー', unicode.In(r, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer,
		unicode.Myanmar):
		return unspacedClass
	}
	return wordClass
}

// A token is a word, or a bigram or single character of a script without spaces.
type token struct {
	text   string
	offset int
	class  characterClass
}

// splitTokens yields the tokens of folded text, less the stop words. A bigram never spans two classes,
// because in Japanese a change of script is usually a word boundary.
func splitTokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for start := 0; start < len(text); {
			r, _ := utf8.DecodeRuneInString(text[start:])
			class := classifyCharacter(r)
			end := findRunEnd(text, start, class)
			run := token{text[start:end], start, class}
			start = end
			if class == wordClass && !stopWords[run.text] && !yield(run) {
				return
			}
			if class > wordClass && !splitBigrams(run, yield) {
				return
			}
		}
	}
}

// findRunEnd returns the offset of the first character at or after start that is not of class.
func findRunEnd(text string, start int, class characterClass) int {
	for i, r := range text[start:] {
		if classifyCharacter(r) != class {
			return start + i
		}
	}
	return len(text)
}

// splitBigrams yields the overlapping bigrams of run, or run itself if it is one character.
// It returns false if yield does.
func splitBigrams(run token, yield func(token) bool) bool {
	for i := 0; ; {
		_, firstSize := utf8.DecodeRuneInString(run.text[i:])
		_, secondSize := utf8.DecodeRuneInString(run.text[i+firstSize:])
		end := i + firstSize + secondSize
		bigram := token{run.text[i:end], run.offset + i, run.class}
		isParticle := secondSize == 0 && run.class == hiraganaClass
		if !isParticle && !stopWords[bigram.text] && !yield(bigram) {
			return false
		}
		if end == len(run.text) {
			return true
		}
		i += firstSize
	}
}

// maxStemmedBytes exempts encoded data from stemming, whose time is quadratic in the length of a word.
const maxStemmedBytes = 48

// A stemmer caches the Snowball stems of English and Russian words. Each goroutine needs its own.
type stemmer map[string]string

func (cache stemmer) getStem(word string) string {
	if len(word) < 3 || len(word) > maxStemmedBytes {
		return word
	}
	stem, isCached := cache[word]
	if !isCached {
		env := snowballstem.NewEnv(word)
		if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Cyrillic, first) {
			russian.Stem(env)
		} else {
			english.Stem(env)
		}
		stem = env.Current()
		cache[word] = stem
	}
	return stem
}

// getStemPrefix returns the prefix that the words with this stem share. The stemmer writes the last letter of
// "happi" (happy), "hope" (hoping) and "possibl" (possibility) itself. A stem of three letters keeps
// its e, and so misses "using", because the Bloom filters cannot narrow a search for two letters.
func getStemPrefix(stem string) string {
	isRewritten := strings.HasSuffix(stem, "i") || strings.HasSuffix(stem, "bl")
	if isRewritten && len(stem) > 2 || strings.HasSuffix(stem, "e") && len(stem) > 3 {
		return stem[:len(stem)-1]
	}
	return stem
}

// stopWords are the function words of English and Chinese, and the Japanese interrogative.
var stopWords = func() map[string]bool {
	const list = `a about after again all also am an and any anyone anything are as at be because been before being
		between both but by can could d did didn do does doesn doing don done each for from had has have having he her
		here him his how i if in into is isn it its just ll m many me much my no nor not of on once only or other our
		re s shall she should so some such t tell than that the their them then there these they this those through to
		too us ve very was we were what when where whether which while who whom whose why will with would you your
		什么 什麼 为什 為什 怎么 怎麼 么样 麼樣 怎样 怎樣 如何 哪些 哪个 哪個 哪里 哪裡 是否 是不 不是 有没 没有 沒有
		可以 应该 應該 一个 一個 这个 這個 那个 那個 我们 我們 多少 还是 還是 有哪 是什 有什
		的 了 吗 嗎 呢 吧 是 在 和 与 與 或 我 有 何`
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}()
