package window

import (
	"os/exec"
	"path/filepath"

	"sidenote/test/harness"
)

// StartImageSource starts a GTK program that puts the image at path on the clipboard, and is the drag source for
// DropImage.
func (w *Window) StartImageSource(path string) {
	w.t.Helper()
	program := filepath.Join(w.t.TempDir(), "image-source")
	source := harness.RepoPath("test", "window", "testdata", "image_source.c")
	compile := exec.Command("sh", "-c", `cc "$0" -o "$1" $(pkg-config --cflags --libs gtk+-3.0)`, source, program)
	if out, err := compile.CombinedOutput(); err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
	sourceCmd := exec.Command(program, path)
	sourceCmd.Env = w.displayEnv
	startAndReadLine(w.t, sourceCmd)
}

// DropImage drags the image of StartImageSource onto the first visible match of selector that contains text.
func (w *Window) DropImage(selector, text string) {
	w.t.Helper()
	w.Eval(`addEventListener("dragover", () => (window.draggedOver = true), true) ?? (window.draggedOver = false)`)
	w.SendMouse("mousemove", "20", "930", "mousedown", "1")
	w.SendMouse("mousemove", "60", "920")
	w.waitUntil("the page sees the drag", func() error {
		w.Hover(selector, text)
		w.SendMouse("mousemove_relative", "1", "0")
		return w.checkCondition(`window.draggedOver`)
	})
	w.SendMouse("mousemove_relative", "1", "0")
	w.SendMouse("mouseup", "1")
}
