package commands_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// accessMarker is in the name, title, alias, tag, type and text of every restricted file.
const accessMarker = "zebra"

const (
	denyJournal = `{"permissions":{"deny":["Read(Journal/**)","Edit(Journal/**)"]}}`
	askJournal  = `{"permissions":{"ask":["Read(Journal/**)"]}}`
	journalText = "---\ntype: zebratype\naliases: [Diary]\n---\n# zebratitle\n## zebraheading\n" +
		"shared #zebratag [[Plan]] [[zebramissing]]\n"
)

// accessFixture is a fixture whose vault has a journal, and whose home has Claude Code settings.
type accessFixture struct{ fixture }

func newAccessFixture(t *testing.T, userSettings string) accessFixture {
	t.Parallel()
	f := accessFixture{newFixture(t, map[string]string{
		"Plan.md": "shared #work [[Diary]] [[Diary#Nothing]]\n", "Other.md": "other\n", "Work/Task.md": "task\n",
		"Journal/zebra day.md": journalText, "Journal/zebra.png": "png", "Journal/zebra bad.md": "---\na: [\n---\n",
		"Work/Journal/zebra nested.md": "shared zebra\n",
	})}
	harness.WriteFile(t, f.home.Dir, ".claude/settings.json", userSettings)
	return f
}

