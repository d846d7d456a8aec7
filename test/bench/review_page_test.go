package bench

import (
	"fmt"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/test/harness"
	"sidenote/test/window"
)

// timeReviewScript clicks Review, and returns the times until a group is drawn, and until it is complete.
const timeReviewScript = `(async () => {
	const waitForPaint = async (selector) => {
		while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
		await new Promise((next) => setTimeout(next));
		return performance.now() - start;
	};
	const start = performance.now();
	document.querySelector(".turn-card .button").click();
	const times = [await waitForPaint(".group-title"), await waitForPaint(".review-header .primary")];
	runtime.EventsEmit("command", "close-tab");
	return times;
})()`

// startAfterLargeTurn returns a window whose conversation has set a property in noteCount notes.
func startAfterLargeTurn(b *testing.B, noteCount int) *window.Window {
	files := map[string]string{}
	for i := range noteCount {
		files[fmt.Sprintf("Apps/%d.md", i)] = fmt.Sprintf("---\nrating: %d\n---\n# App %d\n\nSome text.\n", i%5, i)
	}
	model := harness.NewModel(b)
	input := demo.Input{"query": "path:Apps", "set": map[string]any{"platform": "macOS"}}
	model.On("Tag", demo.NewReply(demo.NewToolCallBlock("mcp__vault__set_properties", input)))
	w := startWindowWithComposer(b, harness.NewHome(b, model.URL), harness.CreateDir(b, files))
	w.Type("Tag\n")
	w.ClickText(".ask button", "Allow")
	w.Eval(`(async () => { // with a longer timeout than WaitFor's
		while (!document.querySelector(".turn-card .button")) await new Promise((next) => setTimeout(next, 100));
	})()`)
	w.WaitForIdle()
	return w
}

func BenchmarkReviewPage(b *testing.B) {
	large, small := startAfterLargeTurn(b, 5000), startAfterLargeTurn(b, 50)
	var completeTimes []time.Duration
	timeOpening := func(w *window.Window) func() time.Duration {
		return func() time.Duration {
			var times [2]float64
			w.EvalInto(timeReviewScript, &times)
			w.WaitForTexts(".review-page")
			w.WaitForIdle()
			if w == large {
				completeTimes = append(completeTimes, convertMilliseconds(times[1]))
			}
			return convertMilliseconds(times[0])
		}
	}
	times := measureInterleaved(9, timeOpening(large), timeOpening(small))
	reportRatio("Review page: opening 5,000 changed notes, vs 50", times[0], times[1], 2)
	printRow("  all 5,000 grouped: the first time, and again", formatMilliseconds(completeTimes[0]),
		formatMilliseconds(computePercentile(completeTimes[1:], 50)), "(no target)", true)
}

// BenchmarkReviewDecisions counts what the review of one property in 60 notes shows, and what one click leaves.
func BenchmarkReviewDecisions(b *testing.B) {
	w := startAfterLargeTurn(b, 60)
	w.ClickText(".turn-card button", "Review")
	w.WaitForText(".review-header", "Keep all")
	rowCount := len(w.GetTexts(".outline-row"))
	w.ClickText(".review-header button", "Keep all")
	w.WaitForText(".review-header", "all reviewed")
	var pendingCount int
	w.EvalInto(`go.desktop.ReviewService.ListPendingChanges().then(({ total }) => total)`, &pendingCount)
	printRow("Reviewing 60 notes: rows, and notes left after one click", fmt.Sprint(rowCount), fmt.Sprint(pendingCount),
		"(target 1 and 0)", rowCount == 1 && pendingCount == 0)
}
