package index

import (
	"cmp"
	"strings"

	"sidenote/backend/note"
)

// A property condition is true if one property has a matching key and matching values.
// The segment of the values has a NUL before each, as propertiesPart does.
type property struct {
	key, value     condition
	needsExactText bool
}

func splitValues(segment string) []string { return strings.Split(segment, "\x00")[1:] }

func (c *property) evaluate(s subject) verdict {
	if c.needsExactText && s.loader != nil {
		for _, p := range note.ParseFrontmatter(s.loader.loadText(s.file)).Properties {
			if c.matchesProperty(s, p) {
				return isTrue
			}
		}
		return isFalse
	}
	result := isFalse
	for rest := s.file.getPart(propertiesPart); rest != "" && result != isTrue; {
		line := rest[1:]
		if end := strings.IndexByte(line, '\n'); end >= 0 {
			line = line[:end]
		}
		rest = rest[1+len(line):]
		key, _, _ := strings.Cut(line, "\x00")
		if keyVerdict := c.key.evaluate(s.newSegment(key, false)); keyVerdict != isFalse {
			result = max(result, min(keyVerdict, c.value.evaluate(s.newSegment(line[len(key):], false))))
		}
	}
	return result
}

func (c *property) matchesProperty(s subject, p note.Property) bool {
	if c.key.evaluate(s.newSegment(p.Key, true)) != isTrue {
		return false
	}
	values := flattenLines(strings.Join(append([]string{""}, p.Values()...), "\x00"))
	return c.value.evaluate(s.newSegment(values, true)) == isTrue
}

// noValue is true of a property that is null or an empty list.
type noValue struct{}

func (noValue) evaluate(s subject) verdict { return toVerdict(s.folded == "") }

// A comparison is true if one of a property's values is a number, or a date, on the given side of its bound.
type comparison struct {
	sign        int // -1 for <, 1 for >
	isInclusive bool

	// compareToBound returns the sign of value minus the bound, unless value is of another type.
	compareToBound func(value string) (sign int, isComparable bool)
}

// parseComparison parses text such as ">5" or "<=2027-01-31".
func parseComparison(text string) (c *comparison, isValid bool) {
	c = &comparison{sign: 1}
	if text[0] == '<' {
		c.sign = -1
	}
	text, c.isInclusive = strings.CutPrefix(text[1:], "=")
	if bound, isNumber := ParseNumber(text); isNumber {
		c.compareToBound = func(value string) (int, bool) {
			number, isNumber := ParseNumber(value)
			return cmp.Compare(number, bound), isNumber
		}
		return c, true
	}
	bound, isDate := ParseDate(text)
	c.compareToBound = func(value string) (int, bool) {
		date, isDate := ParseDate(strings.ToUpper(strings.Trim(value, "[]"))) // folded, and maybe a link to a day
		if !bound.HasTime {
			date = NewDay(date.Time.Date())
		}
		return date.Time.Compare(bound.Time), isDate
	}
	return c, isDate
}

func (c *comparison) evaluate(s subject) verdict {
	for value := range strings.SplitSeq(s.folded, "\x00") {
		sign, isComparable := c.compareToBound(value)
		if isComparable && (sign == c.sign || sign == 0 && c.isInclusive) {
			return isTrue
		}
	}
	return isFalse
}
