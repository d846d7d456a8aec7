package window

import (
	"fmt"
	"strings"
	"testing"

	"sidenote/test/harness"
)

const focusedPane = `.pane[data-focused="true"] `

func TestSplitPanesShareANoteAndSurviveARestart(t *testing.T) {
	files := map[string]string{"Draft.md": "Draft.", "Source.md": "Source."}
	for i := range 20 {
		files[fmt.Sprintf("Weekly review %02d.md", i)] = "Text."
	}
	vault := harness.CreateDir(t, files)
	home := harness.NewHome(t, "")
	w := Start(t, home, vault)
	w.openNoteByName("Draft", "Return")
	w.runCommand("Pin or unpin")
	w.PressKeys("ctrl+alt+s")
	w.WaitForTexts(".cm-content .cm-line", "Draft.", "Draft.")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+End")
	w.Type(" More.")
	w.WaitForTexts(".cm-content .cm-line", "Draft. More.", "Draft. More.")
	w.openNoteByName("Source", "Return")
	w.PressKeys("ctrl+F6", "ctrl+w")
	w.WaitForText(".toast", "pinned")
	w.Eval(`Array.from({ length: 20 }, (_, i) =>
		runtime.EventsEmit("show", { path: "Weekly review " + String(i).padStart(2, "0") + ".md" })).length`)
	w.WaitForText(focusedPane+activeTab, "Weekly review 19")
	w.WaitFor(`[...document.querySelectorAll(".tab bdi")].every((title) => title.scrollWidth <= title.clientWidth)`)

	w.Hover(activeTab, "Weekly review 19")
	w.SendMouse("mousedown", "1", "mousemove_relative", "20", "40", "sleep", "0.2", "mousemove", "850", "800")
	w.WaitFor(`document.querySelector(".pane-drop-target")`)
	w.SendMouse("mousemove", "800", "830", "sleep", "0.2", "mousemove", "801", "831")
	w.WaitFor(`document.querySelector("[data-zone=down]")`)
	w.SendMouse("mouseup", "1")
	w.WaitForTexts(activeTab, "Weekly review 18", "Source", "Weekly review 19")
	w.SaveScreenshot("panes")
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForTexts(activeTab, "Weekly review 18", "Source", "Weekly review 19")
	w.WaitForTexts("[data-pinned]", "Draft")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+w")
	w.WaitForTexts(focusedPane+activeTab, "Source")
	w.Click(`[aria-label="All tabs"]`)
	w.ClickText("[role^=menuitem]", "Draft")
	w.WaitForTexts(".cm-content .cm-line", "Draft. More.", "Source.")
}

func TestBackReturnsToTheClickedLink(t *testing.T) {
	filler := strings.Repeat("Filler.\n\n", 80)
	vault := harness.CreateDir(t, map[string]string{
		"Long.md": filler + "## Middle\n\nSee [[#End|the end]] and [[Other]].\n\n" + filler + "## End\n", "Other.md": "Other.",
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.Eval(`runtime.EventsEmit("show", { path: "Long.md", heading: "Middle" })`)
	const isLinkVisible = `[...document.querySelectorAll("[data-target=Other]")].some((link) => {
		const { top } = link.getBoundingClientRect();
		return top > 0 && top < innerHeight;
	})`
	w.WaitFor(isLinkVisible)
	for _, label := range []string{"the end", "Other"} {
		w.ClickText("[data-target]", label)
		w.WaitFor("!" + isLinkVisible)
		w.PressKeys("ctrl+alt+Left")
		w.WaitFor(isLinkVisible)
	}
}
