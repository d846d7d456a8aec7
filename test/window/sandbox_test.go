package window

import (
	"testing"

	"sidenote/test/harness"
)

// allowWithoutSandbox answers the open approval of a command, which then has the host's process IDs and home.
func (w *Window) allowWithoutSandbox() {
	w.ClickText(".sandbox-status button", "Run without the sandbox")
	w.ClickText(".ask .card-buttons button", "Run without the sandbox")
}

func TestQuarantineIsReportedInTheTranscript(t *testing.T) {
	vault := createSampleVault(t)
	w, model, _ := startWithAgent(t, vault)
	model.On("Count", harness.CallTool("Bash", "command", "ls Projects >Count.md; mkdir .cache"))
	w.sendMessage("Count")
	w.WaitForText(".ask", "Sandboxed")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")
	w.WaitForText(".turn", "out of the vault: .cache.")
	w.WaitForText(".turn-card", "1 note changed")
	w.SaveScreenshot("sandbox-quarantine")
	if harness.FileExists(vault, ".cache") {
		t.Error("the hidden folder stayed in the vault")
	}
}
