package window

import (
	"maps"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

const (
	pricingPath    = "Projects/Pricing.md"
	launchPlanPath = "Projects/Launch plan.md"
	deletedText    = ".cm-content del"
	insertedText   = ".cm-content ins"
)

func TestUndoRestoresAllFilesAndKeepsUserEdits(t *testing.T) {
	vault := createSampleVault(t)
	before := readVaultFiles(t, vault)
	w, model, _ := startWithAgent(t, vault)
	model.On("Tidy",
		harness.CallEdit(pricingPath, "$12 a seat each month, billed monthly", "$9 a seat each month, billed yearly"),
		harness.CallEdit(launchPlanPath, "$12", "$9"),
		harness.CallTool("Bash", "command", "rm -r Meetings"),
		harness.CallTool("mcp__vault__move_note", "from", "Inbox/Ideas.md", "to", "Projects/Ideas.md"))
	w.openNoteByName("Pricing", "Return")
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Tidy up")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")
	w.WaitForText(".turn-card", "5 notes changed")
	w.WaitForText(".broken-links", "2026-11-12 Review")
	w.WaitForTexts(deletedText, "$12", "monthly")
	w.WaitForTexts(insertedText, "$9", "yearly")
	w.SaveScreenshot("review-card")

	w.PressKeys("F6", "ctrl+End")
	w.Type("My own words.")
	w.WaitForTexts(insertedText, "$9", "yearly")
	after := readVaultFiles(t, vault)
	after[pricingPath] = strings.Replace(before[pricingPath], "$12 a seat each month, billed monthly",
		"$9 a seat each month, billed yearly", 1) + "My own words."
	before[pricingPath] += "My own words."

	w.ClickText(".turn-card button", "Undo")
	w.WaitForText(".dialog", "2026-11-12 Review")
	w.WaitForTexts(".dialog button:focus", "Review them")
	w.ClickText(".dialog button", "Undo 5 notes")
	w.WaitForText(".turn-card", "undone")
	if actual := readVaultFiles(t, vault); !maps.Equal(actual, before) {
		t.Fatalf("after the undo the vault contains %q, expected %q", actual, before)
	}
	w.WaitForTexts(".note-bar")
	w.WaitForTexts(".change-dot")

	w.ClickText(".turn-card button", "Redo")
	w.WaitForTexts(insertedText, "$9", "yearly")
	if actual := readVaultFiles(t, vault); !maps.Equal(actual, after) {
		t.Fatalf("after the redo the vault contains %q, expected %q", actual, after)
	}
	w.ClickText(".turn-card button", "mend")
	w.waitForTurn(2, "completed")
	assertSent(t, model, "broke these links", "restored your changes")

	w.runCommand("Find a deleted note")
	w.Type("kick\n")
	w.WaitForText(".history [aria-selected=true]", "You redid a turn")
	w.ClickText(".dialog button", "Restore")
	w.WaitForText(activeTab, "Kick-off")
	if kickOff := "Meetings/2026-10-29 Kick-off.md"; harness.ReadFile(t, vault, kickOff) != before[kickOff] {
		t.Error("the deleted note did not come back as it was")
	}
}

