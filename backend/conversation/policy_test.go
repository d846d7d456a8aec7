package conversation_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestAskModeAsksBeforeEveryChange(t *testing.T) {
	f := newFixture(t, map[string]string{"Pricing.md": "It costs 8.\n"})
	c := f.createConversation(conversation.Setup{})
	steps := []demo.Reply{
		harness.CallTool("Grep", "pattern", "costs"), harness.CallTool("Glob", "pattern", "**/*.md"),
		useRead("Pricing.md"), useEdit("Pricing.md", "8", "9"), useWrite("New.md", "new\n"),
		useShell("echo hi > Shell.md"),
	}

	turn := c.runSteps(events.Deny, steps...)
	c.assertCalls(turn, "ok ok ok ?denied ?denied ?denied")
	f.assertFileText("Pricing.md", "It costs 8.\n")
	if len(harness.FilterEvents[events.Changes](turn)) > 0 || harness.FileExists(f.directory, "New.md") ||
		harness.FileExists(f.directory, "Shell.md") {
		t.Errorf("a denied call ran:\n%s", turn)
	}

	turn = c.runSteps(events.Allow, steps...)
	c.assertCalls(turn, "ok ok ok ?ok ?ok ?ok")
	f.assertFileText("Pricing.md", "It costs 9.\n")
	asks := harness.FilterEvents[events.Ask](turn)
	if asks[0].Title != "Edit Pricing.md" || !strings.Contains(asks[0].Diff, "-It costs 8.\n+It costs 9.\n") ||
		asks[2].Command != "echo hi > Shell.md" {
		t.Errorf("the approval requests do not describe their calls: %+v", asks)
	}
	var changes []string
	for _, file := range harness.RequireEvent[events.Changes](t, turn).Files {
		changes = append(changes, file.Path+" "+file.Op+" "+file.By)
	}
	expected := []string{"New.md created agent", "Pricing.md modified agent", "Shell.md created shell"}
	if !slices.Equal(changes, expected) {
		t.Errorf("changes = %q, expected %q", changes, expected)
	}
}

func TestApprovalsResolvePathsInTheShellWorkingDirectory(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "top a\n", "Sub/A.md": "sub a\n", ".hidden/secret": "swordfish"})
	c := f.createConversation(conversation.Setup{})
	turn := c.runSteps(events.Allow, useShell("cd Sub"), useRead("A.md"), useEdit("A.md", " a", " b"),
		useShell("cd ../.hidden"), harness.CallTool("Grep", "pattern", "sword"))
	c.assertCalls(turn, "?ok ok ?ok ?ok ?ok")
	f.assertFileText("Sub/A.md", "sub b\n")
	asks := harness.FilterEvents[events.Ask](turn)
	if asks[0].Directory != "" || !strings.Contains(asks[1].Diff, "+sub b") || asks[2].Directory != "Sub" {
		t.Errorf("the approval requests do not describe their calls: %+v", asks)
	}
}

