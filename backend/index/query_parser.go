package index

import (
	"fmt"
	"strings"
	"unicode"

	"sidenote/backend/note"
)

// maxNestingDepth limits groups and operators within each other.
const maxNestingDepth = 32

// A parser reads the search language by recursive descent:
//
//	alternatives = terms {"OR" terms}
//	term         = ["-"] (property | operator ":" operand | operand)
//	operand      = "(" alternatives ")" | /regex/ | "phrase" | word
//	property     = "[" alternatives [":" alternatives] "]"
type parser struct {
	rest string // the unread text

	// isExtended enables groups, regular expressions, comparisons, and the operators other than
	// tag:, path:, file: and type:. Without it, all that is text, and no query is malformed.
	isExtended         bool
	readsFiltersAsText bool

	queryFeatures
	groupDepth   int
	patternCount int
	err          error // the first
}

// A mode is what the enclosing operators say about a term.
type mode struct {
	field           field
	isCaseSensitive bool
	isNegated       bool
	isInScope       bool
	depth           int
}

var fieldsByOperator = map[string]field{
	"content": contentField, "path": pathField, "file": fileField, "tag": tagField, "type": typeField,
}

var scopesByOperator = map[string]scope{
	"line":      {split: note.SplitIntoLines},
	"block":     {split: note.SplitIntoBlocks},
	"section":   {split: note.SplitIntoSections},
	"task":      newTaskScope(AllTasks),
	"task-todo": newTaskScope(OpenTasks),
	"task-done": newTaskScope(DoneTasks),
}

var caseSensitivityByOperator = map[string]bool{"match-case": true, "ignore-case": false}

// recordError records a malformed operator, and returns a placeholder for it.
func (p *parser) recordError(format string, arguments ...any) condition {
	if p.isExtended && p.err == nil {
		p.err = newQueryError(format, arguments...)
	}
	return allOf{}
}

// parseAlternatives reads to the end of the text or of the current group.
func (p *parser) parseAlternatives(m mode) condition {
	var alternatives anyOf
	var terms allOf
	for p.rest = trimLeadingSpace(p.rest); !p.isAtEnd(p.rest) && p.err == nil; p.rest = trimLeadingSpace(p.rest) {
		if rest, isOr := p.cutOr(p.rest); isOr && len(terms) > 0 {
			alternatives = append(alternatives, unwrapSingle(terms))
			terms = nil
			p.rest = rest
			continue
		}
		terms = append(terms, p.parseTerm(m))
	}
	return unwrapSingle(append(alternatives, unwrapSingle(terms)))
}

func unwrapSingle[List interface {
	allOf | anyOf
	condition
}](operands List) condition {
	if len(operands) == 1 {
		return operands[0]
	}
	return operands
}

func (p *parser) parseTerm(m mode) condition {
	if m.depth > maxNestingDepth {
		return p.recordError("groups and operators are nested deeper than the limit of %d", maxNestingDepth)
	}
	if p.startsWithNegation(m) {
		p.rest = p.rest[1:]
		p.hasExclusion = true
		m.isNegated = !m.isNegated
		return negation{p.parseTerm(m)}
	}
	start := p.rest
	filter := p.parseProperty(m)
	if filter == nil {
		filter = p.parseOperator(m)
	}
	switch {
	case filter == nil:
		return p.parseOperand(m, "")
	case m.isNegated:
	case p.readsFiltersAsText:
		return p.newTextCondition(m, start[:len(start)-len(p.rest)])
	default:
		p.hasFilter = true
	}
	return filter
}

func (p *parser) startsWithNegation(m mode) bool {
	word, _ := p.cutWord(p.rest)
	if len(word) < 2 || word[0] != '-' || word[1] == '-' || word[1] == '>' {
		return false
	}
	return !m.field.isProperty() || p.groupDepth > 0 && !unicode.IsDigit(rune(word[1]))
}

// parseOperator reads a known name, a colon and an operand. For other text it returns nil, and reads nothing.
func (p *parser) parseOperator(m mode) condition {
	name, afterColon, hasColon := strings.Cut(p.rest, ":")
	name = strings.ToLower(name)
	field, isField := fieldsByOperator[name]
	scope, isScope := scopesByOperator[name]
	isCaseSensitive, isCase := caseSensitivityByOperator[name]
	isExtended := isScope || isCase || field == contentField
	if !hasColon || !isField && !isExtended || isExtended && !p.isExtended || m.field.isProperty() {
		return nil
	}
	operand := strings.TrimLeft(afterColon, " ")
	if value, _ := p.cutValue(operand); value == "" || field == tagField && trimTag(value) == "" {
		p.recordError(`%s: needs a value after it, as in %[1]s:word; to search for the text, quote it`, name)
		return nil
	}
	p.rest = operand
	p.hasExtendedSyntax = p.hasExtendedSyntax || isExtended
	p.hasSpacedOperator = p.hasSpacedOperator || operand != afterColon
	m.depth++
	switch {
	case isField:
		m.field = field
		return p.parseOperand(m, name+":")
	case isCase:
		m.isCaseSensitive = isCaseSensitive
		return p.parseNestedTerm(m, name+":")
	}
	m.isInScope = true
	patternCount := p.patternCount
	scope.operand = p.parseNestedTerm(m, name+":")
	scope.needsExactText = p.patternCount > patternCount
	p.needsBody = p.needsBody || scope.taskStatus != ""
	p.hasConstrainedText = p.hasConstrainedText || !m.isNegated
	return &scope
}

