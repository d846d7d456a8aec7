package bench

import (
	"testing"
	"time"

	"sidenote/test/harness"
	"sidenote/test/window"
)

func BenchmarkWindowTwoPanes(b *testing.B) {
	files := map[string]string{"Long.md": buildLongNote(b)}
	startAtMarker := func(paneCount int) *window.Window {
		w := window.Start(b, harness.NewHome(b, ""), harness.CreateDir(b, files))
		for i := range paneCount {
			if i > 0 {
				w.Eval(`runtime.EventsEmit("command", "split-right")`)
			}
			w.Eval(`runtime.EventsEmit("show", { path: "Long.md", heading: "Middle" })`)
			w.WaitForText(`.pane[data-focused="true"] .cm-line`, "TYPE HERE")
		}
		w.ClickText(".cm-line", "TYPE HERE")
		return w
	}
	two, one := startAtMarker(2), startAtMarker(1)
	var measured, reference []time.Duration
	for range 3 {
		measured = append(measured, timeKeystrokes(two)...)
		reference = append(reference, timeKeystrokes(one)...)
	}
	reportRatio("Key to paint, median, 1 MB: two panes on the same lines, vs one",
		computePercentile(measured, 50), computePercentile(reference, 50), 1.2)
}
