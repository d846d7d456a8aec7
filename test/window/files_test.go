package window

import (
	"fmt"
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestNamingNotes(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Meeting.md":         "---\ntype: Type\ntemplate: \"## Decisions\\n\"\n---\n",
		"Meetings/Monday.md": "---\ntype: Meeting\n---\n",
	})
	w := Start(t, harness.NewHome(t, ""), vault)

	w.PressKeys("ctrl+n")
	w.submitDialogText("C# to JSON")
	w.WaitForText(".prompt-form .error-message", "#")
	w.WaitForText(".prompt-form .error-message", "link")
	w.submitDialogText("Meeting")
	w.WaitForText(".prompt-form .error-message", "exists")
	w.submitDialogText("你好")
	w.WaitForTexts(tabNames, "你好")
	w.waitForEditorFocus()
	w.Type("Hello")
	waitForFile(t, vault, "你好.md", "Hello")

	w.runCommand("new meeting")
	w.submitDialogText("Tuesday\nNone, with no pause")
	w.WaitForTexts(activeTab, "Tuesday")
	waitForFile(t, vault, "Meetings/Tuesday.md", "---\ntype: Meeting\n---\n## Decisions\nNone, with no pause\n")
	w.WaitForTexts(treeNames, "Meetings", "Monday", "Tuesday", "Meeting", "你好")
}

func TestFileOperationsKeepLinksAndText(t *testing.T) {
	vault := harness.CreateDir(t,
		map[string]string{"Index.md": "[[Plan|the plan]] and [it](Plan.md)\n", "Plan.md": "Ship"})
	w := Start(t, harness.NewHome(t, ""), vault)

	w.openNoteByName("Plan", "Return")
	w.waitForEditorFocus()
	w.PressKeys("End")
	w.Type(" it")
	w.PressKeys("F2")
	w.submitDialogText("Roadmap")
	w.WaitForTexts(tabNames, "Roadmap")
	waitForFile(t, vault, "Index.md", "[[Roadmap|the plan]] and [it](Roadmap.md)\n")
	w.waitForEditorFocus()
	w.Type(" soon")
	waitForFile(t, vault, "Roadmap.md", "Ship it soon")

	w.runCommand("new folder")
	w.submitDialogText("Work")
	w.WaitForTexts(treeNames, "Work", "Index", "Roadmap")
	w.Hover(treeNames, "Roadmap")
	w.SendMouse("mousedown", "1", "mousemove_relative", "--", "0", "-12")
	w.SendMouse("mousemove_relative", "--", "0", "-12")
	w.Hover(treeNames, "Work")
	w.SendMouse("mousemove_relative", "2", "0")
	w.WaitForText(".drop-target", "Work")
	w.SendMouse("mouseup", "1")
	waitForFile(t, vault, "Work/Roadmap.md", "Ship it soon")
	w.WaitFor(`document.querySelector("[role=tab]").title === "Work/Roadmap.md"`)
	w.WaitForText(".backlinks", "Index")

	w.clickTreeMenuItem("Work", "Move to trash")
	w.WaitForTexts(treeNames, "Index")
	w.WaitForTexts(tabNames)
	w.runCommand("show the trash")
	w.Click(`[aria-label="Restore Roadmap"]`)
	waitForFile(t, vault, "Work/Roadmap.md", "Ship it soon")

	w.clickTreeMenuItem("Index", "Duplicate")
	w.WaitForText(activeTab, "Index")
	name := w.GetTexts(activeTab)[0] + ".md"
	w.runCommand("move this file to a folder")
	w.WaitForTexts(pickerNames, "Work")
	w.PressKeys("Return")
	w.WaitFor(fmt.Sprintf(`document.querySelector("[role=tab]").title === %q`, "Work/"+name))
	if text := harness.ReadFile(t, vault, "Work/"+name); !strings.HasPrefix(text, "[[Roadmap|the plan]]") {
		t.Errorf("the copy contains %q", text)
	}
}

func TestALargeDirectoryRendersOnlyVisibleRows(t *testing.T) {
	files := map[string]string{}
	for i := range 1500 {
		files[fmt.Sprintf("Log/Day %d.md", i+1)] = ""
	}
	w := Start(t, harness.NewHome(t, ""), harness.CreateDir(t, files))
	w.ClickText(treeNames, "Log")
	w.WaitFor(`document.querySelector(".tree [aria-setsize='1500']")`)
	w.PressKeys("End")
	w.WaitForText(".tree [data-cursor]", "Day 1500")
	if rows := len(w.GetTexts(treeNames)); rows > 60 {
		t.Errorf("%d rows are rendered", rows)
	}
}