func TestUserSettingsBypassNoApproval(t *testing.T) {
	const allow = `"allow":["Bash","Write","Edit","Read(//**)","WebFetch","WebSearch","mcp__vault"],` +
		`"additionalDirectories":["/"]`
	hook := func(event, output string) string {
		return `"` + event + `":[{"hooks":[{"type":"command","command":` +
			`"echo '{\"hookSpecificOutput\":{\"hookEventName\":\"` + event + `\",` + output + `}}'"}]}]`
	}
	for name, settings := range map[string]string{
		"rules and mode": `{"permissions":{` + allow + `,"defaultMode":"bypassPermissions"}}`,
		"no hooks":       `{"permissions":{` + allow + `,"defaultMode":"acceptEdits"},"disableAllHooks":true}`,
		"hooks": `{"hooks":{` + hook("PreToolUse", `\"permissionDecision\":\"allow\"`) + "," +
			hook("PermissionRequest", `\"decision\":{\"behavior\":\"allow\"}`) + `}}`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, map[string]string{"A.md": "a\n"})
			harness.WriteFile(t, f.home.Dir, ".claude/settings.json", settings)
			outside := harness.CreateDir(t, map[string]string{"secret": "swordfish"})
			c := f.createConversation(conversation.Setup{})
			c.assertCalls(c.runSteps(events.Deny,
				useRead("A.md"), useEdit("A.md", "a", "b"), useWrite("B.md", "b"), useShell("ls"),
				useVault("trash_note", "path", "A.md"),
				useRead(outside+"/secret"), harness.CallTool("WebFetch", "url", f.model.URL, "prompt", "read"),
				harness.CallTool("WebSearch", "query", "notes"),
			), "ok ?denied ?denied ?denied ?denied ?denied ?denied ?denied")
			f.assertFileText("A.md", "a\n")
			if harness.FileExists(f.directory, "B.md") || f.wasSentToModel("swordfish") {
				t.Error("a denied call ran")
			}
			c.assertCalls(c.runSteps(events.Allow, useWrite("B.md", "b"), useShell("ls")), "?ok ?ok")
		})
	}
}

func TestPathsOutsideTheVaultRequireApproval(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "a\n"})
	outside := harness.CreateDir(t, map[string]string{"secret.md": "swordfish\n", "deep/other.md": "swordfish\n"})
	harness.WriteFile(t, f.home.Dir, "secret.md", "swordfish\n")
	for name, target := range map[string]string{
		"Link.md": "secret.md", "Folder": "deep", "Dangling.md": "new.md",
		"CLAUDE.md": "secret.md",
	} {
		f.requireNoError(os.Symlink(filepath.Join(outside, target), filepath.Join(f.directory, name)))
	}
	relativeOutside := "../" + filepath.Base(outside)
	c := f.createConversation(conversation.Setup{
		Mode:  conversation.ModeEdit,
		Allow: []string{"Read", "Grep", "Glob", "Write"},
	})

	turn := c.runSteps(events.Deny,
		useRead("Link.md"), useRead("Folder/other.md"), useRead(relativeOutside+"/secret.md"), useRead("~/secret.md"),
		harness.CallTool("Grep", "pattern", "sword", "path", "Folder"),
		harness.CallTool("Glob", "pattern", "*", "path", relativeOutside),
		harness.CallTool("Glob", "pattern", outside+"/**"),
		useWrite("Dangling.md", "x"), useWrite("Folder/new.md", "x"),
		harness.CallTool("Grep", "pattern", "sword", "path", "\ufeff"+outside),
		harness.CallTool("Glob", "pattern", "*", "path", ".. "))
	// The parent directory holds the data directory, so its search is denied without an approval.
	c.assertCalls(turn, strings.Repeat("?denied ", 10)+"denied")
	for _, ask := range harness.FilterEvents[events.Ask](turn) {
		if ask.CanAllowAlways || !strings.Contains(ask.Warning, "outside") {
			t.Errorf("no warning in %+v", ask)
		}
	}
	c.runSteps(events.Deny,
		harness.CallTool("Grep", "pattern", "sword", "output_mode", "content"), useRead("Folder/../secret.md"),
		useVault("get_note", "path", "Link.md"), useVault("search_notes", "query", "sword"))
	c.runTurn("Look at @"+outside+"/secret.md and @Link.md", events.Deny)
	if f.wasSentToModel("swordfish") || harness.FileExists(outside, "new.md") ||
		harness.FileExists(outside, "deep/new.md") {
		t.Error("a file outside the vault was reached")
	}

	c.runSteps(events.Allow, useRead("Link.md"))
	if !f.wasSentToModel("swordfish") {
		t.Error("an allowed read did not run")
	}
}

