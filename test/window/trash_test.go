package window

import (
	"testing"

	"sidenote/test/harness"
)

func TestANameTrashedTwiceIsRestoredUnderThatName(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Plan.md": "second", ".trash/Plan.md": "first"})
	home := harness.NewHome(t, "")
	w := Start(t, home, vault)
	w.clickTreeMenuItem("Plan", "Move to trash")
	waitForFile(t, vault, ".trash/Plan 2.md", "second")
	w.Quit()

	w = Start(t, home, vault)
	w.runCommand("show the trash")
	w.WaitForTexts(".trash li > bdi:first-of-type", "Plan", "Plan")
	w.Click(".trash li:first-child button")
	waitForFile(t, vault, "Plan.md", "second")
}

func TestATrashedDirectoryIsRestoredWithItsContents(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Work/A.md": "a", "Work/Deep/B.md": "b", "Index.md": ""})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.clickTreeMenuItem("Work", "Move to trash")
	w.WaitForTexts(treeNames, "Index")
	w.runCommand("show the trash")
	w.Click(`[aria-label="Restore Work"]`)
	waitForFile(t, vault, "Work/A.md", "a")
	waitForFile(t, vault, "Work/Deep/B.md", "b")
}
