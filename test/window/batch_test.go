package window

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/test/harness"
)

const selectedRows = ".tree[data-has-selection] [aria-selected=true] .row-name"

// waitForBatchDialog waits until a field of the dialog of a change to many notes has the focus.
func (w *Window) waitForBatchDialog() {
	w.t.Helper()
	w.WaitFor(`document.activeElement.matches(".batch-form .field")`)
}

func TestATagIsRenamedFromItsListAndUndoneAfterARestart(t *testing.T) {
	files := map[string]string{"A.md": "#work/a `#work`", "B.md": "---\ntags: [work]\n---\n"}
	vault := harness.CreateDir(t, files)
	home := harness.NewHome(t, "")
	w := Start(t, home, vault)
	w.runCommand("show the tags")
	w.WaitForText("[role=option][aria-selected=true]", "work")
	w.PressKeys("F2")
	w.waitForBatchDialog()
	w.Type("two words")
	w.WaitForText(".batch-preview", "cannot be a tag")
	w.PressKeys("ctrl+a")
	w.Type("job")
	w.WaitForText(".batch-preview", "Changes 2 files")
	w.doubleClickText(".dialog button.primary", "Rename")
	w.WaitForTexts(".toast > span", "Renamed the tag in 2 files.")
	waitForFile(t, vault, "A.md", "#job/a `#work`")
	w.Quit()

	w = Start(t, home, vault)
	w.runCommand("undo my last change")
	w.WaitForText(".toast", "Undid the change to 2 files.")
	if difference := cmp.Diff(files, readVaultFiles(t, vault)); difference != "" {
		t.Errorf("(-expected +actual):\n%s", difference)
	}
}

func TestCommandsApplyToTheTreeSelection(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"A.md": "a", "B.md": "b", "C.md": "c", "D.md": "[[C]]"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.ClickText(treeNames, "A")
	w.PressKeys("shift+Down", "shift+Down")
	w.WaitForTexts(selectedRows, "A", "B", "C")
	w.Hover(treeNames, "B")
	w.SendMouse("keydown", "ctrl", "click", "1", "keyup", "ctrl")
	w.WaitForTexts(selectedRows, "A", "C")

	w.clickTreeMenuItem("A", "Set a property")
	w.waitForBatchDialog()
	w.Type("rating\t\t5\n")
	waitForFile(t, vault, "C.md", "---\nrating: 5\n---\nc")
	w.ClickText(".toast button", "Undo")
	waitForFile(t, vault, "C.md", "c")

	w.clickTreeMenuItem("A", "Merge the two notes")
	w.WaitForText(".batch-preview", "Changes 3 files")
	w.ClickText(".dialog button.primary", "Merge")
	waitForFile(t, vault, "D.md", "[[A]]")
	w.WaitForTexts(treeNames, "A", "B", "D")

	w.ClickText(treeNames, "B")
	w.Hover(treeNames, "D")
	w.SendMouse("keydown", "shift", "click", "1", "keyup", "shift")
	w.WaitForTexts(selectedRows, "B", "D")
	w.PressKeys("Delete")
	w.WaitForTexts(treeNames, "A")
	w.runCommand("undo my last change")
	w.WaitForTexts(treeNames, "A", "B", "D")
}

func TestEditingAHeadingOffersToUpdateItsLinks(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Plan.md": "Text\n\n## Goal", "Log.md": "[[Plan#Goal]]"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+End")
	w.Type("s\nMore")
	w.ClickText(".toast button", "Update links")
	waitForFile(t, vault, "Log.md", "[[Plan#Goals]]")

	w.runCommand("rename this section")
	w.waitForBatchDialog()
	w.Type("Aims\n")
	waitForFile(t, vault, "Log.md", "[[Plan#Aims]]")
	w.WaitForText(".cm-content", "Aims")
	waitForFile(t, vault, "Plan.md", "Text\n\n## Aims\nMore")
}
