package window

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sidenote/test/harness"
)

func TestARenamedVaultKeepsItsTabsDraftsAndConversation(t *testing.T) {
	vault := createSampleVault(t)
	w, model, home := startWithAgent(t, vault)
	w.sendMessage("Remember the quokka")
	w.waitForTurn(1, "completed")
	w.openNoteByName("Pricing", "Return")
	w.typeUnsaved(filepath.Join(vault, "Projects", "Pricing.md"), "Drafted ")
	w.Quit()

	renamed := vault + " 2027"
	harness.Must(t, os.Rename(vault, renamed))
	w = Start(t, home)
	w.WaitForText(".cm-content", "Drafted")
	w.sendMessage("Which animal?")
	w.waitForTurn(2, "completed")
	if !strings.Contains(model.LastRequest().Body, "quokka") {
		t.Error("the conversation lost its context")
	}
	if saved := harness.ReadFile(t, home.Dir, "sidenote/settings.json"); strings.Contains(saved, vault+`"`) {
		t.Errorf("the old path is still a recent vault: %s", saved)
	}
}

func TestTheWindowAsksAboutAnAmbiguousVault(t *testing.T) {
	vault := createSampleVault(t)
	w, _, home := startWithAgent(t, vault)
	w.sendMessage("Remember the quokka")
	w.waitForTurn(1, "completed")
	w.Quit()
	harness.Must(t, os.Rename(vault, vault+" old"))
	harness.Must(t, os.CopyFS(vault, os.DirFS(vault+" old")))

	w = Start(t, home, vault)
	w.WaitForText("dialog", "Have you opened this vault before?")
	w.SaveScreenshot("vault-question")
	w.PressKeys("Escape")
	w.WaitFor(`!document.querySelector("dialog")`)
	w.Click(".recent .row")
	w.ClickText("dialog button", "It is this vault")
	w.WaitForText(".turn", "quokka")
}

func TestTheWindowUsesTheLoginShellsEnvironment(t *testing.T) {
	model := harness.NewModel(t)
	home := harness.NewHome(t, "")
	harness.WriteFile(t, home.Dir, ".bashrc", "export ANTHROPIC_BASE_URL="+model.URL+" ANTHROPIC_API_KEY=scripted\n")
	harness.WriteFile(t, home.Dir, ".bash_profile", "export CLAUDE_CONFIG_DIR=$HOME/work-config\n")
	w := Start(t, home, createSampleVault(t))
	w.WaitForText(".status-bar", "Claude Code, API key")
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
	if !harness.FileExists(home.Dir, "work-config/projects") {
		t.Error("the agent did not use CLAUDE_CONFIG_DIR")
	}
	w.PressKeys("ctrl+grave")
	w.WaitFor(`/[$#]\s/.test(document.querySelector("` + terminalScreen + `")?.innerText)`)
	w.Type("echo $CLAUDE_CONFIG_DIR\n")
	w.WaitForText(terminalScreen, "/work-config")
}

func TestLeavingAsksBeforeDiscardingUnstoredText(t *testing.T) {
	vault := createSampleVault(t)
	other := harness.CreateDir(t, map[string]string{"Other.md": "other"})
	home := harness.NewHome(t, "")
	harness.WriteFile(t, home.Dir, "sidenote/settings.json", `{"recent": ["`+other+`"]}`)
	w := Start(t, home, vault)
	w.openNoteByName("Pricing", "Return")
	// A directory in place of the database makes every draft fail.
	databases, err := filepath.Glob(filepath.Join(home.Dir, "sidenote/vaults/*"))
	harness.Must(t, err)
	database := filepath.Join(databases[0], "history.db")
	harness.WaitUntil(t, "the history exists", func() bool { return harness.FileExists(database, "") })
	harness.WaitUntil(t, "the history is replaced", func() bool {
		return os.Remove(database) == nil && os.Mkdir(database, 0o700) == nil
	})
	w.typeUnsaved(filepath.Join(vault, "Projects", "Pricing.md"), "Precious ")

	expectQuestion := func(discardLabel string) {
		w.WaitForText("dialog", "Pricing.md could not be saved")
		w.WaitForText("dialog button", discardLabel)
	}
	w.PressKeys("ctrl+q")
	expectQuestion("Discard and quit")
	w.SaveScreenshot("unsaved-text")
	w.PressKeys("Escape")
	w.WaitFor(`!document.querySelector("dialog")`)

	w.Click(".vault-name")
	w.ClickText("[role^=menuitem]", filepath.Base(other))
	expectQuestion("Discard and switch")
	w.ClickText("dialog button", "Go back")
	w.WaitForText(".cm-content", "Precious")

	harness.Must(w.t, w.cmd.Process.Signal(syscall.SIGTERM))
	expectQuestion("Discard and quit")
	w.Hover("dialog button", "Discard and quit")
	time.Sleep(staleInputInterval)
	w.runXdotool("click", "1") // Click would wait for a page that is gone
	harness.WaitUntil(t, "the program exits", func() bool { return !w.isRunning() })
}
