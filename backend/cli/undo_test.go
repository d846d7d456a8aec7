package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func newBashCall(line string) demo.Reply { return harness.CallTool("Bash", "command", line) }

func TestUndoAndRedoFromTheTerminal(t *testing.T) {
	model, home, dir := newFixture(t)
	harness.WriteFile(t, dir, "Folder/B.md", "b")
	harness.WriteFile(t, dir, "Untouched.md", "[[B]]")
	initialInfo, _ := os.Stat(filepath.Join(dir, "Untouched.md"))
	runCommand := func(args ...string) harness.Output { return home.Run(t, "", append(args, "--vault", dir)...) }
	expectOutput(t, runCommand("undo"), 1, "", "nothing to undo")

	model.On("Tidy",
		harness.CallTool("Agent", "description", "Help", "prompt", "Edit it", "subagent_type", "general-purpose"),
		newBashCall("rm -r Folder"))
	turn := runCommand("run", "--json", "--mode", "edit", "--allow", "Bash", "Tidy").ParseEvents(t)
	changes := harness.RequireEvent[events.Changes](t, turn)
	expected := []events.FileChange{
		{Path: "A.md", Op: "modified", By: "agent", Undoable: true},
		{Path: "Folder/B.md", Op: "deleted", By: "shell", Undoable: true},
	}
	expectedLinks := []events.BrokenLink{{Path: "Untouched.md", Target: "B"}}
	if !slices.Equal(changes.Files, expected) || !slices.Equal(changes.BrokenLinks, expectedLinks) {
		t.Fatalf("the turn reported %+v", changes)
	}

	harness.WriteFile(t, dir, "A.md", "new\nlater\n")
	expectOutput(t, runCommand("undo", "Untouched.md"), 1, "", "did not change")
	expectOutput(t, runCommand("undo"), 0, "merged   A.md\nrestored Folder/B.md\n", "")
	expectOutput(t, runCommand("undo"), 0, "", "already undone")
	merged := harness.ReadFile(t, dir, "A.md")
	restored := harness.ReadFile(t, dir, "Folder/B.md")
	if merged != "old\nlater\n" || restored != "b" {
		t.Errorf("the notes hold %q and %q", merged, restored)
	}
	runCommand("run", "--conversation", turn[0].Conversation, "Go on")
	if !strings.Contains(model.LastRequest().Body, "undid your changes") {
		t.Error("the model was not told of the undo")
	}

	expectOutput(t, runCommand("redo", "A.md"), 0, "restored A.md\n", "")
	harness.WriteFile(t, dir, "A.md", "newer\nlater\n")
	expectOutput(t, runCommand("undo", "--turn", "1"), 1,
		"conflict A.md: the same words were changed since\n", "left as they are")
	currentInfo, _ := os.Stat(filepath.Join(dir, "Untouched.md"))
	if !currentInfo.ModTime().Equal(initialInfo.ModTime()) || harness.ReadFile(t, dir, "A.md") != "newer\nlater\n" {
		t.Error("an unrelated or conflicting file was modified")
	}
}

func TestUndoOfAMoveReportsStaleLinks(t *testing.T) {
	model, home, dir := newFixture(t)
	harness.WriteFile(t, dir, "B.md", "[[A]]")
	model.On("Rename", harness.CallTool("mcp__vault__move_note", "from", "A.md", "to", "New.md"))
	home.Run(t, "", "run", "--vault", dir, "--json", "--mode", "edit", "Rename").ParseEvents(t)
	expectOutput(t, home.Run(t, "", "undo", "--vault", dir, "New.md"), 0, "restored New.md\n", "B.md still links")
}

func TestAStoppedOrCrashedTurnIsUndone(t *testing.T) {
	for _, termination := range []string{"stopped", "crashed"} {
		t.Run(termination, func(t *testing.T) {
			model, home, dir := newFixture(t)
			model.On("Remove", newBashCall("rm A.md; sleep 600"))
			server := home.Serve(t, dir, "--allow", "Bash")
			server.Send("Remove it")
			harness.RequireUnix(t)
			harness.WaitUntil(t, "A.md is removed", func() bool { return !harness.FileExists(dir, "A.md") })
			if termination == "crashed" {
				children := harness.ListChildren(server.Cmd.Process.Pid)
				harness.KillProcess(t, server.Cmd.Process.Pid)
				defer harness.WaitUntil(t, "the CLI has exited", func() bool {
					return !slices.ContainsFunc(children, harness.IsAlive)
				})
			} else {
				server.Cancel()
				if harness.WaitForEvent[events.Changes](server).Total != 1 {
					t.Error("the stopped turn did not list its change")
				}
			}
			server.Close()
			expectOutput(t, home.Run(t, "", "undo", "--vault", dir), 0, "restored A.md\n", "")
		})
	}
}

func TestUnjournalledChangesAreMarkedNotUndoable(t *testing.T) {
	model, home, dir := newFixture(t)
	harness.WriteFile(t, dir, "film.bin", strings.Repeat("x", 16<<20+1))
	model.On("Go", newBashCall("rm film.bin"), harness.CallTool("Write", "file_path", ".notes/x.md", "content", "x"))
	turn := home.Serve(t, dir).RunTurn("Go", events.Allow)
	files := harness.RequireEvent[events.Changes](t, turn).Files
	if len(files) != 2 || files[0].Undoable || files[1].Undoable ||
		!strings.Contains(harness.FilterEvents[events.Ask](turn)[1].Warning, "cannot be undone") {
		t.Errorf("events:\n%s", turn)
	}
}

func TestNothingIsWrittenWithoutAHistory(t *testing.T) {
	model, home, dir := newFixture(t)
	home.Run(t, "", "run", "--vault", dir, "Hello")
	var blockedCount int
	_ = filepath.WalkDir(home.Dir, func(path string, d os.DirEntry, err error) error {
		if err != nil || d.Name() != "conversations" {
			return err
		}
		if err := os.Mkdir(filepath.Join(filepath.Dir(path), "history.db"), 0o700); err == nil {
			blockedCount++
		}
		return nil
	})
	model.On("Change", harness.CallTool("Edit", "file_path", "A.md", "old_string", "old", "new_string", "new"),
		newBashCall("rm A.md"), harness.CallTool("mcp__vault__trash_note", "path", "A.md"))
	out := home.Run(t, "", "run", "--vault", dir, "--mode", "edit", "--allow", "Bash", "Change it")
	if blockedCount != 1 || harness.ReadFile(t, dir, "A.md") != "old\n" ||
		strings.Count(out.Stderr, "could not have been taken back") < 3 {
		t.Errorf("with %d histories blocked: %+v", blockedCount, out)
	}
}