func TestPartialUndoOfMovesUpdatesLinks(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Area/Cloud/azure.md": "a", "Area/Cloud/NAT.md": "n", "Area/Cloud/VPC.md": "v", "Old.md": "o",
		"Index.md": "[[azure]] [[Cloud/NAT]] [[Old]]",
	})
	w, model, _ := startWithAgent(t, vault)
	callMove := func(from, to string) demo.Reply {
		return harness.CallTool("mcp__vault__move_note", "from", "Area/Cloud/"+from, "to", "Area/Cloud/"+to)
	}
	model.On("Tidy", callMove("azure.md", "Microsoft.md"), callMove("NAT.md", "Networks/"),
		callMove("VPC.md", "Networks/"), harness.CallTool("mcp__vault__trash_note", "path", "Old.md"))
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("Tidy up")
	w.waitForTurn(1, "completed")
	w.WaitForTexts(".step-line", "Renamed azure to Microsoft", "Moved NAT to Networks/", "Moved VPC to Networks/",
		"Trashed Old")
	w.WaitForText(".broken-links", "Old in Index")

	w.ClickText(".turn-card button", "Review")
	w.WaitForTexts(".group-title", "2 notes moved from Area/Cloud to Area/Cloud/Networks")
	w.PressKeys("n")
	w.WaitForText(".dialog", "Links in 1 note no longer reach")
	w.ClickText(".dialog button", "Update the links")
	waitForFile(t, vault, "Index.md", "[[Microsoft]] [[Area/Cloud/NAT]] [[Old]]")
	w.PressKeys("End", "n")
	w.WaitForTexts(".broken-links")

	w.runCommand("Show the changes to review")
	w.WaitForText(".change-list", "Area/Cloud Microsoft Renamed from azure")
	w.Click(`[aria-label="Revert Index"]`)
	w.ClickText(".dialog button", "Update the links")
	w.WaitForTexts(".change-name", "Microsoft")
	w.Click(`[aria-label="Revert Microsoft"]`)
	w.ClickText(".dialog button", "Leave them")
	waitForFile(t, vault, "Area/Cloud/azure.md", "a")
	waitForFile(t, vault, "Index.md", "[[Microsoft]] [[Area/Cloud/NAT]] [[Old]]")
}

func TestChangesAreReviewedOneByOneAndAcrossARestart(t *testing.T) {
	const plan = "---\r\nstatus: Draft\r\n---\r\n# Plan\r\n\r\nRed apples cost one euro on Monday.\r\n\r\n" +
		"今天天气很好。\r\n\r\n| Fruit | Kilos |\r\n|---|---|\r\n| Pear | 3 |\r\n\r\nSee [[Other|the rest]].\r\n"
	vault := harness.CreateDir(t, map[string]string{"Plan.md": plan, "Other.md": "As it was.\n"})
	model := harness.NewModel(t)
	home := harness.NewHome(t, model.URL)
	model.On("Change", harness.CallTool("Bash", "command",
		`sed -i 's/Draft/Final/; s/Red/Green/; s/Monday/Friday/; `+
			`s/很好/很冷/; s/| 3/| 4/; s/Other|/Another|/' Plan.md`),
		harness.CallEdit("Other.md", "was", "is"),
		harness.CallTool("mcp__vault__create_note", "path", "New.md", "content", "Fresh.\n"))
	home.Serve(t, vault).RunTurn("Change them", events.Allow)

	w := Start(t, home, vault)
	w.ClickText(".navigator-sections .row", "Changes")
	w.WaitForTexts(".change-name", "New", "Other", "Plan")
	w.ClickText(".change-name", "Plan")
	w.WaitForText(".note-bar", "6 changes by a command of the agent in this note")
	w.WaitForTexts(deletedText, "Draft", "Red", "Monday", "好", "3", "Other")
	w.WaitFor(`document.querySelector(".bubble.vertical")`)
	w.SaveScreenshot("review-tracked")
	w.PressKeys("ctrl+shift+y", "ctrl+shift+n")
	w.WaitForTexts(insertedText, "Friday", "冷", "4", "Another")
	w.PressKeys("Home")
	w.Type("Ripe ")
	w.WaitForTexts(insertedText, "Friday", "冷", "4", "Another")
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForTexts(insertedText, "Friday", "冷", "4", "Another")
	w.PressKeys("F7")
	w.Click(`.bubble [aria-label="Keep this change"]`)
	w.WaitForTexts(insertedText, "冷", "4", "Another")
	w.ClickText(".note-bar button", "Revert")
	w.WaitForTexts(".note-bar")
	actual := harness.ReadFile(t, vault, "Plan.md")
	expected := strings.NewReplacer("Draft", "Final", "Red", "Ripe Red", "Monday", "Friday").Replace(plan)
	if actual != expected {
		t.Errorf("the note is %q, expected %q", actual, expected)
	}

	w.Click(`[aria-label="History of this note"]`)
	w.WaitForText(".history [aria-selected=true]", "You reverted changes")
	w.PressKeys("Down", "Down")
	w.WaitForText(".version-cause", "Change them")
	w.WaitForText(".version-text ins", "Green")
	w.SaveScreenshot("review-history")
	w.PressKeys("Down")
	w.ClickText(".dialog button", "Restore")
	waitForFile(t, vault, "Plan.md", plan)

	w.ClickText(".navigator-sections .row", "Changes")
	w.Click(`[aria-label="Keep Other"]`)
	w.WaitForTexts(".change-name", "New")
	w.runCommand("Revert all changes")
	w.ClickText(".dialog button", "Revert 1 note")
	w.WaitForText(".empty", "Nothing to review")
	if files := readVaultFiles(t, vault); len(files) != 2 || files["Other.md"] != "As it is.\n" {
		t.Errorf("the vault contains %q", files)
	}

	model.On("Again", harness.CallEdit("Plan.md", "euro", "pound"))
	home.Run(t, "", "run", "--vault", vault, "--mode", "edit", "Again")
	w.WaitForTexts(insertedText, "pound")
	home.Run(t, "", "undo", "--vault", vault)
	w.WaitForText(".cm-content", "one euro")
	w.WaitForText(".empty", "Nothing to review")
}

