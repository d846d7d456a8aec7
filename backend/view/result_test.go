package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/backend/index"
)

func newProjectSource() Source {
	return newSource(newIndex(map[string]string{
		"P/a10.md": formatNote("status: Active", "cost: 10", "due: 2027-01-30", "end: 2027-02-02", "lead: '[[Ada]]'"),
		"P/a2.md":  formatNote("status: [Done]", "cost: 2.5", "due: 2027-02-10T09:00", "lead: '[[ada|Countess]]'"),
		"P/B.md":   formatNote("status: Active", "cost: unknown", "paid: true", "cover: '#ff0000'"),
		"P/c.md":   formatNote("cost: -1", "paid: false", "cover: '[[logo.png]]'", "lead: '[[Bo]]'"),
		"Ada.md":   "#person",
		"logo.png": "",
	}))
}

const inProjects = "filters: file.inFolder(\"P\")\n"

func TestRowsAndTheirOrder(t *testing.T) {
	for text, expected := range map[string]string{
		"": "a2 a10 Ada B c logo.png",
		"filters: {not: [file.inFolder('P'), 'file.ext == \"png\"']}": "Ada",
		"filters: {or: [paid, {and: [cost > 0, cost < 5]}]}":          "a2 B",
		"filters: {or: []}":                                      "",
		"filters: [cost > 0, null, '']":                          "a2 a10",
		"filters: lead == this":                                  "a2 a10",
		"\ufefffilters:\r\n  and:\r\n    - status == 'Done'\r\n": "a2",
		"filters:\n  and:\n    - cost\n    - !paid\n":            "a2 a10 c",
		"filters:\n  and:\n    - cost\n    - ! paid\n":           "a2 a10 c",

		inProjects + "views: [{sort: [{property: cost}]}]":                                 "c a2 a10 B",
		inProjects + "views: [{sort: [{column: note.due, direction: DESC}]}]":              "a2 a10 B c",
		inProjects + "views: [{sort: [status, {property: cost, direction: DESC}]}]":        "B a10 a2 c",
		inProjects + "views: [{sort: [{property: file.name, direction: DESC}], limit: 3}]": "c B a10",
		inProjects + "views: [{groupBy: {property: status, direction: DESC}}]":             "a2 a10 B c",
		inProjects + "views: [{groupBy: status, sort: cost, limit: 3}]":                    "a10 a2 c",
		inProjects + "views: [{groupBy: status, groupOrder: [null, Active]}]":              "c a10 B",
		inProjects + "views: [{groupBy: status, groupOrder: []}]":                          "",
	} {
		result := openBase(t, newProjectSource(), text, "Ada.md")
		if actual := listRowNames(result); actual != expected {
			t.Errorf("%s\n  actual %q\nexpected %q", text, actual, expected)
		}
		for offset, row := range result.GetRows(0, 10) {
			if result.FindRow(row.Path) != offset || result.GetRows(offset, 1)[0].Path != row.Path {
				t.Errorf("%s: %s is not at the offset %d", text, row.Path, offset)
			}
		}
	}
}

func TestABadViewFailsWithItsCause(t *testing.T) {
	aliasBomb := "a0: &a0 [x, x]\n"
	for i := range 30 {
		aliasBomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for text, expected := range map[string]string{
		"views: [":                                       "not valid YAML",
		"filters: !file.hasTag(\"a\")":                   "in single quotes",
		"- a":                                            "a YAML map",
		"filters:\n  and:\n  - a\n  - b >\n":             "line 4: Expected a value but found the end (column 4",
		"filters: {xor: [a]}":                            `has the key "xor"`,
		"filters:\n- a == \"b: c\"":                      "in single quotes",
		"views: [{limit: some}]":                         `limit is "some"`,
		"filters: &f {and: [*f]}":                        "",
		aliasBomb + "filters: *a30":                      "limit of 100000 YAML nodes",
		"{filters: formula.a, formulas: {a: formula.a}}": "cycle: a → a",
		"filters: file.name.repeat(1e9)":                 "limit of 1 MB",
	} {
		_, err := tryOpenView(t, newProjectSource(), "", text, "")
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.80s: actual %v, expected %q", text, err, expected)
		}
	}
}

func TestAFailureStaysInItsRowCellOrView(t *testing.T) {
	for filter, expected := range map[string]string{
		"cost.abs() > 2": "a2 a10", "'!(cost.abs() > 2)'": "c", "{not: [cost.abs() > 2]}": "c",
	} {
		result := openBase(t, newProjectSource(), inProjects+"views: [{filters: "+filter+"}]", "")
		warnings := strings.Join(result.ListWarnings(), "\n")
		if listRowNames(result) != expected || !strings.Contains(warnings, "P/B.md is left out") {
			t.Errorf("%s: actual rows %q and warnings %q", filter, listRowNames(result), warnings)
		}
	}
	document, _ := Parse("", inProjects+`formulas: {abs: cost.abs(), bad: "1 +", unused: "("}
views: [{name: Bad, filters: "("}, {name: Good, order: [formula.abs, formula.bad], summaries: {formula.abs: Sum}}]`)
	viewIndex, _ := document.FindView("good")
	result, err := NewResult(document, viewIndex, "")
	if err != nil || result.Update(t.Context(), newProjectSource()) != nil {
		t.Fatal(err)
	}
	var kinds []CellKind
	for _, row := range result.GetRows(1, 2) {
		kinds = append(kinds, row.Cells[0].Kind, row.Cells[1].Kind)
	}
	kinds = append(kinds, result.GetSummaries()["formula.abs"].Kind)
	if diff := cmp.Diff([]CellKind{CellNumber, CellError, CellError, CellError, CellError}, kinds); diff != "" {
		t.Error(diff)
	}
}

