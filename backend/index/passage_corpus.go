package index

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// A corpus is the notes of a View. Every statistic that ranks them comes from these notes alone, at query time:
// the Bloom filters and the folded text take the place of an inverted index.
type corpus struct {
	blocks        *blockList
	visible       map[*bloomBlock]uint64
	noteCount     int
	averageLength float64
}

func (v View) newCorpus() *corpus {
	c := &corpus{blocks: &v.index.blocks, visible: make(map[*bloomBlock]uint64, len(v.index.blocks.all))}
	var mu sync.Mutex
	totalLength := 0
	c.blocks.runParallel(func(assigned iter.Seq[*bloomBlock]) {
		for block := range assigned {
			visible := block.notes & v.selectVisible(block)
			length := 0
			for f := range block.selectFiles(visible) {
				length += len(f.getPart(textPart))
			}
			mu.Lock()
			c.visible[block] = visible
			c.noteCount += bits.OnesCount64(visible)
			totalLength += length
			mu.Unlock()
		}
	})
	c.averageLength = float64(totalLength+1) / float64(c.noteCount+1)
	return c
}

// computeIDF returns the inverse document frequency of a term that noteCount notes contain.
func (c *corpus) computeIDF(noteCount int) float64 {
	return math.Log(1 + (float64(c.noteCount-noteCount)+0.5)/(float64(noteCount)+0.5))
}

// noteMatches are the occurrences of a question's terms in a note's text and labels.
type noteMatches struct {
	file        *File
	occurrences []occurrence
}

// findMatches returns the notes that contain any of terms, in one group for each core,
// and the number of notes that contain each term.
func (c *corpus) findMatches(terms []questionTerm) (groups [][]noteMatches, noteCounts [maxTerms]int) {
	var mu sync.Mutex
	c.blocks.runParallel(func(assigned iter.Seq[*bloomBlock]) {
		s := termScanner{terms: terms, stems: stemmer{}}
		for block := range assigned {
			s.scanBlock(block, c.visible[block])
		}
		mu.Lock()
		defer mu.Unlock()
		groups = append(groups, s.matches)
		for i, count := range s.noteCounts {
			noteCounts[i] += count
		}
	})
	return groups, noteCounts
}

// A termScanner is one goroutine's share of findMatches.
type termScanner struct {
	terms      []questionTerm
	stems      stemmer
	buffer     []occurrence
	matches    []noteMatches
	noteCounts [maxTerms]int
}

func (s *termScanner) scanBlock(block *bloomBlock, visible uint64) {
	var candidates [maxTerms]uint64
	var union uint64
	for i := range s.terms {
		candidates[i] = block.filterCandidates(visible, s.terms[i].grams)
		union |= candidates[i]
	}
	for f := range block.selectFiles(union) {
		text := f.getParts(textPart, labelsPart)
		s.buffer = s.buffer[:0]
		for i := range s.terms {
			if candidates[i]>>(f.slot%64)&1 != 0 {
				previousLength := len(s.buffer)
				s.buffer = s.terms[i].appendOccurrences(s.buffer, text, i, s.stems)
				s.noteCounts[i] += min(len(s.buffer)-previousLength, 1)
			}
		}
		if len(s.buffer) > 0 {
			s.matches = append(s.matches, noteMatches{f, slices.Clone(s.buffer)})
		}
	}
}
