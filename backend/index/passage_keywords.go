package index

import (
	"cmp"
	"iter"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// estimateNoteCounts returns, for each of terms, the number of notes whose Bloom filter may contain it.
func (c *corpus) estimateNoteCounts(terms []questionTerm) []int {
	totals := make([]int, len(terms))
	var mu sync.Mutex
	c.blocks.runParallel(func(assigned iter.Seq[*bloomBlock]) {
		counts := make([]int, len(terms))
		for block := range assigned {
			visible := c.visible[block]
			for i := range terms {
				counts[i] += bits.OnesCount64(block.filterCandidates(visible, terms[i].grams))
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for i, count := range counts {
			totals[i] += count
		}
	})
	return totals
}

// selectKeyTerms returns the limit terms with the highest product of weight and estimated IDF, in their order in
// terms, and that IDF of each. It drops a term that fewer than minNoteCount notes contain.
func (c *corpus) selectKeyTerms(terms []questionTerm, limit, minNoteCount int) (keys []questionTerm, idf []float64) {
	noteCounts := c.estimateNoteCounts(terms)
	var indexes []int
	for i, count := range noteCounts {
		if count >= minNoteCount {
			indexes = append(indexes, i)
		}
	}
	weighTerm := func(i int) float64 { return terms[i].weight * c.computeIDF(noteCounts[i]) }
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(weighTerm(b), weighTerm(a)) })
	indexes = indexes[:min(len(indexes), limit)]
	slices.Sort(indexes)
	for _, i := range indexes {
		keys = append(keys, terms[i])
		idf = append(idf, c.computeIDF(noteCounts[i]))
	}
	return keys, idf
}

// A termCounter sums the weights of the terms of several texts.
type termCounter struct {
	stems  stemmer
	counts map[string]*countedToken // by stem
}

type countedToken struct {
	token
	weight float64
}

func newTermCounter() termCounter { return termCounter{stemmer{}, map[string]*countedToken{}} }

// markupPattern matches a URL or a property's key, which say little about a note's subject.
var markupPattern = regexp.MustCompile(`(?m)https?://[!-~]+|^[ \t-]*[\w-]+::?\s`)

// countTerms adds weight for each token of folded text that the Bloom filters cover, except numbers and markup.
func (c termCounter) countTerms(text string, weight float64) {
	for t := range splitTokens(markupPattern.ReplaceAllString(text, " ")) {
		if len(t.text) < 3 || len(t.text) > maxStemmedBytes || strings.ContainsAny(t.text, "0123456789") {
			continue
		}
		stem := t.text
		if t.class == wordClass {
			stem = c.stems.getStem(t.text)
		}
		if c.counts[stem] == nil {
			c.counts[stem] = &countedToken{token: t}
		}
		c.counts[stem].weight += weight
	}
}

// listHeaviestTerms returns the limit terms with the highest sums.
func (c termCounter) listHeaviestTerms(limit int) []questionTerm {
	counted := slices.SortedFunc(maps.Values(c.counts), func(a, b *countedToken) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), a.offset-b.offset, strings.Compare(a.text, b.text))
	})
	terms := make([]questionTerm, min(len(counted), limit))
	for i := range terms {
		terms[i] = newTokenTerm(counted[i].token, c.stems)
		terms[i].weight *= counted[i].weight
	}
	return terms
}
