package window

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestFailedBoundCallsHaveCodesAndLogNoArguments(t *testing.T) {
	vault := createSampleVault(t)
	home := harness.NewHome(t, "")
	for launchCount := 1; launchCount <= 2; launchCount++ {
		w := Start(t, home, vault)
		w.WaitForIdle()
		code := w.Eval(`go.desktop.SystemService.OpenAttachment("SECRET.pdf")
			.catch((error) => JSON.parse(error.message).code)`)
		if code != "not_found" {
			t.Errorf("code = %v, expected not_found", code)
		}
		// The wrong argument type makes Wails log the whole call.
		w.Eval(`void go.desktop.EditorService.SaveNote("A.md", 1, "SECRET text").catch(() => {})`)
		var logged string
		harness.WaitUntil(t, "both failures are logged", func() bool {
			logged = harness.ReadFile(t, home.Dir, "sidenote/diagnostics.log")
			return strings.Count(logged, "method=desktop.EditorService.SaveNote") == launchCount &&
				strings.Count(logged, "err.code=not_found") == launchCount
		})
		if strings.Contains(logged, "SECRET") {
			t.Errorf("the log has an argument:\n%s", logged)
		}
		w.Quit()
	}
}