// callMCP returns the response of `sidenote mcp` to one tool call.
func (f accessFixture) callMCP(tool, arguments string) (text string, isError bool) {
	f.t.Helper()
	input := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
		`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" +
		fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool,
			arguments)
	output := f.home.Run(f.t, input+"\n", "mcp", "--vault", f.vault)
	var response struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	_, line, _ := strings.Cut(output.Stdout, "\n")
	if err := json.Unmarshal([]byte(line), &response); err != nil || len(response.Result.Content) == 0 {
		f.t.Fatalf("%s %s: %v in %+v", tool, arguments, err, output)
	}
	return response.Result.Content[0].Text, response.Result.IsError
}

// runSteps has the model reply with steps in one turn, and answers each approval with choice.
func (f accessFixture) runSteps(server *harness.Server, choice events.Choice, steps ...demo.Reply) harness.Turn {
	f.t.Helper()
	f.model.On("Proceed", steps...)
	return server.RunTurn("Proceed", choice)
}

// assertStatuses compares the status of each call, prefixed with ? if it had an approval.
func (f accessFixture) assertStatuses(turn harness.Turn, expected string) {
	f.t.Helper()
	var statuses []string
	for _, done := range harness.FilterEvents[events.ToolDone](turn) {
		status := string(done.Status)
		if slices.ContainsFunc(harness.FilterEvents[events.Ask](turn), func(ask events.Ask) bool {
			return ask.Call == done.ID
		}) {
			status = "?" + status
		}
		statuses = append(statuses, status)
	}
	if actual := strings.Join(statuses, " "); actual != expected {
		f.t.Fatalf("statuses = %q, expected %q:\n%s", actual, expected, turn)
	}
}

func (f accessFixture) assertSent(text string, expected bool) {
	f.t.Helper()
	actual := slices.ContainsFunc(f.model.Requests(), func(r demo.Request) bool {
		return strings.Contains(r.Body, text)
	})
	if actual != expected {
		f.t.Errorf("%q reached the model: %t, expected %t", text, actual, expected)
	}
}

func (f accessFixture) createSymlink(target, name string) {
	f.t.Helper()
	if err := os.Symlink(target, name); err != nil {
		f.t.Skip(err)
	}
}

func TestMCPRevealsAndChangesNothingUnderARule(t *testing.T) {
	for name, configure := range map[string]func(f accessFixture){
		"user deny": func(f accessFixture) { harness.WriteFile(f.t, f.home.Dir, ".claude/settings.json", denyJournal) },
		"user ask with a BOM": func(f accessFixture) {
			harness.WriteFile(f.t, f.home.Dir, ".claude/settings.json", "\ufeff"+askJournal)
		},
		"untrusted vault": func(f accessFixture) {
			harness.WriteFile(f.t, f.vault, ".claude/settings.local.json", denyJournal)
		},
		"home path through a symlink": func(f accessFixture) {
			f.createSymlink(f.vault, filepath.Join(f.home.Dir, "Notes"))
			harness.WriteFile(f.t, f.home.Dir, ".claude/settings.json",
				`{"permissions":{"deny":[7,"Read(~/Notes/**/JOURNAL)"]}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newAccessFixture(t, "{}")
			configure(f)
			f.createSymlink("Journal/zebra day.md", filepath.Join(f.vault, "Shortcut.md"))
			for _, c := range []struct {
				tool, arguments, expected string
				isError                   bool
			}{
				{"search_notes", `{"query":"shared"}`, `"total":1,`, false},
				{"search_notes", `{"query":"Shortcut"}`, `"snippet":""`, false},
				{"get_vault_context", `{}`, `"notes":4,"attachments":0,"folders":[{"path":"Work","notes":1}]`, false},
				{"get_links", `{"path":"Plan"}`, `"outgoing":[{"target":"Diary"}],"backlinks":[]`, false},
				{"find_broken_links", `{}`, `[{"path":"Plan.md","target":"Diary","reason":"file"}]`, false},
				{"find_broken_links", `{"path":"Journal"}`, "Read(", true},
				{"get_note", `{"path":"Journal/zebra day.md"}`, "Read(", true},
				{"get_note", `{"path":"Journal/absent.md"}`, "Read(", true},
				{"get_note", `{"path":"Shortcut.md"}`, "Read(", true},
				{"get_note", `{"path":"Diary"}`, "there is no note", true},
				{"get_note", `{"path":"day"}`, "there is no note", true},
				{"append_to_note", `{"path":"day","text":"x"}`, "there is no note", true},
				{"append_to_note", `{"path":"Diary","text":"x","heading":"Absent"}`, "there is no note", true},
				{"append_to_note", `{"path":"Work/../Journal/zebra day","text":"x"}`, "Read(", true},
				{"set_properties", `{"path":"Shortcut","set":{"a":1}}`, "Read(", true},
				{"create_note", `{"path":"journal/zebra day","content":"x"}`, "Read(", true},
				{"move_note", `{"from":"Other","to":"Journal"}`, "Read(", true},
				{"move_note", `{"from":"Journal","to":"Open"}`, "Read(", true},
				{"move_note", `{"from":"Work","to":"Open"}`, "nothing was changed", true},
				{"move_note", `{"from":"Plan","to":"Renamed"}`, "nothing was changed", true},
				{"trash_note", `{"path":"Work"}`, "nothing was changed", true},
				{"move_note", `{"from":"Other","to":"Work/Another"}`, `"updated":[]`, false},
			} {
				text, isError := f.callMCP(c.tool, c.arguments)
				if isError != c.isError || !strings.Contains(text, c.expected) || strings.Contains(text, accessMarker) {
					t.Errorf("%s %s = %s, expected %s", c.tool, c.arguments, text, c.expected)
				}
			}
			if text := harness.ReadFile(t, f.vault, "Journal/zebra day.md"); text != journalText {
				t.Errorf("the journal was changed to %q", text)
			}
			output := f.home.MustRun(t, f.vault, "search", "zebratitle")
			if !strings.Contains(output.Stdout, "Journal/") {
				t.Errorf("the user's own search is filtered: %+v", output)
			}
		})
	}
}

func TestMCPAppliesEditRulesAndToolRules(t *testing.T) {
	f := newAccessFixture(t, `{"permissions":{"deny":["Edit(Journal/**)","Edit(.env)","mcp__vault__trash_note"]}}`)
	harness.WriteFile(t, f.vault, "Code/.env", "key")
	for _, c := range [][3]string{
		{"get_note", `{"path":"Diary"}`, "zebratitle"},
		{"append_to_note", `{"path":"Diary","text":"x"}`, "Edit(Journal/**)"},
		{"move_note", `{"from":"Code","to":"Moved"}`, "Edit(.env)"},
		{"trash_note", `{"path":"Other"}`, "mcp__vault__trash_note"},
	} {
		if text, _ := f.callMCP(c[0], c[1]); !strings.Contains(text, c[2]) {
			t.Errorf("%s %s = %s, expected %s", c[0], c[1], text, c[2])
		}
	}
	harness.WriteFile(t, f.home.Dir, ".claude/settings.json", `{"permissions":{"deny":["Read(Journal/**)",]}}`)
	text, isError := f.callMCP("get_note", `{"path":"Diary"}`)
	if !isError || !strings.Contains(text, "settings.json") {
		t.Errorf("with malformed rules, get_note = %s", text)
	}
}