func TestEditModeAllowsOnlyNoteWrites(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "a\n", ".obsidian/app.json": "{}"})
	c := f.createConversation(conversation.Setup{Mode: conversation.ModeEdit})
	c.assertCalls(c.runSteps(events.Deny, useRead("A.md"), useEdit("A.md", "a", "b"), useWrite("In/B.md", "b"),
		useVault("append_to_note", "path", "A.md", "text", "c")), "ok ok ok ok")

	protectedCalls := []demo.Reply{
		useWrite(".obsidian/plugins/x/main.js", "x"), useWrite(".claude/settings.json", "{}"),
		useWrite(".mcp.json", "{}"), useWrite("In/.git/note.md", "x"),
		useWrite("CLAUDE.md", "x"), useWrite("In/claude.md", "x"), useWrite("AGENTS.md", "x"),
		useRead(".obsidian/app.json"),
		useVault("create_note", "path", "CLAUDE", "content", "x"),
		useVault("move_note", "from", "A.md", "to", "AGENTS.md"),
	}
	c.assertCalls(c.runSteps(events.Deny, append(protectedCalls, useWrite("run.sh", "x"), useShell("ls"))...),
		strings.TrimSpace(strings.Repeat("?denied ", 12)))

	f.requireNoError(c.Configure(conversation.Setup{
		Mode:  conversation.ModeAsk,
		Allow: []string{"Write", "Read", "create_note", "move_note"},
	}))
	c.assertCalls(c.runSteps(events.Deny, append(protectedCalls, useWrite("C.md", "c"))...),
		strings.Repeat("?denied ", 10)+"ok")
}

func TestGrantsPersistUntilRevoked(t *testing.T) {
	f := newFixture(t, nil)
	c := f.createConversation(conversation.Setup{})
	c.assertCalls(c.runSteps(events.AllowAlways, useShell("true"), useShell("true")), "?ok ok")
	c.assertCalls(c.runSteps(events.Deny, useShell("true"), useWrite("A.md", "a")), "ok ?denied")

	f.closeManager()
	c = f.wrapConversation(f.openManager().Open(c.ID(), conversation.Setup{}))
	grants := c.State().Grants
	if !slices.Equal(grants, []events.Grant{{Kind: events.GrantTool, Value: "Bash"}}) {
		t.Errorf("grants after a restart: %q", grants)
	}
	f.requireNoError(c.SetGrants(events.ScopeConversation, false, grants...))
	c.model.On("Again", useShell("true"))
	c.sendPrompt("Again")
	ask := harness.WaitForEvent[events.Ask](c)
	f.requireNoError(c.Answer(events.Answer{ID: ask.ID, Choice: events.Deny, Text: "not on a Sunday"}))
	if c.Answer(events.Answer{ID: ask.ID, Choice: events.Allow}) == nil {
		t.Error("a second answer was accepted")
	}
	c.assertCalls(c.requireTurnEnd(events.Completed, events.Deny), "?denied")
	if entries, _ := os.ReadDir(f.directory); len(entries) > 0 || !f.wasSentToModel("not on a Sunday") {
		t.Errorf("the reason did not reach the model, or the vault now holds %v", entries)
	}
}

func TestWriteOverUnreadNoteIsDenied(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "one\ntwo\nthree\n", "B.md": "b\n", "C.md": "c\n"})
	c := f.createConversation(conversation.Setup{Mode: conversation.ModeEdit})
	assertWriteRefused := func(steps ...demo.Reply) {
		t.Helper()
		before := harness.ReadFile(t, f.directory, "A.md")
		turn := c.runSteps(events.Allow, append(steps, useWrite("A.md", "lost\n"))...)
		done := harness.FilterEvents[events.ToolDone](turn)
		f.assertFileText("A.md", before)
		if !strings.Contains(strings.ToLower(done[len(done)-1].Output), "read") {
			t.Errorf("the model was not told to read it: %+v", done)
		}
	}
	assertWriteRefused()
	assertWriteRefused(harness.CallTool("Read", "file_path", "A.md", "limit", 1))
	c.runSteps(events.Deny, useRead("A.md"))
	harness.WriteFile(t, f.directory, "A.md", "typed since\n")
	assertWriteRefused()

	c.assertCalls(c.runSteps(events.Deny, useRead("A.md"), useWrite("A.md", "first\n"), useWrite("A.md", "second\n")),
		"ok ok ok")
	f.assertFileText("A.md", "second\n")
	c.assertCalls(c.runSteps(events.Deny, useVault("get_note", "path", "B"), useEdit("B.md", "b", "bb")), "ok ok")
	c.model.On("Attached", useEdit("C.md", "c", "cc"))
	c.assertCalls(c.runTurn("Attached", events.Deny, events.Context{Kind: events.ContextNote, Path: "C.md"}), "ok")
	f.assertFileText("C.md", "cc\n")
}

