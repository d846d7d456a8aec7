package index

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// Question is a question in plain words. Unlike a Query, it has no syntax, and a note need not contain every word.
type Question struct {
	terms      []questionTerm
	ideographs []questionTerm // each distinct ideograph
	label      string         // the whole question, as one line of labelsPart
}

// compoundNumberPattern matches a date, a version or a time, whose parts mean little apart.
var compoundNumberPattern = regexp.MustCompile(`\d+([-./:]\d+)+`)

// ParseQuestion returns the terms of text. A question of stop words alone, such as a title, is searched verbatim.
func ParseQuestion(text string) (*Question, error) {
	text = strings.TrimSpace(strings.ToValidUTF8(text, " "))
	if text == "" {
		return nil, errors.New("the question is empty; ask in plain words")
	}
	if len(text) > maxQueryBytes {
		return nil, fmt.Errorf("the question is longer than the limit of %d bytes; shorten it", maxQueryBytes)
	}
	text = note.Fold(text)
	text = cmp.Or(strings.TrimRight(text, "?？ "), text)
	q := &Question{label: "\n" + text + "\n"}
	for _, number := range append(findWrittenDates(text), compoundNumberPattern.FindAllString(text, -1)...) {
		q.addTerm(newQuestionTerm(numberTerm, number, 1))
	}
	stems := stemmer{}
	for t := range splitTokens(compoundNumberPattern.ReplaceAllString(text, " ")) {
		q.addTerm(newTokenTerm(t, stems))
	}
	for i, r := range text {
		character := string(r)
		if classifyCharacter(r) == hanClass && !stopWords[character] && strings.Index(text, character) == i {
			q.ideographs = append(q.ideographs, newQuestionTerm(literalTerm, character, 1))
		}
	}
	if len(q.terms) == 0 {
		q.addTerm(newQuestionTerm(literalTerm, text, 1))
	}
	return q, nil
}

// IsPlainText reports whether q has no filter and no excluded word, which a Question would ignore.
func (q *Query) IsPlainText() bool { return !q.hasFilter && !q.hasExclusion && !q.hasExtendedSyntax }

// addTerm appends term, or adds half of its weight to an earlier term with the same stem.
func (q *Question) addTerm(term questionTerm) {
	i := slices.IndexFunc(q.terms, func(other questionTerm) bool { return other.stem == term.stem })
	if i < 0 {
		q.terms = append(q.terms, term)
	} else {
		q.terms[i].weight += term.weight / 2
	}
}
