package editing

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sidenote/backend/view"
	"sidenote/backend/view/expression"
)

const baseText = `# Books
filters:
  and:
    - categories.contains(link("Books")) # the category
    - '!file.name.contains("Template")'
plugin: {keep: [1.10, null]}
views:
  # The default.
  - type: table
    name: All
    order:
      - file.name
      - note.rating # out of 7
      - year
    sort:
      - column: year
        direction: ASC
    columnSize:
      file.name: 193
    unknown: 007

  - type: kanban
    name: Shelf
    filters: rating>6
    groupBy:
      property: status
      direction: ASC
    groupOrder: [Read, null]
`

const tolariaText = `name: Active
icon: null
# The newest first.
sort: modified:desc
filters:
  all:
  - field: type
    op: equals
    value: Project
  - field: status
    op: any_of
    value: [Active, Draft]
`

func readSettings(t rapid.TB, path, text, viewName string) ViewSettings {
	t.Helper()
	document, err := view.Parse(path, text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	index, err := document.FindView(viewName)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	// The page returns each node after a round trip through JSON.
	data, err := json.Marshal(ReadSettings(text, document, index))
	var settings ViewSettings
	if err != nil || json.Unmarshal(data, &settings) != nil {
		t.Fatalf("the settings do not round-trip: %v: %s", err, data)
	}
	return settings
}

func applyEdit(t rapid.TB, path, text, viewName string, edit ViewEdit) string {
	t.Helper()
	edited, err := ApplyEdit(path, text, viewName, edit)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return edited
}

func appendCondition(group FilterNode, condition FilterNode) *FilterNode {
	group.Children = append(slices.Clone(group.Children), condition)
	return &group
}

func TestAnEditChangesOnlyItsLines(t *testing.T) {
	all := readSettings(t, "", baseText, "All")
	shelf := readSettings(t, "", baseText, "Shelf")
	tolaria := readSettings(t, "views/a.yml", tolariaText, "")
	isRecent := FilterNode{Property: "note.year", Operator: AtLeast, Value: "2000", Type: "number"}
	for _, test := range []struct {
		name, text, view string
		edit             ViewEdit
		old, new         string
	}{
		{
			"direction", baseText, "All",
			ViewEdit{Sort: []SortKey{{"note.year", true}}},
			"ASC\n    columnSize", "DESC\n    columnSize",
		},
		{
			"second sort", baseText, "All",
			ViewEdit{Sort: []SortKey{{"note.year", false}, {"file.name", true}}},
			"    columnSize", "      - property: file.name\n        direction: DESC\n    columnSize",
		},
		{
			"no sort", baseText, "All",
			ViewEdit{Sort: []SortKey{}},
			"    sort:\n      - column: year\n        direction: ASC\n", "",
		},
		{
			"columns", baseText, "All",
			ViewEdit{Columns: []string{"note.rating", "file.name", "note.my key"}},
			"- file.name\n      - note.rating # out of 7\n      - year",
			"- note.rating # out of 7\n      - file.name\n      - my key",
		},
		{"width", baseText, "All", ViewEdit{ColumnSizes: map[string]int{"file.name": 90}}, "193", "90"},
		{
			"group", baseText, "All",
			ViewEdit{Group: &SortKey{"note.year", true}},
			"007\n", "007\n    groupBy:\n      property: year\n      direction: DESC\n",
		},
		{
			"added view", baseText, "Shelf",
			ViewEdit{AddedView: new("Next")},
			"[Read, null]\n", "[Read, null]\n  - type: table\n    name: Next\n    filters: rating>6\n",
		},
		{"layout", baseText, "Shelf", ViewEdit{Layout: new("list")}, "kanban", "list"},
		{"same filter", baseText, "Shelf", ViewEdit{Filter: &shelf.Filter}, "", ""},
		{
			"condition without a value", baseText, "All",
			ViewEdit{Filter: appendCondition(all.Filter, FilterNode{Property: "note.a", Operator: Equals})},
			"", "",
		},
		{
			"shared condition", baseText, "All",
			ViewEdit{SharedFilter: appendCondition(all.SharedFilter, isRecent)},
			"plugin", "    - year >= 2000\nplugin",
		},
		{
			"second condition", baseText, "Shelf",
			ViewEdit{Filter: appendCondition(shelf.Filter, isRecent)},
			"filters: rating>6", "filters:\n      and:\n        - rating>6\n        - year >= 2000",
		},
		{
			"no views", "---\nfilters: a", "",
			ViewEdit{Name: new("Mine")},
			"a", "a\nviews:\n  - type: table\n    name: Mine",
		},
		{
			"Tolaria sort", tolariaText, "",
			ViewEdit{Sort: []SortKey{{"note.due", false}}},
			"modified:desc", "property:due:asc",
		},
		{
			"Tolaria condition", tolariaText, "",
			ViewEdit{Filter: appendCondition(tolaria.Filter, FilterNode{Property: "note.due", Operator: IsEmpty})},
			"Draft]\n", "Draft]\n  - field: due\n    op: is_empty\n",
		},
		{
			"Tolaria board", tolariaText, "",
			ViewEdit{Layout: new("kanban"), Group: &SortKey{Property: "note.status"}},
			"Draft]\n", "Draft]\npresentation:\n  type: kanban\n  groupBy: status\n",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := ""
			if test.text == tolariaText {
				path = "views/a.yml"
			}
			expected := strings.Replace(test.text, test.old, test.new, 1)
			if diff := cmp.Diff(expected, applyEdit(t, path, test.text, test.view, test.edit)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnEditThatCannotBeStoredIsRefused(t *testing.T) {
	for _, test := range []struct {
		path, text string
		edit       ViewEdit
		expected   string
	}{
		{"", baseText, ViewEdit{AddedView: new("shelf")}, `already has a view called "Shelf"`},
		{"", baseText, ViewEdit{Name: new("a#b")}, "cannot contain"},
		{"", "views:\n  - name: A\n", ViewEdit{RemovesView: true}, "only view"},
		{"", "a: &x [b]\nviews:\n  - order: *x\n", ViewEdit{Limit: new(1)}, "aliases"},
		{"views/a.yml", tolariaText, ViewEdit{Columns: []string{"file.size"}}, "cannot use file.size"},
		{"views/a.yml", tolariaText, ViewEdit{Limit: new(1)}, "no such setting"},
	} {
		if _, err := ApplyEdit(test.path, test.text, "", test.edit); !strings.Contains(fmt.Sprint(err), test.expected) {
			t.Errorf("%+v: error = %v, expected %q", test.edit, err, test.expected)
		}
	}
}

func TestOnlyASimpleExpressionIsReadAsACondition(t *testing.T) {
	for text, expected := range map[string]string{
		`!file.name.contains("Template")`: "file.name not_contains Template",
		`list(author).contains(this)`:     "note.author contains " + thisValue,
		`note["my key"]>=-1.5`:            "note.my key at_least -1.5",
		`!file.hasTag('a/b')`:             "file.tags not_contains a/b",
		`due < date("2027-01-31")`:        "note.due less 2027-01-31",
		`a == "x" && b == "y"`:            "",
		`a.contains("x", "y")`:            "",
		`a.lower() == "x"`:                "",
		`!a == 1`:                         "",
	} {
		node := parseCondition(text)
		actual := strings.TrimSpace(fmt.Sprint(node.Property, " ", node.Operator, " ", node.Value))
		if actual != expected {
			t.Errorf("parseCondition(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestEditsAreReadBackAndPreserveTheRest(t *testing.T) {
	ids := rapid.SampledFrom([]string{"file.name", "note.year", "note.a b", "note.file.x", "note.价", "formula.f"})
	values := rapid.SampledFrom([]string{"7", "a: b # c", "[[A b]]", "it's", "P V", "null", "😀", thisValue})
	operators := rapid.SampledFrom(readSettings(t, "", baseText, "").Operators)
	_, otherView, _ := strings.Cut(baseText, "\n\n")
	sharedLines, _, _ := strings.Cut(baseText, "    order:")
	rapid.Check(t, func(t *rapid.T) {
		text := baseText
		for range 2 {
			filter := readSettings(t, "", text, "All").Filter
			condition := FilterNode{Property: ids.Draw(t, "id"), Operator: operators.Draw(t, "operator")}
			if condition.Operator.takesValue() {
				condition.Value = values.Draw(t, "value")
			}
			edit := ViewEdit{Filter: appendCondition(filter, condition), Sort: []SortKey{}}
			for _, id := range rapid.SliceOfNDistinct(ids, 1, 3, rapid.ID).Draw(t, "ids") {
				edit.Sort = append(edit.Sort, SortKey{id, rapid.Bool().Draw(t, "descending")})
				edit.Columns = append(edit.Columns, id)
			}
			text = applyEdit(t, "", text, "All", edit)

			settings := readSettings(t, "", text, "All")
			written := settings.Filter.Children[len(filter.Children)]
			if _, err := expression.Parse(fmt.Sprint(written.Source)); err != nil {
				t.Fatal(err)
			}
			written.Source = nil
			if diff := cmp.Diff(condition, written) + cmp.Diff(edit.Sort, settings.Sort); diff != "" {
				t.Fatalf("%s\nin:\n%s", diff, text)
			}
			if !strings.HasPrefix(text, sharedLines) || !strings.HasSuffix(text, otherView) ||
				!strings.Contains(text, "unknown: 007\n") {
				t.Fatalf("other lines have changed:\n%s", text)
			}
		}
	})
}
