package index

import (
	"math"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// A passage starts at most leadingBytes before its window, and ends at most trailingBytes after the window's limit.
const (
	leadingBytes    = 200
	trailingBytes   = 100
	maxPassageBytes = leadingBytes + windowBytes + trailingBytes
)

// sentenceBytes is the span within which the terms of a snippet are counted.
const sentenceBytes = 80

// Passage is the part of a note that answers a question best. It never spans a heading.
type Passage struct {
	Text    string // verbatim, with LF line endings
	Heading string // the nearest one above, or ""
	Line    int    // of the start of Text
	Snippet Snippet
}

// A scoredSection is the text between two headings, or the frontmatter, with its best window.
type scoredSection struct {
	start, end int
	heading    string
	window     []occurrence // in the folded section
	gain       float64      // what the section adds to the score of the note's title
}

// FindPassage returns the best passage of text, the content of f.
func (s *Scorer) FindPassage(f *File, text string) Passage {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	stems := stemmer{}
	section := s.findBestSection(f, text, stems)
	body := text[section.start:section.end]
	var first, last, snippetOffset int
	if window := section.window; len(window) > 0 {
		sentence, _ := s.findBestWindow(window, sentenceBytes, termCounts{})
		first = unfoldOffset(body, window[0].offset())
		last = unfoldOffset(body, window[len(window)-1].offset())
		snippetOffset = unfoldOffset(body, sentence[0].offset())
	}
	start, end := expandPassage(body, first, last)
	getLine := func(offset int) int { return strings.Count(text[:section.start+offset], "\n") + 1 }
	excerpt := note.ExtractExcerpt(body, snippetOffset)
	return Passage{
		Text:    strings.TrimRight(body[start:end], " \t\n"),
		Heading: section.heading,
		Line:    getLine(start),
		Snippet: Snippet{Text: excerpt, Line: getLine(snippetOffset), Matches: s.listMatchedWords(excerpt, stems)},
	}
}

// findBestSection scores each section with the terms of the note's labels and of the headings above it.
func (s *Scorer) findBestSection(f *File, text string, stems stemmer) scoredSection {
	addTerms := func(counts termCounts, folded string, count int32) termCounts {
		for _, o := range s.findOccurrences(folded, stems) {
			counts[o.term()] = max(counts[o.term()], count)
		}
		return counts
	}
	best := scoredSection{gain: -1}
	considerSection := func(section scoredSection, labels, inherited termCounts) {
		body := text[section.start:section.end]
		content := strings.TrimLeft(body, " \t\n")
		if content == "" {
			return
		}
		section.start += strings.LastIndexByte(body[:len(body)-len(content)], '\n') + 1
		occurrences := s.findOccurrences(note.Fold(text[section.start:section.end]), stems)
		_, labelScore := s.findBestWindow(nil, windowBytes, labels)
		section.window, section.gain = s.findBestWindow(occurrences, windowBytes, inherited)
		section.gain -= labelScore
		if section.gain > best.gain {
			best = section
		}
	}

	labels := addTerms(termCounts{}, f.getPart(labelsPart), 1)
	inherited := slices.Repeat([]termCounts{labels}, 7) // by the level of the heading
	for _, section := range note.SplitSections(text) {
		if section.Level > 0 {
			counts := addTerms(inherited[section.Level-1], note.Fold(section.Heading), 1)
			for level := section.Level; level < len(inherited); level++ {
				inherited[level] = counts
			}
		}
		candidate := scoredSection{start: section.BodyStart, end: section.End, heading: section.Heading}
		considerSection(candidate, labels, inherited[section.Level])
	}
	// The frontmatter repeats the title and the aliases, so those terms gain nothing there.
	saturated := addTerms(termCounts{}, f.getPart(labelsPart), math.MaxInt32/2)
	considerSection(scoredSection{end: note.ParseFrontmatter(text).Body}, saturated, saturated)
	return best
}

// passageBoundaries are the strings after which a passage may start or end, the most preferred first.
var passageBoundaries = []string{"\n\n", "\n", "。", ". ", "，", " "}

// expandPassage returns a range of text, about maxPassageBytes at most, around the offsets first and last.
func expandPassage(text string, first, last int) (start, end int) {
	findLastBoundary := func(from, to, fallback int) int {
		for _, boundary := range passageBoundaries {
			if n := strings.LastIndex(text[from:to], boundary); n >= 0 {
				return from + n + len(boundary)
			}
		}
		return fallback
	}
	if first > leadingBytes && len(text) > maxPassageBytes {
		start = findLastBoundary(first-leadingBytes, first, first)
	}
	end = findRuneStart(text, start+maxPassageBytes)
	if end < len(text) {
		end = findLastBoundary(min(max(last, start+maxPassageBytes/2), end), end, end)
	}
	return start, end
}

// listMatchedWords returns the substrings of text that are occurrences of the terms. Overlapping bigrams are joined.
func (s *Scorer) listMatchedWords(text string, stems stemmer) []string {
	folded := note.Fold(text)
	occurrences := s.findOccurrences(folded, stems)
	words := []string{}
	for i := 0; i < len(occurrences); {
		start := occurrences[i].offset()
		end := start
		for ; i < len(occurrences) && occurrences[i].offset() <= end; i++ {
			termEnd, _ := s.terms[occurrences[i].term()].matchAt(folded, occurrences[i].offset(), stems)
			end = max(end, termEnd)
		}
		words = append(words, text[unfoldOffset(text, start):unfoldOffset(text, end)])
	}
	return words
}
