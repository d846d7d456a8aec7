package tools_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSearchPassages(t *testing.T) {
	f := newFixture(t, files{
		"Plan.md":     "\ufeff# The plan\r\n\r\nShip in May.\r\n\r\n## Prices\r\n\r\nA seat costs $12.\r\n",
		"Old/Plan.md": "A seat costs $10.", ".obsidian/app.json": `{"userIgnoreFilters": ["Old/"]}`,
	})
	f.expectResult("search_passages", `{"question": "What did seats cost?"}`, `{"hits": [
		{"path": "Plan.md", "title": "The plan", "heading": "Prices", "line": 7, "passage": "A seat costs $12."}]}`)
	f.expectResult("search_passages", `{"question": "zebra"}`, `{"hits": []}`)
	f.expectError("search_passages", `{"question": " "}`, "empty")
	f.expectError("search_passages", `{"question": "a", "limit": -1}`, "negative")
}

func TestGetNotesReadsNotesSectionsAndBlocks(t *testing.T) {
	f := newFixture(t, files{
		"Plan.md":     "## A\n\none ^b1\n\n### A1\n\n| x |\n| - |\n\n^b2\n\n## B\ntwo",
		"C#/Intro.md": "# Top\nsharp", "C.md": "c",
	})
	f.expectResult("get_notes", `{"paths": ["c", "Plan#b", "[[Plan#A#A1|label]]", "Plan#^b1", "Plan#^b2",
		"C#/Intro.md", "C#/Intro#Top", "Plan#Z"]}`, `{"notes": [
		{"path": "C.md", "content": "c"},
		{"path": "Plan.md", "section": "b", "content": "## B\ntwo"},
		{"path": "Plan.md", "section": "A#A1", "content": "### A1\n\n| x |\n| - |\n\n^b2\n\n"},
		{"path": "Plan.md", "section": "^b1", "content": "one ^b1\n"},
		{"path": "Plan.md", "section": "^b2", "content": "| x |\n| - |\n\n^b2\n"},
		{"path": "C#/Intro.md", "content": "# Top\nsharp"},
		{"path": "C#/Intro.md", "section": "Top", "content": "# Top\nsharp"},
		{"path": "Plan.md", "content": "",
			"error": "there is no heading \"Z\"; use one of [\"A\" \"A1\" \"B\"], or leave the heading out"}]}`)
	f.expectResult("get_notes", `{"paths": ["Zebra"]}`, `{"notes": [
		{"path": "Zebra", "content": "", "error": "there is no note \"Zebra\"; search for it to get its path"}]}`)
	f.expectError("get_notes", `{"paths": []}`, "from 1 to 50")
}

func TestGetNotesCutsOnlyTheLongestToItsBudget(t *testing.T) {
	content := files{"A.md": strings.Repeat("汉字", 9000), "B.md": "short", "C.md": strings.Repeat("line\n", 9000)}
	f := newFixture(t, content)
	totalBytes := 0
	for _, value := range f.call("get_notes", `{"paths": ["A", "B", "C"]}`)["notes"].([]any) {
		item := value.(map[string]any)
		path, text := item["path"].(string), item["content"].(string)
		totalBytes += len(text)
		if item["truncated"] == true {
			rest := f.call("get_note", fmt.Sprintf(`{"path": %q, "offset": %v}`, path, item["next_offset"]))
			text += rest["content"].(string)
		}
		if text != content[path] || (item["truncated"] == true) == (path == "B.md") {
			t.Errorf("%s: %d of %d bytes, truncated = %v", path, len(text), len(content[path]), item["truncated"])
		}
	}
	if totalBytes < 39_900 || totalBytes > 40_000 {
		t.Errorf("the contents have %d bytes, expected nearly 40,000", totalBytes)
	}
}
