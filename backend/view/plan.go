package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/view/expression"
)

const (
	maxColumnCount = 200
	maxSortCount   = 20
)

// A plan is one view of a document, compiled.
type plan struct {
	document   *Document
	definition Definition
	program    *expression.Program
	readsClock bool
	warnings   []string

	filter  expression.Expression
	sorts   []sortPlan
	columns []columnPlan
	cover   expression.Expression // may be nil

	// inputs are evaluated for each row that passes the filter, and stored in row.values.
	inputs                           []expression.Expression
	groupInput, startInput, endInput int // indexes into inputs, or -1
	summaries                        []summaryPlan
	hasCustomSummary                 bool // its result may depend on the order of the rows
}

type sortPlan struct {
	value      expression.Expression
	descending bool
}

type columnPlan struct {
	Column
	value expression.Expression
}

// compilePlan fails only for the filter and the view's own keys. A bad column or summary fails its own cells.
func compilePlan(document *Document, viewIndex int) (*plan, error) {
	if viewIndex < 0 || viewIndex >= len(document.Views) {
		return nil, fmt.Errorf("there is no view at index %d; the file has %d", viewIndex, len(document.Views))
	}
	v := document.Views[viewIndex]
	switch {
	case v.Error != "":
		return nil, errors.New(v.Error)
	case len(v.Columns) > maxColumnCount || len(v.Sort) > maxSortCount:
		return nil, fmt.Errorf("the view has more than the limit of %d columns or %d sort keys",
			maxColumnCount, maxSortCount)
	}
	formulas := map[string]string{}
	for _, formula := range document.Formulas {
		formulas[formula.Name] = formula.Expression
	}
	p := &plan{document: document, definition: v, program: expression.NewProgram(formulas)}
	var err error
	p.filter, err = p.compileFilter(p.getFilter())
	if err != nil {
		return nil, err
	}
	p.compileSorts()
	for _, id := range v.Columns {
		p.compileColumn(id)
	}
	if v.Image != "" {
		p.cover = p.compileSetting("image", v.Image)
	}
	p.groupInput = p.addInput("groupBy", cmp.Or(v.GroupBy, &Sort{}).Property)
	p.startInput = p.addInput("dateProperty", v.DateProperty)
	p.endInput = p.addInput("endDateProperty", v.EndDateProperty)
	p.readsClock = p.readsClock || p.program.ReadsClock()
	return p, nil
}

// getFilter returns the conjunction of the document's filter and the view's.
func (p *plan) getFilter() *Filter {
	filters := []*Filter{p.document.Filter, p.definition.Filter}
	return &Filter{Operator: "and", Children: slices.DeleteFunc(filters, func(f *Filter) bool { return f == nil })}
}

func (p *plan) compileFilter(f *Filter) (compiled expression.Expression, err error) {
	switch {
	case f.Operator != "":
		return p.compileFilterGroup(f)
	case f.Condition != nil:
		compiled, err = p.compileCondition(f.Condition)
	default:
		compiled, err = p.program.Compile(f.Expression)
	}
	if err != nil && f.Line > 0 {
		return nil, fmt.Errorf("the filter on line %d: %w", f.Line, err)
	} else if err != nil {
		return nil, fmt.Errorf("the filter: %w", err)
	}
	return compiled, nil
}

// compileFilterGroup uses three-valued logic: a child that fails leaves the group undecided, and so failed,
// unless another child decides it. No failure can thus admit a row, even under `not`.
func (p *plan) compileFilterGroup(f *Filter) (expression.Expression, error) {
	children := make([]expression.Expression, len(f.Children))
	for i, child := range f.Children {
		var err error
		if children[i], err = p.compileFilter(child); err != nil {
			return nil, err
		}
	}
	decisiveChild := f.Operator != "and"
	decidedResult := f.Operator == "or"
	return func(e *expression.Evaluator) expression.Value {
		var undecidedResult expression.Value = !decidedResult
		for _, child := range children {
			value := child(e)
			switch err, isError := value.(*expression.Error); {
			case isError && err.IsLimit:
				return err
			case isError:
				undecidedResult = err
			case expression.IsTruthy(value) == decisiveChild:
				return decidedResult
			}
		}
		return undecidedResult
	}, nil
}

// compileOrFail returns compiled or, if err is not nil, an expression whose value is err.
func compileOrFail(compiled expression.Expression, err error) (expression.Expression, error) {
	if err != nil {
		return func(*expression.Evaluator) expression.Value { return err }, err
	}
	return compiled, nil
}

func (p *plan) compileProperty(id string) (expression.Expression, error) {
	return compileOrFail(p.program.Compile(expression.FormatProperty(id)))
}

// compileSetting is compileProperty for the value of the view's key. An error is a warning.
func (p *plan) compileSetting(key, id string) expression.Expression {
	compiled, err := p.compileProperty(id)
	if err != nil {
		p.warnings = append(p.warnings, fmt.Sprintf("%s cannot use %s: %v", key, id, err))
	}
	return compiled
}

// addInput returns the index of the property id in p.inputs, or -1 if id is "".
func (p *plan) addInput(key, id string) int {
	if id == "" {
		return -1
	}
	p.inputs = append(p.inputs, p.compileSetting(key, id))
	return len(p.inputs) - 1
}

func (p *plan) compileSorts() {
	for _, sort := range p.definition.Sort {
		p.sorts = append(p.sorts, sortPlan{p.compileSetting("sort", sort.Property), sort.Descending})
	}
}

var fileColumnNames = map[string]string{
	"name": "file name", "basename": "file base name", "path": "file path", "ext": "file extension",
	"size": "file size", "ctime": "created time", "mtime": "modified time", "tags": "file tags",
	"links": "file links", "embeds": "file embeds", "backlinks": "file backlinks",
}

func (p *plan) compileColumn(id string) {
	namespace, name, _ := strings.Cut(id, ".")
	column := columnPlan{ID: id, Name: name, Summary: p.definition.Summaries[id]}
	switch namespace {
	case "note":
		column.Key = name
	case "file":
		column.Name = cmp.Or(fileColumnNames[name], name)
	}
	column.Name = cmp.Or(p.document.DisplayNames[id], column.Name)
	var err error
	if column.value, err = p.compileProperty(id); err != nil {
		column.Error = err.Error()
	}
	p.columns = append(p.columns, column)
	if column.Summary != "" {
		p.compileSummary(column)
	}
}