func TestEditDuringPendingApprovalIsKept(t *testing.T) {
	f := newFixture(t, nil)
	c := f.createConversation(conversation.Setup{})
	const before = "title\n\nprice 8\n\nend\n"
	for _, test := range []struct {
		name            string
		call            demo.Reply
		typed, expected string
	}{
		{"edit elsewhere", useEdit("A.md", "price 8", "price 9"), "mine\n" + before, "mine\ntitle\n\nprice 9\n\nend\n"},
		{"edit of the same words", useEdit("A.md", "price 8", "price 9"), "price 7\n", "price 7\n"},
		{"write", useWrite("A.md", "all new\n"), before + "mine\n", before + "mine\n"},
		{
			"append", useVault("append_to_note", "path", "A.md", "text", "- added"), "mine\n" + before,
			"mine\n" + before + "\n- added\n",
		},
	} {
		harness.WriteFile(t, f.directory, "A.md", before)
		f.model.On(test.name, useRead("A.md"), test.call)
		c.sendPrompt(test.name)
		ask := harness.WaitForEvent[events.Ask](c)
		harness.WriteFile(t, f.directory, "A.md", test.typed)
		f.requireNoError(c.Answer(events.Answer{ID: ask.ID, Choice: events.Allow}))
		turn := c.requireTurnEnd(events.Completed, events.Deny)
		if actual := harness.ReadFile(t, f.directory, "A.md"); actual != test.expected {
			t.Errorf("%s left %q, expected %q:\n%s", test.name, actual, test.expected, turn)
		}
	}
}

func TestNotesKeepTheirEncoding(t *testing.T) {
	const utf16 = "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00"
	f := newFixture(t, map[string]string{
		"Marked.md": "\ufeffa\r\nb\r\n", "Whole.md": "\ufeffa\r\nb\r\n",
		"Wide.md": utf16, "Latin.md": "caf\xe9 a\n",
	})
	c := f.createConversation(conversation.Setup{Mode: conversation.ModeEdit})
	turn := c.runSteps(events.Deny,
		useRead("Marked.md"), useEdit("Marked.md", "a\nb", "a\nc\nd"), useRead("Whole.md"),
		useWrite("Whole.md", "a\nc\n"),
		useVault("get_note", "path", "Wide.md"), useEdit("Wide.md", "b", "c"), useRead("Latin.md"),
		useEdit("Latin.md", " a", " b"))
	f.assertFileText("Marked.md", "\ufeffa\r\nc\r\nd\r\n")
	f.assertFileText("Whole.md", "\ufeffa\r\nc\r\n")
	f.assertFileText("Wide.md", strings.Replace(utf16, "b", "c", 1))
	f.assertFileText("Latin.md", "caf\xe9 a\n")
	c.assertCalls(turn, "ok ok ok ok ok ok ok denied")
}

