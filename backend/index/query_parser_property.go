package index

import (
	"regexp"
	"strings"
)

var unclosedPropertyPattern = regexp.MustCompile(`^\[[^\[\]\s^!]+:`)

// parseProperty reads [key:value] or [key]. For other text it returns nil, and reads nothing.
// Within an operator brackets are text, as in task:[due::.
func (p *parser) parseProperty(m mode) condition {
	if m.isInScope || m.field != anyField || !strings.HasPrefix(p.rest, "[") {
		return nil
	}
	end := findClosingBracket(p.rest, '[', ']')
	if end < 0 {
		if opening := unclosedPropertyPattern.FindString(p.rest); opening != "" {
			p.recordError("the property filter that starts with %s has no closing bracket", opening)
		}
		return nil
	}
	content := p.rest[1:end]
	rest := p.rest[end+1:]
	key, value, _ := strings.Cut(content, ":")
	isLink := strings.ContainsAny(key, "[^!") // or a footnote or a callout
	if keyEnd := findPatternEnd(content); keyEnd > 0 && p.isExtended {
		if after := content[keyEnd+1:]; after == "" || after[0] == ':' {
			key = content[:keyEnd+1]
			value = strings.TrimPrefix(after, ":")
			isLink = false
		}
	}
	isCheckbox := len(content) == 1
	if extra, _ := p.cutWord(rest); extra != "" || isLink || isCheckbox || trimPropertyText(key) == "" {
		return nil
	}
	p.rest = rest
	patternCount := p.patternCount
	c := &property{key: p.parsePropertySide(m, keyField, key), value: p.parsePropertySide(m, valueField, value)}
	c.needsExactText = p.patternCount > patternCount
	return c
}

func trimPropertyText(text string) string { return strings.Trim(text, ` "`) }

// parsePropertySide parses text, the key or the value of a property filter. Without operators it is one phrase.
func (p *parser) parsePropertySide(m mode, field field, text string) condition {
	m.field = field
	text = strings.Trim(text, " ")
	hasSeveralTerms := strings.Contains(text, " OR ") || strings.Count(text, `"`) >= 4
	hasSyntax := hasSeveralTerms || text == "null" || strings.IndexAny(text, "(/<>") == 0
	if trimPropertyText(text) == "" {
		return allOf{}
	}
	if !p.isExtended || !hasSyntax {
		return p.newTextCondition(m, trimPropertyText(text))
	}
	p.hasExtendedSyntax = p.hasExtendedSyntax || hasSeveralTerms
	outerRest := p.rest
	outerDepth := p.groupDepth
	p.rest = text
	p.groupDepth = 0
	side := p.parseAlternatives(m)
	p.rest = outerRest
	p.groupDepth = outerDepth
	return side
}

// cutPropertyText cuts a "phrase", or the words up to the next OR. Only in a group of values is each word a term.
func (p *parser) cutPropertyText(m mode, text string) (value, rest string) {
	if strings.HasPrefix(text, `"`) || m.field == valueField && p.groupDepth > 0 {
		return p.cutValue(text)
	}
	_, rest = p.cutWord(text)
	for {
		next := trimLeadingSpace(rest)
		if _, isOr := p.cutOr(next); isOr || p.isAtEnd(next) {
			return trimPropertyText(text[:len(text)-len(rest)]), rest
		}
		_, rest = p.cutWord(next)
	}
}

// parseValueTest reads null or a comparison. For other text it returns nil, and reads nothing.
func (p *parser) parseValueTest() condition {
	word, rest := p.cutWord(p.rest)
	if word == "null" {
		if text, _ := p.cutPropertyText(mode{field: valueField}, p.rest); text == word {
			p.rest = rest
			return noValue{}
		}
	}
	if strings.IndexAny(word, "<>") != 0 {
		return nil
	}
	if strings.Trim(word, "<>=") == "" {
		var bound string
		bound, rest = p.cutWord(trimLeadingSpace(rest))
		word += bound
	}
	p.rest = rest
	c, isValid := parseComparison(word)
	if !isValid {
		return p.recordError("the comparison %s needs a number or a date, as in [rating:>5] or [due:<2027-01-31]", word)
	}
	return c
}
