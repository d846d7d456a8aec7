package index

import "math/bits"

// A note's Bloom filter has 1<<size bits, about two per byte of the note, and holds its trigrams.
// Long notes repeat their n-grams, so maxFilterSize serves all of them. They contain nearly
// every trigram, so their filters hold quadgrams.
const (
	minFilterSize = 8
	maxFilterSize = 18
)

func chooseFilterSize(text string) int {
	return min(max(bits.Len(uint(len(text)*5/4)), minFilterSize), maxFilterSize)
}

// A gram is the four bytes that end at some offset of a text, or the first three bytes of the text.
type gram uint32

func (g gram) hashQuadgram() uint32 { return uint32(g) * 0x9e3779b1 }
func (g gram) hashTrigram() uint32  { return (g << 8).hashQuadgram() }

func splitGrams(word string) (grams []gram) {
	var g gram
	for i := range len(word) {
		g = g<<8 | gram(word[i])
		if i >= 2 {
			grams = append(grams, g)
		}
	}
	return grams
}

// bloomBitmap is a long note's filter, stored contiguously. Unlike its bloomBlock,
// it fits the CPU cache and can be built on any core.
type bloomBitmap [1 << maxFilterSize / 64]uint64

func buildBitmap(text string) *bloomBitmap {
	m := new(bloomBitmap)
	var g gram
	for i := range len(text) {
		g = g<<8 | gram(text[i])
		bitIndex := g.hashQuadgram() >> (32 - maxFilterSize)
		m[bitIndex/64] |= 1 << (bitIndex % 64)
	}
	return m
}

// setFilter writes the filter of f into the column of the block that bit selects.
func (block *bloomBlock) setFilter(f *File, bit uint64) {
	grams := block.grams
	text := f.getSearchText()
	if block.size == maxFilterSize {
		for i, word := range f.bitmap {
			for ; word != 0; word &= word - 1 {
				grams[i*64+bits.TrailingZeros64(word)] |= bit
			}
		}
		f.bitmap = nil
		return
	}
	shift := uint32(32-block.size) % 32
	var g gram
	for i := range len(text) {
		g = g<<8 | gram(text[i])
		grams[g.hashTrigram()>>shift] |= bit
	}
}

// filterCandidates returns the subset of the notes in set that may contain all of grams.
func (block *bloomBlock) filterCandidates(set uint64, grams []gram) uint64 {
	for i := 0; i < len(grams) && set != 0; i++ {
		if g := grams[i]; block.size < maxFilterSize {
			set &= block.grams[g.hashTrigram()>>(32-block.size)]
		} else if g>>24 != 0 {
			set &= block.grams[g.hashQuadgram()>>(32-maxFilterSize)]
		}
	}
	return set
}
