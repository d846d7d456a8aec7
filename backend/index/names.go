package index

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"sidenote/backend/note"
)

// NameMatch is a file that matched a query by name.
type NameMatch struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Alias string `json:"alias,omitempty"` // set if an alias matched
	Type  string `json:"type,omitempty"`
}

// SearchNames returns at most limit files whose name, title, alias or path contains the letters of query
// in order, the best match first. An empty query returns the most recently modified notes.
func (v View) SearchNames(query string, limit int) []NameMatch {
	query = note.Fold(strings.Join(strings.Fields(query), " "))
	words := strings.Fields(query)
	queryMask := computeByteMask(strings.Join(words, ""))
	selectCandidates := func(block *bloomBlock) (set uint64) {
		if query == "" {
			return block.notes
		}
		for i, mask := range &block.byteMasks {
			if mask&queryMask == queryMask {
				set |= 1 << i
			}
		}
		return set & block.used
	}
	scoreFile := func(f *File, _ float64) float64 {
		if query == "" {
			return 1 + float64(max(f.modified, 0))
		}
		score, _ := f.scoreLabels(query, words)
		return score
	}
	ranking := v.rankFiles(limit, selectCandidates, scoreFile)
	names := []NameMatch{}
	for _, f := range ranking.Files() {
		name := NameMatch{Path: f.Path, Title: f.Title, Type: f.Type}
		if _, label := f.scoreLabels(query, words); label > 1 && query != "" {
			name.Alias = slices.Collect(f.listLines(aliasesPart))[label-2]
		}
		names = append(names, name)
	}
	return names
}

// scoreLabels returns the score of the best label of f, and that label's index in labelsPart.
func (f *File) scoreLabels(query string, words []string) (best float64, label int) {
	for i, rest := 0, f.getPart(labelsPart)[1:]; rest != ""; i++ {
		n := strings.IndexByte(rest, '\n')
		if score := scoreName(rest[:n], query, words); score > best {
			best = score
			label = i
		}
		rest = rest[n+1:]
	}
	if best == 0 {
		best = scoreName(f.getPart(pathPart), query, words) / 8
	}
	if !note.IsNote(f.Path) && path.Ext(query) == "" {
		best *= 0.9 // an attachment
	}
	return best, label
}

// scoreName ranks, from highest to lowest: an exact match, a prefix, words in any order,
// and a subsequence. A shorter name wins a tie.
func scoreName(name, query string, words []string) float64 {
	coverage := float64(len(query)) / float64(len(name)+1)
	if strings.HasPrefix(name, query) {
		return 6 + coverage
	}
	score := 0.0
	for _, w := range words {
		if offset := strings.Index(name, w); offset >= 0 {
			score += 3 + 2*weighMatch(name, offset, len(w))
		} else if subsequenceScore := scoreSubsequence(name, w); subsequenceScore > 0 {
			score += 1 + subsequenceScore
		} else {
			return 0
		}
	}
	return score/float64(len(words)) + min(coverage, 1)/2
}

// scoreSubsequence returns 0 unless word is a subsequence of name. The score approaches 1
// as more of its letters start a word or directly follow the previous letter.
func scoreSubsequence(name, word string) float64 {
	boundaryBytes := 0
	from := 0
	for i := 0; i < len(word); {
		_, size := utf8.DecodeRuneInString(word[i:])
		n := strings.Index(name[from:], word[i:i+size])
		if n < 0 {
			return 0
		}
		if n == 0 || !isWordByte(name[from+n-1]) {
			boundaryBytes += size
		}
		from += n + size
		i += size
	}
	return float64(boundaryBytes+1) / float64(len(word)+1)
}
