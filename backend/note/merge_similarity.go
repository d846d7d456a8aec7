package note

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// maxWordFrequency is how many changed lines may hold a word that counts toward similarity.
// It keeps the search for similar lines linear in the size of the text.
const maxWordFrequency = 64

// A lineMatcher finds which changed lines of two texts are edited forms of each other.
type lineMatcher struct {
	old, new    lineSide
	linesByWord map[string][]int // indexes into new.lines
}

// A lineSide is one of a lineMatcher's texts. Its slices are indexed by line; words and best are set for changed lines.
type lineSide struct {
	lines, keys  []string // keys are lines without itemMarker
	words        [][]string
	best         []bestMatch
	changedTexts map[string]bool // joinTextWords of each changed line
	changedWords map[string]bool // words that the line in the same position on the other side lacks
}

// A bestMatch describes the most similar changed line on the other side.
type bestMatch struct {
	index     int // -1 if lines tie
	score     float64
	textScore float64 // this line's score without numbers, which may be ordinals

	maxTextScore float64 // the highest textScore of any line
	maxShared    int     // the most words, without numbers, shared with any line
}

func newLineMatcher(a, b []string) *lineMatcher {
	newSide := func(lines []string) lineSide {
		return lineSide{
			lines:        lines,
			keys:         stripMarkers(lines),
			words:        make([][]string, len(lines)),
			best:         make([]bestMatch, len(lines)),
			changedTexts: map[string]bool{},
			changedWords: map[string]bool{},
		}
	}
	return &lineMatcher{old: newSide(a), new: newSide(b), linesByWord: map[string][]int{}}
}

// listDistinctWords returns the first occurrence of each word in line, without punctuation.
func listDistinctWords(line string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(splitWords(line), func(word string) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated || isNumeric(word) && !strings.ContainsFunc(word, unicode.IsDigit)
	})
}

// isNumeric reports whether word has no letter.
func isNumeric(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }

// subtractWords returns those of words that are not in others.
func subtractWords(words, others []string) []string {
	excluded := make(map[string]bool, len(others))
	for _, word := range others {
		excluded[word] = true
	}
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return excluded[word] })
}

func (c lineChange) keepsLineCount() bool { return c.to.a-c.from.a == c.to.b-c.from.b }

// indexWords fills in words, changedWords and best for the lines of changes.
func (m *lineMatcher) indexWords(changes []lineChange) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c lineChange) bool { return c.markerOnly })
	for _, c := range changes {
		for i := c.from.a; i < c.to.a; i++ {
			m.old.indexLine(i)
		}
		for j := c.from.b; j < c.to.b; j++ {
			m.new.indexLine(j)
			for _, word := range m.new.words[j] {
				m.linesByWord[word] = append(m.linesByWord[word], j)
			}
		}
		oldWords, newWords := m.old.words[c.from.a:c.to.a], m.new.words[c.from.b:c.to.b]
		m.old.addChangedWords(oldWords, newWords)
		m.new.addChangedWords(newWords, oldWords)
	}
	for _, c := range changes {
		for i := c.from.a; i < c.to.a; i++ {
			m.scoreLine(i, c)
		}
	}
}

func (s *lineSide) indexLine(index int) {
	s.words[index] = listDistinctWords(s.keys[index])
	text := joinTextWords(s.words[index])
	s.changedTexts[text] = text != ""
}

// joinTextWords identifies a line whatever its numbers and punctuation.
func joinTextWords(words []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), isNumeric), " ")
}

func (s *lineSide) addChangedWords(lines, otherLines [][]string) {
	for i, words := range lines {
		if len(lines) == len(otherLines) {
			words = subtractWords(words, otherLines[i])
		}
		for _, word := range words {
			s.changedWords[word] = true
		}
	}
}

// listTextWords returns the words of lines that count toward textScore.
func (m *lineMatcher) listTextWords(lines ...[]string) []string {
	return slices.DeleteFunc(slices.Concat(lines...), func(word string) bool {
		return isNumeric(word) || len(m.linesByWord[word]) > maxWordFrequency
	})
}

