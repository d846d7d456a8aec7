package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
	"sidenote/test/window"
)

func startWindowWithComposer(b *testing.B, home harness.Home, vault string) *window.Window {
	w := window.Start(b, home, vault)
	w.WaitForText(".status-bar", "Claude Code")
	w.Click(".composer textarea")
	return w
}

func convertMilliseconds(value float64) time.Duration {
	return time.Duration(value * float64(time.Millisecond))
}

// timeEnterToPaint sends message, and returns the time from the Enter key to the frame that shows the reply.
func timeEnterToPaint(w *window.Window, message string) time.Duration {
	w.Type(message)
	w.Eval(`void (window.painted = new Promise((done) => addEventListener("keydown", (key) => {
		const timeStamp = Math.min(key.timeStamp, performance.now()); // X's clock may be ahead of the page's
		const before = document.querySelector(".turn:last-of-type");
		const poll = () => {
			const turn = document.querySelector(".turn:last-of-type");
			if (turn !== before && turn?.querySelector(".reply")) setTimeout(() => done(performance.now() - timeStamp));
			else requestAnimationFrame(poll);
		};
		poll();
	}, { once: true, capture: true })))`)
	w.PressKeys("Return")
	var elapsed float64
	w.EvalInto(`painted`, &elapsed)
	w.WaitFor(`document.querySelector(".turn:last-of-type[data-done]")`)
	return convertMilliseconds(elapsed)
}

func BenchmarkPanelFirstText(b *testing.B) {
	model := harness.NewModel(b)
	vault := CreateCorpus(b, 1000).Dir
	w := startWindowWithComposer(b, harness.NewHome(b, model.URL), vault)
	server := harness.NewHome(b, model.URL).Serve(b, vault)
	times := measureInterleaved(21,
		func() time.Duration { return timeEnterToPaint(w, "Hello") },
		func() time.Duration {
			defer server.FinishTurn(events.Deny)
			return measureDuration(func() {
				server.Send("Hello")
				harness.WaitForEvent[events.TextDelta](server)
			})
		})
	frameLag := float64(times[0]-times[1]) / float64(frameDuration)
	printRow("Enter to the first text: the window beside serve", formatMilliseconds(times[0]),
		formatMilliseconds(times[1]), fmt.Sprintf("%.1f frames later (target 2)", frameLag), frameLag <= 2)
}

// readPageCPUTime returns the CPU time that the main thread of the page's process has used.
func readPageCPUTime(b *testing.B, w *window.Window) (cpuTime time.Duration) {
	for _, pid := range harness.ListChildren(w.PID()) {
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); strings.HasPrefix(string(name), "WebKitWebProc") {
			_, err := fmt.Sscan(harness.ReadFile(b, "/proc", fmt.Sprint(pid, "/schedstat")), &cpuTime)
			harness.Must(b, err)
		}
	}
	return cpuTime
}

func BenchmarkPanelLongReply(b *testing.B) {
	const deltas, deltasPerSample = 20_000, 1000
	prose := "The **team plan** costs $9 a seat, as [[Pricing]] says, " +
		"so that $n^2$ stays small for `every` team that we have heard from so far. "
	for _, shape := range []struct{ name, prefix, unit string }{
		{"paragraphs with formulas", "", prose + prose + "\n\n- One point\n- And another\n\n"},
		{"one paragraph", "", prose},
		{"one block of code", "```\n", "total += price(seats, plan) * months // as agreed\n"},
	} {
		unit := strings.SplitAfter(shape.unit, " ")
		replyDeltas := slices.Repeat(unit, deltas/len(unit)+1)[:deltas]
		replyDeltas[0] = shape.prefix + replyDeltas[0]
		for deltaCount := deltasPerSample; deltaCount <= deltas; deltaCount += deltasPerSample {
			replyDeltas[deltaCount-1] += fmt.Sprintf("at%dth ", deltaCount)
		}
		replyDeltas = append(replyDeltas, replyDeltas[:200]...) // so that the end of the turn is not counted
		model := harness.NewModel(b)
		warmUpText := demo.NewTextBlock(replyDeltas[:3*deltasPerSample]...)
		model.On("Warm", demo.Reply{Blocks: []demo.Block{warmUpText}, DeltaInterval: time.Millisecond})
		model.On("Long", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock(replyDeltas...)}, DeltaInterval: time.Millisecond})
		w := startWindowWithComposer(b, harness.NewHome(b, model.URL), CreateCorpus(b, 1000).Dir)
		w.Type("Warm\n")
		w.WaitFor(`document.querySelector("[data-done]")`)
		w.Type("Long")
		w.Eval(`(() => {
			window.gaps = [];
			window.waitForMark = (mark) => new Promise((done) => {
				const poll = () => {
					const turn = document.querySelector(".turn:nth-of-type(2)");
					const groups = [...(turn?.querySelector(".reply")?.children ?? [])].slice(-2);
					groups.some((group) => group.textContent.includes(mark)) ? done() : setTimeout(poll, 50);
				};
				poll();
			});
			let last;
			const tick = (now) => {
				if (last) gaps.push(now - last);
				last = now;
				requestAnimationFrame(tick);
			};
			addEventListener("keydown", () => requestAnimationFrame(tick), { once: true });
		})()`)
		w.PressKeys("Return")
		cpuTime := []time.Duration{readPageCPUTime(b, w)}
		for deltaCount := deltasPerSample; deltaCount <= deltas; deltaCount += deltasPerSample {
			w.Eval(fmt.Sprintf(`waitForMark("at%dth")`, deltaCount))
			cpuTime = append(cpuTime, readPageCPUTime(b, w))
		}
		var gaps []float64
		w.EvalInto(`gaps`, &gaps)
		var total float64
		for _, gap := range gaps {
			total += gap
		}
		rate := float64(len(gaps)) / total * 1000
		slices.Sort(gaps)
		printRow("20,000 deltas, "+shape.name, fmt.Sprintf("%.1f fps", rate), "60 fps",
			fmt.Sprintf("99th percentile gap %.0f ms", gaps[len(gaps)*99/100]), rate >= 59)
		reportRatio("  the page's work on the last thousand, beside the first",
			cpuTime[deltas/deltasPerSample]-cpuTime[deltas/deltasPerSample-1], cpuTime[1]-cpuTime[0], 1)
		w.Quit()
	}
}
