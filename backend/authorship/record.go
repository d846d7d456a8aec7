// Package authorship tracks which words of a note an agent wrote. It does no I/O.
//
// A Record holds no text and no offsets into the note. It maps the hash of each sentence to the authors of that
// sentence's words. So it needs no earlier version, and it recognizes a sentence that moves, or that an undo restores.
package authorship

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"sidenote/backend/note"
)

// maxAbsentSentences is how many sentences a Record remembers after they have left the note.
const maxAbsentSentences = 2000

// Author is one turn of an agent. Conversation is empty for a change outside any, such as one through MCP.
type Author struct {
	Conversation string    `json:"conversation,omitempty"`
	Turn         int       `json:"turn,omitempty"`
	Time         time.Time `json:"time"`
}

// Span is the bytes From..To of a text, which Record.Authors[Author] wrote.
type Span struct {
	From   int `json:"from"`
	To     int `json:"to"`
	Author int `json:"author"`
}

// Record is the authorship of one note. Its JSON form is stored, so its field names never change.
// The zero value attributes nothing.
type Record struct {
	Authors   []Author                  `json:"authors,omitempty"`
	Sentences map[uint64]sentenceRecord `json:"sentences,omitempty"` // by sentence.key
	Step      int                       `json:"step"`                // the number of applied changes
}

type sentenceRecord struct {
	Spans []Span `json:"spans,omitempty"` // from the sentence's start; none if no agent wrote any of it
	Step  int    `json:"step"`            // the last at which the note had the sentence
}

// Decode returns the Record whose JSON is data. Empty data is the zero value.
func Decode(data []byte) (*Record, error) {
	record := &Record{}
	if len(data) == 0 {
		return record, nil
	}
	if err := json.Unmarshal(data, record); err != nil {
		return nil, fmt.Errorf("the record of who wrote this note is damaged: %w", err)
	}
	for _, s := range record.Sentences {
		for _, span := range s.Spans {
			if span.Author < 0 || span.Author >= len(record.Authors) {
				return nil, fmt.Errorf("the record of who wrote this note has no author %d", span.Author)
			}
		}
	}
	return record, nil
}

// ownerMap holds, for each byte of a text, 1 + the index of its author, or 0 if no agent wrote it.
type ownerMap []uint16

func (o ownerMap) assignRange(from, to int, owner uint16) {
	for i := max(from, 0); i < min(to, len(o)); i++ {
		o[i] = owner
	}
}

func (o ownerMap) toSpans() (spans []Span) {
	for i, owner := range o {
		if owner != 0 && i > 0 && o[i-1] == owner {
			spans[len(spans)-1].To++
		} else if owner != 0 {
			spans = append(spans, Span{From: i, To: i + 1, Author: int(owner) - 1})
		}
	}
	return spans
}

func (r *Record) buildOwnerMap(text string) ownerMap {
	owners := make(ownerMap, len(text))
	for s := range splitSentences(text) {
		for _, span := range r.Sentences[s.key].Spans {
			owners[s.from:s.to].assignRange(span.From, span.To, uint16(span.Author+1))
		}
	}
	return owners
}

// addAuthor returns the value that stands for author in an ownerMap.
func (r *Record) addAuthor(author Author) uint16 {
	index := slices.IndexFunc(r.Authors, func(other Author) bool {
		isSameTurn := other.Conversation == author.Conversation && other.Turn == author.Turn
		return isSameTurn && (author.Conversation != "" || other.Time.Equal(author.Time))
	})
	if index < 0 && len(r.Authors) < math.MaxUint16 {
		r.Authors = append(r.Authors, author)
	}
	return uint16(cmp.Or(index+1, len(r.Authors)))
}

func (r *Record) putSentence(key uint64, spans []Span) {
	if r.Sentences == nil {
		r.Sentences = map[uint64]sentenceRecord{}
	}
	r.Sentences[key] = sentenceRecord{Spans: spans, Step: r.Step}
}

// ApplyChange records that author, or with nil anyone but an agent, changed the note from before to after.
// A sentence that the record or before already has keeps its authors, whoever puts it in after.
func (r *Record) ApplyChange(before, after string, author *Author) {
	if before == after || author == nil && len(r.Sentences) == 0 {
		return
	}
	r.Step++
	var owner uint16
	if author != nil {
		owner = r.addAuthor(*author)
	}
	owners := mapOwners(r.buildOwnerMap(before), before, after, owner)
	isInBefore := collectKeys(before)
	isRemoved := maps.Clone(isInBefore)
	for s := range splitSentences(after) {
		delete(isRemoved, s.key)
		if known, isKnown := r.Sentences[s.key]; isKnown {
			r.putSentence(s.key, known.Spans)
		} else if spans := owners[s.from:s.to].toSpans(); len(spans) > 0 && !isInBefore[s.key] {
			r.putSentence(s.key, spans)
		}
	}
	if author != nil { // it may move a sentence in two steps, by removing it and then inserting it
		for key := range isRemoved {
			r.putSentence(key, r.Sentences[key].Spans)
		}
	}
	r.evictAbsentSentences()
}

// mapOwners returns the owners of after: those of before for the unchanged words, and owner for the others.
func mapOwners(beforeOwners ownerMap, before, after string, owner uint16) ownerMap {
	owners := make(ownerMap, len(after))
	beforeOffset, afterOffset := 0, 0
	for _, mark := range alignWithSentences(note.ComputeMarks(before, after), after) {
		beforeOffset += copy(owners[afterOffset:mark.From], beforeOwners[beforeOffset:]) + len(mark.Old)
		owners.assignRange(mark.From, mark.To, owner)
		afterOffset = mark.To
	}
	copy(owners[afterOffset:], beforeOwners[beforeOffset:])
	return owners
}

// evictAbsentSentences forgets all but the maxAbsentSentences that left the note last.
func (r *Record) evictAbsentSentences() {
	var absentSteps []int
	for _, s := range r.Sentences {
		if s.Step < r.Step {
			absentSteps = append(absentSteps, s.Step)
		}
	}
	if len(absentSteps) <= maxAbsentSentences {
		return
	}
	slices.Sort(absentSteps)
	cutoff := absentSteps[len(absentSteps)-maxAbsentSentences]
	maps.DeleteFunc(r.Sentences, func(_ uint64, s sentenceRecord) bool { return s.Step < cutoff })
}

// Import makes the sentences that text shares with sourceText, another note with the record source, keep their authors.
func (r *Record) Import(text string, source *Record, sourceText string) {
	isInText := collectKeys(text)
	for s := range splitSentences(sourceText) {
		if _, isKnown := r.Sentences[s.key]; isKnown || !isInText[s.key] {
			continue
		}
		var spans []Span
		for _, span := range source.Sentences[s.key].Spans {
			span.Author = int(r.addAuthor(source.Authors[span.Author])) - 1
			spans = append(spans, span)
		}
		r.putSentence(s.key, spans)
	}
}

// ListSpans returns the parts of text, the note as the last change left it, that agents wrote. None spans two lines.
func (r *Record) ListSpans(text string) (spans []Span) {
	for _, span := range r.buildOwnerMap(text).toSpans() {
		last := len(spans) - 1
		if last >= 0 && spans[last].Author == span.Author && strings.Trim(text[spans[last].To:span.From], " ") == "" {
			spans[last].To = span.To
		} else if strings.TrimSpace(text[span.From:span.To]) != "" {
			spans = append(spans, span)
		}
	}
	return spans
}
