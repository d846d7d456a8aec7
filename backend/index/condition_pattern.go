package index

import (
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sidenote/backend/note"
	"sidenote/backend/pattern"
)

// A patternTerm is a regular expression or a case-sensitive term, compared with the text as it is written.
type patternTerm struct {
	field        field
	pattern      *pattern.Pattern
	requiredText condition // is true of every match, and needs only the index
}

func newPatternTerm(field field, source string, isCaseSensitive bool) (*patternTerm, error) {
	flags := "m"
	if !isCaseSensitive {
		flags += "i"
	}
	if strings.Contains(strings.ToLower(source), `\p{`) || strings.Contains(source, `\u{`) {
		flags += "u"
	}
	source = norm.NFC.String(source)
	compiled, err := pattern.Compile(source, flags)
	t := &patternTerm{field: field, pattern: compiled, requiredText: allOf{}}
	isSubstringField := field.isText() || field.isPath() || field == valueField
	if parsed, err := syntax.Parse(source, syntax.Perl); err == nil && isSubstringField {
		if !divergentSyntax.MatchString(source) {
			t.requiredText = deriveRequiredText(parsed, field)
		}
	}
	return t, err
}

// divergentSyntax matches what package syntax accepts with another meaning than JavaScript's.
var divergentSyntax = regexp.MustCompile(`\\[aAzQpPxC0-9]|\[:|\[\^?\]`)

func deriveRequiredText(re *syntax.Regexp, field field) condition {
	var operands []condition
	for _, sub := range re.Sub {
		operands = append(operands, deriveRequiredText(sub, field))
	}
	switch re.Op {
	case syntax.OpLiteral:
		for line := range strings.SplitSeq(string(re.Rune), "\n") { // the index keeps a CR before each LF
			operands = append(operands, newTerm(field, line))
		}
	case syntax.OpAlternate:
		return anyOf(operands)
	case syntax.OpStar, syntax.OpQuest, syntax.OpRepeat:
		if re.Min == 0 {
			return allOf{}
		}
	}
	return allOf(operands)
}

// newCaseSensitiveTerm returns the term that matches as newTerm(field, text) does, but with case and accents.
func newCaseSensitiveTerm(field field, text string) (*patternTerm, error) {
	source := pattern.Escape(text)
	switch field {
	case tagField:
		source = "^" + source + "(/|$)"
	case typeField, keyField:
		source = "^" + source + "$"
	}
	t, err := newPatternTerm(field, source, true)
	t.requiredText = newTerm(field, text)
	return t, err
}

func (t *patternTerm) evaluate(s subject) verdict {
	switch {
	case t.requiredText.evaluate(s) == isFalse:
		return isFalse
	case s.loader == nil:
		return isUndecided
	}
	return toVerdict(t.matches(s))
}

func (t *patternTerm) matches(s subject) bool {
	f := s.file
	isMatch := func(text string) bool { return s.loader.matchPattern(t.pattern, norm.NFC.String(text)) }
	switch t.field {
	case pathField:
		return isMatch(f.Path)
	case fileField:
		return isMatch(path.Base(f.Path))
	case typeField:
		return f.Type != "" && isMatch(f.Type)
	case tagField:
		return s.hasTag(func(tag string) bool { return isMatch(tag) || isMatch("#"+tag) })
	case valueField:
		return slices.ContainsFunc(splitValues(s.exact), isMatch)
	}
	if t.field == anyField && (!s.isSegment || s.task != nil) {
		labels := slices.AppendSeq([]string{note.GetStem(f.Path), f.Title}, f.listLines(aliasesPart))
		if slices.ContainsFunc(slices.Compact(labels), isMatch) {
			return true
		}
	}
	return s.loader.matchPattern(t.pattern, s.getExactText())
}

func (s subject) getExactText() string {
	if s.isSegment {
		return s.exact
	}
	return s.loader.loadText(s.file)
}
