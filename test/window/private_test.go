package window

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

const lockedNames = ".tree .row:has(.private-mark) .row-name"

func TestHidingAndAttachingAPrivateNote(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Journal/Monday.md": "swordfish\n", "Salary.md": "quokka\n", "Plan.md": "plan\n",
	})
	w, model, home := startWithAgent(t, vault)
	w.ClickText(`[role=treeitem]`, "Journal")
	w.ClickText(`[role=treeitem]`, "Monday")
	w.WaitForTexts(".composer .chip", "Monday")

	w.clickTreeMenuItem("Journal", "Hide from the agent")
	w.WaitForText("dialog", "Hard links, copies")
	w.SaveScreenshot("private-hide")
	w.ClickText("dialog .primary", "Hide")
	w.WaitForTexts(lockedNames, "Journal", "Monday")
	w.WaitFor(`!document.querySelector(".composer .chip")`)
	model.On("Summarise", harness.CallTool("Grep", "pattern", "sword", "output_mode", "content"))
	w.sendMessage("Summarise")
	w.waitForTurn(1, "completed")

	attachMonday := func() {
		w.Click(".composer textarea")
		w.Type("@Monday")
		w.WaitForText(".suggestions", "Monday")
		w.PressKeys("Return")
	}
	attachMonday()
	w.WaitForText("dialog", "is private")
	w.SaveScreenshot("private-attach")
	w.ClickText("dialog button", "Cancel")
	w.sendMessage("first")
	w.waitForTurn(2, "completed")
	if strings.Contains(model.LastRequest().Body, "swordfish") {
		t.Fatal("the private note was sent without consent")
	}
	attachMonday()
	w.ClickText("dialog button", "Send it anyway")
	w.WaitForText(".composer .chip", "private")
	w.SaveScreenshot("private-chip")
	w.sendMessage("second")
	w.waitForTurn(3, "completed")
	assertSent(t, model, "swordfish")

	home.MustRun(t, vault, "private", "add", "Salary")
	harness.Must(t, os.Rename(filepath.Join(vault, "Journal"), filepath.Join(vault, "Diary")))
	w.WaitForTexts(lockedNames, "Diary", "Monday", "Salary")
	harness.Must(t, os.Remove(filepath.Join(vault, "Salary.md")))
	w.WaitForText(".toast", "is gone")
	w.PressKeys("ctrl+comma")
	w.WaitForTexts(".private-paths bdi", "Diary", "Salary.md")
	w.SaveScreenshot("private-settings")
	w.ClickText(".choices label", "Dark")
	w.SaveScreenshot("private-settings-dark")
	w.Click(`[aria-label="Show Salary.md to the agent"]`)
	w.WaitForTexts(".private-paths bdi", "Diary")
}

func TestRewordingAPrivateNoteAsksFirst(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Salary.md": "quokka"})
	model := harness.NewModel(t)
	model.On("Shorten", demo.NewReply(demo.NewTextBlock("short")))
	home := harness.NewChatHome(t, model.URL, "")
	home.MustRun(t, vault, "private", "add", "Salary.md")
	w := Start(t, home, vault)
	w.ClickText(`[role=treeitem]`, "Salary")
	w.Click(".cm-content")
	w.PressKeys("ctrl+a", "ctrl+l")
	w.ClickText("dialog button", "Cancel")
	w.Click(".cm-content")
	w.PressKeys("ctrl+a")
	w.runCommand("Shorten the selection")
	w.WaitForText("dialog", "is private")
	if len(model.Requests()) > 0 {
		t.Fatal("a request was sent without consent")
	}
	w.ClickText("dialog button", "Send it anyway")
	waitForFile(t, vault, "Salary.md", "short")
}
