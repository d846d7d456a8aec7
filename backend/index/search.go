package index

import (
	"bytes"
	"context"
	"strings"

	"sidenote/backend/note"
)

// undecidedScore is the score of a file that only the second pass can match.
const undecidedScore = -1

// Search is StartSearch by relevance, for a query of words and filters, which needs no FinishSearch.
func (v View) Search(q *Query, limit int) *Ranking {
	return v.StartSearch(q, RankOptions{Limit: limit})
}

// StartSearch ranks the files that the index alone shows to match q. Query.FinishSearch completes the result.
func (v View) StartSearch(q *Query, options RankOptions) *Ranking {
	return v.rankWithOptions(options, q.findCandidates, func(f *File, minScore float64) float64 {
		return q.scoreFile(subject{file: f}, minScore)
	})
}

// FinishSearch adds to ranking the matches that need a regular expression, letter case or a note's structure.
// That is slower, so it runs without the index's lock.
func (q *Query) FinishSearch(ctx context.Context, ranking *Ranking, readText TextReader) error {
	files := ranking.undecided
	ranking.undecided = nil
	scores := make([]float64, len(files))
	err := q.runSecondPass(ctx, readText, len(files), func(loader *textLoader, i int) {
		scores[i] = q.scoreFile(subject{file: files[i], loader: loader}, 0)
	})
	for i, score := range scores {
		ranking.addMatch(files[i], score)
	}
	return err
}

// RankUnindexed adds s to ranking if it matches q, as a search of the index would.
// It parses s only if it contains the words of q.
func (r *Parser) RankUnindexed(ctx context.Context, q *Query, ranking *Ranking, s Source) error {
	r.data = r.data[:0]
	var parsed note.Note
	var tasks []note.Task
	if note.IsNote(s.Path) {
		r.data = note.AppendFold(r.data, s.Text)
		if !q.mayMatchText(note.Fold(note.GetStem(s.Path)), r.data) {
			return nil
		}
		parse := note.ParseHeader
		if q.needsBody {
			parse = note.Parse
			tasks = note.ParseTasks(s.Text)
		}
		parsed = parse(s.Text)
	}
	loader := q.newLoader(ctx, func(*File) string { return s.Text })
	f := r.packFile(s, parsed, tasks)
	ranking.addMatch(f, q.scoreFile(subject{file: f, loader: loader}, ranking.minScore))
	return loader.err
}

// mayMatchText is false only if the note with this folded stem and text does not match.
func (q *Query) mayMatchText(stem string, text []byte) bool {
	absent := "" // the last word not found; a one-word query would otherwise be searched for twice
	containsWord := func(word string) bool {
		if word != "" && word == absent {
			return false
		}
		if !strings.Contains(stem, word) && !bytes.Contains(text, []byte(word)) {
			absent = word
			return false
		}
		return true
	}
	filterLeaf := func(c condition, set uint64) uint64 {
		if t, isTerm := c.(*term); isTerm && t.field.isText() && !containsWord(t.text) {
			return 0
		}
		return set
	}
	return narrowCandidates(q.root, 1, filterLeaf) != 0 || containsWord(q.getFullText())
}

// scoreFile ranks a note whose label equals the query first, then notes with query words in a label,
// then the rest by the frequency of the words and by whether they match whole words. Attachments come last.
func (q *Query) scoreFile(s subject, minScore float64) float64 {
	f := s.file
	recency := float64(max(f.modified, 0)) / 1e13
	if q.MayMatchAttachments() && f.getPart(textPart) == "" && !note.IsNote(f.Path) { // reading Path is a cache miss
		return toScore(q.attachmentRoot.evaluate(s), 0.01+min(recency, 0.9))
	}
	labels := f.getPart(labelsPart)
	var score float64
	switch nameOffset := q.name.index(labels); {
	case nameOffset == 0 && note.GetStem(f.Path) == q.rawText:
		score = 3e6
	case nameOffset == 0:
		score = 2e6
	case nameOffset > 0:
		score = 1e6
	default:
		score = toScore(q.root.evaluate(s), 1)
	}
	switch {
	case score <= 0:
		return score
	case len(q.words) == 0:
		return score + recency
	}
	return q.addWordScores(score, f, minScore)
}

func toScore(v verdict, matchScore float64) float64 {
	return [...]float64{isFalse: 0, isUndecided: undecidedScore, isTrue: matchScore}[v]
}

func (q *Query) addWordScores(score float64, f *File, minScore float64) float64 {
	labels := f.getPart(labelsPart)
	text := f.getPart(textPart)
	for _, w := range q.words {
		if offset := w.index(labels); offset >= 0 {
			labelLength := strings.IndexByte(labels[offset:], '\n') +
				offset - strings.LastIndexByte(labels[:offset], '\n')
			score += (4 + 4*float64(len(w.text))/float64(labelLength)) * weighMatch(labels, offset, len(w.text))
		}
	}
	const perWord, phraseBonus = 3, 2
	wordCount := float64(len(q.words))
	if score+wordCount*perWord+min(wordCount-1, 1)*phraseBonus < minScore {
		return score // skips a second pass over most notes for a common word
	}
	for _, w := range q.words {
		count := countWeightedMatches(text, w.needle)
		score += perWord * count / (count + 0.5 + float64(len(text))/4000) // BM25's curve
	}
	if wordCount > 1 && strings.Contains(text, q.getFullText()) {
		score += phraseBonus
	}
	return score
}

// countWeightedMatches sums the weights of the first four matches of word; more would barely change the score.
func countWeightedMatches(text string, word needle) (count float64) {
	for from, remaining := 0, 4; remaining > 0; remaining-- {
		n := word.index(text[from:])
		if n < 0 {
			break
		}
		count += weighMatch(text, from+n, len(word.text))
		from += n + len(word.text)
	}
	return count
}

// weighMatch ranks a whole word ("art") above a prefix ("artist"), and a prefix above an infix ("start").
func weighMatch(text string, offset, length int) float64 {
	switch {
	case offset > 0 && isWordByte(text[offset-1]) && isWordByte(text[offset]):
		return 0.2
	case offset+length < len(text) && isWordByte(text[offset+length]) && isWordByte(text[offset+length-1]):
		return 0.6
	}
	return 1
}

// isWordByte handles only ASCII, to which Latin text folds. In other scripts every match counts as a whole word.
func isWordByte(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
