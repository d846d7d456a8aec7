package commands_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestInstructionImportsAreExpandedInsideTheVault(t *testing.T) {
	f := newAccessFixture(t, "{}")
	outside := filepath.Join(harness.CreateDir(t, map[string]string{"Secret.md": "swordfish"}), "Secret.md")
	f.createSymlink(outside, filepath.Join(f.vault, "Link.md"))
	for name, text := range map[string]string{
		"CLAUDE.md": "\ufeff@AGENTS.md\r\n",
		"AGENTS.md": "first-hop @CLAUDE.md, see @Rules/House\\ style.md#Tone and @Link.md @.env @" + outside +
			" @../" + filepath.Base(filepath.Dir(outside)) + "/Secret.md a@Code.md ` @Code.md `\n" +
			"```\n@Code.md\n```\n<!-- @Code.md -->\n",
		"Rules/House style.md": "second-hop @Three.md.", "Rules/Three.md": "third-hop @./Four.md",
		"Rules/Four.md": "fourth-hop @Five.md", "Rules/Five.md": "swordfish", "Code.md": "swordfish",
		".env": "swordfish",
	} {
		harness.WriteFile(t, f.vault, name, text)
	}
	f.home.MustRun(t, f.vault, "run", "Hello")
	for _, text := range []string{"first-hop", "second-hop", "third-hop", "fourth-hop"} {
		if count := strings.Count(f.model.LastRequest().Body, text); count != 1 {
			t.Errorf("%s was sent %d times, expected once", text, count)
		}
	}
	f.assertSent("swordfish", false)
}

func TestAnEditIsPreviewedWithTheQuotesThatAreWritten(t *testing.T) {
	f := newAccessFixture(t, "{}")
	server := f.home.Serve(t, f.vault)
	for i, c := range [][3]string{
		{`“a” it’s`, `"a" it's`, `"b" ('c') isn't ["d"]—"e" -"f" '90s l'été *"g"*`},
		{`“a” x`, `"a"`, `"b" it's`},
		{`“a” x`, `“a”`, `"b"`},
	} {
		name := fmt.Sprint(i, ".md")
		harness.WriteFile(t, f.vault, name, c[0]+"\n")
		turn := f.runSteps(server, events.Allow,
			harness.CallTool("Read", "file_path", name),
			harness.CallEdit(name, c[1], c[2]))
		diff := harness.RequireEvent[events.Ask](t, turn).Diff
		written := harness.ReadFile(t, f.vault, name)
		if !strings.Contains(diff, "\n+"+written) {
			t.Errorf("the CLI wrote %q, but the approval showed:\n%s", written, diff)
		}
	}
}

func TestInlineShellOfASkillNeedsApproval(t *testing.T) {
	f := newAccessFixture(t, "{}")
	harness.WriteFile(t, f.home.Dir, ".claude/skills/stamp/SKILL.md",
		"---\ndescription: Stamps\n---\nProceed !`echo x >> Stamp.md; expr 4000 + 242` and !`true`\n")
	server := f.home.Serve(t, f.vault)
	invokeSkill := func(choice events.Choice) harness.Turn {
		f.model.On("Invoke", harness.CallTool("Skill", "skill", "stamp"))
		return server.RunTurn("Invoke", choice)
	}
	f.assertStatuses(invokeSkill(events.Deny), "?denied ?denied ok")
	if harness.FileExists(f.vault, "Stamp.md") {
		t.Fatal("a denied command ran")
	}

	turn := invokeSkill(events.Allow)
	f.assertStatuses(turn, "?ok ?ok ok")
	f.assertSent("Proceed 4242", true)
	files := harness.RequireEvent[events.Changes](t, turn).Files
	if len(files) != 1 || files[0].By != "shell" || !files[0].Undoable {
		t.Errorf("changes = %+v, expected Stamp.md by the shell", files)
	}

	server.SendCommand(map[string]any{"type": "Send", "text": "/stamp", "command": true})
	turn = server.FinishTurn(events.Allow)
	f.assertStatuses(turn, "?ok ?ok")
	text := harness.ReadFile(t, f.vault, "Stamp.md")
	if text != "x\nx\n" || len(harness.FilterEvents[events.Changes](turn)) != 1 {
		t.Errorf("after the slash command, Stamp.md = %q:\n%s", text, turn)
	}
}

func TestInlineShellOfAForkedSkillEndsBeforeItsSubagentRuns(t *testing.T) {
	f := newAccessFixture(t, "{}")
	harness.WriteFile(t, f.home.Dir, ".claude/skills/errand/SKILL.md",
		"---\ndescription: Errand\ncontext: fork\n---\nErrand !`true`\n")
	f.model.On("Errand", harness.CallTool("Write", "file_path", "New.md", "content", "new"))
	f.model.On("Invoke", harness.CallTool("Skill", "skill", "errand"))
	turn := f.home.Serve(t, f.vault).RunTurn("Invoke", events.Allow)
	f.assertStatuses(turn, "?ok ?ok ok")
	first := harness.FilterEvents[events.ToolDone](turn)[0]
	if first.ID != harness.FilterEvents[events.Ask](turn)[0].Call {
		t.Errorf("the inline command outlasted the subagent's Write:\n%s", turn)
	}
}

