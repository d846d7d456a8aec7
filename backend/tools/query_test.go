package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestQueryNotes(t *testing.T) {
	content := files{"Books.base": "filters: rating\nviews: [{order: [rating, read], sort: [rating]}]"}
	for i := 1; i <= 60; i++ {
		content[fmt.Sprintf("B%d.md", i)] = fmt.Sprintf("---\nrating: %d\nread: 2027-01-02\n---\n", i)
	}
	f := newFixture(t, content)
	f.expectResult("query_notes", `{"path":"Books.base","offset":59}`, `{"total":60,"truncated":null,
		"columns":[{"id":"note.rating","name":"rating"},{"id":"note.read","name":"read"}],
		"rows":[{"path":"B60.md","values":{"note.rating":60,"note.read":"2027-01-02"}}]}`)
	f.expectResult("query_notes",
		`{"this":"B2","yaml":"{filters: file == this, formulas: {x: a.b(}, views: [{order: formula.x}]}"}`,
		`{"rows":[{"path":"B2.md","values":{"formula.x":`+
			"{\"error\":\"Expected a value but found the end (column 5 of `a.b(`)\"}}}]}")
	page := f.call("query_notes", `{"path":"Books.base"}`)
	if len(page["rows"].([]any)) != 50 || page["truncated"] != true {
		t.Errorf("the default page is %v", page)
	}
	large, _ := json.Marshal(f.call("query_notes",
		`{"yaml":"{formulas: {x: file.name.repeat(9000)}, views: [{order: formula.x, groupBy: formula.x}]}"}`))
	if len(large) > 50_000 || !strings.Contains(string(large), `"truncated":true`) {
		t.Errorf("a result of long values has %d bytes", len(large))
	}
	f.expectError("query_notes", `{}`, "either path or yaml")
	f.expectError("query_notes", `{"yaml":"filters: rating >"}`, "line 1")
}

func TestTheGuidesExampleIsAValidBase(t *testing.T) {
	f := newFixture(t, files{"P.md": "---\ntype: Project\nstatus: Active\ncost: 3\ndue: 2027-01-31\n---\n"})
	guide := f.call("query_notes", `{"guide":true}`)["guide"].(string)
	example := guide[strings.Index(guide, "filters:"):strings.Index(guide, "A calendar takes")]
	for _, view := range []string{"Board", "Costs"} {
		arguments, _ := json.Marshal(map[string]string{"yaml": example, "view": view})
		result := fmt.Sprint(f.call("query_notes", string(arguments)))
		if !strings.Contains(result, "total:1") ||
			strings.Contains(result, "error") || strings.Contains(result, "warn") {
			t.Errorf("%s: %s", view, result)
		}
	}
}
