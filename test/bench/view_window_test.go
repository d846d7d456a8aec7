package bench

import (
	"fmt"
	"testing"
	"time"

	"sidenote/test/harness"
	"sidenote/test/window"
)

// measureScrollFrames scrolls the element that matches selector by stepPixels on each of 240 frames. It returns the
// mean interval between frames, and the fraction of frames that displayed a row which was not loaded.
func measureScrollFrames(w *window.Window, selector string, stepPixels int) (time.Duration, float64) {
	var result struct{ Milliseconds, BlankFraction float64 }
	w.EvalInto(fmt.Sprintf(`(async () => {
		const scroller = document.querySelector(%q);
		const frameCount = 240;
		let blankCount = 0;
		scroller.scrollTop = scroller.scrollHeight / 2;
		await new Promise((done) => setTimeout(done, 500));
		const start = await new Promise(requestAnimationFrame);
		let end = start;
		for (let frame = 0; frame < frameCount; frame++) {
			scroller.scrollTop += %d;
			end = await new Promise(requestAnimationFrame);
			if (scroller.querySelector(".view-row:empty")) blankCount++;
		}
		return { milliseconds: (end - start) / frameCount, blankFraction: blankCount / frameCount };
	})()`, selector, stepPixels), &result)
	return convertMilliseconds(result.Milliseconds), result.BlankFraction
}

// BenchmarkViewScrolling scrolls a table at about 3,800 pixels a second. Its baseline is a static copy of its
// rows, which runs no code and so shows what the machine's renderer allows.
func BenchmarkViewScrolling(b *testing.B) {
	const stepPixels = 64
	files := map[string]string{
		"Books.base": "filters: type == \"Book\"\nviews:\n  - type: table\n    name: All\n" +
			"    order: [file.name, author, rating, read, genre]\n    sort: [{property: rating, direction: DESC}]\n",
	}
	for i := range 50_000 {
		files[fmt.Sprintf("%02d/Book %d.md", i%50, i)] = fmt.Sprintf(
			"---\ntype: Book\nauthor: \"[[Author %d]]\"\nrating: %d\nread: 2026-%02d-15\ngenre: [genre%d, fiction]\n---\n",
			i%900, i%7, 1+i%12, i%30)
	}
	w := window.Start(b, harness.NewHome(b, ""), CreateCachedDir(b, "books", files))
	waitForIndex(w)
	w.Eval(`runtime.EventsEmit("show", { path: "Books.base" })`)
	w.WaitForText(".view-toolbar", "50,000 rows")
	measured, blankFraction := measureScrollFrames(w, ".view-table", stepPixels)

	w.Eval(`(() => {
		const table = document.querySelector(".view-table");
		const copy = table.cloneNode(true);
		const items = copy.querySelector(".virtual-items");
		const rows = [...items.children];
		const cloneRow = (_, index) => {
			const row = rows[index % rows.length].cloneNode(true);
			row.style.top = 32 * index + "px";
			return row;
		};
		items.replaceChildren(...Array.from({ length: 1100 }, cloneRow));
		items.style.height = 32 * 1100 + "px";
		table.replaceWith(copy);
		return true;
	})()`)
	baseline, _ := measureScrollFrames(w, ".view-table", stepPixels)
	framesPerSecond := 1 / measured.Seconds()
	printRow("A frame of scrolling 50,000 rows vs static rows",
		formatMilliseconds(measured), formatMilliseconds(baseline),
		fmt.Sprintf("%.0f a second (target 60), %.0f%% blank", framesPerSecond, 100*blankFraction),
		framesPerSecond >= 59)
}
