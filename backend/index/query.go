package index

import (
	"fmt"
	"strings"
	"unicode"

	"sidenote/backend/errcode"
	"sidenote/backend/note"
)

const maxQueryBytes = 2000

// CodeInvalidQuery is the code of an error in a query's text.
const CodeInvalidQuery errcode.Code = "invalid_query"

// Query is a parsed search. It is safe for concurrent use.
type Query struct {
	queryFeatures
	root           condition
	attachmentRoot condition // nil unless the query has file: or path:
	name           *term     // the whole query, as one line of labelsPart
	rawText        string

	literal     *Query // see Literal
	syntaxError error  // see Diagnose
}

// queryFeatures is what a parser records about a query, besides its conditions.
type queryFeatures struct {
	words     []*term // the terms that rank a note and are highlighted in its snippet
	pathTerms anyOf   // those that are not negated
	hint      string  // names text that resembles an operator; see Diagnose

	hasBareWord, hasFilter, hasExclusion bool
	hasExtendedSyntax                    bool // see parser.isExtended
	hasSpacedOperator                    bool // a space follows a colon, as in prose
	hasConstrainedText                   bool // a word in a note need not be a match
	isCaseSensitive                      bool
	needsBody                            bool // it reads inline tags or tasks
}

// ParseQuery parses the search language, tolerantly, since a query may be pasted text. One with a malformed operator
// is searched as text. One that mixes words with filters or exclusions also matches the notes that contain it verbatim.
func ParseQuery(text string) (*Query, error) {
	text, err := cleanQueryText(text)
	if err != nil {
		return nil, err
	}
	q, syntaxError := parseQueryText(parser{rest: text, isExtended: true})
	if syntaxError != nil {
		q, _ = parseQueryText(parser{rest: text}) // only the extended syntax has errors
		q.syntaxError = syntaxError
	}
	q.allowVerbatimMatch(text)
	if q.hasFilter && !q.hasExtendedSyntax {
		q.literal, _ = parseQueryText(parser{rest: text, readsFiltersAsText: true})
		q.literal.syntaxError = syntaxError
		q.literal.hint = q.hint
		q.literal.allowVerbatimMatch(text)
	}
	return q, nil
}

// ParseStrictQuery is ParseQuery for a query that was written on purpose, such as one that selects notes to change.
// A malformed operator is an error, and no operator is ever read as text.
func ParseStrictQuery(text string) (*Query, error) {
	text, err := cleanQueryText(text)
	if err != nil {
		return nil, err
	}
	return parseQueryText(parser{rest: text, isExtended: true})
}

func cleanQueryText(text string) (string, error) {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, " ")))
	if text == "" {
		return "", newQueryError(`the query is empty; give words, a "phrase", or a filter such as tag:idea`)
	}
	if len(text) > maxQueryBytes {
		return "", newQueryError(
			"the query is longer than the limit of %d bytes; search for a few words of it", maxQueryBytes)
	}
	return text, nil
}

func newQueryError(format string, arguments ...any) error {
	return errcode.Errorf(CodeInvalidQuery, format, arguments...)
}

func parseQueryText(p parser) (*Query, error) {
	q := &Query{rawText: p.rest}
	if note.IsNote(q.rawText) {
		q.rawText = q.rawText[:len(q.rawText)-len(".md")]
	}
	q.name = newTerm(anyField, "\n"+q.rawText+"\n")
	q.root = p.parseAlternatives(mode{})
	q.queryFeatures = p.queryFeatures
	if len(q.pathTerms) > 0 {
		q.attachmentRoot = allOf{q.pathTerms, q.root}
	}
	if p.err != nil {
		return nil, p.err
	}
	return q, nil
}

// allowVerbatimMatch makes q match the notes that contain text, if it may be pasted text such as "rm -rf build".
func (q *Query) allowVerbatimMatch(text string) {
	mayBePasted := q.hasBareWord && (q.hasFilter || q.hasExclusion)
	if q.hasExtendedSyntax {
		mayBePasted = q.hasSpacedOperator
	}
	if mayBePasted {
		q.root = anyOf{q.root, newTerm(anyField, text)}
	}
}

// Literal returns q with its filters read as plain text, or nil. It is the query to run when q matches
// nothing, since pasted text such as "[citation needed]" or "type: string" has a filter's syntax.
func (q *Query) Literal() *Query { return q.literal }

// Diagnose names the malformed operator of a query that had matchCount matches, if it has one:
// in a warning if its text was found, and otherwise in an error.
func (q *Query) Diagnose(matchCount int) (warning string, err error) {
	switch {
	case q.syntaxError != nil && matchCount > 0:
		return fmt.Sprintf("the query was searched as plain text, since %v", q.syntaxError), nil
	case q.syntaxError == nil && matchCount == 0:
		return q.hint, nil
	}
	return "", q.syntaxError
}

// MayMatchAttachments reports whether q has file: or path:, which reach files that are not notes.
func (q *Query) MayMatchAttachments() bool { return q.attachmentRoot != nil }

// getFullText returns the whole query, folded.
func (q *Query) getFullText() string { return q.name.text[1 : len(q.name.text)-1] }

// findCandidates returns the files of block that may match.
func (q *Query) findCandidates(block *bloomBlock) uint64 {
	set := block.filterCandidates(block.notes, q.name.grams) | narrowCandidates(q.root, block.notes, block.filterLeaf)
	if q.MayMatchAttachments() {
		set |= block.used &^ block.notes
	}
	return set
}

// filterLeaf is the filter of narrowCandidates for a set of the block's notes.
func (block *bloomBlock) filterLeaf(c condition, set uint64) uint64 {
	switch c := c.(type) {
	case *term:
		return block.filterCandidates(set, c.grams)
	case *scope:
		if c.taskStatus != "" {
			return set & block.withTasks
		}
	}
	return set
}