// parseNestedTerm reads the operand of an operator that may apply to another operator.
func (p *parser) parseNestedTerm(m mode, operator string) condition {
	if strings.HasPrefix(p.rest, "(") {
		return p.parseOperand(m, operator)
	}
	return p.parseTerm(m)
}

// parseOperand reads what follows operator, which is "" or names it in an error.
func (p *parser) parseOperand(m mode, operator string) condition {
	if p.isExtended {
		if operand := p.parseExtendedOperand(m, operator); operand != nil {
			p.hasExtendedSyntax = true
			return operand
		}
	}
	var value string
	if m.field.isProperty() {
		value, p.rest = p.cutPropertyText(m, p.rest)
		return p.newTextCondition(m, value)
	}
	word, _ := p.cutWord(p.rest)
	p.recordHint(word)
	value, p.rest = p.cutValue(p.rest)
	return p.newTextCondition(m, value)
}

// parseExtendedOperand returns nil, and reads nothing, if the operand is a word or a phrase.
func (p *parser) parseExtendedOperand(m mode, operator string) condition {
	word, afterWord := p.cutWord(p.rest)
	if source, rest, isPattern := p.cutPattern(p.rest); isPattern {
		p.rest = rest
		t, err := newPatternTerm(m.field, source, m.isCaseSensitive)
		return p.addPatternTerm(m, t, err)
	}
	switch {
	case strings.HasPrefix(word, "(") && !isParenthesizedText(p.rest):
		return p.parseGroup(m, operator)
	case (word == `""` || word == "“”") && (m.isInScope || m.field == contentField):
		p.rest = afterWord
		return allOf{}
	case m.field == valueField:
		return p.parseValueTest()
	}
	return nil
}

func (p *parser) parseGroup(m mode, operator string) condition {
	p.rest = trimLeadingSpace(p.rest[1:])
	if strings.HasPrefix(p.rest, ")") {
		return p.recordError("the group %s( ) is empty", operator)
	}
	m.depth++
	p.groupDepth++
	group := p.parseAlternatives(m)
	p.groupDepth--
	rest, isClosed := strings.CutPrefix(p.rest, ")")
	if !isClosed {
		return p.recordError("the group that starts with %s( has no closing parenthesis", operator)
	}
	p.rest = rest
	if extra, _ := p.cutWord(rest); extra != "" {
		return p.recordError("the group %s( ) is followed by %q, with no space between", operator, extra)
	}
	return group
}

func trimTag(text string) string { return strings.Trim(text, "#/") }

// newTextCondition returns the condition for a word or a phrase.
func (p *parser) newTextCondition(m mode, text string) condition {
	if m.field == tagField {
		text = trimTag(text)
	}
	t := newTerm(m.field, text)
	if m.field.isText() && !m.isNegated && t.text != "" {
		p.words = append(p.words, t)
		p.hasBareWord = true
	}
	if m.isCaseSensitive {
		exact, err := newCaseSensitiveTerm(m.field, text)
		return p.addPatternTerm(m, exact, err)
	}
	return p.addLeaf(m, t)
}

func (p *parser) addPatternTerm(m mode, t *patternTerm, err error) condition {
	if err != nil {
		return p.recordError("%v", err)
	}
	p.patternCount++
	p.isCaseSensitive = p.isCaseSensitive || m.isCaseSensitive
	p.hasConstrainedText = p.hasConstrainedText || m.field.isText() && !m.isNegated
	return p.addLeaf(m, t)
}

func (p *parser) addLeaf(m mode, leaf condition) condition {
	p.needsBody = p.needsBody || m.field == tagField
	if m.field.isPath() && !m.isNegated && !p.readsFiltersAsText {
		p.pathTerms = append(p.pathTerms, leaf)
	}
	return leaf
}

// recordHint notes a word that is searched as text, but may have been meant as an operator.
func (p *parser) recordHint(word string) {
	var rule string
	switch {
	case p.hint != "" || len(word) < 2:
		return
	case word == "OR":
		rule = "OR needs a term on each side"
	case word[0] == '/':
		rule = "a regular expression stands between two slashes, with no flags, and with \\/ for a slash in it"
	case word[0] == '[' && word[1] != '[':
		rule = "a property is written [key:value], with a space on each side"
	case word[0] == '(' || strings.Count(word, ")") > strings.Count(word, "(") && !strings.Contains(word, `"`):
		rule = "a group has terms between ( and ), and a space on each side"
	default:
		return
	}
	p.hint = fmt.Sprintf("%s was searched as plain text; %s", word, rule)
}
