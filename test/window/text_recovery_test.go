package window

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"sidenote/test/harness"
)

const overwriteBar = `[aria-label="Overwritten edits"]`

func TestEditsOverwrittenByAStaleCopyCanBeRestored(t *testing.T) {
	const original = "Title\r\n\r\nFirst line.\r\n"
	home := harness.NewHome(t, "")
	vault := harness.CreateDir(t, map[string]string{"Plan.md": original, "Other.md": ""})
	w := Start(t, home, vault)
	w.openNoteByName("Plan", "Return")
	w.PressKeys("ctrl+End")
	w.Type("Call the ba")
	waitForFile(t, vault, "Plan.md", original+"Call the ba")
	w.Type("nk.")
	waitForFile(t, vault, "Plan.md", original+"Call the bank.")

	// The stale copy's own edit is preserved, as is the text typed before the restore.
	replaceFile(t, vault, "Plan.md", "Heading\r\n\r\nFirst line.\r\n")
	w.WaitForText(overwriteBar, "Call the bank.")
	w.PressKeys("ctrl+Home")
	w.Type("My ")
	w.SaveScreenshot("overwritten")
	w.Hover(overwriteBar+" button", "Restore")
	w.SendMouse("click", "--repeat", "2", "--delay", "60", "1")
	const restored = "My Heading\r\n\r\nFirst line.\r\nCall the bank."
	waitForFile(t, vault, "Plan.md", restored)
	w.WaitForTexts(overwriteBar)

	// A note that is not visible reports the overwrite in a toast, and the restore option survives a restart.
	w.PressKeys("ctrl+End")
	w.Type(" Today.")
	waitForFile(t, vault, "Plan.md", restored+" Today.")
	w.openNoteByName("Other", "Return")
	replaceFile(t, vault, "Plan.md", restored)
	w.ClickText(".toast button", "Show")
	w.WaitForText(overwriteBar, "Today.")
	w.Quit()
	w = Start(t, home, vault)
	w.WaitForText(overwriteBar, "Today.")
	w.ClickText(overwriteBar+" button", "Dismiss")
	w.WaitForTexts(overwriteBar)
	waitForFile(t, vault, "Plan.md", restored)
}

func TestRestoringOverTheSameWordsIsAConflict(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Price.md": "It costs 12"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Price", "Return")
	w.PressKeys("End")
	w.Type("0 a month")
	waitForFile(t, vault, "Price.md", "It costs 120 a month")
	replaceFile(t, vault, "Price.md", "It costs 9")
	w.ClickText(overwriteBar+" button", "Restore")
	w.WaitForTexts(".conflict-text", "It costs 120 a month", "It costs 9")
	w.ClickText(".conflict button", "Keep mine")
	waitForFile(t, vault, "Price.md", "It costs 120 a month")
	w.WaitForTexts(".save-bar")
}

func TestUndoKeepsTypingWithItsRenumberedItem(t *testing.T) {
	const bills = "1. Pay rent\n2. Pay gas\n3. Pay tax\n4. Pay water\n"
	vault := harness.CreateDir(t, map[string]string{"Bills.md": bills})
	w, model, _ := startWithAgent(t, vault)
	model.On("Remove", harness.CallEdit("Bills.md", bills, "1. Pay gas\n2. Pay tax\n3. Pay water\n"))
	w.openNoteByName("Bills", "Return")
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Remove the rent")
	w.waitForTurn(1, "completed")
	w.WaitForText(deletedText, "rent")
	w.PressKeys("F6", "ctrl+Home", "End")
	w.Type(" (paid)")
	waitForFile(t, vault, "Bills.md", "1. Pay gas (paid)\n2. Pay tax\n3. Pay water\n")
	w.SaveScreenshot("renumbered")
	w.ClickText(".turn-card button", "Undo")
	waitForFile(t, vault, "Bills.md", strings.Replace(bills, "gas", "gas (paid)", 1))
}

func TestRevertAfterTypingRestoresTheOtherLinesAcrossAStash(t *testing.T) {
	const original = "So alpha beta\ngamma delta\nepsilon zeta\n\nA whole paragraph.\n"
	vault := harness.CreateDir(t, map[string]string{"Draft.md": original})
	gitHome := t.TempDir()
	runGit := func(args ...string) {
		t.Helper()
		config := []string{"-c", "user.name=test", "-c", "user.email=test@invalid"}
		cmd := exec.Command("git", append(config, args...)...)
		cmd.Dir = vault
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + gitHome, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	runGit("init")
	runGit("add", "--all")
	runGit("commit", "--message", "first")
	w, model, _ := startWithAgent(t, vault)
	model.On("Rewrite", harness.CallEdit("Draft.md", original, "So one two\nthree four\nfive six\n"))
	w.openNoteByName("Draft", "Return")
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Rewrite it")
	w.waitForTurn(1, "completed")
	w.WaitForText(insertedText, "four")

	runGit("stash")
	w.WaitForText(".cm-content", "alpha")
	w.WaitForTexts(".note-bar")
	w.WaitForTexts(".change-dot")
	runGit("stash", "pop")
	w.WaitForText(insertedText, "four")

	w.PressKeys("F6", "ctrl+Home", "End", "ctrl+Left")
	w.Type("mine ")
	waitForFile(t, vault, "Draft.md", "So one mine two\nthree four\nfive six\n")
	w.SaveScreenshot("typed-in-change")
	w.ClickText(".note-bar button", "Revert")
	waitForFile(t, vault, "Draft.md", strings.Replace(original, "alpha beta", "one mine two", 1))
}
