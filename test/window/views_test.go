package window

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

const (
	rowNames = ".view-layout .view-name"

	booksBase = `# My shelf
filters:
  and:
    - type == "Book"
views:
  - type: table
    name: All
    order:
      - file.name
      - rating
      - status
  - type: kanban
    name: Shelf
    groupBy:
      property: status
      direction: ASC
  - type: calendar
    name: Dates
    dateProperty: read
  - type: map
    name: Map
`
)

func formatBook(rating int, status, day string) string {
	return fmt.Sprintf("---\ntype: Book\nrating: %d # of 9\nstatus: %s\nread: %s\n---\nNotes.\n", rating, status, day)
}

// getDayOfThisMonth returns a day that the calendar displays when it opens.
func getDayOfThisMonth(day int) string {
	return fmt.Sprintf("%s-%02d", time.Now().Format("2006-01"), day)
}

func createBookVault(t *testing.T) string {
	return harness.CreateDir(t, map[string]string{
		"Books.base":    booksBase,
		"Books/Dune.md": formatBook(7, "Reading", getDayOfThisMonth(10)),
		"Books/Emma.md": formatBook(5, "Finished", getDayOfThisMonth(12)),
		"Shelf.md":      "Intro\n\n![[Books.base#Map]]\n\n```base\nfilters: rating > 6\n```\n",
	})
}

func selectCell(path, column string) string {
	return fmt.Sprintf(`[data-note=%q] [data-column=%q]`, path, column)
}

func selectView(w *Window, name string) {
	w.Click(".view-switch")
	w.ClickText(".menu-item", name)
	w.WaitForTexts(".view-switch", name)
}

func dragOnto(w *Window, sourceSelector, sourceText, targetSelector string) {
	w.Hover(sourceSelector, sourceText)
	w.SendMouse("mousedown", "1", "mousemove_relative", "12", "4")
	w.SendMouse("mousemove_relative", "8", "0")
	w.Hover(targetSelector, "")
	w.SendMouse("mousemove_relative", "2", "2")
	w.SendMouse("mouseup", "1")
}

func TestATableEditsItsNotesAndItsFile(t *testing.T) {
	vault := createBookVault(t)
	w := Start(t, harness.NewHome(t, ""), vault)
	w.ClickText(".view-files .row", "Books")
	w.WaitForTexts(rowNames, "Dune", "Emma")

	w.PressKeys("Right")
	w.Type("8\n")
	waitForFile(t, vault, "Books/Dune.md", formatBook(8, "Reading", getDayOfThisMonth(10)))
	w.Hover(selectCell("Books/Emma.md", "note.rating"), "")
	w.SendMouse("click", "--repeat", "2", "--delay", "120", "1")
	w.Type("6\n")
	waitForFile(t, vault, "Books/Emma.md", formatBook(6, "Finished", getDayOfThisMonth(12)))
	w.PressKeys("Up")
	w.Type("1")
	w.PressKeys("Escape", "Right", "Return")
	w.ClickText(".cm-tooltip li", "Finished")
	w.PressKeys("Return")
	waitForFile(t, vault, "Books/Dune.md", formatBook(8, "Finished", getDayOfThisMonth(10)))
	w.PressKeys("ctrl+z")
	waitForFile(t, vault, "Books/Dune.md", formatBook(8, "Reading", getDayOfThisMonth(10)))

	w.ClickText(".view-column button", "rating")
	w.ClickText(".menu-item", "Sort ascending")
	w.WaitForTexts(rowNames, "Emma", "Dune")
	w.Click(`.view-toolbar [aria-label=Filter]`)
	w.ClickText(".popover button", "Add a condition")
	w.Type("status\n")
	w.Click(`.popover [aria-label=Value]`)
	w.Type("Reading\n")
	w.WaitForTexts(rowNames, "Dune")
	w.PressKeys("Escape")
	waitForFile(t, vault, "Books.base", strings.Replace(booksBase, "  - type: kanban", `    sort:
      - property: rating
        direction: ASC
    filters:
      and:
        - status == "Reading"
  - type: kanban`, 1))

	w.ClickText(".view-toolbar button", "New")
	w.Type("Ubik\n")
	waitForFile(t, vault, "Books/Ubik.md", "---\nstatus: Reading\ntype: Book\n---\n")
	w.WaitForTexts(rowNames, "Dune", "Ubik")
}

