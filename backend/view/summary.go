package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/view/expression"
)

var builtInSummaries = map[string]string{
	"Average":   "values.mean()",
	"Min":       "values.min()",
	"Max":       "values.max()",
	"Sum":       "values.sum()",
	"Range":     "if(values.earliest(), values.latest() - values.earliest(), values.max() - values.min())",
	"Median":    "values.median()",
	"Stddev":    "values.stddev()",
	"Earliest":  "values.earliest()",
	"Latest":    "values.latest()",
	"Checked":   "values.filter(value == true).length",
	"Unchecked": "values.filter(value == false).length",
	"Empty":     "values.filter(value.isEmpty()).length",
	"Filled":    "values.filter(!value.isEmpty()).length",
	"Unique":    "values.filter(!value.isEmpty()).unique().length",
}

// SummaryNames are the names of the built-in summaries, sorted.
var SummaryNames = slices.Sorted(maps.Keys(builtInSummaries))

type summaryPlan struct {
	id    string // of its column
	input int    // an index into plan.inputs
	value expression.Expression
}

func (p *plan) compileSummary(column columnPlan) {
	text, isCustom := p.document.Summaries[column.Summary]
	p.hasCustomSummary = p.hasCustomSummary || isCustom
	builtIn := slices.IndexFunc(SummaryNames, func(name string) bool { return strings.EqualFold(name, column.Summary) })
	if !isCustom && builtIn >= 0 {
		text = builtInSummaries[SummaryNames[builtIn]]
	}
	compiled, err := p.program.CompileSummary(text)
	if !isCustom && builtIn < 0 {
		err = &expression.Error{Message: fmt.Sprintf("Cannot find summary %q; use one of %s, or define it in summaries",
			column.Summary, strings.Join(SummaryNames, ", "))}
	}
	compiled, _ = compileOrFail(compiled, err) // the error is the summary's value
	p.summaries = append(p.summaries, summaryPlan{column.ID, len(p.inputs), compiled})
	p.inputs = append(p.inputs, column.value)
}

// computeSummaries returns the value of each summary over the rows of groups, by property id.
func (r *Result) computeSummaries(groups ...*group) map[string]expression.Value {
	results := map[string]expression.Value{}
	for _, summary := range r.plan.summaries {
		results[summary.id] = r.computeSummary(summary, groups)
	}
	return results
}

// computeSummary fails if a cell does, since a total without that cell would be wrong.
func (r *Result) computeSummary(summary summaryPlan, groups []*group) expression.Value {
	var values []any
	var firstFailed *row
	for _, g := range groups {
		if r.plan.hasCustomSummary {
			g.sortPrefix(len(g.rows))
		}
		values = slices.Grow(values, len(g.rows))
		for _, member := range g.rows {
			value := member.values[summary.input]
			if isError(value) && (firstFailed == nil || compareRows(member, firstFailed) < 0) {
				firstFailed = member
			}
			values = append(values, value)
		}
	}
	if firstFailed != nil {
		return firstFailed.values[summary.input]
	}
	return r.evaluator.Summarize(summary.value, values)
}

func isError(value expression.Value) bool {
	_, ok := value.(*expression.Error)
	return ok
}

// GetSummaryValues returns the summaries over all rows, by property id.
func (r *Result) GetSummaryValues() map[string]expression.Value {
	groups := r.listGroups()
	if len(groups) == 1 {
		return r.getGroupSummaries(groups[0])
	}
	if r.summaries == nil {
		r.summaries = r.computeSummaries(groups...)
	}
	return r.summaries
}

// GetSummaries is GetSummaryValues for drawing.
func (r *Result) GetSummaries() map[string]Cell { return r.newSummaryCells(r.GetSummaryValues()) }

func (r *Result) newSummaryCells(values map[string]expression.Value) map[string]Cell {
	cells := map[string]Cell{}
	for id, value := range values {
		cells[id] = r.newCell(value)
	}
	return cells
}
