package view

import (
	"strings"
	"testing"
)

const tolariaBoard = `name: Projects
icon: null
sort: property:a:b:desc
listPropertiesDisplay: [status]
presentation: {type: kanban, groupBy: status, columnOrder: [Later, Done]}
filters:
  all:
    - {field: type, op: equals, value: project}
    - any: [{field: due, op: before, value: in 2 weeks}, {field: title, op: contains, value: "^b", regex: true}]
`

func newTolariaSource() Source {
	return newSource(newIndex(map[string]string{
		"a.md": formatNote("type: Project", "Status: Active", "due: 2027-01-07", "version: 1.10", "count: 0",
			`owner: ["[[people/ada|Ada L]]", "[[bo]]"]`, "_favorite: yes") + "# A\n\nA café plan",
		"b.md":     formatNote("Is A: Project", "status: Done", "due: 2027-03-01", "count: false") + "# B\n",
		"c.md":     formatNote("type: Person", `status: ""`, "due: soon", "topics: [Go, Rust]") + "# C\n",
		"old.md":   formatNote("type: Project", "_archived: true"),
		"logo.png": "",
	}))
}

func TestTolariaConditions(t *testing.T) {
	for condition, expected := range map[string]string{
		"all: []": "A B C",
		"any: []": "",

		"field: ISA, op: equals, value: PROJECT":                 "A B",
		"field: status, op: not_equals, value: done":             "A C",
		"field: version, op: equals, value: 1.10":                "A",
		"field: status, op: contains, value: TIV":                "A",
		"field: status, op: any_of, value: [done, active, x]":    "A B",
		"field: status, op: none_of, value: [done]":              "A C",
		"field: topics, op: any_of, value: [go]":                 "C",
		"field: count, op: is_empty":                             "B C",
		"field: unknown, op: is_not_empty":                       "",
		"field: favorite, op: equals, value: true":               "A",
		"field: filename, op: equals, value: B.md":               "B",
		"field: body, op: contains, value: Café":                 "A",
		"field: body, op: contains, value: status":               "",
		`field: body, op: contains, value: 'É\s', regex: true`:   "A",
		"field: status, op: equals, value: 'on.$', regex: true":  "B",
		"field: status, op: not_equals, value: '(', regex: true": "",

		"field: owner, op: contains, value: '[[ada l]]'":     "A",
		"field: owner, op: contains, value: '[[ada]]'":       "",
		"field: owner, op: contains, value: ada":             "A",
		"field: owner, op: not_contains, value: '[[bo]]'":    "B C",
		"field: owner, op: equals, value: '[[bo]]'":          "",
		"field: owner, op: not_equals, value: x":             "B C",
		"field: owner, op: any_of, value: ['[[BO]]']":        "A",
		"field: owner, op: equals, value: ^bo$, regex: true": "A",

		"field: due, op: before, value: today":        "A",
		"field: due, op: before, value: yesterday":    "",
		"field: due, op: after, value: a week ago":    "A B",
		"field: due, op: after, value: in one month":  "B",
		"field: due, op: after, value: in 2 months":   "",
		"field: due, op: after, value: 2027-01-07":    "B",
		"field: due, op: after, value: the other day": "",
	} {
		text := "sort: title:asc\nfilters: {all: [{" + condition + "}]}"
		result, err := tryOpenView(t, newTolariaSource(), "views/v.yml", text, "")
		if err != nil {
			t.Fatalf("%s: %v", condition, err)
		}
		if actual := listRowNames(result); actual != expected {
			t.Errorf("%s: actual %q, expected %q", condition, actual, expected)
		}
	}
}

func TestTolariaPresentation(t *testing.T) {
	result, err := tryOpenView(t, newTolariaSource(), "views/v.yaml", tolariaBoard, "")
	if err != nil {
		t.Fatal(err)
	}
	v := result.plan.definition
	actual := encodeJSON(t, []any{v.Layout, v.Icon, v.Sort, v.Columns, result.GetTable(0, 0).Groups})
	expected := `["kanban","",[{"property":"note.a:b","descending":true}],["file.title","note.status"],` +
		`[{"value":"Later","count":0},{"value":"Done","count":1},{"value":"Active","count":1}]]`
	if actual != expected {
		t.Errorf("actual %s", actual)
	}
	for text, expected := range map[string]string{
		"name: x":                                "needs the key filters",
		"filters: {all: [{field: a, op: like}]}": `unknown op "like"`,
		"filters: {and: [a]}":                    "all or any",
	} {
		_, err := tryOpenView(t, newTolariaSource(), "views/v.yml", text, "")
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual %v, expected %q", text, err, expected)
		}
	}
}
