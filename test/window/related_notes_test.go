package window

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"sidenote/test/harness"
)

func TestClosestNotesRelatedNotesAndMentions(t *testing.T) {
	notes := map[string]string{
		"Sourdough.md": "Feed the starter with rye flour, and bake the loaf hot.\n",
		"Rye.md":       "A rye starter needs more flour for each loaf.\n",
		"Log.md":       "Baked **sourdough** today.\r\n\r\nMore Sourdough, not `sourdough`.\r\n",
	}
	for i := range 10 {
		notes[fmt.Sprint("Tax ", i, ".md")] = "File the return in April.\n"
	}
	vault := harness.CreateDir(t, notes)
	w := Start(t, harness.NewHome(t, ""), vault)

	// The log is read-only while it is typed in, so that its text is still unsaved when a mention is linked.
	w.openNoteByName("Log", "Return")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+Home")
	w.typeUnsaved(filepath.Join(vault, "Log.md"), "Typed.\n")

	w.PressKeys("ctrl+shift+f")
	w.WaitFor(`document.activeElement.matches(".search-field")`)
	w.Type("how are starters fed for hot loaves?")
	w.WaitForTexts(".hit-title", "Sourdough", "Rye")
	w.WaitForText(".closest-notes", "Closest notes")
	w.PressKeys("Return")
	w.WaitForText(".related-notes", "Rye")
	w.WaitForTexts(".mentions mark", "sourdough", "Sourdough")
	w.SaveScreenshot("related-notes")

	harness.Must(t, os.Chmod(filepath.Join(vault, "Log.md"), 0o644))
	w.doubleClickText(".link-mention", "Link")
	w.WaitForTexts(".mentions mark", "Sourdough")
	waitForFile(t, vault, "Log.md",
		"Typed.\r\nBaked **[[Sourdough|sourdough]]** today.\r\n\r\nMore Sourdough, not `sourdough`.\r\n")
	w.WaitForText(".backlinks h2", "Linked from 1 note")

	w.PressKeys("ctrl+shift+f")
	w.Type("starters tag:bread")
	w.WaitForText(".navigator-view .empty", "No results")
}
