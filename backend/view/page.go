package view

import (
	"cmp"
	"fmt"
	"slices"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// Column is a property that a view shows.
type Column struct {
	ID      string             `json:"id"`
	Name    string             `json:"name"`
	Key     string             `json:"key,omitempty"`     // the frontmatter key; empty if the column cannot be edited
	Type    index.PropertyType `json:"type,omitempty"`    // of Key, declared or inferred
	Summary string             `json:"summary,omitempty"` // its name
	Error   string             `json:"error,omitempty"`   // why every cell fails
}

// Row is a file with its cells.
type Row struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Type  string `json:"type,omitempty"`
	Group string `json:"group"` // a Group's Key
	Cells []Cell `json:"cells"` // parallel to the columns
	Cover *Cell  `json:"cover,omitempty"`
	Start string `json:"start,omitempty"` // the value of Definition.DateProperty, in ISO form
	End   string `json:"end,omitempty"`
}

// Columns returns the columns in display order.
func (r *Result) Columns() []Column {
	columns := make([]Column, len(r.plan.columns))
	for i, column := range r.plan.columns {
		columns[i] = column.Column
		if column.Key != "" {
			columns[i].Type = r.getPropertyType(column.Key)
		}
	}
	return columns
}

// selectRows returns at most limit rows of groups, from offset on, in display order.
func selectRows(groups []*group, offset, limit int) (rows []*row) {
	offset = max(offset, 0)
	for _, g := range groups {
		if count := min(len(g.rows)-offset, limit-len(rows)); count > 0 {
			rows = append(rows, g.sortPrefix(offset + count)[offset:]...)
		}
		offset = max(offset-len(g.rows), 0)
	}
	return rows
}

// GetRows returns at most limit rows from offset on, in display order across all groups.
func (r *Result) GetRows(offset, limit int) []Row {
	return r.newRows(selectRows(r.listGroups(), offset, limit))
}

// GetGroupRows is GetRows within the group that has key.
func (r *Result) GetGroupRows(key string, offset, limit int) []Row {
	return r.newRows(selectRows([]*group{cmp.Or(r.groups[key], &group{})}, offset, limit))
}

// FindRow returns the offset of the row of the file at path, or -1.
func (r *Result) FindRow(path string) int {
	f := r.env.Files.GetFile(path)
	if f == nil || !r.isShown(r.rowsByID[f.GetID()]) {
		return -1
	}
	member := r.rowsByID[f.GetID()]
	offset := 0
	for _, g := range r.listGroups() {
		if g.key != member.groupKey {
			offset += len(g.rows)
		} else if position := g.countPreceding(member); position < len(g.rows) { // otherwise it is past the limit
			return offset + position
		}
	}
	return -1
}

// getDates returns the first and the last day of a row in a calendar. A missing or earlier end is the start.
func (r *Result) getDates(member *row) (start, end index.Date, hasStart bool) {
	getDate := func(input int) (index.Date, bool) {
		if input < 0 || expression.IsEmpty(member.values[input]) {
			return index.Date{}, false
		}
		return expression.GetDate(expression.ToList(member.values[input])[0])
	}
	start, hasStart = getDate(r.plan.startInput)
	end, hasEnd := getDate(r.plan.endInput)
	if !hasEnd || end.Time.Before(start.Time) {
		end = start
	}
	return start, end, hasStart
}

// GetRowsBetween returns the first limit rows whose dates overlap two ISO days or those between them, in the view's
// order, and the number of all such rows. If firstDay is "", they are the rows without a date.
func (r *Result) GetRowsBetween(firstDay, lastDay string, limit int) (rows []Row, total int) {
	first, isRange := index.ParseDate(firstDay)
	last, _ := index.ParseDate(lastDay)
	afterLast := index.NewDay(last.Time.Year(), last.Time.Month(), last.Time.Day()+1)
	var matches rowList
	for _, g := range r.groups {
		for _, member := range g.rows {
			start, end, hasStart := r.getDates(member)
			if hasStart == isRange && (!isRange || start.Time.Before(afterLast.Time) && !end.Time.Before(first.Time)) {
				matches.rows = append(matches.rows, member)
			}
		}
	}
	return r.newRows(matches.sortPrefix(max(limit, 0))), len(matches.rows)
}

// Budgets of one column of one page: a fixed part, and a part for each row.
const (
	columnSteps, columnStepsPerRow = 5_000_000, 20_000
	columnBytes, columnBytesPerRow = 4 << 20, 2 << 10
)

// evaluateCells calls visit with the values of each of rows, which it may not retain.
// Once a column has spent its budget, its remaining cells fail, and the other columns go on.
func (r *Result) evaluateCells(rows []*row, visit func(*row, []expression.Value)) {
	columns := r.plan.columns
	values := make([]expression.Value, len(columns))
	steps := slices.Repeat([]int{columnSteps + columnStepsPerRow*len(rows)}, len(columns))
	bytes := slices.Repeat([]int{columnBytes + columnBytesPerRow*len(rows)}, len(columns))
	for _, member := range rows {
		r.evaluator.SetFile(member.file)
		for i, column := range columns {
			if steps[i] >= 0 && bytes[i] >= 0 {
				values[i] = r.evaluator.Evaluate(column.value)
				steps[i] -= r.evaluator.CountSteps()
				bytes[i] -= expression.MeasureSize(values[i])
			} else {
				message := fmt.Sprintf("The cells of %s exceed the limit of work or size for one page", column.ID)
				values[i] = &expression.Error{Message: message, IsLimit: true}
			}
		}
		visit(member, values)
	}
}

func (r *Result) newRows(members []*row) []Row {
	rows := make([]Row, 0, len(members))
	r.evaluateCells(members, func(member *row, values []expression.Value) {
		f := member.file
		shown := Row{Path: f.Path, Title: f.Title, Type: f.Type, Group: member.groupKey}
		shown.Cells = make([]Cell, len(values))
		for i, value := range values {
			shown.Cells[i] = r.newCell(value)
			if id := r.plan.columns[i].ID; id == "file.name" || id == "file.title" {
				shown.Cells[i] = Cell{Kind: CellLink, Text: shown.Cells[i].Text, Path: f.Path, Target: f.Path}
			}
		}
		if r.plan.cover != nil {
			shown.Cover = r.newCoverCell(r.evaluator.Evaluate(r.plan.cover))
		}
		if start, end, hasStart := r.getDates(member); hasStart {
			shown.Start = start.String()
			shown.End = end.String()
		}
		rows = append(rows, shown)
	})
	return rows
}
