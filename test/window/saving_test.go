package window

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/note"
	"sidenote/test/harness"
)

const saveState = ".status-items > :first-child"

func TestTypingOneCharacterPreservesAllOtherBytes(t *testing.T) {
	notes := map[string]string{
		"Fussy": "‸Hard  \nbreak\\\n\n\n\n7. snake_case_words *a* _b_\n" +
			"   ```\n\tcode \n   ```\n7) x\n\n|a|b|\n|-|-|\n",
		"Bom":   "\ufeff---\r\nb:   'c'\r\n---\r\n‸a\r\n",
		"Mixed": "‸a\r\nb\nc\rd\r\ne",
		"Wide":  "‸😀\r\nb",
	}
	vault := t.TempDir()
	buildContent := func(name, letter string) string {
		text := strings.Replace(notes[name], "‸", letter, 1)
		if name == "Wide" {
			return string(note.Encode(text, note.UTF16LE))
		}
		return text
	}
	for name := range notes {
		harness.WriteFile(t, vault, name+".md", buildContent(name, ""))
	}
	w := Start(t, harness.NewHome(t, ""), vault)
	for name := range notes { // leave each note before its debounced save
		w.openNoteByName(name, "Return")
		w.Type(name[:1])
	}
	for name := range notes {
		waitForFile(t, vault, name+".md", buildContent(name, name[:1]))
	}
}

func TestExternalChangesMergeDuringTyping(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Plan.md": "one two three", "Other.md": ""})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")
	w.PressKeys("End")

	harness.WriteFile(t, vault, "Plan.md", "zero one two three")
	w.Type(" fo")
	waitForFile(t, vault, "Plan.md", "zero one two three fo")
	w.WaitForTexts(saveState, "Saved")
	w.Type("ur ") // after a pause in mid-word
	waitForFile(t, vault, "Plan.md", "zero one two three four ")

	// GTK's built-in input method composes a character from its code point.
	w.Eval(`addEventListener("compositionend", ({ data }) => (window.composed ??= data), true)`)
	w.PressKeys("ctrl+shift+u", "e")
	replaceFile(t, vault, "Plan.md", "zero 1 two three four ")
	harness.WriteFile(t, vault, "Signal.md", "")
	w.WaitForText(treeNames, "Signal")
	w.PressKeys("9", "Return")
	waitForFile(t, vault, "Plan.md", "zero 1 two three four é")

	// Undo history is per note, and reverts only the typed text.
	w.openNoteByName("Other", "Return")
	w.Type("kept")
	w.openNoteByName("Plan", "Return")
	for range 8 {
		w.PressKeys("ctrl+z")
	}
	waitForFile(t, vault, "Plan.md", "zero 1 two three")
	waitForFile(t, vault, "Other.md", "kept")
}

func TestAConflictAndItsTwoSidesSurviveAKill(t *testing.T) {
	home := harness.NewHome(t, "")
	vault := harness.CreateDir(t, map[string]string{"Price.md": "Draft\n\nIt costs 12"})
	w := Start(t, home, vault)
	w.openNoteByName("Price", "Return")
	w.PressKeys("ctrl+End")
	w.typeUnsaved(filepath.Join(vault, "Price.md"), "0")
	replaceFile(t, vault, "Price.md", "Final\n\nIt costs 9")
	w.WaitForTexts(".conflict-text", "It costs 120", "It costs 9")
	w.Kill()

	w = Start(t, home, vault)
	w.openNoteByName("Price", "Return")
	w.WaitForTexts(".conflict-text", "It costs 120", "It costs 9")
	waitForFile(t, vault, "Price.md", "Final\n\nIt costs 9")
	w.SaveScreenshot("conflict")
	w.ClickText(".conflict button", "Keep theirs")
	w.WaitForTexts(saveState, "Saved")
	w.WaitForText(".cm-content", "Final It costs 9")
	w.PressKeys("ctrl+z") // the choice can be undone
	waitForFile(t, vault, "Price.md", "Final\n\nIt costs 120")

	// Continuous typing is saved too, without a pause.
	w.PressKeys("ctrl+End")
	harness.WaitUntil(t, "typing reaches the file", func() bool {
		w.runXdotool("type", " on")
		return strings.Contains(harness.ReadFile(t, vault, "Price.md"), " on")
	})
	w.Kill()
	w = Start(t, home, vault)
	w.openNoteByName("Price", "Return")
	w.WaitForText(".cm-content", "It costs 120 on")
	w.WaitForTexts(saveState, "Saved")
}

