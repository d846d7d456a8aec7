package window

import (
	"testing"

	"sidenote/test/harness"
)

func TestRenameNeverMovesIntoASiblingDirectory(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Home/A.md": "a", "Work/B.md": "b", "cat.png": "image"})
	w := Start(t, harness.NewHome(t, ""), vault)

	w.clickTreeMenuItem("Home", "Rename")
	w.submitDialogText("Work")
	w.WaitForText(".prompt-form .error-message", "already exists")
	w.SaveScreenshot("rename-to-sibling")
	w.submitDialogText("House")
	waitForFile(t, vault, "House/A.md", "a")

	w.clickTreeMenuItem("cat.png", "Rename")
	w.submitDialogText("Work")
	waitForFile(t, vault, "Work.png", "image")
	w.clickTreeMenuItem("Work.png", "Rename")
	w.submitDialogText("Fig. 1 map")
	waitForFile(t, vault, "Fig. 1 map.png", "image")
}

func TestCanvasesAndBasesAreBacklinksAndFollowARename(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Ada.md": "Text", "Books.base": "filters: author == link(\"Ada\")\n",
		"Board.canvas": `{"nodes":[{"type":"text","text":"Plan\nAsk [[Ada]] first"}]}`,
	})
	w := Start(t, harness.NewHome(t, ""), vault)

	w.openNoteByName("Ada", "Return")
	w.waitForEditorFocus()
	w.WaitForText(".backlinks h2", "Linked from 2 files")
	w.WaitForText(".backlinks", "Ask Ada first")
	w.PressKeys("F2")
	w.submitDialogText("Byron")
	waitForFile(t, vault, "Books.base", "filters: author == link(\"Byron\")\n")
	waitForFile(t, vault, "Board.canvas", `{"nodes":[{"type":"text","text":"Plan\nAsk [[Byron]] first"}]}`)
	w.WaitForText(".backlinks", "Ask Byron first")
	w.SaveScreenshot("canvas-backlinks")
}
