package window

import (
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

// startWithTwoApprovals returns a window that shows the approval of a read outside the vault, with another behind it.
func startWithTwoApprovals(t *testing.T) *Window {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	outside := harness.CreateDir(t, map[string]string{"first.txt": "1", "other.txt": "2"})
	model.On("Read both", demo.NewReply(
		demo.NewToolCallBlock("Read", demo.Input{"file_path": outside + "/first.txt"}),
		demo.NewToolCallBlock("Read", demo.Input{"file_path": outside + "/other.txt"}),
	))
	w.sendMessage("Read both")
	w.WaitForText(".ask h3", "1 of 2")
	return w
}

func (w *Window) expectOneApprovalLeft() {
	w.t.Helper()
	w.WaitForTexts(".ask h3 small", "2 of 2")
	time.Sleep(staleInputInterval)
	if approvals, toasts := w.GetTexts(".ask"), w.GetTexts(".toast"); len(approvals) != 1 || len(toasts) != 0 {
		w.t.Fatalf("expected one open approval and no toast, actual %q and %q", approvals, toasts)
	}
}

func TestADoubleClickOnAllowAnswersOneApproval(t *testing.T) {
	w := startWithTwoApprovals(t)
	w.doubleClickText(".ask button", "Allow")
	w.expectOneApprovalLeft()
	w.SendMouse("click", "1")
	w.WaitForTexts(".ask")
}

func TestAHeldShortcutAnswersOneApproval(t *testing.T) {
	w := startWithTwoApprovals(t)
	time.Sleep(staleInputInterval)
	w.holdKey("ctrl+Return")
	w.expectOneApprovalLeft()
}

func TestAClickJustAfterAReplacementIsDiscarded(t *testing.T) {
	w := startWithTwoApprovals(t)
	w.Hover(".ask button", "Allow")
	time.Sleep(staleInputInterval)
	w.SendMouse("key", "ctrl+Return", "sleep", "0.35", "click", "1")
	w.expectOneApprovalLeft()
}

func TestADoubleClickOrHeldKeyOnUndoDoesNotRedo(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Note.md": "Text\n"})
	w, model, _ := startWithAgent(t, vault)
	model.On("Append", harness.CallTool("mcp__vault__append_to_note", "path", "Note.md", "text", "More"))
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Append")
	w.waitForTurn(1, "completed")
	w.WaitForText(".turn-card button", "Undo")
	w.Eval(`void (window.clickedLabels = [], document.querySelector(".turn-card").addEventListener("click",
		({ target }) => target.ariaDisabled === "true" || clickedLabels.push(target.textContent)))`)

	w.doubleClickText(".turn-card button", "Undo")
	time.Sleep(staleInputInterval)
	w.WaitForText(".turn-card button", "Redo")
	if text := harness.ReadFile(t, vault, "Note.md"); text != "Text\n" {
		t.Fatalf("Note.md is %q after a double click on Undo", text)
	}
	w.holdKey("Return")
	w.WaitForText(".turn-card button", "Undo")
	if labels := w.Eval(`clickedLabels.join()`); labels != "Undo,Redo" {
		t.Errorf("the button was activated as %q, expected Undo,Redo", labels)
	}
}

func TestAHeldEscapeClosesADialogAndLeavesTheTurnRunning(t *testing.T) {
	w := startWithTwoApprovals(t)
	w.selectMenuItem("More for", "Allowed without asking")
	w.WaitForText(".dialog", "Nothing beyond")
	w.holdKey("Escape")
	w.WaitForTexts(".dialog")
	if approvals := w.GetTexts(".ask"); len(approvals) != 1 {
		t.Errorf("expected the approval to stay open, actual %q", approvals)
	}
}

func TestHeldKeysStillRepeatInText(t *testing.T) {
	w, _, _ := startWithAgent(t, createSampleVault(t))
	w.Click(".composer textarea")
	w.Type("erase")
	w.holdKey("BackSpace")
	w.WaitFor(composerText + ` === ""`)
}
