package editing

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"sidenote/backend/view/expression"
)

var baseFilters = filterSyntax{
	keysByConjunction: map[string]string{"and": "and", "or": "or", "not": "not"},
	readLeaf:          func(source any) FilterNode { return parseCondition(formatScalar(source)) },
	formatLeaf:        func(node FilterNode) any { return omitZero(formatCondition(node)) },
}

// conditionTemplates are the expressions that the controls read and write. P is the property, and V the value.
var conditionTemplates = map[ConditionOperator]string{
	Equals:      "P == V",
	NotEquals:   "P != V",
	Contains:    "P.contains(V)",
	NotContains: "!P.contains(V)",
	StartsWith:  "P.startsWith(V)",
	EndsWith:    "P.endsWith(V)",
	Less:        "P < V",
	AtMost:      "P <= V",
	Greater:     "P > V",
	AtLeast:     "P >= V",
	IsEmpty:     "P.isEmpty()",
	IsNotEmpty:  "!P.isEmpty()",
}

// fileTests replace contains for these ids, since they also match a nested tag, a subdirectory or any form of link.
var fileTests = map[string]string{
	"file.tags": "file.hasTag", "file.folder": "file.inFolder", "file.links": "file.hasLink",
}

// thisValue stands for the expression `this` in a condition's value.
const thisValue = "(this note)"

var (
	numberPattern   = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	dayPattern      = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	wikilinkPattern = regexp.MustCompile(`^\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]$`)
	// textLiteralPattern matches a text literal without escapes, alone or as the argument of link or date.
	textLiteralPattern = regexp.MustCompile(`^(?:(link|date)\()?(?:"([^"\\]+)"|'([^'\\]+)')(\)?)$`)
	// wrappedPropertyPattern matches the conversions that formatCondition adds to a property.
	wrappedPropertyPattern = regexp.MustCompile(`^list\((.+)\)$|^(.+)\.date\(\)$`)

	templateToPattern = strings.NewReplacer("P", "(?P<property>.+?)", "V", "(?P<value>.+)", " ", " *")
	conditionPatterns = compileTemplates()
)

func compileTemplates() map[ConditionOperator]*regexp.Regexp {
	patterns := map[ConditionOperator]*regexp.Regexp{}
	for operator, template := range conditionTemplates {
		patterns[operator] = regexp.MustCompile("^" + templateToPattern.Replace(regexp.QuoteMeta(template)) + "$")
	}
	return patterns
}

// parseCondition returns text as a condition if it fits a template, and otherwise as an expression.
func parseCondition(text string) FilterNode {
	normalized := strings.TrimSpace(text)
	for id, function := range fileTests {
		if strings.HasPrefix(strings.TrimPrefix(normalized, "!"), function+"(") {
			normalized = strings.Replace(normalized, function, id+".contains", 1)
		}
	}
	for _, operator := range slices.Sorted(maps.Keys(conditionPatterns)) {
		match := conditionPatterns[operator].FindStringSubmatch(normalized)
		if match == nil {
			continue
		}
		condition := FilterNode{Property: parseProperty(match[1]), Operator: operator}
		if operator.takesValue() {
			condition.Value = parseValue(strings.TrimSpace(match[2]))
		}
		if condition.Property != "" && (condition.Value != "" || !operator.takesValue()) {
			return condition
		}
	}
	return FilterNode{Expression: text}
}

// parseProperty returns the id of the property that text reads, or "" if it is any other expression.
func parseProperty(text string) string {
	if match := wrappedPropertyPattern.FindStringSubmatch(text); match != nil {
		text = match[1] + match[2]
	}
	node, err := expression.Parse(text)
	if err != nil {
		return ""
	}
	id, isProperty := node.GetPropertyID()
	if !isProperty {
		return ""
	}
	return id
}

// parseValue is the inverse of formatValue. It returns "" for any other expression.
func parseValue(text string) string {
	match := textLiteralPattern.FindStringSubmatch(text)
	switch {
	case text == "this" || text == "this.file":
		return thisValue
	case text == "today()":
		return "today"
	case text == "true" || text == "false" || numberPattern.MatchString(text):
		return text
	case match == nil || (match[1] == "") != (match[4] == ""):
		return ""
	case match[1] == "link":
		return "[[" + match[2] + match[3] + "]]"
	}
	return match[2] + match[3]
}

func formatValue(condition FilterNode) string {
	value := condition.Value
	isOrdering := slices.Contains([]ConditionOperator{Less, AtMost, Greater, AtLeast}, condition.Operator)
	// A formula has no declared type.
	mayBe := func(typePrefix string) bool {
		return strings.HasPrefix(condition.Type, typePrefix) || isOrdering || condition.Type == ""
	}
	link := wikilinkPattern.FindStringSubmatch(value)
	switch {
	case value == thisValue:
		return "this"
	case link != nil:
		return "link(" + expression.Quote(link[1]) + ")"
	case mayBe("number") && numberPattern.MatchString(value),
		mayBe("checkbox") && (value == "true" || value == "false"):
		return value
	case mayBe("date") && value == "today":
		return "today()"
	case mayBe("date") && dayPattern.MatchString(value):
		return "date(" + expression.Quote(value) + ")"
	}
	return expression.Quote(value)
}

func formatCondition(condition FilterNode) string {
	if condition.Property == "" {
		return condition.Expression
	}
	template := conditionTemplates[condition.Operator]
	property := expression.FormatProperty(condition.Property)
	value := formatValue(condition)
	isLink := value == "this" || strings.HasPrefix(value, "link(")
	isDay := value == "today()" || strings.HasPrefix(value, "date(") && len(condition.Value) == len("2006-01-02")
	switch {
	case fileTests[condition.Property] != "":
		template = strings.Replace(template, "P.contains", fileTests[condition.Property], 1)
	case isLink && strings.Contains(template, ".contains"):
		property = "list(" + property + ")" // some notes have one link, and others a list
	case isDay && condition.Type == "datetime":
		property += ".date()"
	case value == "false" && condition.Operator == Equals:
		template, value = conditionTemplates[NotEquals], "true" // a note without the property is unchecked too
	}
	return strings.NewReplacer("P", property, "V", value).Replace(template)
}