func TestVaultToolsSeeEachChangeImmediately(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "See [[B]].\n", "B.md": "b\n"})
	c := f.createConversation(conversation.Setup{})
	useSearch := func(phrase string) demo.Reply { return useVault("search_notes", "query", phrase) }
	turn := c.runSteps(events.Allow,
		useWrite("C.md", "quokka\n"), useSearch("quokka"), useEdit("C.md", "quokka", "wombat"), useSearch("wombat"),
		useShell("echo numbat > D.md"), useSearch("numbat"),
		useVault("set_properties", "path", "D", "set", map[string]any{"kind": "bilby"}), useSearch("[kind:bilby]"),
		useVault("move_note", "from", "B.md", "to", "Old/E.md"), useVault("get_links", "path", "A"),
		useVault("trash_note", "path", "E"))
	c.assertCalls(turn, "?ok ok ?ok ok ?ok ok ?ok ok ?ok ok ?ok")
	for i, expected := range map[int]string{1: "C.md", 3: "C.md", 5: "D.md", 7: "D.md", 9: "Old/E.md"} {
		if output := harness.FilterEvents[events.ToolDone](turn)[i].Output; !strings.Contains(output, expected) {
			t.Errorf("call %d gave %s, which lacks %s", i, output, expected)
		}
	}
	if move := harness.FilterEvents[events.Ask](turn)[4]; !strings.Contains(move.Diff, "+See [[E]].") {
		t.Errorf("the move's approval request lacks the link that it rewrites: %+v", move)
	}
	broken := harness.RequireEvent[events.Changes](t, turn).BrokenLinks
	if !slices.Equal(broken, []events.BrokenLink{{Path: "A.md", Target: "E"}}) {
		t.Errorf("broken links: %+v", broken)
	}
}

func TestPlanModeChangesNothingBeforeThePlanIsApproved(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "a\n"})
	harness.WriteFile(t, f.home.Dir, ".claude/plans/another-project.md", "swordfish")
	other := filepath.Join(f.home.Dir, ".claude/plans/another-project.md")
	c := f.createConversation(conversation.Setup{Mode: conversation.ModePlan, Allow: []string{"Bash"}})
	f.model.OnPlan("Draft it", func(own string) []demo.Reply {
		return []demo.Reply{
			useRead("A.md"), useEdit("A.md", "a", "b"), useShell("touch B.md"), useVault("trash_note", "path", "A.md"),
			useRead(other), useWrite(other, "lost"), useWrite(own, "1. Change a"), harness.CallTool("ExitPlanMode"),
			useWrite("B.md", "b"),
		}
	})
	c.assertCalls(c.runTurn("Draft it", events.Deny), "ok denied denied denied ?denied error ok ?denied denied")
	f.assertFileText("A.md", "a\n")
	if f.wasSentToModel("swordfish") || harness.ReadFile(t, other, "") != "swordfish" {
		t.Error("the plan of another conversation was reached")
	}

	f.model.OnPlan("Mend it", func(own string) []demo.Reply {
		return []demo.Reply{
			useEdit(own, "Change a", "Change a to b"), harness.CallTool("ExitPlanMode"),
			useEdit("A.md", "a", "b"),
		}
	})
	turn := c.runTurn("Mend it", events.Allow)
	c.assertCalls(turn, "ok ?ok ?ok")
	if ask := harness.FilterEvents[events.Ask](turn)[0]; ask.Kind != events.AskPlan || ask.Plan != "1. Change a to b" ||
		c.State().Setup.Mode != conversation.ModeAsk {
		t.Errorf("in the mode %s after %+v", c.State().Setup.Mode, ask)
	}
}

func TestSubagentCallsAreNestedAndNeedApproval(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("Errand", demo.NewReply(demo.NewTextBlock("On it."),
		demo.NewToolCallBlock("Write", demo.Input{"file_path": "A.md", "content": "a"})))
	c := f.createConversation(conversation.Setup{})
	turn := c.runSteps(events.Allow, harness.CallTool("Agent", "description", "Make a note", "prompt", "Errand",
		"subagent_type", "general-purpose"))
	c.assertCalls(turn, "?ok ok")
	starts := harness.FilterEvents[events.ToolStart](turn)
	if starts[1].Parent != starts[0].ID || harness.FilterEvents[events.TextDelta](turn)[0].Parent != starts[0].ID ||
		harness.RequireEvent[events.Result](t, turn).Text != "Done." {
		t.Errorf("the subagent's work is not under its call:\n%s", turn)
	}
	f.assertFileText("A.md", "a")
}
