package view

import (
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// NewNote is what a new note needs in order to match a view, as far as the filter tells.
type NewNote struct {
	Directory  string         `json:"directory"`  // "" if the filter names none
	Properties map[string]any `json:"properties"` // JSON values
	Body       string         `json:"body"`       // the links that the filter requires
}

// PlanNewNote satisfies each condition that names a value. It takes the first alternative, and ignores negations.
func (r *Result) PlanNewNote() NewNote {
	directory, _ := r.plan.definition.Options["newItemFolder"].(string)
	p := notePlanner{r, NewNote{Directory: directory, Properties: map[string]any{}}}
	p.satisfyFilter(r.plan.getFilter())
	return p.NewNote
}

type notePlanner struct {
	result *Result
	NewNote
}

func (p *notePlanner) satisfyFilter(f *Filter) {
	switch {
	case f.Operator == "and":
		for _, child := range f.Children {
			p.satisfyFilter(child)
		}
	case f.Operator == "or" && len(f.Children) > 0:
		p.satisfyFilter(f.Children[0])
	case f.Condition != nil:
		p.satisfyCondition(f.Condition)
	case f.Operator == "":
		if root, err := expression.Parse(f.Expression); err == nil { // NewResult has reported an error
			p.satisfyNode(root)
		}
	}
}

func (p *notePlanner) satisfyCondition(c *Condition) {
	values := expression.ToList(c.Value)
	if c.IsRegex || len(values) == 0 || !slices.Contains([]string{"equals", "contains", "any_of"}, c.Operator) {
		return
	}
	switch strings.ToLower(c.Field) {
	case "title", "filename", "archived":
	case "body":
		p.Body += expression.ToString(values[0]) + "\n"
	case "favorite":
		p.Properties["_favorite"] = values[0] == "true"
	case "isa":
		p.setProperty("note.type", values[0])
	default:
		p.setProperty("note."+c.Field, values[0])
	}
}

func (p *notePlanner) satisfyNode(n *expression.Node) {
	switch id, isProperty := n.GetPropertyID(); {
	case isProperty:
		if key, ok := strings.CutPrefix(id, "note."); ok && p.result.getPropertyType(key) == index.TypeCheckbox {
			p.setProperty(id, true)
		}
	case n.Kind == expression.Binary && n.Name == "&&":
		p.satisfyNode(n.Arguments[0])
		p.satisfyNode(n.Arguments[1])
	case n.Kind == expression.Binary && n.Name == "||":
		p.satisfyNode(n.Arguments[0])
	case n.Kind == expression.Binary:
		p.satisfyComparison(n.Name, n.Arguments[0], n.Arguments[1])
		p.satisfyComparison(strings.NewReplacer("<", ">", ">", "<").Replace(n.Name), n.Arguments[1], n.Arguments[0])
	case n.Kind == expression.Call && n.Receiver != nil && len(n.Arguments) > 0:
		p.satisfyCall(n)
	}
}

// findSubject returns the id of the property that n reads, also through list(x) or x.lower(), or "".
func findSubject(n *expression.Node) string {
	switch {
	case n.Kind == expression.Call && n.Receiver == nil && n.Name == "list" && len(n.Arguments) == 1:
		return findSubject(n.Arguments[0])
	case n.Kind == expression.Call && n.Receiver != nil && n.Name == "lower":
		return findSubject(n.Receiver)
	}
	if id, ok := n.GetPropertyID(); ok {
		return id
	}
	return ""
}

// evaluateOperand returns nil if n fails or needs a row.
func (p *notePlanner) evaluateOperand(n *expression.Node) expression.Value {
	if value := p.result.env.EvaluateWithoutRow(n); !isError(value) {
		return value
	}
	return nil
}

// strictSteps is the distance from the bound of a strict comparison to the value that is chosen.
var strictSteps = map[string]float64{"==": 0, "<=": 0, ">=": 0, ">": 1, "<": -1}

func (p *notePlanner) satisfyComparison(operator string, subject, bound *expression.Node) {
	step, isSatisfiable := strictSteps[operator]
	value := p.evaluateOperand(bound)
	number, isNumber := value.(float64)
	date, isDate := expression.GetDate(value)
	switch {
	case !isSatisfiable, step != 0 && !isNumber && !isDate:
		return
	case step != 0 && isNumber:
		value = number + step
	case isDate && operator != "==":
		value = p.chooseDay(date, operator)
	}
	p.setProperty(findSubject(subject), value)
}

// chooseDay returns today if that compares with bound as operator requires, and otherwise the nearest day that does.
func (p *notePlanner) chooseDay(bound index.Date, operator string) index.Date {
	today := index.NewDay(p.result.env.Now.Date())
	year, month, day := bound.Time.Date()
	if operator[0] == '>' {
		if operator == ">" || bound.HasTime {
			day++
		}
		return slices.MaxFunc([]index.Date{today, index.NewDay(year, month, day)}, compareDates)
	}
	if operator == "<" {
		day--
	}
	return slices.MinFunc([]index.Date{today, index.NewDay(year, month, day)}, compareDates)
}

func compareDates(a, b index.Date) int { return a.Time.Compare(b.Time) }

func (p *notePlanner) satisfyCall(n *expression.Node) {
	var values []any
	for _, argument := range n.Arguments {
		values = append(values, expression.ToList(p.evaluateOperand(argument))...)
	}
	if len(values) == 0 {
		return
	}
	if n.Name != "containsAll" {
		values = values[:1]
	}
	text := expression.ToString(values[0])
	isOnRow := n.Receiver.Kind == expression.Identifier && n.Receiver.Name == "file"
	switch subject := findSubject(n.Receiver); {
	case isOnRow && n.Name == "hasTag":
		p.addItems("file.tags", values)
	case isOnRow && n.Name == "inFolder":
		p.setProperty("file.folder", text)
	case isOnRow && n.Name == "hasProperty":
		if _, isSet := p.Properties[text]; !isSet {
			p.Properties[text] = nil
		}
	case isOnRow && n.Name == "hasLink", subject == "file.links":
		link := expression.ToString(p.result.convertToInput(values[0]))
		p.Body += "[[" + strings.TrimSuffix(strings.TrimPrefix(link, "[["), "]]") + "]]\n"
	case strings.HasPrefix(n.Name, "contains"):
		p.addItems(subject, values)
	case n.Name == "startsWith" || n.Name == "endsWith":
		p.setProperty(subject, text)
	}
}

// findKey returns the frontmatter key that sets the property id, or "".
func findKey(id string) string {
	if key, ok := strings.CutPrefix(id, "note."); ok {
		return key
	}
	return map[string]string{"file.tags": "tags", "file.type": "type"}[id]
}

func (p *notePlanner) setProperty(id string, value expression.Value) {
	switch key := findKey(id); {
	case value == nil:
	case id == "file.folder":
		p.Directory = strings.Trim(expression.ToString(value), "/")
	case key != "":
		p.Properties[key] = p.result.convertToInput(value)
	}
}

// addItems makes the property contain values. One string stays a scalar, unless the key holds lists.
func (p *notePlanner) addItems(id string, values []any) {
	key := findKey(id)
	_, isText := values[0].(string)
	if key == "" || isText && len(values) == 1 && p.Properties[key] == nil && !p.result.getPropertyType(key).IsList() {
		p.setProperty(id, values[0])
		return
	}
	items := expression.ToList(p.Properties[key])
	for _, value := range values {
		if text, ok := value.(string); ok && key == "tags" {
			value = index.TagName(text)
		}
		item := p.result.convertToInput(value)
		if !slices.ContainsFunc(items, func(other any) bool { return expression.AreIdentical(item, other) }) {
			items = append(items, item)
		}
	}
	p.Properties[key] = items
}
