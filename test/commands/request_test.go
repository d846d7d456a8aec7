package commands_test

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// cacheMarkerPattern matches the breakpoint that moves to the end of each request. It is not part of the cache's key.
var cacheMarkerPattern = regexp.MustCompile(`,"cache_control":\{[^{}]*\}`)

// loneTextPattern matches the long form of a message's only text, which the CLI uses where it puts a breakpoint.
var loneTextPattern = regexp.MustCompile(`"content":\[\{"type":"text","text":("(?:[^"\\]|\\.)*")\}\]`)

// listCachedParts returns the JSON of a request's loaded tools, its system prompt and its messages, in the order in
// which the API caches them.
func listCachedParts(t *testing.T, request demo.Request) (parts []string) {
	var body struct{ Tools, System, Messages []json.RawMessage }
	harness.Must(t, json.Unmarshal([]byte(cacheMarkerPattern.ReplaceAllString(request.Body, "")), &body))
	for _, part := range slices.Concat(body.Tools, body.System, body.Messages) {
		if !strings.Contains(string(part), `"defer_loading":true`) {
			parts = append(parts, loneTextPattern.ReplaceAllString(string(part), `"content":$1`))
		}
	}
	return parts
}

func TestFirstRequestIsSmallerThanTheBareCLIs(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"Plan.md": "Text.\n"})
	bare := exec.Command(harness.ClaudePath(), "--print", "Hello")
	bare.Env = f.home.Env
	bare.Dir = f.vault
	harness.Must(t, bare.Run())
	baseline := len(f.model.LastRequest().Body)
	f.home.MustRun(t, f.vault, "run", "Hello")
	if actual := len(f.model.LastRequest().Body); actual > baseline*85/100 {
		t.Errorf("the request has %d bytes, over 0.85 of the bare CLI's %d; defer a tool", actual, baseline)
	}
}

func TestEachRequestStartsWithThePreviousOne(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"Plan.md": "Ship in May.\n", "Ideas.md": "None.\n"})
	f.model.On("Edit", harness.CallTool("mcp__vault__get_notes", "paths", []string{"Plan", "Ideas"}),
		harness.CallTool("Write", "file_path", "Ideas.md", "content", "Some.\n"))
	f.model.On("Rename", harness.CallTool("ToolSearch", "query", "select:mcp__vault__move_note"))
	f.model.On("Tool loaded", harness.CallTool("mcp__vault__move_note", "from", "Plan", "to", "Launch"))
	server := f.home.Serve(t, f.vault, "--mode", "edit")
	var id string
	for _, prompt := range []string{"Hello", "Edit", "Rename", "Thanks"} {
		turn := server.RunTurn(prompt, events.Deny)
		assertEqual(t, 0, len(harness.FilterEvents[events.Ask](turn)))
		id = turn[0].Conversation
	}
	server.Close()
	f.home.MustRun(t, f.vault, "run", "--conversation", id, "After a restart")
	assertEqual(t, "Ship in May.\n", harness.ReadFile(t, f.vault, "Launch.md"))
	assertEqual(t, "Some.\n", harness.ReadFile(t, f.vault, "Ideas.md"))

	offersMove := func(request demo.Request) bool {
		return slices.Contains(request.Tools, struct{ Name string }{"mcp__vault__move_note"})
	}
	assertEqual(t, false, offersMove(f.model.Requests()[0]))
	assertEqual(t, true, offersMove(f.model.LastRequest()))
	var previous []string
	for _, request := range f.model.Requests() {
		parts := listCachedParts(t, request)
		assertEqual(t, strings.Join(previous, "\n"), strings.Join(parts[:len(previous)], "\n"))
		previous = parts
	}
}

func TestSearchPassagesCommand(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"Plan.md": "## Prices\n\nA seat costs $12.\nIt may rise.\n"})
	assertEqual(t, "Plan.md:3: Prices\n    A seat costs $12.\n    It may rise.\n\n",
		f.home.MustRun(t, f.vault, "search", "--passages", "what", "do", "seats", "cost?").Stdout)
	assertEqual(t, `{"hits":[]}`+"\n", f.home.MustRun(t, f.vault, "search", "--passages", "--json", "zebra").Stdout)
	assertEqual(t, 2, f.home.Run(t, "", "search", "--vault", f.vault, "--passages", " ").Code)
}
