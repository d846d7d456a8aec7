package window

import (
	"testing"

	"sidenote/test/harness"
)

func TestAgentTextIsTintedAndLeadsToItsPrompt(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Plan.md": "I wrote this sentence myself.\n"})
	w, model, _ := startWithAgent(t, vault)
	model.On("Add a date", harness.CallTool("mcp__vault__append_to_note", "path", "Plan", "text", "We ship in May."))
	w.openNoteByName("Plan", "Return")
	w.selectMenuItem("Mode", "Work freely")
	w.sendMessage("Add a date")
	w.waitForTurn(1, "completed")
	w.ClickText(".note-bar button", "Keep")
	w.startNewConversation()

	w.Click(`[aria-label="Who wrote this"]`)
	w.WaitForTexts(".agent-text", "We ship in May.")
	w.ClickText(".agent-text", "We ship")
	w.PressKeys("End")
	w.Type(" Or June.")
	waitForFile(t, vault, "Plan.md", "I wrote this sentence myself.\n\nWe ship in May. Or June.\n")
	w.WaitForTexts(".agent-text", "We ship in May.")
	w.PressKeys("Home")
	w.WaitForText(".authorship-bar", "“Add a date”")
	w.ClickText(".authorship-bar button", "Show the prompt")
	w.WaitForText(".prompt", "Add a date")
	w.Click(`[aria-label="Stop showing who wrote this"]`)
	w.WaitForTexts(".agent-text")
}
