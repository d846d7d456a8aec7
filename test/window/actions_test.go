package window

import (
	"fmt"
	"os"
	"strings"
	"time"

	"sidenote/test/harness"
)

// acceptCompletion types text, waits until the selected completion is expected, and accepts it.
func (w *Window) acceptCompletion(text, expected string) {
	w.t.Helper()
	w.Type(text)
	w.WaitForTexts(selectedCompletionLabel, expected)
	w.WaitForTexts(".cm-tooltip-autocomplete-disabled")
	w.PressKeys("Return")
}

// submitDialogText replaces the text of the open dialog's input with name, and presses Enter.
func (w *Window) submitDialogText(name string) {
	w.t.Helper()
	w.WaitFor(`document.activeElement.matches(".prompt-form input")`)
	w.PressKeys("ctrl+a")
	w.Type(name + "\n")
}

func (w *Window) clickTreeMenuItem(row, item string) {
	w.t.Helper()
	w.Hover(treeNames, row)
	w.SendMouse("click", "3")
	w.ClickText(".menu-item", item)
}

func (w *Window) selectMenuItem(menu, item string) {
	w.t.Helper()
	w.Click(`.panel [aria-label^="` + menu + `"]`)
	w.ClickText(".menu-item", item)
}

func (w *Window) showPanelTab(name string) {
	w.t.Helper()
	w.ClickText(".panel-tabs button", name)
	w.WaitFor(`document.querySelector('[aria-label="Message to the ` + strings.ToLower(name) + `"]')`)
}

func (w *Window) startNewConversation() {
	w.t.Helper()
	w.PressKeys("ctrl+shift+l")
	w.WaitForText(".panel .empty", "Ask about your notes")
}

// sendMessage types text into the composer, and sends it.
func (w *Window) sendMessage(text string) {
	w.t.Helper()
	w.Click(".composer textarea")
	w.Type(text + "\n")
}

// waitForTurn waits until the last turn has the given number and stop reason.
func (w *Window) waitForTurn(number int, reason string) {
	w.t.Helper()
	const format = `document.querySelector('.turn:last-of-type[aria-label="Turn %d"][data-done=%s]')`
	w.WaitFor(fmt.Sprintf(format, number, reason))
}

// pressApprovalKey presses key once the open approval accepts input, which it ignores for the first 500 ms.
func (w *Window) pressApprovalKey(key string) {
	w.t.Helper()
	w.WaitFor(`new Promise((done) => setTimeout(done, 550, document.querySelector(".ask")))`)
	w.PressKeys(key)
}

// typeUnsaved makes file read-only and types text, so that the editor has unsaved changes.
func (w *Window) typeUnsaved(file, text string) {
	w.t.Helper()
	harness.Must(w.t, os.Chmod(file, 0o444))
	w.Type(text)
	w.PressKeys("ctrl+s")
	w.WaitForText(".save-bar", "read-only")
	w.WaitForTexts(saveState, "Not saved")
}

// doubleClickText sends both clicks, 350 ms apart, to the position of the first match of selector that contains text.
func (w *Window) doubleClickText(selector, text string) {
	w.t.Helper()
	w.Hover(selector, text)
	time.Sleep(staleInputInterval)
	w.SendMouse("click", "--repeat", "2", "--delay", "350", "1")
}

// holdKey keeps key down for long enough that the X server repeats it.
func (w *Window) holdKey(key string) {
	w.t.Helper()
	w.runXdotool("keydown", key, "sleep", "2", "keyup", key)
	w.WaitForIdle()
}

// runCommand runs the command title from the palette.
func (w *Window) runCommand(title string) {
	w.t.Helper()
	w.PressKeys("ctrl+k")
	w.WaitFor(`document.activeElement.ariaLabel === "Run a command"`)
	w.Type(title + "\n")
}

// openNoteByName opens a note from the Ctrl+P picker. key is Return or ctrl+Return.
func (w *Window) openNoteByName(name, key string) {
	w.t.Helper()
	w.PressKeys("ctrl+p")
	w.WaitFor(`document.activeElement.ariaLabel === "Open a note by name"`)
	w.Type(name)
	w.PressKeys(key)
	w.WaitForText(activeTab, name)
	w.WaitFor(fmt.Sprintf(`document.activeElement.closest(".note")?.ariaLabel === %q`, name))
}

func (w *Window) waitForEditorFocus() {
	w.t.Helper()
	w.WaitFor(`document.activeElement.matches(".cm-content")`)
}
