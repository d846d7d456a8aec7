package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestSearchSharesItsLineBudgetBetweenHits(t *testing.T) {
	f := newFixture(t, files{
		"Long.md":  strings.Repeat("tea "+strings.Repeat("x", 200)+"\n", 500),
		"Short.md": "tea one\nmilk\ntea two\n",
	})
	result := f.call("search_notes", `{"query": "tea", "order": "name"}`)
	encoded, err := json.Marshal(result)
	hits := result["hits"].([]any)
	if err != nil || len(encoded) > 10_000 || hits[0].(map[string]any)["more_lines"] != true {
		t.Errorf("%d bytes, %v: %v", len(encoded), err, hits[0])
	}
	actual := fmt.Sprint(hits[1].(map[string]any)["lines"])
	if expected := "[map[line:1 text:tea one] map[line:3 text:tea two]]"; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}

func TestSearchCountsExcludedFiles(t *testing.T) {
	f := newFixture(t, files{
		"Archive/A.md": "tea", "B draft.md": "tea", "C.md": "tea",
		".obsidian/app.json": `{"userIgnoreFilters": ["archive/", "/(/", "/DRAFT\\.md$/"]}`,
	})
	f.expectResult("search_notes", `{"query": "/tea/"}`, `{"total": 1, "total_excluded": 2,
		"warning": "in userIgnoreFilters of .obsidian/app.json, filter 2 is not a valid regular expression"}`)
	f.expectResult("search_notes", `{"query": "tea", "include_excluded": true, "order": "name", "limit": 1}`,
		`{"total": 3, "hits": [{"path": "Archive/A.md", "title": "A", "snippet": "tea", "line": 1, "excluded": true}]}`)
}

func TestSearchNamesWhatItCannotRun(t *testing.T) {
	f := newFixture(t, files{"A.md": "call f (x, y\n" + strings.Repeat("a", 200) + "!"})
	f.expectError("search_notes", `{"query": "[rating:>high]"}`, "needs a number or a date")
	f.expectError("search_notes", `{"query": "a", "order": "size"}`, `"size"`)
	f.expectError("search_notes", `{"query": "/^(a|aa|a*a)+\\1$/"}`, "takes too long")
	f.expectResult("search_notes", `{"query": "f (x"}`,
		`{"total": 1, "warning": "the query was searched as plain text, `+
			`since the group that starts with ( has no closing parenthesis"}`)
}

func TestListTasks(t *testing.T) {
	f := newFixture(t, files{
		"A.md": "\ufeff- [ ] plan\r\n- [x] sign\r\n", "b/B.md": "# B\n- [ ] pay 📅 2027-01-31\n",
	})
	plan := `{"path": "A.md", "line": 1, "text": "plan", "status": "open"}`
	pay := `{"path": "b/B.md", "line": 2, "text": "pay 📅 2027-01-31", "status": "open", "due": "2027-01-31"}`
	f.expectResult("list_tasks", `{}`, `{"total": 2, "tasks": [`+plan+`, `+pay+`]}`)
	f.expectResult("list_tasks", `{"order": "due", "limit": 1}`, `{"total": 2, "tasks": [`+pay+`], "truncated": true}`)
	f.expectResult("list_tasks", `{"status": "all", "query": "-path:b/", "offset": 1}`,
		`{"total": 2, "tasks": [{"path": "A.md", "line": 2, "text": "sign", "status": "done"}], "truncated": null}`)
	f.expectResult("list_tasks", `{"query": "[due:: 2027]"}`, `{"total": 0, "tasks": []}`)
	f.expectError("list_tasks", `{"status": "later"}`, `"later"`)
	f.expectError("list_tasks", `{"query": "(pay"}`, "closing parenthesis")
}
