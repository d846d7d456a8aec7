package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"sidenote/backend/note"
)

// maxMentionsPerNote bounds the work on one note. Linking a mention reveals the next.
const maxMentionsPerNote = 20

// Mention is an occurrence in prose of a note's name, title or alias that is not a link.
type Mention struct {
	Start, End int
	// ID is unchanged by edits to other lines, unless they add or remove a copy of the mention's line.
	ID string
}

// A MentionFinder finds the mentions of one note. It is safe for concurrent use.
type MentionFinder struct {
	path  string
	names []questionTerm // the longest first
}

// NewMentionFinder returns a finder for the name, title and aliases of f, less those of one character.
func NewMentionFinder(f *File) MentionFinder {
	finder := MentionFinder{path: f.Path}
	for label := range f.listLines(labelsPart) {
		if utf8.RuneCountInString(label) > 1 && !strings.Contains(label, "|") {
			finder.names = append(finder.names, newQuestionTerm(literalTerm, label, 1))
		}
	}
	slices.SortStableFunc(finder.names, func(a, b questionTerm) int { return len(b.stem) - len(a.stem) })
	return finder
}

// ListMentioningNotes returns at most limit other notes that have a mention and are not excluded,
// those changed last first.
func (v View) ListMentioningNotes(finder MentionFinder, exclusions Exclusions, limit int) []*File {
	selectCandidates := func(block *bloomBlock) (set uint64) {
		for i := range finder.names {
			set |= block.filterCandidates(block.notes, finder.names[i].grams)
		}
		return set
	}
	scoreFile := func(f *File, minScore float64) float64 {
		score := 1 + float64(max(f.modified, 0))
		text := f.getPart(textPart)
		if score < minScore || f.Path == finder.path || len(finder.findNames(text, 1)) == 0 {
			return 0
		}
		if exclusions.containsFile(f) || len(finder.findInProse(text, 1)) == 0 { // folding preserves the syntax
			return 0
		}
		return score
	}
	return v.rankFiles(limit, selectCandidates, scoreFile).Files()
}

// FindMentions returns the first few mentions in text, the content of a note.
func (finder MentionFinder) FindMentions(text string) []Mention {
	mentions := finder.findInProse(text, maxMentionsPerNote)
	for i, m := range mentions {
		lineStart := strings.LastIndexByte(text[:m.Start], '\n') + 1
		line, _, _ := strings.Cut(text[lineStart:], "\n")
		line = strings.TrimSuffix(line, "\r")
		mentions[i].ID = fmt.Sprintf("%x:%d:%d/%d", xxhash.Sum64String(line), m.Start-lineStart,
			countEqualLines(text[:lineStart], line), countEqualLines(text, line))
	}
	return mentions
}

func countEqualLines(text, line string) (count int) {
	for other := range strings.Lines(text) {
		if strings.TrimRight(other, "\r\n") == line {
			count++
		}
	}
	return count
}

// findInProse returns the first limit mentions in text, without their IDs.
func (finder MentionFinder) findInProse(text string, limit int) (mentions []Mention) {
	for start, end := range note.IterateProse(text) {
		prose := text[start:end]
		for _, m := range finder.findNames(note.Fold(prose), limit-len(mentions)) {
			m = Mention{Start: start + unfoldOffset(prose, m.Start), End: start + unfoldOffset(prose, m.End)}
			if !strings.HasPrefix(text[m.End:], "^") { // after a link, it would start a block ID
				mentions = append(mentions, m)
			}
		}
		if len(mentions) == limit {
			break
		}
	}
	return mentions
}

// findNames returns the first limit whole-word occurrences of the names in folded text. They do not overlap.
func (finder MentionFinder) findNames(text string, limit int) []Mention {
	var found []Mention
	for _, name := range finder.names {
		for from, count := 0, 0; count < limit; {
			distance := name.prefix.index(text[from:])
			if distance < 0 {
				break
			}
			m := Mention{Start: from + distance, End: from + distance + len(name.stem)}
			from = m.End
			overlaps := func(other Mention) bool { return other.Start < m.End && m.Start < other.End }
			if canLinkRange(text, m.Start, m.End) && !slices.ContainsFunc(found, overlaps) {
				found = append(found, m)
				count++
			}
		}
	}
	slices.SortFunc(found, func(a, b Mention) int { return cmp.Compare(a.Start, b.Start) })
	return found[:min(len(found), limit)]
}

// canLinkRange reports whether text[start:end] is neither part of a word, an identifier or a file name,
// nor after a character that would change the meaning of a link.
func canLinkRange(text string, start, end int) bool {
	const connectors = "_."
	isWordCharacter := func(r rune, _ int) bool { return classifyCharacter(r) == wordClass }
	before, after := text[:start], text[end:]
	startsInsideWord := isWordCharacter(utf8.DecodeRuneInString(text[start:])) &&
		isWordCharacter(utf8.DecodeLastRuneInString(strings.TrimRight(before, connectors)))
	endsInsideWord := isWordCharacter(utf8.DecodeLastRuneInString(text[:end])) &&
		isWordCharacter(utf8.DecodeRuneInString(strings.TrimLeft(after, connectors)))
	return !startsInsideWord && !endsInsideWord && !strings.HasSuffix(before, "!")
}
