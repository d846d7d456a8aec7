package window

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func createAppNotes(count int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("Apps/App %02d.md", i)] = fmt.Sprintf("---\nrating: %d\n---\nApp number %d.\n", i%5, i)
	}
	return files
}

func callSetPlatform() demo.Reply {
	input := demo.Input{"query": "path:Apps", "set": map[string]any{"platform": "macOS"}}
	return demo.NewReply(demo.NewToolCallBlock("mcp__vault__set_properties", input))
}

func TestReviewPageResolvesEachLevelByKeyboard(t *testing.T) {
	const plan = "---\ndue: 2026-11-12\n---\nIt costs $12 a seat.\n\nWe start on Monday.\n"
	files := createAppNotes(60)
	files["Plan.md"] = plan
	vault := harness.CreateDir(t, files)
	w, model, home := startWithAgent(t, vault)
	edited := strings.NewReplacer("11-12", "12-01", "$12", "$9", "Monday", "Friday").Replace(plan)
	model.On("Tag", callSetPlatform(), harness.CallEdit("Plan.md", plan, edited))
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Tag my apps, and update the plan")
	w.waitForTurn(1, "completed")

	w.ClickText(".turn-card button", "Review")
	w.WaitForText(".review-header", "Tag my apps, and update the plan 61 notes changed")
	w.WaitForTexts(".group-title", "platform: macOS set in 60 notes")
	w.WaitForTexts(".outline-hunk del", "2026-11-12", "$12", "Monday")
	w.SaveScreenshot("review-page")
	w.PressKeys("n")
	w.WaitForTexts("[data-group] .outline-status", "Undone")
	if actual := harness.ReadFile(t, vault, "Apps/App 07.md"); actual != files["Apps/App 07.md"] {
		t.Errorf("after the group's revert a note is %q", actual)
	}
	w.PressKeys("Home", "r")
	w.WaitForTexts("[data-group] .outline-status", "")
	w.PressKeys("Down", "Down", "y")
	w.WaitForTexts(".outline-hunk del", "$12", "Monday")
	w.PressKeys("n")
	w.WaitForTexts(".outline-hunk del", "Monday")
	waitForFile(t, vault, "Plan.md", strings.Replace(edited, "$9", "$12", 1))
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForTexts(".outline-hunk del", "Monday")
	w.ClickText(".navigator-sections .row", "Changes")
	w.ClickText(".change-conversation", "Tag my apps")
	w.WaitForText(activeTab, "Review conversation")
	w.WaitForText(".review-header", "61 notes changed")
	w.PressKeys("Right")
	w.WaitForText(".property-diff", "platform macOS")
	w.SaveScreenshot("review-page-expanded")
	w.PressKeys("ctrl+alt+y")
	w.WaitForText(".review-page", "Nothing to review")
}

func TestReviewPageApprovesACallWithoutSomeFiles(t *testing.T) {
	files := createAppNotes(6)
	vault := harness.CreateDir(t, files)
	w, model, _ := startWithAgent(t, vault)
	model.On("Tag", callSetPlatform())
	w.sendMessage("Tag my apps")
	w.WaitForTexts(".ask .group-title", "platform: macOS set in 6 notes")
	w.ClickText(".ask button", "Review the files")
	w.WaitForText(".review-header", "Allow 6 notes")
	w.PressKeys("Right", "Down", "space")
	w.WaitForText(".ask", "1 file left out")
	w.SaveScreenshot("review-page-approval")
	if actual := readVaultFiles(t, vault); !maps.Equal(actual, files) {
		t.Fatalf("before the approval the vault contains %q", actual)
	}
	w.ClickText(".ask button", "Allow") // the card obeys the page
	w.waitForTurn(1, "completed")
	w.WaitForText(".turn-card", "5 notes changed")
	w.WaitForTexts(".review-page")
	if actual := harness.ReadFile(t, vault, "Apps/App 00.md"); actual != files["Apps/App 00.md"] {
		t.Errorf("the note that was left out is %q", actual)
	}
	assertSent(t, model, "left_out")

	w.sendMessage("Tag the last one too")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(2, "completed")
	waitForFile(t, vault, "Apps/App 00.md", "---\nrating: 0\nplatform: macOS\n---\nApp number 0.\n")
}
