package claudecli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

func TestParseToolCall(t *testing.T) {
	for _, test := range []struct {
		name, input string
		expected    agent.ToolCall
	}{
		{"Read", `{"file_path":" A.md","offset":5,"limit":2}`, agent.ToolCall{
			Kind: agent.KindRead, Verb: "Read", Paths: []string{"A.md"}, Lines: agent.LineRange{First: 5, Last: 6},
		}},
		{"Glob", `{"pattern":"/etc/*"}`, agent.ToolCall{
			Kind: agent.KindSearch, Verb: "List", Object: "/etc/*", Paths: []string{"/etc/"},
		}},
		{"Write", `{"file_path":"A.md","content":"a"}`, agent.ToolCall{
			Kind: agent.KindEdit, Verb: "Write", Edits: []agent.Edit{{Path: "A.md", Replaces: true, NewText: "a"}},
		}},
		{"Edit", `{"file_path":"A.md","old_string":"a","new_string":"b","replace_all":true}`, agent.ToolCall{
			Kind: agent.KindEdit, Verb: "Edit",
			Edits: []agent.Edit{{Path: "A.md", OldText: "a", NewText: "b", ReplacesAll: true}},
		}},
		{"EnterPlanMode", `{}`, agent.ToolCall{Kind: agent.KindEnterPlan, Verb: "Start", Object: "planning"}},
		{"Bash", `{"command":"ls"}`, agent.ToolCall{
			Kind: agent.KindExecute, Verb: "Run", Object: "ls", Command: "ls", IsPOSIXShell: true,
		}},
		{"AskUserQuestion", `{"questions":[{"question":"Which?","multiSelect":true}]}`, agent.ToolCall{
			Kind: agent.KindQuestion, Verb: "Ask", Object: "Which?",
			Questions: []events.Question{{Question: "Which?", MultiSelect: true}},
		}},
		{"mcp__vault__get_note", `{}`, agent.ToolCall{
			Kind: agent.KindVault, Verb: "Use", Object: "vault: get_note", VaultTool: "get_note",
		}},
		{"mcp__mail__send", `7`, agent.ToolCall{Kind: agent.KindOther, Verb: "Use", Object: "mail: send"}},
	} {
		test.expected.Name = test.name
		test.expected.Input = json.RawMessage(test.input)
		actual := parseToolCall(test.name, test.expected.Input)
		if diff := cmp.Diff(test.expected, actual, cmpopts.IgnoreFields(agent.Edit{}, "Apply")); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", test.name, diff)
		}
	}
}

func TestEveryOfferedToolHasSpecificKind(t *testing.T) {
	for _, name := range AgentTools {
		if kind := parseToolCall(name, nil).Kind; kind == agent.KindOther {
			t.Errorf("%s has the kind %s", name, kind)
		}
	}
}

func TestEditMatchesAnyFragmentWithStraightenedQuotes(t *testing.T) {
	token := rapid.SampledFrom([]string{"a", "你", " ", "\n", `"`, "'", "“", "”", "‘", "’"})
	rapid.Check(t, func(t *rapid.T) {
		prefix := strings.Join(rapid.SliceOf(token).Draw(t, "prefix"), "")
		fragment := "[" + strings.Join(rapid.SliceOf(token).Draw(t, "fragment"), "") + "]"
		suffix := strings.Join(rapid.SliceOf(token).Draw(t, "suffix"), "")
		input := toolInput{OldString: quoteStraightener.Replace(fragment), NewString: "new"}
		actual, ok := input.applyEdit(prefix + fragment + suffix)
		if expected := prefix + "new" + suffix; !ok || actual != expected {
			t.Fatalf("applyEdit returned %q, %v; expected %q", actual, ok, expected)
		}
	})
}

func TestParseToolResult(t *testing.T) {
	const searchOutput = `Links: [{"title":"A","url":"https://a.test"},{"title":"B","url":"file:///b"},null]
Links: [{"title":"Again","url":"https://a.test"}]
Links: [{"title":"Truncated","url":"https://c.te`
	for _, test := range []struct {
		name, input, output string
		status              events.ToolStatus
		expected            agent.ToolResult
	}{
		{"WebSearch", `{}`, searchOutput, events.ToolOK, agent.ToolResult{
			Output: searchOutput, Sources: []agent.Source{{Title: "A", URL: "https://a.test"}},
		}},
		{"WebFetch", `{"url":"https://a.test"}`, "", events.ToolOK, agent.ToolResult{
			Sources: []agent.Source{{Title: "https://a.test", URL: "https://a.test"}},
		}},
		{"TaskCreate", `{"subject":"Sort"}`, "Task #12 created", events.ToolOK, agent.ToolResult{
			Output: "Task #12 created",
			Task:   &agent.TaskChange{Created: true, ID: "12", Subject: "Sort", Status: "pending"},
		}},
		{"TaskUpdate", `{"taskId":"12","status":"completed"}`, "", events.ToolOK, agent.ToolResult{
			Task: &agent.TaskChange{ID: "12", Status: "completed"},
		}},
		{"TaskCreate", `{}`, "<tool_use_error>No</tool_use_error>", events.ToolError, agent.ToolResult{Output: "No"}},
	} {
		done := events.ToolDone{Status: test.status, Output: test.output}
		actual := new(Provider).ParseToolResult(test.name, json.RawMessage(test.input), done)
		if diff := cmp.Diff(test.expected, actual); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", test.name, diff)
		}
	}
}
