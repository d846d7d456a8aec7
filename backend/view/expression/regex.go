package expression

import (
	"regexp"
	"strconv"
	"strings"

	"sidenote/backend/pattern"
)

// maxMatches bounds the matches that replace and split find in one text.
const maxMatches = 20_000

// Regex is a regular expression in JavaScript's syntax.
type Regex struct {
	pattern  *pattern.Pattern
	literal  string
	isGlobal bool
}

// NewRegex compiles /source/flags.
func NewRegex(source, flags string) (*Regex, error) {
	compiled, err := pattern.Compile(source, flags)
	return &Regex{compiled, "/" + source + "/" + flags, strings.Contains(flags, "g")}, err
}

func (r *Regex) String() string { return r.literal }

// Match returns whether text contains a match, or an *Error.
func (r *Regex) Match(text string) Value {
	isMatch, err := r.pattern.Match(text)
	if err != nil {
		return newLimitError("%v", err)
	}
	return isMatch
}

var regexMethods = map[string]function{
	"matches": newMethod(func(_ *Evaluator, r *Regex, a []Value) Value {
		return r.Match(a[0].(string))
	}, textParameter),
}

// findMatches returns the offsets of all matches and their groups, or only those of the first.
func (r *Regex) findMatches(e *Evaluator, text string, findsAll bool) ([][]int, *Error) {
	limit := 1
	if findsAll {
		limit = maxMatches + 1
	}
	matches, err := r.pattern.FindAll(text, limit)
	switch {
	case err != nil:
		return nil, newLimitError("%v", err)
	case len(matches) > maxMatches:
		return nil, newLimitError("The regular expression has more than the limit of %d matches", maxMatches)
	case len(matches) == 0:
		return nil, nil
	}
	return matches, e.chargeSteps(len(matches) * len(matches[0]))
}

// getGroup returns the text of a group of match, or "" if the group took no part in it.
func getGroup(text string, match []int, group int) string {
	if match[2*group] < 0 {
		return ""
	}
	return text[match[2*group]:match[2*group+1]]
}

// splitText is JavaScript's split, whose result includes the groups of each separator.
func (r *Regex) splitText(e *Evaluator, text string) (parts []any, err *Error) {
	matches, err := r.findMatches(e, text, true)
	start := 0
	for _, match := range matches {
		if match[1] == start || match[0] == len(text) {
			continue
		}
		parts = append(parts, text[start:match[0]])
		for group := 1; group < len(match)/2; group++ {
			parts = append(parts, getGroup(text, match, group))
		}
		start = match[1]
	}
	return append(parts, text[start:]), err
}

var substitution = regexp.MustCompile("\\$([$&`']|\\d\\d?|<\\w+>)")

// replaceMatches is JavaScript's replace.
func (r *Regex) replaceMatches(e *Evaluator, text, replacement string) Value {
	matches, err := r.findMatches(e, text, r.isGlobal)
	references := substitution.FindAllStringIndex(replacement, -1)
	if err == nil {
		err = e.chargeSteps(len(matches) * len(references))
	}
	if err != nil {
		return err
	}
	var out strings.Builder
	copied := 0
	for _, match := range matches {
		out.WriteString(text[copied:match[0]])
		copied = match[1]
		literalStart := 0
		for _, reference := range references {
			out.WriteString(replacement[literalStart:reference[0]])
			out.WriteString(r.expandReference(text, match, replacement[reference[0]+1:reference[1]]))
			literalStart = reference[1]
			if out.Len() > maxTextBytes {
				break
			}
		}
		out.WriteString(replacement[literalStart:])
		if err := checkTextSize(float64(out.Len())); err != nil {
			return err
		}
	}
	return out.String() + text[copied:]
}

// expandReference returns what $reference stands for in a replacement. One that names no group is literal.
func (r *Regex) expandReference(text string, match []int, reference string) string {
	switch reference[0] {
	case '$':
		return "$"
	case '&':
		return getGroup(text, match, 0)
	case '`':
		return text[:match[0]]
	case '\'':
		return text[match[1]:]
	case '<':
		if group := r.pattern.GetGroupIndex(strings.Trim(reference, "<>")); group > 0 {
			return getGroup(text, match, group)
		}
	}
	for length := len(reference); length > 0; length-- {
		if group, err := strconv.Atoi(reference[:length]); err == nil && 0 < group && group < len(match)/2 {
			return getGroup(text, match, group) + reference[length:]
		}
	}
	return "$" + reference
}
