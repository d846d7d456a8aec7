package index

import (
	"math"
	"sync"
)

// The parameters of pseudo-relevance feedback: the terms that the best notes share reorder the notes below them.
const (
	feedbackPoolSize       = 40 // the notes that are reordered
	feedbackNoteCount      = 5
	feedbackTextBytes      = 3000 // of each of those notes, around its best window
	feedbackCandidateCount = 50
	feedbackTermCount      = 20
	feedbackWeight         = 0.5 // the largest gain, as a fraction of the best score
	feedbackExponent       = 8   // of a note's relative score, so that a clear best note supplies the terms
)

// ideographWeight is the largest gain for sharing a question's single ideographs, as synonyms in Chinese often do.
// They are too common to scan the vault for.
const ideographWeight = 0.4

// RankByQuestion returns at most limit notes that are not excluded, the best answer to q first,
// and the Scorer that finds their passages.
func (v View) RankByQuestion(q *Question, exclusions Exclusions, limit int) ([]*File, *Scorer) {
	c := v.newCorpus()
	terms := q.terms
	if len(terms) > maxTerms {
		terms, _ = c.selectKeyTerms(terms, maxTerms, 1)
	}
	groups, scorer := c.matchTerms(terms)
	scorer.label = q.label
	ranking := rankMatches(groups, scorer.scoreNote, max(limit, feedbackPoolSize), exclusions.containsFile)
	pool := ranking.best[:min(len(ranking.best), feedbackPoolSize)]
	if len(q.ideographs) > 0 && len(pool) > 0 {
		ideographs := c.newScorer(c.selectKeyTerms(q.ideographs, maxTerms, 1))
		ideographs.raiseScores(pool, ideographWeight*pool[0].score, stemmer{})
		ranking.trimToLimit() // sorts pool again
	}
	c.applyFeedback(pool, scorer)
	files := ranking.Files()
	return files[:min(len(files), limit)], scorer
}

// matchTerms returns the groups of findMatches, and a Scorer with the exact rarity of each of terms.
func (c *corpus) matchTerms(terms []questionTerm) ([][]noteMatches, *Scorer) {
	groups, noteCounts := c.findMatches(terms)
	idf := make([]float64, len(terms))
	for i := range terms {
		idf[i] = c.computeIDF(noteCounts[i])
	}
	return groups, c.newScorer(terms, idf)
}

// rankMatches scores each of groups on its own goroutine, and returns a sorted ranking without the notes that
// isOmitted accepts.
func rankMatches(
	groups [][]noteMatches, scoreNote func(m noteMatches, minScore float64) float64,
	limit int, isOmitted func(*File) bool,
) *Ranking {
	rankings := make([]*Ranking, len(groups))
	var workers sync.WaitGroup
	for i, group := range groups {
		ranking := &Ranking{Limit: limit}
		rankings[i] = ranking
		workers.Go(func() {
			for _, matches := range group {
				score := scoreNote(matches, ranking.minScore)
				if score >= ranking.minScore && !isOmitted(matches.file) {
					ranking.addMatch(matches.file, score)
				}
			}
		})
	}
	workers.Wait()
	merged := &Ranking{Limit: limit}
	for _, ranking := range rankings {
		merged.Merge(ranking)
	}
	merged.trimToLimit()
	return merged
}

// applyFeedback raises the score of each note in the sorted pool by its similarity to the first few.
// That finds the notes that discuss the question's subject in other words.
func (c *corpus) applyFeedback(pool []scoredFile, s *Scorer) {
	if len(pool) < 3 {
		return
	}
	bestScore := pool[0].score
	counter := newTermCounter()
	for _, scored := range pool[:min(len(pool), feedbackNoteCount)] {
		text := s.selectFeedbackText(scored.file.getPart(textPart), counter.stems)
		const lengthPrior = 200 // keeps the few words of a stub from outweighing a whole note
		counter.countTerms(text, math.Pow(scored.score/bestScore, feedbackExponent)/float64(len(text)+lengthPrior))
	}
	feedback := c.newScorer(c.selectKeyTerms(counter.listHeaviestTerms(feedbackCandidateCount), feedbackTermCount, 2))
	feedback.raiseScores(pool, feedbackWeight*bestScore, counter.stems)
}

// raiseScores adds to each score in pool in proportion to the note's similarity to the terms, maxGain at most.
func (s *Scorer) raiseScores(pool []scoredFile, maxGain float64, stems stemmer) {
	similarities := make([]float64, len(pool))
	maxSimilarity := math.SmallestNonzeroFloat64
	for i, scored := range pool {
		similarities[i] = s.scoreSimilarity(s.matchNote(scored.file, stems), 0)
		maxSimilarity = max(maxSimilarity, similarities[i])
	}
	for i := range pool {
		pool[i].score += maxGain * (similarities[i] / maxSimilarity)
	}
}

// selectFeedbackText returns at most feedbackTextBytes of folded text, around its best window.
func (s *Scorer) selectFeedbackText(text string, stems stemmer) string {
	if len(text) <= feedbackTextBytes {
		return text
	}
	start := 0
	window, _ := s.findBestWindow(s.findOccurrences(text, stems), windowBytes, termCounts{})
	if len(window) > 0 {
		start = max(window[0].offset()-(feedbackTextBytes-windowBytes)/2, 0)
	}
	return text[start:min(start+feedbackTextBytes, len(text))]
}