func TestSearchesSkipHiddenEntries(t *testing.T) {
	f := newAccessFixture(t, "{}")
	for _, name := range []string{".env", ".obsidian/plugins/x/data.json", ".trash/Old.md", "Work/.cache/a.md"} {
		harness.WriteFile(t, f.vault, name, "task swordfish\n")
	}
	server := f.home.Serve(t, f.vault)
	callGrep := func(pairs ...any) demo.Reply {
		return harness.CallTool("Grep", append([]any{"pattern", "task", "output_mode", "content"}, pairs...)...)
	}
	turn := f.runSteps(server, events.Deny, callGrep(), callGrep("glob", ".env"), callGrep("glob", "**/*"),
		callGrep("path", "Work"),
		harness.CallTool("Glob", "pattern", "**/*"), callGrep("path", ".obsidian"),
		harness.CallTool("Read", "file_path", ".env"))
	f.assertStatuses(turn, "ok ok ok ok ok ?denied ?denied")
	f.assertSent("Task.md", true)
	f.assertSent("swordfish", false)
	f.assertSent("data.json", false)

	turn = f.runSteps(server, events.Allow, harness.CallTool("Read", "file_path", ".env"),
		callGrep("path", ".obsidian"),
		callGrep())
	f.assertStatuses(turn, "?ok ?ok ok")
	for i, done := range harness.FilterEvents[events.ToolDone](turn) {
		if approved := i < 2; strings.Contains(done.Output, "swordfish") != approved {
			t.Errorf("call %d (approved: %t) returned %q", i, approved, done.Output)
		}
	}
}

func TestAgentObeysTheDenyRulesOfAnUntrustedVault(t *testing.T) {
	f := newAccessFixture(t, "{}")
	harness.WriteFile(t, f.vault, ".claude/settings.json",
		`{"permissions":{"deny":["Read(/**/Journal)","Bash(touch *)"]}}`)
	harness.WriteFile(t, f.vault, "CLAUDE.md", `@Journal/zebra\ day.md`)
	turn := f.runSteps(f.home.Serve(t, f.vault, "--mode", "edit"), events.Allow,
		harness.CallTool("Grep", "pattern", "shared", "output_mode", "content"),
		harness.CallTool("Glob", "pattern", "**/*"),
		harness.CallTool("Read", "file_path", "Journal/zebra day.md"),
		harness.CallTool("Write", "file_path", "Journal/New.md", "content", "x"),
		harness.CallTool("mcp__vault__search_notes", "query", "shared"),
		harness.CallTool("mcp__vault__get_note", "path", "Journal/zebra day"),
		harness.CallTool("mcp__vault__move_note", "from", "Plan", "to", "Renamed"),
		harness.CallTool("Bash", "command", "touch Made.md"))
	f.assertStatuses(turn, "ok ok denied denied ok denied denied ?error")
	f.assertSent("zebratitle", false)
	f.assertSent("zebra nested", false)
	if harness.FileExists(f.vault, "Made.md") || harness.FileExists(f.vault, "Journal/New.md") {
		t.Error("a denied call ran")
	}
}

