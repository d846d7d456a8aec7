package index

import (
	"slices"
	"strings"
)

// A note's score is the sum of BM25F over the whole note, of its best window, and of its adjacent terms.
// The window has no length normalization, so one passage of a long page competes with a short note.
const (
	noteSaturation   = 1.6  // BM25's k1
	lengthWeight     = 0.75 // BM25's b
	labelWeight      = 2    // the occurrences that a term in the name, the title or an alias counts as
	windowBytes      = 500
	windowSaturation = 0.4
	windowWeight     = 0.5
	maxPairGap       = 8 // the bytes between the stems of adjacent terms
	pairWeight       = 0.2
	exactLabelFactor = 2 // for a note whose name, title or alias is the whole question
)

// A Scorer holds the terms of a question, weighted by their rarity in the notes of one View.
// It is safe for concurrent use, and stays valid when the index changes.
type Scorer struct {
	terms         []questionTerm
	weights       [maxTerms]float64
	averageLength float64
	label         string // see Question.label; empty if the terms are not a question's
}

func (c *corpus) newScorer(terms []questionTerm, idf []float64) *Scorer {
	s := &Scorer{terms: terms, averageLength: c.averageLength}
	for i := range terms {
		s.weights[i] = terms[i].weight * idf[i]
	}
	return s
}

// findOccurrences returns the sorted occurrences of the terms in folded text.
func (s *Scorer) findOccurrences(text string, stems stemmer) (list []occurrence) {
	for i := range s.terms {
		list = s.terms[i].appendOccurrences(list, text, i, stems)
	}
	slices.Sort(list)
	return list
}

// termCounts holds the number of occurrences of each term.
type termCounts [maxTerms]int32

// countTerms returns the occurrences of each term in the note's text, and 1 for each term in its labels.
func (m noteMatches) countTerms() (inText, inLabels termCounts) {
	textLength := len(m.file.getPart(textPart))
	for _, o := range m.occurrences {
		if o.offset() < textLength {
			inText[o.term()]++
		} else {
			inLabels[o.term()] = 1
		}
	}
	return inText, inLabels
}

// scoreNote returns the score of m, which is not exact if it cannot reach minScore. It may sort m.occurrences.
func (s *Scorer) scoreNote(m noteMatches, minScore float64) float64 {
	inText, inLabels := m.countTerms()
	factor := 1.0
	if s.label != "" && inLabels != (termCounts{}) && strings.Contains(m.file.getPart(labelsPart), s.label) {
		factor = exactLabelFactor
	}
	score := s.scoreWholeNote(m.file, &inText, &inLabels)
	upperBound := score
	for i := range s.terms {
		if inText[i]+inLabels[i] > 0 {
			upperBound += (windowWeight + pairWeight) * s.weights[i]
		}
	}
	if factor*upperBound < minScore {
		return score
	}
	slices.Sort(m.occurrences)
	textEnd, _ := slices.BinarySearch(m.occurrences, occurrence(len(m.file.getPart(textPart))<<termBits))
	_, windowScore := s.findBestWindow(m.occurrences[:textEnd], windowBytes, inLabels)
	return factor * (score + windowWeight*windowScore + pairWeight*s.scorePairs(m.occurrences))
}

// scoreSimilarity returns the BM25F of m alone. Unlike scoreNote, it does not favour a long page for one passage.
func (s *Scorer) scoreSimilarity(m noteMatches, _ float64) float64 {
	inText, inLabels := m.countTerms()
	return s.scoreWholeNote(m.file, &inText, &inLabels)
}

// matchNote returns the occurrences of the terms in one note.
func (s *Scorer) matchNote(f *File, stems stemmer) noteMatches {
	return noteMatches{f, s.findOccurrences(f.getParts(textPart, labelsPart), stems)}
}

func (s *Scorer) scoreWholeNote(f *File, inText, inLabels *termCounts) (score float64) {
	relativeLength := 1 - lengthWeight + lengthWeight*float64(len(f.getPart(textPart)))/s.averageLength
	for i := range s.terms {
		if inText[i]+inLabels[i] > 0 {
			frequency := float64(inText[i])/relativeLength + labelWeight*float64(inLabels[i])
			score += s.weights[i] * frequency / (frequency + noteSaturation)
		}
	}
	return score
}

// scorePairs sums, once for each pair of consecutive terms that are adjacent in the sorted list, the lesser weight.
func (s *Scorer) scorePairs(list []occurrence) (score float64) {
	var isCounted [maxTerms]bool
	for i := 1; i < len(list); i++ {
		first, second := list[i-1].term(), list[i].term()
		gap := list[i].offset() - list[i-1].offset() - len(s.terms[first].stem)
		if second == first+1 && gap <= maxPairGap && !isCounted[first] {
			isCounted[first] = true
			score += min(s.weights[first], s.weights[second])
		}
	}
	return score
}

// findBestWindow returns the first run of the sorted list that spans at most span bytes and has the highest score.
// counts holds the terms that every window inherits, from a title or a heading.
func (s *Scorer) findBestWindow(list []occurrence, span int, counts termCounts) (best []occurrence, bestScore float64) {
	scoreTerm := func(i int) float64 {
		return s.weights[i] * float64(counts[i]) / (float64(counts[i]) + windowSaturation)
	}
	for i := range s.terms {
		bestScore += scoreTerm(i)
	}
	score := bestScore
	addCount := func(o occurrence, delta int32) {
		score -= scoreTerm(o.term())
		counts[o.term()] += delta
		score += scoreTerm(o.term())
	}
	const roundingError = 1e-9
	first := 0
	for last, o := range list {
		addCount(o, 1)
		for ; o.offset()-list[first].offset() > span; first++ {
			addCount(list[first], -1)
		}
		if score > bestScore+roundingError {
			bestScore = score
			best = list[first : last+1]
		}
	}
	return best, bestScore
}
