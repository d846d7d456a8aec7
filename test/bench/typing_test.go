package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/test/harness"
	"sidenote/test/window"
)

// buildLongNote returns a megabyte of the sample vault's Markdown, with a TYPE HERE marker in the middle.
func buildLongNote(b *testing.B) string {
	dir := b.TempDir() + "/Sample"
	harness.Must(b, demo.CopySample(dir))
	notes := readNotes(b, dir)
	body := ""
	for _, name := range slices.Sorted(maps.Keys(notes)) {
		body += "\n" + notes[name][strings.Index(notes[name], "# "):]
	}
	half := strings.Repeat(body, 1<<19/len(body)+1)
	return half + "\n## Middle\n\nTYPE HERE\n" + half
}

// timeKeystrokes types a sentence, and returns the time from each key to the end of the frame that shows it.
func timeKeystrokes(w *window.Window) (times []time.Duration) {
	w.Eval(`window.painted = [], window.skew = Infinity, onkeydown = ({ timeStamp }) => {
		skew = Math.min(skew, performance.now() - timeStamp); // X's clock and the page's are a few milliseconds apart
		addEventListener("input", () => requestAnimationFrame(() => {
			const { port1, port2 } = new MessageChannel();
			port1.onmessage = () => painted.push(performance.now() - timeStamp);
			port2.postMessage(0);
		}), { once: true });
	}`)
	w.TypeWithDelay(70*time.Millisecond, "a quick brown fox jumps over the lazy dog and then runs off ")
	w.WaitForIdle()
	w.EvalInto(`painted.map((time) => Math.round((time - skew) * 1e6))`, &times)
	return times
}

func BenchmarkWindowTyping(b *testing.B) {
	files := map[string]string{"Long.md": buildLongNote(b)}
	page := harness.CreateDir(b, files)
	runBuildCommand(b, "frontend", "npx", "vite", "build", "bench", "--outDir", page)
	model := harness.NewModel(b)
	longReply := demo.NewReply(demo.NewTextBlock(slices.Repeat([]string{
		"A few ", "more **words** ", "of the ", "reply, ", "and so ", "on.\n\n",
	}, 5000)...))
	longReply.DeltaInterval = 20 * time.Millisecond
	model.On("talk", longReply)

	bare := window.StartProgram(b, buildBareWails(b), harness.NewHome(b, ""), page)
	w := window.Start(b, harness.NewHome(b, model.URL), harness.CreateDir(b, files))
	w.Eval(`runtime.EventsEmit("show", { path: "Long.md", heading: "Middle" })`)
	w.WaitForText(".cm-line", "TYPE HERE")
	w.ClickText(".cm-line", "TYPE HERE")

	for _, condition := range []string{"", ", while a reply streams"} {
		if condition != "" {
			w.Click(".composer textarea")
			w.Type("talk\n")
			w.WaitForText(".reply", "and so on")
			w.PressKeys("F6")
		}
		var measured, reference []time.Duration
		for range 2 {
			measured = append(measured, timeKeystrokes(w)...)
			reference = append(reference, timeKeystrokes(bare)...)
		}
		label := "Key to paint, p95, 1 MB" + condition
		reportRatio(label+", vs CodeMirror", computePercentile(measured, 95), computePercentile(reference, 95), 1.5)
		reportRatio(label+", vs a frame", computePercentile(measured, 95), frameDuration, 1)
	}
}

func BenchmarkWindowKilledWhileTyping(b *testing.B) {
	var maxLoss time.Duration
	for round := range 3 {
		vault := harness.CreateDir(b, map[string]string{"a.md": ""})
		w := window.Start(b, harness.NewHome(b, ""), vault)
		showNote(w, "a.md")
		w.PressKeys("F6")
		var typed []time.Time
		for start := time.Now(); time.Since(start) < 2*time.Second+time.Duration(round)*400*time.Millisecond; {
			typed = append(typed, time.Now())
			w.Type("x")
		}
		typed = append(typed, time.Now())
		w.Kill()
		maxLoss = max(maxLoss, typed[len(typed)-1].Sub(typed[len(harness.ReadFile(b, vault, "a.md"))]))
	}
	reportRatio("Typing that kill -9 costs, the worst of three, vs 2 s", maxLoss, 2*time.Second, 1)
}

// typeIntoEachScript opens each note, types one letter at the initial caret position, and closes the note.
const typeIntoEachScript = `(async (paths) => {
	const waitUntil = async (condition) => { while (!condition()) await new Promise((next) => setTimeout(next, 2)); };
	for (const path of paths) {
		runtime.EventsEmit("show", { path });
		await waitUntil(() => document.querySelector(".note")?.dataset.note === path);
		runtime.EventsEmit("command", "focus-note");
		await waitUntil(() => document.activeElement.matches(".cm-content"));
		document.execCommand("insertText", false, "ǂ");
		await new Promise((next) => setTimeout(next));
		runtime.EventsEmit("command", "close-tab");
		await waitUntil(() => !document.querySelector(".note"));
	}
})(%s)`

func BenchmarkWindowOneLetter(b *testing.B) {
	for _, c := range LoadSourceCorpora(b) {
		vault := harness.CreateDir(b, c.Notes)
		w := window.Start(b, harness.NewHome(b, ""), vault)
		for paths := range slices.Chunk(slices.Sorted(maps.Keys(c.Notes)), 50) {
			list, err := json.Marshal(paths)
			harness.Must(b, err)
			w.Eval(fmt.Sprintf(typeIntoEachScript, list))
		}
		w.WaitForTexts(".toast")
		w.Quit()
		correctCount := 0
		for name, before := range c.Notes {
			if head, tail, typed := strings.Cut(harness.ReadFile(b, vault, name), "ǂ"); typed && head+tail == before {
				correctCount++
			} else {
				b.Logf("%s did not change by just that letter", name)
			}
		}
		printRow("One letter typed changes one letter, "+c.Name, fmt.Sprint(correctCount), fmt.Sprint(len(c.Notes)),
			"notes (target all)", correctCount == len(c.Notes))
	}
}
