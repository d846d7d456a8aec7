package commands_test

import (
	"slices"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// attributionFixture is a fixture whose vault has the note a.md.
type attributionFixture struct{ fixture }

func newAttributionFixture(t *testing.T) attributionFixture {
	return attributionFixture{newFixture(t, map[string]string{"a.md": "a\n"})}
}

// startCommands starts a turn that runs commands one after another, in a process of its own.
func (f attributionFixture) startCommands(prompt string, commands ...string) *harness.Server {
	var steps []demo.Reply
	for _, command := range commands {
		steps = append(steps, harness.CallTool("Bash", "command", command))
	}
	f.model.On(prompt, steps...)
	server := f.home.Serve(f.t, f.vault, "--no-sandbox", "--allow", "Bash")
	server.Send(prompt)
	return server
}

// startBlockedCommand starts a command that runs until the file "release" is in the home, then appends to a.md.
func (f attributionFixture) startBlockedCommand() *harness.Server {
	server := f.startCommands("First", "echo $$ > ~/pid; until [ -e ~/release ]; do sleep 0.05; done; echo x >> a.md")
	harness.WaitForPIDs(f.t, f.home.Dir, "pid", 1)
	return server
}

func (f attributionFixture) expectChanges(turn harness.Turn, expected ...string) {
	f.t.Helper()
	var actual []string
	for _, changes := range harness.FilterEvents[events.Changes](turn) {
		for _, file := range changes.Files {
			actual = append(actual, file.By+" "+file.Path)
		}
	}
	if !slices.Equal(actual, expected) {
		f.t.Errorf("changes = %q, expected %q, in:\n%s", actual, expected, turn)
	}
}

// waitForCommandLockNotice reads events until the turn reports that its command waits for another turn's.
func waitForCommandLockNotice(server *harness.Server) {
	for harness.WaitForEvent[events.Notice](server).Code != "waiting" {
		continue
	}
}

func TestOverlappingCommandsAreAttributedToTheirOwnTurns(t *testing.T) {
	f := newAttributionFixture(t)
	first := f.startBlockedCommand()
	second := f.startCommands("Second", "echo b > b.md")
	waitForCommandLockNotice(second)
	harness.WriteFile(t, f.home.Dir, "release", "")
	f.expectChanges(first.FinishTurn(events.Allow), "shell a.md")
	turn := second.FinishTurn(events.Allow)
	f.expectChanges(turn, "shell b.md")

	f.home.MustRun(t, f.vault, "undo", "--conversation", turn[0].Conversation)
	if text := harness.ReadFile(t, f.vault, "a.md"); text != "a\nx\n" || harness.FileExists(f.vault, "b.md") {
		t.Errorf("after the undo of the second turn a.md is %q, or b.md exists", text)
	}
}

func TestWaitingCommandIsCancelledOrOutlivesAKilledHolder(t *testing.T) {
	f := newAttributionFixture(t)
	first := f.startBlockedCommand()
	second := f.startCommands("Second", "echo b > b.md")
	waitForCommandLockNotice(second)
	second.Cancel()
	done := harness.RequireEvent[events.Done](t, second.FinishTurn(events.Allow))
	if done.Reason != events.Cancelled || harness.FileExists(f.vault, "b.md") {
		t.Fatalf("the turn ended as %q, or its command ran", done.Reason)
	}

	second.Send("Second")
	waitForCommandLockNotice(second)
	children := harness.ListChildren(first.Cmd.Process.Pid)
	harness.KillProcess(t, first.Cmd.Process.Pid)
	f.expectChanges(second.FinishTurn(events.Allow), "shell b.md")
	harness.WaitUntil(t, "the orphaned CLI exits", func() bool {
		return !slices.ContainsFunc(children, harness.IsAlive)
	})
}

func TestParallelCommandsOfOneTurnDoNotWaitForEachOther(t *testing.T) {
	f := newAttributionFixture(t)
	newAgentInput := func(prompt string) demo.Input {
		return demo.Input{"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
	}
	f.model.On("Left", harness.CallTool("Bash", "command", "echo l > l.md; until [ -e r.md ]; do sleep 0.05; done"))
	f.model.On("Right", harness.CallTool("Bash", "command", "echo r > r.md; until [ -e l.md ]; do sleep 0.05; done"))
	f.model.On("Both",
		demo.NewReply(demo.NewToolCallBlock("Agent", newAgentInput("Left")), demo.NewToolCallBlock("Agent", newAgentInput("Right"))))
	f.expectChanges(f.home.Serve(t, f.vault, "--allow", "Bash").RunTurn("Both", events.Allow), "shell l.md",
		"shell r.md")
}

func TestBackgroundCommandEndsWithItsTurn(t *testing.T) {
	f := newAttributionFixture(t)
	const ignoresSIGTERM = `setsid sh -c 'trap "" TERM; echo $$ > ~/pid; sleep 600' & ` +
		`until [ -s ~/pid ]; do sleep 0.05; done`
	turn := f.startCommands("Start", ignoresSIGTERM).FinishTurn(events.Allow)
	pid := harness.WaitForPIDs(t, f.home.Dir, "pid", 1)[0]
	isReported := slices.ContainsFunc(harness.FilterEvents[events.Notice](turn), func(notice events.Notice) bool {
		return notice.Code == "background_stopped"
	})
	if harness.IsAlive(pid) || !isReported {
		t.Errorf("process %d is alive, or its end is not reported, in:\n%s", pid, turn)
	}
}

func TestBackgroundWriteBetweenCallsIsAttributedToTheTurn(t *testing.T) {
	f := newAttributionFixture(t)
	f.model.On("Start",
		harness.CallTool("Bash", "command", "(until [ -e ~/release ]; do sleep 0.05; done; echo x >> a.md) &"),
		harness.CallTool("mcp__vault__create_note", "path", "b.md", "content", "b"))
	server := f.home.Serve(t, f.vault, "--no-sandbox", "--allow", "Bash")
	server.Send("Start")
	ask := harness.WaitForEvent[events.Ask](server)
	harness.WriteFile(t, f.home.Dir, "release", "")
	harness.WaitUntil(t, "a.md is appended to", func() bool { return harness.ReadFile(t, f.vault, "a.md") != "a\n" })
	server.Answer(ask, events.Allow)
	f.expectChanges(server.FinishTurn(events.Allow), "shell a.md", "agent b.md")
}

func TestAnotherProgramsWriteDuringAnEditSurvivesUndo(t *testing.T) {
	f := newAttributionFixture(t)
	harness.WriteFile(t, f.vault, "a.md", "She said “ten euros”.\r\n\r\nEnd.\r\n")
	// A hook of the user's is the other program: it writes after Sidenote's hook has answered, and before the Edit.
	harness.WriteFile(t, f.home.Dir, ".claude/settings.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [
			{"type": "command", "command": "sleep 2; printf 'Synced.\\r\\n' >> a.md"}]}]}}`)
	f.model.On("Change", harness.CallEdit("a.md", "ten", "nine"))
	turn := f.home.MustRun(t, f.vault, "run", "--json", "--mode", "edit", "Change").ParseEvents(t)
	f.expectChanges(turn, "agent a.md")
	f.home.MustRun(t, f.vault, "undo")
	if text := harness.ReadFile(t, f.vault, "a.md"); text != "She said “ten euros”.\r\n\r\nEnd.\r\nSynced.\r\n" {
		t.Errorf("after the undo a.md is %q", text)
	}
}

func TestTextThatTheCLIAdjustsIsStillTheAgents(t *testing.T) {
	f := newAttributionFixture(t)
	before := map[string]string{
		"quotes.md": "She said “ten”.\n", "bom.md": "\ufeffOne.\r\nTwo.\r\n", "mixed.md": "One.\r\nTwo.\nThree.\n",
		"space.txt": "One.\n", "utf16.md": "\xff\xfeO\x00n\x00e\x00\n\x00", "whole.md": "\ufeffOne.\r\n",
	}
	for name, text := range before {
		harness.WriteFile(t, f.vault, name, text)
	}
	f.model.On("Change", harness.CallEdit("quotes.md", `"ten"`, `"it's nine"`),
		harness.CallEdit("bom.md", "One.\nTwo.", "1\n2"),
		harness.CallEdit("mixed.md", "Two", "2"), harness.CallEdit("space.txt", "One.", "1  \n2\t"),
		harness.CallEdit("utf16.md", "One", "1"),
		harness.CallTool("Read", "file_path", "whole.md"),
		harness.CallTool("Write", "file_path", "whole.md", "content", "1\n2\n"))
	turn := f.home.Serve(t, f.vault).RunTurn("Change", events.Allow)
	f.expectChanges(turn,
		"agent bom.md", "agent mixed.md", "agent quotes.md", "agent space.txt", "agent utf16.md", "agent whole.md")
	f.home.MustRun(t, f.vault, "undo")
	for name, expected := range before {
		if actual := harness.ReadFile(t, f.vault, name); actual != expected {
			t.Errorf("after the undo %s is %q, expected %q", name, actual, expected)
		}
	}
}
