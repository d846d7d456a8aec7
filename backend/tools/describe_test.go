package tools_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/backend/tools"
)

func TestDescribe(t *testing.T) {
	for _, test := range []struct {
		name, arguments string
		expected        tools.CallDescription
	}{
		{"get_vault_context", ``, tools.CallDescription{Title: "Survey the vault", Kind: "search", Paths: []string{}}},
		{"get_note", `7`, tools.CallDescription{Title: "Read", Kind: "read", Paths: []string{}}},
		{
			"find_broken_links", `{}`,
			tools.CallDescription{Title: "Find broken links", Kind: "links", Paths: []string{}},
		},
		{"find_broken_links", `{"path": "a/b/"}`, tools.CallDescription{
			Title: "Find broken links in b/", Kind: "links", Paths: []string{"a/b/"},
		}},
		{"move_note", `{"from": "a/N", "to": "b"}`, tools.CallDescription{
			Title: "Move a/N to b", Kind: "move", Paths: []string{"a/N", "b"},
		}},
		{"append_to_note", `{"path": "a/N", "text": "x\r\ny\n"}`, tools.CallDescription{
			Title: "Add to N", Kind: "edit", Paths: []string{"a/N"},
			Diff: "--- a/N\n+++ a/N\n@@ -0,0 +1,2 @@\n+x\n+y\n",
		}},
	} {
		actual, ok := tools.Describe(test.name, []byte(test.arguments))
		if diff := cmp.Diff(test.expected, actual); diff != "" || !ok {
			t.Errorf("%s %s: ok = %t (-expected +actual):\n%s", test.name, test.arguments, ok, diff)
		}
	}
	if _, ok := tools.Describe("Bash", nil); ok {
		t.Error("Bash was described as a vault tool")
	}
}

func TestTitleNamesTheValues(t *testing.T) {
	longArguments := `{"path": "N", "set": {"a": "` + strings.Repeat("é", 99) + `"}}`
	for arguments, expected := range map[string]string{
		`{"path": "a/N.md", "set": {"os": "macOS"}}`:                      "Set os: macOS in N.md",
		`{"paths": ["A", "B"], "set": {"n": 20000000, "l": ["a", true]}}`: "Set l: a, true; n: 20000000 in 2 notes",
		`{"query": "app", "add_items": {"tags": ["x"]}}`:                  "Add tags: x to the notes that match app",
		`{"path": "N", "remove": ["due"]}`:                                "Remove due from N",
		`{"path": "N", "set": {"due": null}, "remove": ["a", "b"]}`:       "Set due: empty (+2 more) in N",
		longArguments: "Set a: " + strings.Repeat("é", 36) + "… in N",
	} {
		if actual, _ := tools.Describe("set_properties", []byte(arguments)); actual.Title != expected {
			t.Errorf("%s: title = %q, expected %q", arguments, actual.Title, expected)
		}
	}
}

func TestEveryToolHasVerbAndKind(t *testing.T) {
	for _, tool := range tools.New(nil, tools.Options{Show: func(_, _ string) {}}).All() {
		if description, _ := tools.Describe(tool.Name, nil); description.Title == "" || description.Kind == "" {
			t.Errorf("%s is described as %+v", tool.Name, description)
		}
	}
}