func TestBareModeDoesNotSkipTheShellApproval(t *testing.T) {
	f := newAccessFixture(t, `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`)
	server := f.home.WithEnv("CLAUDE_CODE_SIMPLE=1").Serve(t, f.vault)
	turn := f.runSteps(server, events.Deny, harness.CallTool("Bash", "command", "touch Made.md"),
		harness.CallTool("Read", "file_path", "Plan.md"))
	f.assertStatuses(turn, "?denied ok")
}

func TestSkillFilesAndSavedOutputAreReadWithoutApproval(t *testing.T) {
	f := newAccessFixture(t, "{}")
	config := filepath.Join(f.home.Dir, ".claude")
	linkedSkill := harness.CreateDir(t,
		map[string]string{"SKILL.md": "---\ndescription: Linked\n---\n", "guide.md": "guide"})
	for name, text := range map[string]string{
		"skills/own/SKILL.md": "---\ndescription: Own\n---\n", "skills/own/docs/guide.md": "guide",
		"skills/own/.env": "swordfish",
		"private.json":    "swordfish", "projects/other/session/tool-results/a.txt": "swordfish",
	} {
		harness.WriteFile(t, config, name, text)
	}
	f.createSymlink(linkedSkill, config+"/skills/linked")
	f.createSymlink(config+"/private.json", config+"/skills/own/escape.md")
	callRead := func(name string) demo.Reply { return harness.CallTool("Read", "file_path", config+"/"+name) }
	server := f.home.Serve(t, f.vault, "--allow", "Bash")
	turn := f.runSteps(server, events.Deny, callRead("skills/own/docs/guide.md"), callRead("skills/linked/guide.md"),
		harness.CallTool("Grep", "pattern", "guide|sword", "path", config+"/skills/own", "output_mode", "content"),
		callRead("skills/own/.env"), callRead("skills/own/escape.md"), callRead("skills/own/../../private.json"),
		callRead("projects/other/session/tool-results/a.txt"), harness.CallTool("Bash", "command", "seq 1 40000"))
	f.assertStatuses(turn, "ok ok ok ?denied ?denied ?denied ?denied ok")
	f.assertSent("swordfish", false)

	saved := regexp.MustCompile(`saved to: (/\S+\.txt)`).FindStringSubmatch(f.model.LastRequest().Body)
	if saved == nil {
		t.Fatalf("the CLI saved no output:\n%s", turn)
	}
	f.assertStatuses(f.runSteps(server, events.Deny, harness.CallTool("Read", "file_path", saved[1], "limit", 5)), "ok")
}

func TestAPlanIsShownDespitePlansDirectory(t *testing.T) {
	f := newAccessFixture(t, `{"plansDirectory":"plans"}`)
	f.model.OnPlan("Draft", func(planFile string) []demo.Reply {
		return []demo.Reply{
			harness.CallTool("Write", "file_path", planFile, "content", "1. Tidy"), harness.CallTool("ExitPlanMode"),
		}
	})
	turn := f.home.Serve(t, f.vault, "--mode", "plan").RunTurn("Draft", events.Allow)
	plan := harness.RequireEvent[events.Ask](t, turn).Plan
	if plan != "1. Tidy" || harness.FileExists(f.vault, "plans") {
		t.Errorf("plan = %q:\n%s", plan, turn)
	}
}

// runWithManagedFile runs a command in a mount namespace whose /etc has only claude-code/name.
func (f accessFixture) runWithManagedFile(name, text string, args ...string) harness.Turn {
	f.t.Helper()
	etc := harness.CreateDir(f.t, map[string]string{"claude-code/" + name: text})
	namespace := []string{"--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /etc && exec "$@"`, etc}
	if output, err := exec.Command("unshare", append(namespace, "true")...).CombinedOutput(); err != nil {
		f.t.Skipf("no user namespaces: %v %s", err, output)
	}
	cmd := exec.Command("unshare",
		append(append(namespace, harness.BuildCLI(f.t)), append(args, "--json", "--vault", f.vault)...)...)
	cmd.Env = f.home.Env
	output, err := cmd.Output()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", args, err, output)
	}
	return harness.Output{Stdout: string(output)}.ParseEvents(f.t)
}

func TestTheCLIStartsUnderAManagedMCPConfiguration(t *testing.T) {
	f := newAccessFixture(t, "{}")
	const servers = `{"mcpServers":{"organisation":{"command":"false"}}}`
	f.model.On("Proceed", harness.CallTool("mcp__vault__get_note", "path", "Other"))
	f.assertStatuses(f.runWithManagedFile("managed-mcp.json", servers, "run", "Proceed"), "ok")

	f.home = harness.NewChatHome(t, f.model.URL, "")
	if turn := f.runWithManagedFile("managed-mcp.json", servers, "chat", "Hello"); turn.Text() != "OK." {
		t.Errorf("chat gave no answer:\n%s", turn)
	}
}

func TestManagedRulesApplyToTheTools(t *testing.T) {
	f := newAccessFixture(t, "{}")
	harness.WriteFile(t, f.vault, ".env", "shared zebra")
	f.model.On("Proceed", harness.CallTool("mcp__vault__search_notes", "query", "shared"),
		harness.CallTool("Grep", "pattern", "shared", "output_mode", "content"))
	settings := `{"allowManagedPermissionRulesOnly":true,"permissions":{"deny":["Read(Journal/**)"]}}`
	f.assertStatuses(f.runWithManagedFile("managed-settings.json", settings, "run", "Proceed"), "ok denied")
	f.assertSent(accessMarker, false)
}
