package bench

import (
	"fmt"
	"testing"

	"sidenote/test/harness"
)

// BenchmarkRequest compares the size of a conversation's first request with that of the bare CLI's.
func BenchmarkRequest(b *testing.B) {
	model := harness.NewModel(b)
	home := harness.NewHome(b, model.URL)
	dir := harness.CreateDir(b, map[string]string{"Note.md": "Text.\n"})
	timeFreshCLI(b, home, dir)
	baseline := len(model.LastRequest().Body)
	harness.WriteFile(b, "/tmp/passages-data", "bare.json", model.LastRequest().Body) // TMP
	home.MustRun(b, dir, "run", "Hello")
	measured := len(model.LastRequest().Body)
	harness.WriteFile(b, "/tmp/passages-data", "ours.json", model.LastRequest().Body) // TMP
	const target = 0.85
	ratio := float64(measured) / float64(baseline)
	printRow("the first request's size, vs the bare CLI's", fmt.Sprint(measured, " B"), fmt.Sprint(baseline, " B"),
		fmt.Sprintf("%.2f× (target %g× at most)", ratio, target), ratio <= target)
}
