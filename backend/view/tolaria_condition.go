package view

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/view/expression"
)

// Condition is a leaf of the filter of a view of Tolaria.
type Condition struct {
	Field, Operator string
	Value           any // text, or a list of JSON values
	IsRegex         bool
}

// negatedOperators maps each negative operator to its positive one.
var negatedOperators = map[string]string{
	"not_equals": "equals", "not_contains": "contains", "none_of": "any_of", "is_empty": "is_not_empty",
}

// An itemTest is an operator applied to one item of a field: a string, a tag or a link. It returns a bool or an error.
type itemTest func(e *expression.Evaluator, item expression.Value) expression.Value

// compileCondition returns an expression that is true if some item of the field passes, or for a negative
// operator if none does.
func (p *plan) compileCondition(c *Condition) (expression.Expression, error) {
	operator, isNegated := negatedOperators[c.Operator]
	if !isNegated {
		operator = c.Operator
	}
	isRegex := c.IsRegex && (operator == "equals" || operator == "contains")
	test, err := p.compileItemTest(c, operator, isRegex)
	if err != nil && isRegex {
		p.warnings = append(p.warnings, fmt.Sprintf("The condition on %s matches no note: %v", c.Field, err))
		return func(*expression.Evaluator) expression.Value { return false }, nil
	}
	readField := compileTolariaField(c.Field)
	return func(e *expression.Evaluator) expression.Value {
		items := expression.ToList(readField(e.File()))
		if len(items) == 0 {
			items = []any{""}
		}
		if operator == "equals" && !isRegex && slices.ContainsFunc(items, isLink) {
			return false // in Tolaria, so is not_equals
		}
		for _, item := range items {
			if result := test(e, item); result == true {
				return !isNegated
			} else if result != false {
				return result
			}
		}
		return isNegated
	}, err
}

func isLink(item any) bool {
	_, ok := item.(*index.Wikilink)
	return ok
}

func (p *plan) compileItemTest(c *Condition, operator string, isRegex bool) (itemTest, error) {
	normalize := note.NormalizeName
	if strings.EqualFold(c.Field, "body") {
		normalize = note.Fold // the index has only the folded text
	}
	expected := expression.ToString(c.Value)
	if isRegex {
		return compileRegexTest(expected, normalize)
	}
	switch operator {
	case "is_not_empty":
		return func(_ *expression.Evaluator, item any) any { return item != "" && item != "false" }, nil
	case "equals", "any_of":
		return newEqualityTest(expression.ToList(c.Value), normalize), nil
	case "contains":
		return newSubstringTest(expected, normalize), nil
	case "before", "after":
		p.readsClock = true
		return newDateTest(expected, operator == "before"), nil
	}
	return nil, fmt.Errorf("the condition on %s has the unknown op %q", c.Field, c.Operator)
}

var nonASCIIRun = regexp.MustCompile(`[^\x00-\x7f]+`)

func compileRegexTest(source string, normalize func(string) string) (itemTest, error) {
	regex, err := expression.NewRegex(nonASCIIRun.ReplaceAllStringFunc(source, normalize), "i")
	return func(_ *expression.Evaluator, item any) any {
		for _, name := range listNames(item) {
			if result := regex.Match(normalize(name)); result != false {
				return result
			}
		}
		return false
	}, err
}

// listNames returns the texts by which an item is compared. Those of a link are its target and its label.
func listNames(item any) []string {
	link, ok := item.(*index.Wikilink)
	switch {
	case !ok:
		return []string{expression.ToString(item)}
	case link.Label == "":
		return []string{link.Target}
	}
	return []string{link.Target, link.Label}
}

func newEqualityTest(values []any, normalize func(string) string) itemTest {
	expected := map[string]bool{}
	for _, value := range values {
		for _, name := range listNames(index.ParseScalar("", expression.ToString(value), index.TypeText)) {
			expected[normalize(name)] = true
		}
	}
	return func(_ *expression.Evaluator, item any) any {
		return slices.ContainsFunc(listNames(item), func(name string) bool { return expected[normalize(name)] })
	}
}

func newSubstringTest(text string, normalize func(string) string) itemTest {
	isWikilink := index.ParseWikilink("", text) != nil
	isSameLink := newEqualityTest([]any{text}, normalize)
	substring := normalize(text)
	return func(e *expression.Evaluator, item any) any {
		if isWikilink && isLink(item) {
			return isSameLink(e, item)
		}
		return strings.Contains(normalize(listNames(item)[0]), substring)
	}
}

func newDateTest(text string, isBefore bool) itemTest {
	fixed, isFixed := expression.GetDate(text)
	offset, isRelative := parseRelativeDay(text)
	return func(e *expression.Evaluator, item any) any {
		bound, isBoundValid := fixed, isFixed
		if isRelative {
			bound, isBoundValid = offset.AddTo(index.NewDay(e.Now.Date())).(index.Date)
		}
		actual, isDate := expression.GetDate(item)
		if !isDate || !isBoundValid || isLink(item) {
			return false
		}
		return isBefore && actual.Time.Before(bound.Time) || !isBefore && actual.Time.After(bound.Time)
	}
}

var (
	relativeDayPattern = regexp.MustCompile(`^(in )?(\w+) (day|week|month|year)s?( ago)?$`)
	namedDays          = map[string]string{"yesterday": "-1d", "today": "0d", "tomorrow": "1d"}
	numberWords        = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
)

// parseRelativeDay returns the distance from today of a day such as "yesterday", "two weeks ago" or "in 3 days".
func parseRelativeDay(text string) (expression.Duration, bool) {
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	match := relativeDayPattern.FindStringSubmatch(text)
	if match == nil || (match[1] == "") == (match[4] == "") {
		return expression.ParseDuration(namedDays[text])
	}
	count := match[2]
	if count == "a" || count == "an" {
		count = "1"
	} else if number := slices.Index(numberWords, count); number >= 0 {
		count = strconv.Itoa(number)
	}
	if match[4] != "" {
		count = "-" + count
	}
	return expression.ParseDuration(count + " " + match[3])
}

// compileTolariaField returns the reader of a field, whose scalars are text as it is written.
func compileTolariaField(field string) func(*index.File) expression.Value {
	switch strings.ToLower(field) {
	case "type", "isa":
		return func(f *index.File) any { return f.Type }
	case "title":
		return func(f *index.File) any { return f.Title }
	case "filename":
		return func(f *index.File) any { return path.Base(f.Path) }
	case "body":
		return func(f *index.File) any { return f.GetFoldedBody() }
	case "archived":
		return func(f *index.File) any { return strconv.FormatBool(hasFlag(f, "_archived") || hasFlag(f, "archived")) }
	case "favorite":
		return func(f *index.File) any { return strconv.FormatBool(hasFlag(f, "_favorite")) }
	}
	return func(f *index.File) any {
		value, _ := f.GetPropertyAs(field, index.TypeText)
		return value
	}
}

func hasFlag(f *index.File, key string) bool {
	value, _ := f.GetPropertyAs(key, index.TypeText)
	text, _ := value.(string)
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "yes") || text == "1"
}
