package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"sidenote/backend/tools"
	"sidenote/test/harness"
)

func TestOfficialClientCallsEveryToolOverMCP(t *testing.T) {
	dir := harness.CreateDir(t, map[string]string{
		"Plan.md": "## Steps\n- ask [[Ada]] and [[Nobody]]\n", "Ada.md": "#person", "Bad.md": "---\na: [\n---\n",
	})
	steps := []struct{ tool, arguments, kind, expected string }{
		{"get_vault_context", `{}`, "read-only", `"notes":3`},
		{"search_notes", `{"query":"tag:person"}`, "read-only", `"path":"Ada.md"`},
		{"create_note", `{"path":"People/Bo","content":"[[Ada]]"}`, "additive", `{"path":"People/Bo.md"}`},
		{
			"append_to_note", `{"path":"Plan","text":"- then [[Bo]]","heading":"Steps"}`,
			"additive", `{"path":"Plan.md"}`,
		},
		{"set_properties", `{"path":"Ada","set":{"born":1815}}`, "destructive", `"updated":["Ada.md"]`},
		{"move_note", `{"from":"Ada","to":"People/Lovelace"}`, "destructive", `"updated":["People/Bo.md","Plan.md"]`},
		{"get_note", `{"path":"Lovelace"}`, "read-only", `"properties":{"born":1815}`},
		{"get_links", `{"path":"Bo"}`, "read-only", `"backlinks":[{"path":"Plan.md","line":3,`},
		{"trash_note", `{"path":"Bo"}`, "destructive", `{"path":".trash/People/Bo.md"}`},
		{"find_broken_links", `{}`, "read-only", `"total":2`},
		{"get_note", `{"path":"../x.md"}`, "read-only", ""},
	}
	var calls []string
	for _, step := range steps {
		calls = append(calls, `{"name":"`+step.tool+`","arguments":`+step.arguments+`}`)
	}
	client := exec.Command("node", "testdata/mcp-client.cjs", "["+strings.Join(calls, ",")+"]",
		harness.BuildCLI(t), "mcp", "--vault", dir)
	client.Env = append(harness.NewHome(t, "").Env, "NODE_PATH="+harness.RepoPath("build", "pinned", "node_modules"))
	client.Stderr = os.Stderr
	out, err := client.Output()
	var actual struct {
		Tools []struct {
			Name        string
			Annotations struct{ ReadOnlyHint, DestructiveHint bool }
		}
		Results []struct {
			IsError           bool
			StructuredContent json.RawMessage
		}
	}
	if err != nil || json.Unmarshal(out, &actual) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	kinds := map[string]string{}
	kindByHints := map[[2]bool]string{
		{true, false}: "read-only", {false, false}: "additive", {false, true}: "destructive",
	}
	for _, tool := range actual.Tools {
		kinds[tool.Name] = kindByHints[[2]bool{tool.Annotations.ReadOnlyHint, tool.Annotations.DestructiveHint}]
	}
	if len(kinds) != len(tools.New(nil, tools.Options{}).All()) {
		t.Errorf("expected every tool but open_note, actual %v", kinds)
	}
	for i, step := range steps {
		result := actual.Results[i]
		if kinds[step.tool] != step.kind || result.IsError != (step.expected == "") ||
			!strings.Contains(string(result.StructuredContent), step.expected) {
			t.Errorf("%s %s %s: actual %s, error %v; expected %s",
				step.tool, kinds[step.tool], step.arguments, result.StructuredContent, result.IsError, step.expected)
		}
	}
	const expected = "## Steps\n- ask [[Lovelace]] and [[Nobody]]\n- then [[Bo]]\n"
	if actual := harness.ReadFile(t, dir, "Plan.md"); actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestMCPSkipsInvalidLinesAndRespondsBeforeExiting(t *testing.T) {
	dir := harness.CreateDir(t, map[string]string{"Plan.md": "the plan"})
	formatCall := func(id, tool, arguments string) string {
		return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call",` +
			`"params":{"name":"` + tool + `","arguments":` + arguments + `}}`
	}
	out := harness.NewHome(t, "").Run(t, strings.Join([]string{
		"\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize",` +
			`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`,
		"not JSON", "", `{"not":"a message"}`,
		formatCall("2", "create_note", `{"path":"Big","content":"`+strings.Repeat("x", 20<<20+1)+`"}`),
		formatCall("3", "no_such_tool", `{}`),
		formatCall("4", "search_notes", `{"query":"plan"}`),
	}, "\r\n"), "mcp", "--vault", dir)
	for _, expected := range []string{
		`"code":-32700`, `"code":-32600`, "limit of 20 MiB", "no_such_tool", `"path":"Plan.md"`,
	} {
		if !strings.Contains(out.Stdout, expected) || out.Code != 0 {
			t.Fatalf("no %s in %+v", expected, out)
		}
	}
}