func TestCardsMoveAndTheChosenViewIsRestored(t *testing.T) {
	vault := createBookVault(t)
	home := harness.NewHome(t, "")
	w := Start(t, home, vault)
	w.ClickText(".view-files .row", "Books")
	selectView(w, "Shelf")
	dragOnto(w, ".view-card", "Dune", `.view-lane[aria-label=Finished]`)
	waitForFile(t, vault, "Books/Dune.md", formatBook(7, "Finished", getDayOfThisMonth(10)))
	w.WaitForTexts(`.view-lane[aria-label=Finished] .view-name`, "Dune", "Emma")
	w.PressKeys("alt+Right")
	waitForFile(t, vault, "Books/Dune.md", formatBook(7, "Reading", getDayOfThisMonth(10)))

	selectView(w, "Dates")
	dragOnto(w, ".view-entry", "Dune", fmt.Sprintf(`[data-day=%q]`, getDayOfThisMonth(18)))
	w.WaitForText(fmt.Sprintf(`[data-day=%q]`, getDayOfThisMonth(18)), "Dune")
	w.PressKeys("alt+Down")
	waitForFile(t, vault, "Books/Dune.md", formatBook(7, "Reading", getDayOfThisMonth(25)))

	w.Quit()
	w = Start(t, home, vault)
	w.WaitForTexts(".view-switch", "Dates")
	w.PressKeys("ctrl+e")
	w.WaitFor(`document.activeElement.closest(".text-file")`)
	w.Type("# Edited\n")
	waitForFile(t, vault, "Books.base", "# Edited\n"+booksBase)
}

func TestViewsInANoteShowAndHandOverTheAgentsRows(t *testing.T) {
	vault := createBookVault(t)
	w, model, _ := startWithAgent(t, vault)
	w.ClickText(treeNames, "Shelf")
	w.WaitForText(".view-notice", "no “map” layout")
	w.WaitForTexts(rowNames, "Dune", "Emma", "Dune")

	const fence = ".cm-content > .md-live "
	w.Click(fence + "[aria-label=Columns]")
	w.ClickText(".popover button", "Add a property")
	w.Type("rating\n")
	w.PressKeys("Escape")
	w.WaitForTexts(selectCell("Books/Dune.md", "note.rating"), "7")
	harness.WaitUntil(t, "the fence has the column", func() bool {
		return strings.HasSuffix(harness.ReadFile(t, vault, "Shelf.md"), "      - file.name\n      - rating\n```\n")
	})

	model.On("Rate it",
		harness.CallTool("mcp__vault__set_properties", "path", "Books/Dune.md", "set", demo.Input{"rating": 9}),
		demo.NewReply(demo.NewTextBlock("Done.")))
	w.Click(fence + `[aria-label="Ask the agent about these rows"]`)
	w.WaitForText(".composer .chip", "1 row of Shelf")
	w.Type("Rate it\n")
	w.ClickText(".ask button", "Allow")
	w.WaitForTexts(".view-change :is(ins, del)", "9", "7")
	assertSent(t, model, "these rows of the view", "Books/Dune.md")
}

func TestACellEditJoinsUnsavedText(t *testing.T) {
	const note = "---\nrating: %d\n---\nText%s\n\n```base\nviews:\n  - order: [rating]\n```\n"
	vault := harness.CreateDir(t, map[string]string{"Self.md": fmt.Sprintf(note, 1, "")})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.ClickText(treeNames, "Self")
	w.WaitForTexts(".view-cell", "1")
	w.ClickText(".cm-line", "Text")
	w.runXdotool("key", "exclam", "ctrl+alt+Return", "6", "Return") // sooner than the autosave
	waitForFile(t, vault, "Self.md", fmt.Sprintf(note, 6, "!"))
}
