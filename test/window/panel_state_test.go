package window

import (
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

const (
	modeChooser   = `.chooser[title=Mode]`
	attachedChips = ".composer .chip:not(.suggested)"
)

var stalledReply = demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("So far")}, Fault: demo.Stall}

// newEditFreelyHome returns a home in which new conversations start in Edit freely, with the model sonnet.
func newEditFreelyHome(t *testing.T, model *harness.Model) harness.Home {
	home := harness.NewHome(t, model.URL)
	harness.WriteFile(t, home.Dir, "sidenote/settings.json", `{"version": 1, "mode": "edit", "model": "sonnet"}`)
	return home
}

func TestAConversationKeepsItsModeModelAndTools(t *testing.T) {
	vault := createSampleVault(t)
	model := harness.NewModel(t)
	home := newEditFreelyHome(t, model)
	model.On("File it", harness.CallTool("mcp__vault__create_note", "path", "Filed.md", "content", "Text\n"))
	w := Start(t, home, vault)
	w.WaitForTexts(modeChooser, "Edit freely")
	w.selectMenuItem("Mode", "Plan first")
	w.WaitForTexts(modeChooser, "Plan first")
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForTexts(modeChooser, "Plan first")
	w.sendMessage("First")
	w.waitForTurn(1, "completed")
	w.selectMenuItem("Mode:", "Ask first")
	w.WaitForTexts(modeChooser, "Ask first")
	w.selectMenuItem("Model", "Default")
	w.WaitForTexts(`.chooser[title=Model]`, "Default")
	w.startNewConversation()
	w.WaitForTexts(modeChooser, "Edit freely")
	w.Click(`[aria-label="All conversations"]`)
	w.ClickText(".conversation-title", "First")
	w.WaitForTexts(modeChooser, "Ask first")
	w.showPanelTab("Chat")
	w.selectMenuItem("Model", "Another model")
	w.submitDialogText("anthropic:haiku")
	w.WaitForText(".status-bar", "Anthropic API")
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
	w.selectMenuItem("Tools", "ask first")
	w.WaitForText(".chooser", "Tools, ask first")
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForText(".chooser", "Tools, ask first")
	w.showPanelTab("Agent")
	w.WaitForTexts(`.chooser[title=Model]`, "Default")
	w.sendMessage("File it")
	w.WaitForText(".ask", "Filed")
	w.Quit()

	latest := strings.Fields(home.MustRun(t, vault, "conversations", "--search", "First").Stdout)[0]
	turn := home.MustRun(t, vault, "run", "--json", "--mode", "edit", "--conversation", latest,
		"File it").ParseEvents(t)
	if harness.RequireEvent[events.Prompt](t, turn).Mode != "edit" || !harness.FileExists(vault, "Filed.md") {
		t.Errorf("run did not take its mode from --mode:\n%s", turn)
	}
	w = Start(t, home, vault)
	w.WaitForTexts(modeChooser, "Ask first")
}

func TestARemovedOpenNoteChipStaysRemoved(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Diary.md": "Secret quokka\n", "Other.md": "Text\n"})
	w, model, home := startWithAgent(t, vault)
	w.openNoteByName("Diary", "Return")
	w.Click(`[aria-label="Remove Diary"]`)
	w.showPanelTab("Chat")
	w.showPanelTab("Agent")
	w.WaitForTexts(".chip.suggested", "Diary")
	w.openNoteByName("Other", "Return")
	w.Click(`[aria-label="Remove Other"]`)
	w.openNoteByName("Diary", "Return")
	w.WaitForTexts(".chip.suggested", "Diary")
	w.PressKeys("F2")
	w.submitDialogText("Journal")
	w.WaitForTexts(".chip.suggested", "Journal")
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForTexts(".chip.suggested", "Journal")
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
	if strings.Contains(model.LastRequest().Body, "quokka") {
		t.Error("the removed note was sent")
	}
	w.Click(".chip.suggested")
	w.sendMessage("Again")
	w.waitForTurn(2, "completed")
	assertSent(t, model, "quokka")
}

func TestARestrictedOpenNoteIsNeitherShownNorSent(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Journal/Diary.md": "Secret quokka\n", "Other.md": "Text\n"})
	w, model, home := startWithAgent(t, vault)
	harness.WriteFile(t, home.Dir, ".claude/settings.json", `{"permissions": {"deny": ["Read(Journal/**)"]}}`)
	w.openNoteByName("Other", "Return")
	w.WaitForTexts(".composer .chip", "Other")
	w.openNoteByName("Diary", "Return")
	w.WaitForText(".cm-content", "quokka")
	w.WaitForTexts(".composer .chip")
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
	if strings.Contains(model.LastRequest().Body, "quokka") {
		t.Error("the restricted note was sent")
	}
}

func TestARestartKeepsQueuedMessagesAndChips(t *testing.T) {
	vault := createSampleVault(t)
	w, model, home := startWithAgent(t, vault)
	model.On("Stall", stalledReply)
	w.sendMessage("Stall")
	w.WaitForText(".reply", "So far")
	model.On("Stall")
	w.Type("one\ntwo\n")
	w.WaitForTexts(".queue li", "one", "two")
	w.Type("See @Launch pl")
	w.WaitForText(".suggestions [aria-selected=true]", "Launch plan")
	w.Type("\n")
	w.WaitForTexts(attachedChips, "Launch plan")
	w.Quit()

	w = Start(t, home, vault)
	w.WaitForTexts(".queue li", "one", "two")
	w.WaitForTexts(attachedChips, "Launch plan")
	w.Kill()

	w = Start(t, home, vault)
	w.waitForTurn(1, "cancelled")
	w.doubleClickText(".queue-paused button", "Resume")
	w.waitForTurn(3, "completed")
	w.WaitForTexts(".prompt p", "Stall", "one", "two")
}