func TestAConflictShowsBothSidesAndAForkOffersToUndo(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"A.md": "The seat costs ten euros.\n", "B.md": "One.\n"})
	w, model, _ := startWithAgent(t, vault)
	model.On("First", harness.CallEdit("A.md", "ten", "nine"))
	model.On("Second", harness.CallEdit("B.md", "One", "Two"))
	w.selectMenuItem("Mode", "Edit freely")
	w.sendMessage("First")
	w.waitForTurn(1, "completed")
	w.sendMessage("Second")
	w.waitForTurn(2, "completed")

	harness.WriteFile(t, vault, "A.md", "The seat costs eight euros.\n")
	w.ClickText(".turn-card button", "Undo")
	w.WaitForTexts(".undo-conflict .word-diff", "The seat costs eight euros.", "The seat costs ten euros.")
	w.SaveScreenshot("review-clash")
	w.PressKeys("Return")

	w.Hover(".turn", "First")
	w.Click(`[aria-label="Fork after this turn"]`)
	w.ClickText(".dialog button", "Undo them")
	w.WaitForText(".transcript-divider", "Forked")
	a := harness.ReadFile(t, vault, "A.md")
	b := harness.ReadFile(t, vault, "B.md")
	if a != "The seat costs eight euros.\n" || b != "One.\n" {
		t.Errorf("the notes contain %q and %q", a, b)
	}
}

func TestAnActionOnASelectionArrivesAsATrackedChange(t *testing.T) {
	vault := harness.CreateDir(t,
		map[string]string{"A.md": "A private line.\r\n\r\nThis is really very long indeed.\r\n\r\nEnd.\r\n"})
	model := harness.NewModel(t)
	home := harness.NewChatHome(t, model.URL, "")
	typingDone := make(chan struct{})
	model.OnFunc("Shorten", func(demo.Request) demo.Reply {
		<-typingDone
		return demo.NewReply(demo.NewTextBlock("This is long.\n"))
	})
	model.OnFunc("like a pirate", func(demo.Request) demo.Reply {
		<-t.Context().Done()
		return demo.NewReply(demo.NewTextBlock("Arr."))
	})
	w := Start(t, home, vault)
	w.openNoteByName("A", "Return")
	w.Hover(".cm-line", "This is really")
	w.SendMouse("click", "--repeat", "3", "--delay", "30", "1")
	w.ClickText(".bubble button", "Rewrite")
	w.SaveScreenshot("review-selection")
	w.Type("short\n")
	w.WaitForText(".note-bar", "Working on the selection")
	w.PressKeys("ctrl+End")
	w.Type("Typed meanwhile.")
	close(typingDone)
	w.WaitForTexts(deletedText, "really very", "indeed")
	waitForFile(t, vault, "A.md", "A private line.\r\n\r\nThis is long.\r\n\r\nEnd.\r\nTyped meanwhile.")
	if strings.Contains(model.LastRequest().Body, "private") {
		t.Error("more than the selection was sent")
	}

	w.PressKeys("shift+Home", "ctrl+shift+r")
	w.Type("like a pirate\n")
	w.ClickText(".note-bar button", "Stop")
	w.WaitForTexts(".note-bar p", "2 changes by the agent in this note")
}