// scoreLine compares old line i, which is in c, with each new line that shares a word, by the Dice coefficient.
func (m *lineMatcher) scoreLine(i int, c lineChange) {
	type sharedCount struct{ all, text int }
	shared := map[int]sharedCount{}
	for _, word := range m.old.words[i] {
		if len(m.linesByWord[word]) > maxWordFrequency {
			continue
		}
		numeric := isNumeric(word)
		for _, j := range m.linesByWord[word] {
			count := shared[j]
			count.all++
			if !numeric {
				count.text++
			}
			shared[j] = count
		}
	}
	for j, count := range shared {
		const sameChangeBonus = 1e-9 // only breaks ties
		total := float64(len(m.old.words[i]) + len(m.new.words[j]))
		score, textScore := float64(count.all)/total, float64(count.text)/total
		if c.from.b <= j && j < c.to.b {
			score += sameChangeBonus
		}
		m.old.best[i].recordCandidate(j, score, textScore, count.text)
		m.new.best[j].recordCandidate(i, score, textScore, count.text)
	}
}

func (b *bestMatch) recordCandidate(index int, score, textScore float64, sharedCount int) {
	b.maxTextScore = max(b.maxTextScore, textScore)
	b.maxShared = max(b.maxShared, sharedCount)
	if score > b.score {
		b.index = index
		b.score = score
		b.textScore = textScore
	} else if score == b.score {
		b.index = -1
	}
}

// isUniqueBest reports whether the line at index is the one best match, with and without numbers.
func (b *bestMatch) isUniqueBest(index int) bool {
	return b.score > 0 && b.index == index && b.textScore == b.maxTextScore
}

// findSimilarPairs returns the longest ordered chain of lines in c that are each other's best match.
func (m *lineMatcher) findSimilarPairs(c lineChange) []tokenMatch {
	oldIDs, newIDs := make([]string, c.to.a-c.from.a), make([]string, c.to.b-c.from.b)
	for i := c.from.a; i < c.to.a; i++ {
		j := m.old.best[i].index
		if c.from.b <= j && j < c.to.b && m.old.best[i].isUniqueBest(j) && m.new.best[j].isUniqueBest(i) {
			oldIDs[i-c.from.a] = strconv.Itoa(i)
			newIDs[j-c.from.b] = strconv.Itoa(i)
		}
	}
	pairs := findUniqueMatches(oldIDs, newIDs)
	for n, pair := range pairs {
		pairs[n] = tokenMatch{c.from.a + pair.a, c.from.b + pair.b}
	}
	return pairs
}

// findPositionalPairs pairs the lines of c, which keeps its line count, that share a position and a word.
func (m *lineMatcher) findPositionalPairs(c lineChange) (pairs []tokenMatch) {
	for pair := c.from; pair != c.to; pair = pair.getSuccessor() {
		words := m.old.words[pair.a]
		if len(subtractWords(words, m.new.words[pair.b])) < len(words) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// isEditedInPlace reports whether c keeps its line count and no line or word moved from or to it.
func (m *lineMatcher) isEditedInPlace(c lineChange) bool {
	if !c.keepsLineCount() {
		return false
	}
	for pair := c.from; pair != c.to; pair = pair.getSuccessor() {
		oldWords, newWords := m.old.words[pair.a], m.new.words[pair.b]
		oldText, newText := joinTextWords(oldWords), joinTextWords(newWords)
		lineMoved := oldText != newText && (m.new.changedTexts[oldText] || m.old.changedTexts[newText])
		removed, added := subtractWords(oldWords, newWords), subtractWords(newWords, oldWords)
		if lineMoved || m.new.hasAnyChangedWord(removed) || m.old.hasAnyChangedWord(added) {
			return false
		}
	}
	return true
}

func (s *lineSide) hasAnyChangedWord(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s.changedWords[word] })
}

// isReflowed reports whether c splits, joins or rewraps lines: it keeps more words in order than any pairing would.
func (m *lineMatcher) isReflowed(c lineChange) bool {
	const coincidentalWords = 1
	sumShared := func(matches []bestMatch) (sum int) {
		for _, match := range matches {
			sum += match.maxShared
		}
		return sum
	}
	keptByPairs := min(sumShared(m.old.best[c.from.a:c.to.a]), sumShared(m.new.best[c.from.b:c.to.b]))
	oldWords := m.listTextWords(m.old.words[c.from.a:c.to.a]...)
	newWords := m.listTextWords(m.new.words[c.from.b:c.to.b]...)
	keptInOrder := len(oldWords) - countRemoved(diffTokens(oldWords, newWords))
	return keptInOrder > keptByPairs+coincidentalWords
}
