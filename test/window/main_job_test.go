package window

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/test/harness"
)

// TestMainJob runs on the sample vault, and on a copy of each vault directory in SIDENOTE_VAULTS.
func TestMainJob(t *testing.T) {
	t.Run("sample", func(t *testing.T) { runMainJob(t, createSampleVault(t)) })
	parent := os.Getenv("SIDENOTE_VAULTS")
	if parent == "" {
		return
	}
	entries, err := os.ReadDir(parent)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			vault := filepath.Join(t.TempDir(), entry.Name())
			if err := os.CopyFS(vault, os.DirFS(filepath.Join(parent, entry.Name()))); err != nil {
				t.Fatal(err)
			}
			runMainJob(t, vault)
		})
	}
}

// findMostLinkedNote returns the path of the note whose name occurs in the most wikilinks.
func findMostLinkedNote(files map[string]string) (notePath string) {
	linkCounts := map[string]int{}
	for _, text := range files {
		for _, link := range strings.Split(text, "[[")[1:] {
			target, _, _ := strings.Cut(link, "]]")
			linkCounts[target+".md"]++
		}
	}
	for candidate := range files {
		difference := linkCounts[path.Base(candidate)] - linkCounts[path.Base(notePath)]
		if difference > 0 || difference == 0 && candidate > notePath {
			notePath = candidate
		}
	}
	return notePath
}

// runMainJob has the agent edit, move and delete notes. It then types, restarts, and undoes the turn.
func runMainJob(t *testing.T, vault string) {
	const budget = "Quarter budget.md"
	harness.WriteFile(t, vault, budget, "1. Pay rent\n2. Pay gas\n3. Pay tax\n4. Pay water")
	harness.WriteFile(t, vault, "Obsolete list.md", "Milk.\n")
	expected := readVaultFiles(t, vault)
	expected[budget] += " (paid)"

	w, model, home := startWithAgent(t, vault)
	model.On("Tidy",
		harness.CallTool("mcp__vault__search_notes", "query", "budget"),
		harness.CallEdit(budget, "1. Pay rent\n2. Pay gas\n3. Pay tax\n4.", "1. Pay gas\n2. Pay tax\n3."),
		harness.CallTool("mcp__vault__move_note", "from", findMostLinkedNote(expected),
			"to", "Topics/Central topic.md"),
		harness.CallTool("Bash", "command", "rm 'Obsolete list.md'"))
	w.openNoteByName("Quarter budget", "Return")
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Tidy up")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")
	w.WaitForText(deletedText, "rent")
	w.WaitForTexts(".broken-links")
	w.SaveScreenshot("main-job-" + path.Base(t.Name()))

	w.PressKeys("F6", "ctrl+End")
	w.Type(" (paid)")
	w.WaitForText(".cm-content", "water (paid)")
	w.Quit()

	w = Start(t, home, vault)
	w.ClickText(".turn-card button", "Undo")
	w.ClickText(".dialog button", "Undo")
	w.WaitForText(".turn-card", "undone")
	if difference := cmp.Diff(expected, readVaultFiles(t, vault)); difference != "" {
		t.Errorf("the vault after the undo (-expected +actual):\n%s", difference)
	}
}