func TestGroupsAndSummaries(t *testing.T) {
	result := openBase(t, newProjectSource(), inProjects+`
summaries: {Names: 'values.join("+")'}
views: [{groupBy: lead, groupOrder: ["[[Cy]]", [[Ada]], "[[bo]]", null], order: [file.name, cost],
  summaries: {cost: Sum, file.name: Names}}]`, "")
	var actual []string
	for _, g := range result.ListGroups() {
		actual = append(actual, fmt.Sprintf("%v %s %d+%d %s %s", g.Input, g.Value.Path, g.Offset, g.Count,
			g.Summaries["note.cost"].Text, g.Summaries["file.name"].Text))
		if rows := result.GetGroupRows(g.Key, 0, 10); len(rows) != g.Count {
			t.Errorf("the group %q has %d rows", g.Key, len(rows))
		}
	}
	expected := []string{"[[Cy]]  0+0 0 ", "[[Ada]] Ada.md 0+2 12.5 a2+a10", "[[bo]]  2+1 -1 c", "<nil>  3+1 0 B"}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
	for summary, expected := range map[string]string{
		"cost: Average": "3.8333333333333335", "cost: min": "-1", "cost: Max": "10", "cost: Range": "11",
		"cost: Median": "2.5", "due: Earliest": "2027-01-30", "due: Latest": "2027-02-10T09:00:00",
		"due: Range": "11 days", "paid: Checked": "1", "paid: Unchecked": "1", "status: Empty": "1",
		"status: Filled": "3", "status: Unique": "2", "end: Stddev": "", "cost: Total": "Cannot find summary",
	} {
		key, _, _ := strings.Cut(summary, ":")
		text := inProjects + "views: [{order: " + key + ", summaries: {" + summary + "}}]"
		cell := openBase(t, newProjectSource(), text, "").GetSummaries()["note."+key]
		if cell.Text != expected && (cell.Kind != CellError || !strings.HasPrefix(cell.Text, expected)) {
			t.Errorf("%s: actual %q, expected %q", summary, cell.Text, expected)
		}
	}
}

func TestCellsColumnsAndCalendarRanges(t *testing.T) {
	result := openBase(t, newProjectSource(), inProjects+`properties: {lead: {displayName: Lead}}
views: [{type: calendar, dateProperty: due, endDateProperty: end, image: cover, order: [file.name, lead, cost]}]`, "")
	expectedColumns := []Column{
		{ID: "file.name", Name: "file name"},
		{ID: "note.lead", Name: "Lead", Key: "lead", Type: index.TypeText},
		{ID: "note.cost", Name: "cost", Key: "cost", Type: index.TypeNumber},
	}
	expectedCells := []Cell{
		{Kind: CellLink, Text: "a2", Path: "P/a2.md", Target: "P/a2.md"},
		{Kind: CellLink, Text: "Countess", Source: "[[ada|Countess]]", Path: "Ada.md", Target: "ada"},
		{Kind: CellNumber, Text: "2.5"},
	}
	rows := result.GetRows(0, 4)
	expectedCovers := []*Cell{
		nil, {Kind: CellText, Text: "#ff0000"}, {Kind: CellImage, Text: "logo.png", Path: "logo.png"},
	}
	diff := cmp.Diff(expectedColumns, result.Columns()) + cmp.Diff(expectedCells, rows[0].Cells) +
		cmp.Diff(expectedCovers, []*Cell{rows[1].Cover, rows[2].Cover, rows[3].Cover})
	if diff != "" {
		t.Error(diff)
	}
	for days, expected := range map[[2]string]int{
		{"2027-02-02", "2027-02-10"}: 2, {"2027-02-03", "2027-02-09"}: 0, {"2027-01-01", "2027-01-30"}: 1, {}: 2,
	} {
		if rows, total := result.GetRowsBetween(days[0], days[1], 1); total != expected || len(rows) != min(total, 1) {
			t.Errorf("%v: actual %d rows of %d, expected a total of %d", days, len(rows), total, expected)
		}
	}
}

func TestExistingPropertiesAndValues(t *testing.T) {
	source := newProjectSource()
	actual := encodeJSON(t, []any{
		ListProperties(source)[:2], ListValues(source, "STATUS", "", 5),
		ListValues(source, "lead", "BO", 5),
	})
	expected := `[[{"key":"cost","type":"number","count":4},{"key":"lead","type":"text","count":3}],` +
		`[{"text":"Active","count":2},{"text":"Done","count":1}],[{"text":"[[Bo]]","count":1}]]`
	if actual != expected {
		t.Errorf("actual %s", actual)
	}
}
