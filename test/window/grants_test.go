package window

import (
	"fmt"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func TestQueuedApprovalsGrantsAndFoldedCalls(t *testing.T) {
	notes := map[string]string{"Archive/App 1.md": "Old\n"}
	var calls []demo.Block
	for number := 1; number <= 5; number++ {
		path := fmt.Sprintf("Apps/App %d.md", number)
		notes[path] = "Text\n"
		input := demo.Input{"path": path, "set": demo.Input{"platform": "macOS"}}
		calls = append(calls, demo.NewToolCallBlock("mcp__vault__set_properties", input))
	}
	papers := harness.CreateDir(t, map[string]string{"paper.txt": "quokka\n"})
	w, model, _ := startWithAgent(t, harness.CreateDir(t, notes))
	model.On("Tag", demo.NewReply(calls...))
	model.On("Summarise", harness.CallTool("Read", "file_path", papers+"/paper.txt"))

	w.sendMessage("Tag the apps")
	w.WaitForText(".ask h3", "Set platform: macOS in Apps/App 1?")
	w.WaitForTexts(".ask h3 small", "1 of 5")
	w.ClickText(".ask button", "Allow")
	w.WaitForTexts(".ask h3 small", "2 of 5")
	w.Click(`.ask [aria-label="Always allow"]`)
	w.SaveScreenshot("grants-menu")
	w.ClickText(".menu-item", "In this vault")
	w.waitForTurn(1, "completed")
	w.WaitForTexts(".step-object", "platform: macOS in 5 notes")
	w.ClickText(".step-line", "Set")
	w.WaitForText(".step-detail .step-line", "Set platform: macOS in App 5")

	w.selectMenuItem("Mode", "Allowed without asking")
	w.WaitForText(`[aria-label="In this vault"]`, "Changes in “Apps”")
	w.Type("/\n")
	w.WaitForText(".grant-form .error-message", "contains the vault")
	w.PressKeys("ctrl+a")
	w.Type(papers + "\n")
	w.WaitForText(`[aria-label="In this conversation"]`, "Reading")
	w.SaveScreenshot("grants-dialog")
	w.Click(`[aria-label="Ask again for Apps"]`)
	w.WaitForTexts(`[aria-label="In this vault"]`)
	w.PressKeys("Escape")
	w.sendMessage("Summarise the paper")
	w.waitForTurn(2, "completed")
	assertSent(t, model, "quokka")

	w.Click(`.turn:last-child [aria-label="Fork after this turn"]`)
	w.WaitForText(".panel-header h2", "Tag the apps (fork)")
}

func TestCommandApprovalCanLeaveTheSandbox(t *testing.T) {
	outside := harness.CreateDir(t, map[string]string{"paper.txt": "quokka\n"})
	w, model, _ := startWithAgent(t, createSampleVault(t))
	model.On("Print", harness.CallTool("Bash", "command", "cat "+outside+"/paper.txt"))
	w.sendMessage("Print the paper")
	w.WaitForText(".sandbox-status", "Sandboxed")
	w.ClickText(".sandbox-status button", "Run without the sandbox")
	w.WaitForText(".ask .warning", "all that you can")
	w.ClickText(".ask .card-buttons button", "Run without the sandbox")
	w.waitForTurn(1, "completed")
	w.WaitForText(".step-aside", "not sandboxed")
	assertSent(t, model, "quokka")
}