func TestAnAskRuleAsksInEveryMode(t *testing.T) {
	f := newAccessFixture(t, askJournal)
	server := f.home.Serve(t, f.vault, "--mode", "edit", "--allow", "get_note", "--allow", "append_to_note")
	steps := []demo.Reply{
		harness.CallTool("Grep", "pattern", "shared", "output_mode", "content"),
		harness.CallTool("mcp__vault__search_notes", "query", "shared"),
		harness.CallTool("mcp__vault__append_to_note", "path", "Diary", "text", "x", "heading", "Absent"),
		harness.CallTool("mcp__vault__get_note", "path", "Diary"),
		harness.CallTool("Read", "file_path", "Work/Journal/../Journal/x.md"),
		harness.CallTool("mcp__vault__append_to_note", "path", "Diary", "text", "added"),
		harness.CallTool("mcp__vault__move_note", "from", "Plan", "to", "Renamed"),
	}
	harness.WriteFile(t, f.vault, "Work/Journal/x.md", "zebra\n")
	turn := f.runSteps(server, events.Deny, steps...)
	f.assertStatuses(turn, "ok ok denied ?denied ?denied ?denied ?denied")
	f.assertSent(accessMarker, false)
	for _, ask := range harness.FilterEvents[events.Ask](turn) {
		if ask.CanAllowAlways || !strings.Contains(ask.Warning, "Read(Journal/**)") {
			t.Errorf("the approval does not name the rule: %+v", ask)
		}
	}

	f.assertStatuses(f.runSteps(server, events.Allow, steps...), "ok ok denied ?ok ?ok ?ok ?ok")
	f.assertSent("zebratitle", true)
	if text := harness.ReadFile(t, f.vault, "Journal/zebra day.md"); !strings.Contains(text, "[[Renamed]]") ||
		!strings.Contains(text, "added") {
		t.Errorf("the approved calls left %q", text)
	}
}

// The CLI enforces the user's rules on its own Read, which makes it the reference for our matching.
func TestRulesMatchAsInTheCLI(t *testing.T) {
	f := newAccessFixture(t, `{"permissions":{"deny":["Read(./a/**)","Read(b/c/**)","Read(*.key.md)","Read(d/*)",`+
		`"Read(!d/open.md)","Read(!a/open.md)","Read(/e/**)","Read(É f/)","Read(g/**/x?.md)","Write(h/**)"]}}`)
	paths := []string{
		"a/n.md", "z/a/n.md", "a/open.md", "b/c/n.md", "z/b/c/n.md", "z/s.key.md", "d/n.md", "d/open.md", "z/d/n.md",
		"e/n.md", "é F/n.md", "g/x1.md", "g/y/z/x2.md", "g/x12.md", "h/n.md", "aa/n.md",
	}
	var steps []demo.Reply
	for _, path := range paths {
		harness.WriteFile(t, f.vault, path, "text\n")
		steps = append(steps, harness.CallTool("Read", "file_path", path))
	}
	results := harness.FilterEvents[events.ToolDone](f.runSteps(f.home.Serve(t, f.vault), events.Deny, steps...))
	for i, path := range paths {
		_, deniedByUs := f.callMCP("get_note", fmt.Sprintf(`{"path":%q}`, path))
		if deniedByCLI := results[i].Status == events.ToolError; deniedByUs != deniedByCLI {
			t.Errorf("%s: denied by get_note %t, by the CLI %t", path, deniedByUs, deniedByCLI)
		}
	}
}

func TestChatToolsObeyTheRules(t *testing.T) {
	f := newAccessFixture(t, denyJournal)
	f.model.On("Proceed", harness.CallTool("search_notes", "query", "shared"),
		harness.CallTool("get_note", "path", "Diary"),
		harness.CallTool("append_to_note", "path", "Diary", "text", "x"))
	output := f.home.MustRun(t, f.vault, "chat", "--json", "--model", "anthropic:sonnet", "--tools", "--mode", "edit",
		"Proceed")
	f.assertStatuses(output.ParseEvents(t), "ok error error")
	f.assertSent("Plan.md", true)
	f.assertSent(accessMarker, false)
}

func TestChatRefusesARestrictedAttachment(t *testing.T) {
	f := newAccessFixture(t, denyJournal)
	for _, path := range []string{"Journal/zebra day.md", filepath.Join(f.vault, "Journal", "zebra day.md")} {
		output := f.home.Run(t, "", "chat", "--vault", f.vault, "--model", "anthropic:sonnet", "--attach", path,
			"Hello")
		if output.Code == 0 || !strings.Contains(output.Stderr, "Read(Journal/**)") {
			t.Errorf("--attach %s: %+v", path, output)
		}
	}
	f.assertSent(accessMarker, false)
}
