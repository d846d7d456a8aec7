package window

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestSearchListsLinesInAChosenOrder(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Log.md":             strings.Repeat("green tea\n", 7) + "black tea at last\n",
		"Brew.md":            "green leaves\nblack tea\n",
		"Old/Tea.md":         "black tea\n",
		".obsidian/app.json": `{"userIgnoreFilters": ["Old/"]}`,
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.PressKeys("ctrl+shift+f")
	w.WaitFor(`document.activeElement.ariaLabel === "Search the vault"`)
	w.Type("line:(tea")
	w.WaitForText(".navigator-view .empty", "no closing parenthesis")
	w.Type(" (green OR black))")
	w.WaitForTexts(".hit-title", "Log", "Brew")
	w.ClickText(".search-remark button", "Show")
	w.Click(`[aria-label="Order of the results"]`)
	w.ClickText(".menu-item", "Name, A to Z")
	w.WaitForTexts(".hit-title", "Brew", "Log", "Tea")
	w.ClickText(".hit", "More lines")
	w.ClickText(".hit", "at last")
	w.waitForEditorFocus()
	w.WaitFor(caretLine + `.includes("at last")`)
}

func TestQueryFenceShowsLiveResults(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Home.md": "Good:\n\n```query\n[rating:>6] dune\n```\n\n```query\nline:(a\n```\n",
		"Book.md": "---\nrating: 7\n---\nDune, <b>again</b>.\n",
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Home", "Return")
	w.WaitForTexts(".query-fence .hit-snippet", "Dune, <b>again</b>.", "rating: 7")
	w.WaitForText(".query-fence [role=alert]", "no closing parenthesis")
	harness.WriteFile(t, vault, "Film.md", "---\nrating: 10\n---\nDune\n")
	w.ClickText(".query-fence .hit", "Film")
	w.WaitForTexts(activeTab, "Film")
}

func TestTaskIsTickedInPlace(t *testing.T) {
	const original = "\ufeff# Plan\r\n\r\n* [ ]  Write  📅 2020-01-02\r\n* [ ] Print\r\n"
	vault := harness.CreateDir(t, map[string]string{
		"Plan.md": original, "Shop.md": "- [ ] Milk [due:: 2020-01-01]\n- [x] Eggs\n",
	})
	home := harness.NewHome(t, "")
	w := Start(t, home, vault)
	w.ClickText(".navigator-sections .row", "Tasks")
	w.WaitForTexts(".task-text", "Write", "Print", "Milk")
	w.WaitFor(`document.activeElement.matches(".task-list")`)
	w.PressKeys("space")
	waitForFile(t, vault, "Plan.md", strings.Replace(original, "[ ]", "[x]", 1))
	w.WaitForTexts(".task-row[aria-checked=true] .task-text", "Write") // it keeps its row
	w.PressKeys("space")
	waitForFile(t, vault, "Plan.md", original)

	// The note has unsaved text, which moves the task to another line.
	w.ClickText(".task-text", "Milk")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+Home", "Return", "Up")
	w.Type("Today")
	w.ClickText(tabNames, "Tasks")
	w.Click(`.task-row input[aria-label=Milk]`)
	waitForFile(t, vault, "Shop.md", "Today\n- [x] Milk [due:: 2020-01-01]\n- [x] Eggs\n")

	w.ClickText(".tasks-toolbar button", "By note")
	w.ClickText(".menu-item", "By due date")
	w.WaitForTexts(".task-group", "Jan 2, 2020", "No date")
	w.Quit()
	w = Start(t, home, vault)
	w.WaitForTexts(".task-group", "Jan 2, 2020", "No date")
}
