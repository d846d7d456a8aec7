package view

import (
	"maps"
	"slices"
	"strings"

	"sidenote/backend/view/expression"
)

// Table is a page of a view for a program: the result of query_notes and of `sidenote query --json`.
// Its values are those of expression.ToJSON.
type Table struct {
	Total     int            `json:"total"`
	Columns   []TableColumn  `json:"columns"`
	Rows      []TableRow     `json:"rows"`
	Groups    []TableGroup   `json:"groups,omitempty"`
	Summaries map[string]any `json:"summaries,omitempty"`
	Warnings  []string       `json:"warnings,omitempty"`
}

// TableColumn is a column of a Table.
type TableColumn struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"` // its name
}

// TableRow is a row of a Table. Values is keyed by the columns' ids.
type TableRow struct {
	Path   string         `json:"path"`
	Values map[string]any `json:"values"`
	Group  any            `json:"group,omitempty"`
}

// TableGroup is a group of a Table. It covers the whole view, not only the page.
type TableGroup struct {
	Value     any            `json:"value"`
	Count     int            `json:"count"`
	Summaries map[string]any `json:"summaries,omitempty"`
}

// GetTable returns at most limit rows from offset on.
func (r *Result) GetTable(offset, limit int) Table {
	table := Table{
		Total: r.Total(), Columns: []TableColumn{}, Rows: []TableRow{},
		Summaries: convertMapToJSON(r.GetSummaryValues()), Warnings: r.ListWarnings(),
	}
	for _, column := range r.plan.columns {
		table.Columns = append(table.Columns, TableColumn{column.ID, column.Name, column.Summary})
	}
	r.evaluateCells(selectRows(r.listGroups(), offset, limit), func(member *row, values []expression.Value) {
		fields := make(map[string]any, len(values))
		for i, value := range values {
			fields[table.Columns[i].ID] = expression.ToJSON(value)
		}
		groupValue := expression.ToJSON(r.groups[member.groupKey].value)
		table.Rows = append(table.Rows, TableRow{member.file.Path, fields, groupValue})
	})
	if r.plan.groupInput >= 0 {
		for _, g := range r.listGroups() {
			summaries := convertMapToJSON(r.getGroupSummaries(g))
			table.Groups = append(table.Groups, TableGroup{expression.ToJSON(g.value), len(g.rows), summaries})
		}
	}
	return table
}

// FormatJSONValue returns a value of a Table as text. A failed cell reads {error: MESSAGE}.
func FormatJSONValue(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, FormatJSONValue(item))
		}
		return strings.Join(parts, ", ")
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+": "+FormatJSONValue(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return expression.ToString(value)
}

func convertMapToJSON(values map[string]expression.Value) map[string]any {
	converted := make(map[string]any, len(values))
	for key, value := range values {
		converted[key] = expression.ToJSON(value)
	}
	return converted
}
