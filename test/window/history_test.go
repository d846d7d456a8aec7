package window

import (
	"testing"

	"sidenote/test/harness"
)

func TestFilesThatShareAPathKeepTheirOwnRowsAndHistory(t *testing.T) {
	vault := harness.CreateDir(t,
		map[string]string{"Final.md": "The old final text.\n", "Draft.md": "The draft text.\n"})
	w, model, _ := startWithAgent(t, vault)
	model.On("Replace", harness.CallTool("mcp__vault__trash_note", "path", "Final.md"),
		harness.CallTool("mcp__vault__move_note", "from", "Draft.md", "to", "Final.md"),
		harness.CallEdit("Final.md", "draft", "finished"))
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Replace it")
	w.waitForTurn(1, "completed")

	w.ClickText(".turn-card button", "Review")
	w.WaitForText(".outline-hunk del", "The old final text.")
	w.WaitForText(".outline-hunk ins", "finished")
	w.SaveScreenshot("history-shared-path")
	w.ClickText(".file-title small", "Deleted")
	w.PressKeys("n")
	w.WaitForText(".undo-conflict", "another file now has its name")
	w.WaitForText(".conflict-target", "The old final text.")
	w.ClickText(".dialog button", "Close")

	w.runCommand("Find a deleted note")
	w.Type("final\n")
	w.WaitForText(".version-text", "The old final text.")
	w.SaveScreenshot("history-deleted-note")
	w.ClickText(".dialog button", "Restore")
	waitForFile(t, vault, "Final 2.md", "The old final text.\n")
	waitForFile(t, vault, "Final.md", "The finished text.\n")
}

func TestDeletedNoteIsFoundAfterANewNoteTakesItsName(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Plan.md": "The first plan.\n"})
	w, model, _ := startWithAgent(t, vault)
	model.On("Replace", harness.CallTool("Bash", "command", "rm Plan.md"),
		harness.CallTool("mcp__vault__create_note", "path", "Plan.md", "content", "The second plan.\n"))
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Replace it")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")

	w.runCommand("Find a deleted note")
	w.Type("plan\n")
	w.WaitForText(".version-text", "The first plan.")
	w.ClickText(".dialog button", "Restore")
	waitForFile(t, vault, "Plan 2.md", "The first plan.\n")
	waitForFile(t, vault, "Plan.md", "The second plan.\n")
}

func TestRedoReappliesATurnThatWasRevertedAndUndone(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"A.md": "It costs ten.\n"})
	w, model, _ := startWithAgent(t, vault)
	model.On("Change", harness.CallEdit("A.md", "ten", "nine"))
	w.openNoteByName("A", "Return")
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Change it")
	w.waitForTurn(1, "completed")
	w.ClickText(".note-bar button", "Revert")
	waitForFile(t, vault, "A.md", "It costs ten.\n")
	w.ClickText(".turn-card button", "Undo")
	w.ClickText(".turn-card button", "Redo")
	waitForFile(t, vault, "A.md", "It costs nine.\n")
	w.WaitForTexts(insertedText, "nine")
}

func TestCommandVisiblyWaitsForAnotherConversation(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"A.md": "One.\n"})
	w, model, home := startWithAgent(t, vault)
	model.On("First", harness.CallTool("Bash", "command",
		"echo $$ > ~/pid; until [ -e ~/release ]; do sleep 0.05; done; echo x >> A.md"))
	model.On("Second", harness.CallTool("Bash", "command", "echo b > B.md; sleep 600 &"))
	w.sendMessage("First")
	w.allowWithoutSandbox()
	harness.WaitForPIDs(t, home.Dir, "pid", 1)
	w.Click(`[aria-label="New conversation"]`)
	w.sendMessage("Second")
	w.allowWithoutSandbox()
	w.WaitForText(".turn", "Waiting for a command of another conversation")
	w.SaveScreenshot("history-command-waits")

	harness.WriteFile(t, home.Dir, "release", "")
	w.waitForTurn(1, "completed")
	w.WaitForText(".turn", "was stopped with the turn")
	w.WaitForText(".turn-card", "1 note changed")
	w.SaveScreenshot("history-background-stopped")
	w.ClickText(".turn-card button", "Undo")
	w.ClickText(".dialog button", "Undo 1 note")
	w.WaitForText(".turn-card", "undone")
	if text := harness.ReadFile(t, vault, "A.md"); text != "One.\nx\n" || harness.FileExists(vault, "B.md") {
		t.Errorf("after the undo of the second turn A.md is %q, or B.md exists", text)
	}
}
