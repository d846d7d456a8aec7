package window

import (
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func TestTheComposerSendsTheDisplayedContext(t *testing.T) {
	vault := createSampleVault(t)
	harness.WriteFile(t, vault, "Long.md", strings.Repeat("A long line of text.\n", 5000)+"The very end.\n")
	harness.WriteFile(t, vault, "tool.bin", "\x00\x01\x02")
	w, model, home := startWithAgent(t, vault)

	w.openNoteByName("Ideas", "Return")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+End")
	w.Type("Unsaved words")
	w.PressKeys("shift+Home", "ctrl+l")
	w.WaitForText(".composer .chip", "words of Ideas")
	w.Type("Compare @Launch pl")
	w.WaitForText(".suggestions [aria-selected=true]", "Launch plan")
	w.SaveScreenshot("panel-mention")
	w.Type("\nwith @Meeting")
	w.ClickText(".suggestions .picker-item", "Folder")
	w.Type("@#lat\n")
	w.WaitForText(".composer .chip", "later")
	w.Type("@Long\n")
	w.WaitForText(".composer .chip", "Long cut")
	w.Type("@tool.bin\n")
	w.WaitForText(".toast", "cannot read")
	w.Click(`.toast [aria-label=Dismiss]`)
	w.StartImageSource(harness.CreateDir(t, map[string]string{"photo.png": encodeTestImage(t)}) + "/photo.png")
	w.DropImage(".transcript", "")
	w.WaitForText(".composer .chip", "photo.png")
	w.Click(".composer textarea")
	w.PressKeys("ctrl+v")
	w.WaitForText(".composer .chip", "image.png")
	w.ClickText(".composer .chip button", "Meetings")
	w.WaitForText(".dialog .attachment-preview", "Meetings/2026-11-12 Review.md")
	w.PressKeys("Escape")
	w.SaveScreenshot("panel-chips")
	w.sendMessage("")
	w.waitForTurn(1, "completed")
	assertSent(t, model, "Compare [[Launch plan]] with Meetings/ #later [[Long]]", "Unsaved words",
		"Projects/Launch plan.md", `"image/png"`, "Cut here")
	if strings.Contains(model.LastRequest().Body, "The very end") {
		t.Error("more was sent than the chip shows")
	}
	w.WaitForText(".context-meter", "%")
	w.WaitForText(".cost", "80 out · $")

	w.Click(`[aria-label="Remove Ideas"]`)
	w.selectMenuItem("Effort", "Low")
	w.selectMenuItem("Model", "Sonnet")
	w.sendMessage("Bare")
	w.waitForTurn(2, "completed")
	w.WaitForTexts(".turn:last-of-type .chip")
	assertSent(t, model, `"model":"claude-sonnet`, `"effort":"low"`, "Compare [[Launch plan]]")

	model.OnFunc("summary", func(demo.Request) demo.Reply {
		return demo.NewReply(demo.NewTextBlock("<summary>We compared notes.</summary>"))
	})
	w.Type("/compac")
	w.WaitForText(".suggestions [aria-selected=true]", "/compact")
	w.Type("\n")
	w.PressKeys("Return")
	w.WaitForText(".transcript-divider", "summarised")
	w.waitForTurn(3, "completed")

	w.PressKeys("Up", "Up")
	w.WaitFor(composerText + ` === "Bare"`)
	w.Type(" and half written")
	w.Quit()
	w = Start(t, home, vault)
	w.waitForTurn(3, "completed")
	w.WaitFor(composerText + ` === "Bare and half written"`)
}

func TestConversationsRunConcurrentlyAndFork(t *testing.T) {
	vault := createSampleVault(t)
	w, model, _ := startWithAgent(t, vault)
	release := make(chan struct{})
	model.OnFunc("Slow", func(r demo.Request) demo.Reply {
		<-release
		if r.GetCurrentTurn().Step > 0 {
			return demo.NewReply(demo.NewTextBlock("Filed under quokka."))
		}
		return harness.CallTool("mcp__vault__create_note", "path", "Filed.md", "content", "Text\n")
	})

	w.sendMessage("Slow job")
	w.WaitForText(".notice", "Working")
	w.PressKeys("ctrl+shift+l")
	w.WaitForText(".panel .empty", "Ask about your notes")
	w.Type("First\n")
	w.waitForTurn(1, "completed")
	w.Click(`[aria-label="All conversations"]`)
	w.WaitFor(`document.querySelector(".conversation .badge.running")`)
	close(release)
	w.WaitForText(".toast", "“Slow job” needs your answer")
	w.WaitFor(`document.querySelector(".conversation .badge.asking")`)
	w.SaveScreenshot("panel-list")
	w.ClickText(".toast button", "Show")
	w.ClickText(".ask button", "Allow")
	w.WaitForText(".reply", "quokka")

	w.Click(`[aria-label="Search the conversations"]`)
	w.Type("QUOKKA")
	w.WaitForTexts(".conversation-title", "Slow job")
	w.selectMenuItem("More for", "Rename")
	w.submitDialogText("Filing")
	w.WaitForTexts(".conversation-title", "Filing")
	w.selectMenuItem("More for", "Export")
	w.WaitForText(".cm-content", "Filed under quokka.")
	w.selectMenuItem("More for", "Delete")
	w.PressKeys("Return")
	w.WaitForText(".empty", "No conversation has those words")

	w.Click(`[aria-label="Search the conversations"]`)
	w.PressKeys("ctrl+a")
	w.Type("first\n")
	w.WaitForTexts(".prompt p", "First")
	w.sendMessage("Second")
	w.waitForTurn(2, "completed")
	w.Click(`.turn:last-of-type [aria-label="Edit this message"]`)
	w.PressKeys("ctrl+a")
	w.Type("Other\n")
	w.WaitForTexts(".prompt p", "First", "Other")
	w.waitForTurn(2, "completed")
	if body := model.LastRequest().Body; !strings.Contains(body, `"First`) || strings.Contains(body, `"Second`) {
		t.Error("the edited turn did not follow the first alone")
	}
	model.On("Other", demo.NewReply(demo.NewTextBlock("A second try.")))
	w.Click(`.turn:last-of-type [aria-label="Retry this turn"]`)
	w.WaitForTexts(".reply", "OK.", "A second try.")
	w.Click(`[aria-label="Fork after this turn"]`)
	w.WaitForTexts(".prompt p", "First")
}

func TestTheChatTabSendsOnlySelectedContext(t *testing.T) {
	vault := createSampleVault(t)
	w, model, _ := startWithAgent(t, vault)
	model.On("File", harness.CallTool("create_note", "path", "Filed.md", "content", "Text\n"))
	w.openNoteByName("Pricing", "Return")
	w.ClickText(".panel-tabs button", "Chat")
	w.selectMenuItem("Model", "Another model")
	w.submitDialogText("anthropic:haiku")
	w.WaitForText(".status-bar", "Anthropic API")
	w.selectMenuItem("More for", "System prompt")
	w.Type("Answer in Latin.")
	w.ClickText(".dialog button", "Use")
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
	sent := model.LastRequest()
	if len(sent.Tools) > 0 || strings.Contains(sent.Body, "small teams") || sent.System.String() != "Answer in Latin." {
		t.Errorf("the chat sent %s", sent.Body)
	}

	w.Click(`[aria-label="Attach Pricing"]`)
	w.selectMenuItem("Tools", "ask first")
	w.sendMessage("File it")
	w.WaitForText(".ask ins", "Text")
	w.SaveScreenshot("panel-chat")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(2, "completed")
	assertSent(t, model, "small teams", "Hello")
	waitForFile(t, vault, "Filed.md", "Text\n")
}
