package index

import "math"

// ListRelatedNotes returns at most limit notes that share the rare terms of the note at path, the most similar first.
// It omits the excluded notes, and those that a link already connects to it.
func (v View) ListRelatedNotes(path string, exclusions Exclusions, limit int) []*File {
	const (
		maxTextBytes   = 32 << 10
		candidateCount = 100
		termCount      = 16
		minSimilarity  = 0.15 // as a fraction of the note's own score
	)
	f := v.GetFile(path)
	if f == nil {
		return nil
	}
	text := f.getPart(textPart)
	counter := newTermCounter()
	counter.countTerms(text[:min(len(text), maxTextBytes)], 1)
	counter.countTerms(f.getPart(labelsPart), labelWeight)
	candidates := counter.listHeaviestTerms(candidateCount)
	for i := range candidates {
		candidates[i].weight = math.Sqrt(candidates[i].weight)
	}
	c := v.newCorpus()
	terms, _ := c.selectKeyTerms(candidates, termCount, 2)
	groups, scorer := c.matchTerms(terms)

	isLinked := map[string]bool{path: true}
	for _, link := range append(v.ListOutgoingLinks(path), v.ListBacklinks(path)...) {
		isLinked[link.From] = true
		isLinked[link.To] = true
	}
	isOmitted := func(other *File) bool { return isLinked[other.Path] || exclusions.containsFile(other) }
	minScore := minSimilarity * scorer.scoreSimilarity(scorer.matchNote(f, counter.stems), 0)
	var related []*File
	for _, scored := range rankMatches(groups, scorer.scoreSimilarity, limit, isOmitted).best {
		if scored.score >= minScore {
			related = append(related, scored.file)
		}
	}
	return related
}