func TestAFailedTurnPausesTheQueue(t *testing.T) {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	release := make(chan struct{})
	model.OnFunc("Limit", func(demo.Request) demo.Reply {
		<-release
		return demo.Reply{Status: 429, Header: map[string][]string{"X-Should-Retry": {"false"}}}
	})
	w.sendMessage("Limit")
	w.Type("one\n")
	w.WaitForTexts(".queue li", "one")
	close(release)
	w.WaitForText(".queue-paused", "Paused")
	w.waitForTurn(1, "failed")
	w.SaveScreenshot("panel-queue-paused")
	model.On("Limit")
	w.doubleClickText(".failure button", "Send again")
	w.waitForTurn(3, "completed")
	w.WaitForTexts(".prompt p", "Limit", "Limit", "one")
}

func TestHalfTypedAnswersSurviveAChangeOfTab(t *testing.T) {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	options := []demo.Input{{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}}
	question := demo.Input{"question": "Which?", "header": "Colour", "multiSelect": false, "options": options}
	model.On("Ask", harness.CallTool("AskUserQuestion", "questions", []demo.Input{question}),
		harness.CallTool("Bash", "command", "ls"))
	expectRetained := func(selector, expected string) {
		w.showPanelTab("Chat")
		w.showPanelTab("Agent")
		w.WaitFor(`document.querySelector("` + selector + `")?.value === "` + expected + `"`)
	}
	w.sendMessage("Ask")
	w.Click(".ask .field")
	w.Type("Teal")
	expectRetained(".ask .field", "Teal")
	w.ClickText(".ask button", "Answer")
	w.ClickText(".ask button", "Deny…")
	w.Type("Not now")
	expectRetained(".ask .field", "Not now")
	w.ClickText(".ask button", "Deny")
	w.waitForTurn(1, "completed")
	w.Click(`[aria-label="Edit this message"]`)
	w.Type(" me")
	expectRetained(".prompt textarea", "Ask me")
}

func TestRetryOffersToUndoTheRestOfAPartlyUndoneTurn(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"A.md": "a\n", "B.md": "b\n"})
	w, model, home := startWithAgent(t, vault)
	model.On("Append",
		harness.CallTool("mcp__vault__append_to_note", "path", "A.md", "text", "More"),
		harness.CallTool("mcp__vault__append_to_note", "path", "B.md", "text", "More"))
	w.selectMenuItem("Mode", "Edit freely")
	w.WaitForTexts(modeChooser, "Edit freely")
	w.sendMessage("Append")
	w.waitForTurn(1, "completed")
	w.Quit()
	home.MustRun(t, vault, "undo", "A.md")
	model.On("Append")

	w = Start(t, home, vault)
	w.doubleClickText(`[aria-label="Retry this turn"]`, "")
	w.WaitForText(".dialog", "changed 1 file.")
	w.ClickText(".dialog button", "Undo them")
	waitForFile(t, vault, "B.md", "b\n")
	w.WaitForTexts(".turn-card")
	w.waitForTurn(1, "completed")
	if listed := home.MustRun(t, vault, "conversations").Stdout; strings.Count(listed, "\n") != 2 {
		t.Errorf("expected the conversation and one fork:\n%s", listed)
	}
}

func TestRetryRunsASlashCommandAgain(t *testing.T) {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	model.OnFunc("summary", func(demo.Request) demo.Reply {
		return demo.NewReply(demo.NewTextBlock("<summary>Greetings.</summary>"))
	})
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
	w.sendMessage("/compact ")
	w.WaitForText(".transcript-divider", "summarised")
	w.waitForTurn(2, "completed")
	w.Click(`.turn:last-of-type [aria-label="Retry this turn"]`)
	w.WaitForText(".transcript-divider", "Forked")
	w.waitForTurn(2, "completed")
	w.WaitForText(".transcript-divider", "summarised")
}

func TestADeletedConversationLeavesNoUnreadDot(t *testing.T) {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	release := make(chan struct{})
	model.OnFunc("Finished", func(demo.Request) demo.Reply {
		<-release
		return demo.NewReply(demo.NewTextBlock("OK."))
	})
	model.On("Running", stalledReply)
	for _, prompt := range []string{"Finished", "Running"} {
		w.sendMessage(prompt)
		w.WaitForTexts(".prompt p", prompt)
		w.startNewConversation()
	}
	close(release)
	w.Click(`[aria-label="All conversations"]`)
	w.WaitFor(`document.querySelector(".conversation .badge.unread")`)
	for _, title := range []string{"Finished", "Running"} {
		w.Click(`.conversation [aria-label="More for ` + title + `"]`)
		w.ClickText(".menu-item", "Delete")
		w.ClickText(".dialog button", "Delete")
		w.WaitForTexts(".dialog")
	}
	w.WaitForText(".empty", "No conversations yet")
	w.WaitFor(`!document.querySelector(".panel-header .badge")`)
}