func TestTextThatCannotBeSavedIsKept(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Work/Plan.md": "a\r\n", "Old.md": "caf\xe9"})
	plan := filepath.Join(vault, "Work", "Plan.md")
	moved := filepath.Join(vault, "Work", "Moved.md")
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")
	w.PressKeys("End")

	w.typeUnsaved(plan, "b")
	harness.Must(t, os.Chmod(plan, 0o644))
	waitForFile(t, vault, "Work/Plan.md", "ab\r\n")

	// During a save the path has a temporary inode, so a chmod must wait for the end of it.
	w.WaitForTexts(saveState, "Saved")
	w.typeUnsaved(plan, "c")
	harness.Must(t, os.Rename(plan, moved))
	w.WaitForTexts(tabNames, "Moved")
	harness.Must(t, os.Chmod(moved, 0o644))
	waitForFile(t, vault, "Work/Moved.md", "abc\r\n")

	harness.Must(t, os.RemoveAll(filepath.Join(vault, "Work")))
	w.Type("d")
	w.WaitForText(".save-bar", "deleted or moved")
	w.SaveScreenshot("not-saved")
	w.ClickText(".save-bar button", "Save it here again")
	waitForFile(t, vault, "Work/Moved.md", "abcd\r\n")
	w.WaitForTexts(saveState, "Saved")

	w.ClickText(treeNames, "Old")
	w.WaitForText(".save-bar", "UTF-8")
	w.PressKeys("F6", "x", "ctrl+s")
	w.Quit()
	waitForFile(t, vault, "Old.md", "caf\xe9")
}

func TestADraftIsSavedAtTheNextStartThoughNoTabIsOpen(t *testing.T) {
	home := harness.NewHome(t, "")
	vault := harness.CreateDir(t, map[string]string{"Plan.md": ""})
	w := Start(t, home, vault)
	w.openNoteByName("Plan", "Return")
	w.typeUnsaved(filepath.Join(vault, "Plan.md"), "kept")
	w.PressKeys("ctrl+w")
	w.WaitForText(".toast", "not saved")
	w.Quit()

	harness.Must(t, os.Chmod(filepath.Join(vault, "Plan.md"), 0o644))
	Start(t, home, vault)
	waitForFile(t, vault, "Plan.md", "kept")
}

func TestTypingWhileTheAgentEditsTheSameParagraph(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Price.md": "It costs $12 a seat."})
	file := filepath.Join(vault, "Price.md")
	model := harness.NewModel(t)
	model.On("lower", harness.CallTool("Read", "file_path", file), harness.CallEdit(file, "$12", "$9"))
	w := Start(t, harness.NewHome(t, model.URL), vault)
	w.openNoteByName("Price", "Return")
	w.PressKeys("End")
	w.Type(" Billed")
	w.sendMessage("lower the price")
	w.ClickText(".ask button", "Allow")

	w.PressKeys("F6")
	typed := " Billed"
	harness.WaitUntil(t, "the turn ends", func() bool {
		w.Type(" more")
		typed += " more"
		return len(w.GetTexts(".turn[data-done]")) > 0
	})
	waitForFile(t, vault, "Price.md", "It costs $9 a seat."+typed)
	w.WaitForText(".cm-content", typed)
}
