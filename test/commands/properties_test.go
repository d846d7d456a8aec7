package commands_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sidenote/test/harness"
)

// propertiesClient calls set_properties on one note through `sidenote mcp`.
type propertiesClient struct {
	mcpClient
	vault string
}

func newPropertiesClient(t *testing.T) propertiesClient {
	vault := harness.CreateDir(t, map[string]string{"Note.md": ""})
	return propertiesClient{startMCPClient(t, harness.NewHome(t, ""), vault), vault}
}

// setProperties writes a note with the given frontmatter, calls the tool with the JSON members in arguments, and
// returns the resulting frontmatter and the tool's error message, if any.
func (c propertiesClient) setProperties(t *testing.T, frontmatter, arguments string) (result, errorMessage string) {
	t.Helper()
	harness.WriteFile(t, c.vault, "Note.md", "---\n"+frontmatter+"\n---\nBody\n")
	response, err := c.sendToolCall("set_properties", json.RawMessage(`{"path": "Note.md", `+arguments+`}`))
	harness.Must(t, err)
	errorMessage = getToolError(response)
	text := harness.ReadFile(t, c.vault, "Note.md")
	return strings.TrimSuffix(strings.TrimPrefix(text, "---\n"), "\n---\nBody\n"), errorMessage
}

// assertEdits checks cases of the form {frontmatter, arguments, expected frontmatter}.
func (c propertiesClient) assertEdits(t *testing.T, cases [][3]string) {
	t.Helper()
	for _, testCase := range cases {
		actual, errorMessage := c.setProperties(t, testCase[0], testCase[1])
		if actual != testCase[2] || errorMessage != "" {
			t.Errorf("%q with %s\n  actual %q %s\nexpected %q",
				testCase[0], testCase[1], actual, errorMessage, testCase[2])
		}
	}
}

func TestSetPropertiesKeepsUnchangedItems(t *testing.T) {
	const mixed = "a: # head\n  - true # why\n  -\n  # above\n  - '42'\n  - 1.10\n  - 007"
	newPropertiesClient(t).assertEdits(t, [][3]string{
		{mixed, `"set": {"a": [true, "42", "1.10", "007", "x"]}`, mixed + "\n  - x"},
		{mixed, `"set": {"a": [true, "1.10", "007"]}`, strings.Replace(mixed, "  - '42'\n", "", 1)},
		{mixed, `"set": {"a": [false, "42", "1.10", "007"]}`, strings.Replace(mixed, "true", "false", 1)},
		{"a: [ 'x',~,  1.10 ]  # c", `"set": {"a": ["x", "1.10", "y, z"]}`, "a: [ 'x',~,  1.10,  'y, z' ]  # c"},
		{"a:\n- b # 2\n- a # 1", `"set": {"a": ["a", "b"]}`, "a:\n- a # 1\n- b # 2"},
		{"a:\n\t- @x\n# c\n\t- [[B]]", `"set": {"a": ["@x", "[[B]]", "y"]}`, "a:\n\t- @x\n# c\n\t- [[B]]\n\t- y"},
		{"a:\n  z: 007 # c\n  b: 1", `"set": {"a": {"z": "007", "b": 2}}`, "a:\n  z: 007 # c\n  b: 2"},
		{"a:\n- z: 007 # c\n  b: 1", `"set": {"a": [{"z": "007", "b": 2}]}`, "a:\n- z: 007 # c\n  b: 2"},
		{`a:   "2024-01-05"   # c`, `"set": {"a": "2025-02-06"}`, `a:   "2025-02-06"   # c`},
	})
}

func TestSetPropertiesKeepsJSONFrontmatterValid(t *testing.T) {
	const multiline = "{\n\t\"tags\": [\n\t\t\"a\"\n\t],\n\t\"n\": 1.10\n}"
	newPropertiesClient(t).assertEdits(t, [][3]string{
		{`{"tags": ["a"]}`, `"set": {"tags": ["a", "b"], "s": "<x>"}`, `{"tags": ["a", "b"], "s": "<x>"}`},
		{`{"a":1,"b":"\ud83d\ude00"}`, `"set": {"a": null, "b": "😀"}`, `{"a":null,"b":"\ud83d\ude00"}`},
		{`{}`, `"set": {"a": "2024-01-05"}`, `{"a": "2024-01-05"}`},
		{`{a: x, b: 1} # c`, `"set": {"a": "y"}, "remove": ["b"]`, `{a: y} # c`},
		{multiline, `"set": {"tags": ["a", "b"]}`, strings.Replace(multiline, `"a"`, "\"a\",\n\t\t\"b\"", 1)},
		{multiline, `"set": {"z": true}`, strings.Replace(multiline, "1.10", "1.10,\n\t\"z\": true", 1)},
		{multiline, `"remove": ["tags"]`, "{\n\t\"n\": 1.10\n}"},
	})
}

func TestSetPropertiesCorrectsValueShapes(t *testing.T) {
	newPropertiesClient(t).assertEdits(t, [][3]string{
		{"tags: [a]", `"set": {"tags": "[\"a\", \"b\"]"}`, "tags: [a, b]"},
		{"tags: [a]", `"set": {"tags": "[a, b]"}`, "tags: [a, b]"},
		{"tags: [a]", `"set": {"Tags": "#a, #b c"}`, "tags: [a, b, c]"},
		{"tags: [a b]", `"set": {"tags": ["a b", "#c", null, "", ["d"], "c"]}`, "tags: [a b, c, d]"},
		{"aliases: []", `"set": {"aliases": "Lovelace, Ada"}`, "aliases: ['Lovelace, Ada']"},
		{"by: [x]", `"set": {"by": "y"}`, "by: [y]"},
		{"up:", `"set": {"up": [["Ada"]]}`, `up: "[[Ada]]"`},
		{"by:", `"set": {"by": "[\"[[Ada]]\"]"}`, "by:\n  - \"[[Ada]]\""},
		{"done: false\nn: 4", `"set": {"done": "true", "n": "5"}`, "done: true\nn: 5"},
		{`id: "1234"`, `"set": {"id": 1235}`, `id: "1235"`},
		// The same value in another type is a deliberate conversion.
		{"id: \"1234\"\nn: 4\nby: [x]", `"set": {"id": 1234, "n": "4", "by": "x"}`, "id: 1234\nn: \"4\"\nby: x"},
	})
}

func TestSetPropertiesRefusesValuesThatCannotBeCorrected(t *testing.T) {
	client := newPropertiesClient(t)
	for _, testCase := range [][3]string{
		{"a: 1", `"set": {"tags": {"add": ["x"]}}`, "list of text"},
		{"a: 1", `"set": {"aliases": [{"name": "x"}]}`, "list of text"},
		{"a: 1", `"set": {"tags": ["two words"]}`, "space"},
		{"a: 1", `"set": {"title": ["x", "y"]}`, "takes text"},
		{"by: [x]", `"set": {"by": {"add": "y"}}`, "not an object"},
		{`{"tags": ["a"`, `"set": {"b": 1}`, "JSON"},
	} {
		actual, errorMessage := client.setProperties(t, testCase[0], testCase[1])
		if actual != testCase[0] || !strings.Contains(errorMessage, testCase[2]) {
			t.Errorf("%s: actual %q and the error %q, expected an error with %q",
				testCase[1], actual, errorMessage, testCase[2])
		}
	}
}
