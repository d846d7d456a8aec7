package window

import (
	"testing"

	"sidenote/test/harness"
)

func TestTagsFoldersNewViewsAndTextFilesOpen(t *testing.T) {
	const data = "\ufeffa,b\r\n1,2\r\n"
	vault := harness.CreateDir(t, map[string]string{
		"Shelf/Dune.md": "#epic/space", "Shelf/Emma.md": "", "Iliad.md": "#Epic", "data.csv": data,
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.runCommand("Open a view, or")
	w.Type("epic\n")
	w.WaitForTexts(rowNames, "Dune", "Iliad")
	w.clickTreeMenuItem("Shelf", "Open as a table")
	w.WaitForTexts(rowNames, "Dune", "Emma")
	w.runCommand("New view")
	w.submitDialogText("All")
	w.WaitForText(rowNames, "Iliad")
	if !harness.FileExists(vault, "All.base") {
		t.Error("All.base was not created")
	}

	w.ClickText(".tree .row", "data.csv")
	w.ClickText(".cm-line", "1,2")
	w.PressKeys("ctrl+End")
	w.Type("3,4\n")
	waitForFile(t, vault, "data.csv", data+"3,4\r\n")
}
