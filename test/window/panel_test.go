package window

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

const composerText = `document.querySelector(".composer textarea").value`

func TestAskApproveSeeTheNoteChangeAndStop(t *testing.T) {
	vault := createSampleVault(t)
	w, model, _ := startWithAgent(t, vault)
	streaming := demo.NewReply(
		demo.NewThinkingBlock("The review ", "has the figure."),
		demo.NewTextBlock("You settled on **$9 a seat", "**, not $12, in [[2026-11-12 Review]]. ",
			"I will correct [[Pricing]]."),
		demo.NewToolCallBlock("Edit", demo.Input{
			"file_path": vault + "/Projects/Pricing.md", "old_string": "$12 a seat each month, billed monthly",
			"new_string": "$9 a seat each month, billed yearly",
		}),
	)
	streaming.DeltaInterval = 30 * time.Millisecond
	model.On("pricing", harness.CallTool("mcp__vault__search_notes", "query", "pricing"), streaming)
	model.On("Count", harness.CallTool("Bash", "command", "sleep 600 & echo $! > .pids; echo $$ >> .pids; wait"))

	w.openNoteByName("Pricing", "Return")
	w.WaitForTexts(".composer .chip", "Pricing")
	w.sendMessage("What did we decide about pricing?")
	w.WaitForText(".reply strong", "$9 a seat")
	w.WaitForTexts(".ask del", "$12", "monthly")
	w.WaitForTexts(".ask ins", "$9", "yearly")
	w.WaitFor(`document.activeElement.matches(".composer textarea")`)
	w.SaveScreenshot("panel-approval")
	if !strings.Contains(harness.ReadFile(t, vault, "Projects/Pricing.md"), "$12") {
		t.Fatal("the note changed before the approval")
	}
	w.pressApprovalKey("ctrl+Return")
	w.waitForTurn(1, "completed")
	w.WaitForText(".cm-content", "yearly")
	w.WaitForText(".step-line", "Edited Pricing +2 −2 words")
	w.ClickText(".step-line", "Thought for")
	w.WaitForText(".step-detail", "The review has the figure.")
	w.SaveScreenshot("panel-done")
	w.ClickText(".reply a", "2026-11-12 Review")
	w.WaitForText(activeTab, "2026-11-12 Review")

	w.sendMessage("Count slowly")
	w.WaitForText(".ask .command", "sleep 600")
	w.allowWithoutSandbox()
	pids := harness.WaitForPIDs(t, vault, ".pids", 2)
	w.Click(".cm-line")
	w.PressKeys("Escape")
	if !harness.IsAlive(pids[0]) {
		t.Fatal("Esc in the editor stopped the run")
	}
	w.Click(".composer textarea")
	w.PressKeys("Escape")
	w.WaitForText(".notice", "Stopped.")
	if slices.ContainsFunc(pids, harness.IsAlive) {
		t.Error("the command outlived the word Stopped")
	}
	w.sendMessage("Still there?")
	w.waitForTurn(3, "completed")
}

func TestATurnContinuesThroughScrollingAndReload(t *testing.T) {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	longReply := demo.NewReply(demo.NewTextBlock(slices.Repeat([]string{"One more paragraph.\n\n"}, 3000)...))
	longReply.DeltaInterval = 25 * time.Millisecond
	model.On("Ramble", longReply)
	const view = `document.querySelector(".transcript")`
	const atEnd = view + `.scrollHeight - ` + view + `.scrollTop - ` + view + `.clientHeight < 80`
	waitForMoreText := func() {
		w.WaitFor(fmt.Sprint(`document.querySelectorAll(".reply p").length > `,
			w.Eval(`document.querySelectorAll(".reply p").length + 8`)))
	}

	w.sendMessage("Ramble")
	w.WaitFor(view + `.scrollTop > 400 && ` + atEnd)
	w.Hover(".transcript", "")
	w.SendMouse("click", "--repeat", "3", "4")
	w.WaitForText(".to-end", "To the end")
	waitForMoreText()
	top := w.Eval(view + `.scrollTop`)
	waitForMoreText()
	if actual := w.Eval(view + `.scrollTop`); actual != top {
		t.Errorf("the view moved from %v to %v while it was scrolled up", top, actual)
	}
	w.Click(".to-end")
	w.WaitFor(atEnd)

	w.Click(".composer textarea")
	w.Type("ni")
	w.Eval(`["Enter", "Escape"].map((key) =>
		document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, isComposing: true, bubbles: true})))`)
	waitForMoreText()
	w.WaitFor(composerText + ` === "ni" && document.activeElement.matches(".composer textarea")`)

	w.Type("ne\nten\n")
	w.WaitForTexts(".queue li", "nine", "ten")
	w.PressKeys("ctrl+j")
	waitForMoreText()
	w.PressKeys("ctrl+j")
	w.Eval(`void (window.old = setTimeout(() => location.reload(), 300))`)
	w.WaitFor(`!window.old && document.querySelector(".reply")`)
	waitForMoreText()

	w.Click(`[aria-label="Edit this waiting message"]`)
	w.WaitForTexts(".queue li", "ten")
	w.PressKeys("Escape")
	w.waitForTurn(1, "cancelled")
	w.WaitFor(composerText + ` === "ten\n\nnine"`)
}

func TestAReplyCannotRunScriptsOrFetch(t *testing.T) {
	vault := createSampleVault(t)
	w, model, _ := startWithAgent(t, vault)
	model.On("Show",
		demo.NewReply(demo.NewTextBlock("## Everything\n\n<img src=x onerror=\"top.ran=1\"><script>top.ran=1</script>\n\n"+
			"![chart]("+model.URL+"/leak) [run](javascript:top.ran=1) ![own](Sign-ups.svg)\n\n"+
			"From $9 to $12, or $x^2$ in `Projects/Pricing.md`.\n\n| Plan | Seats |\n|---|---|\n| Team | 5 |\n\n"+
			"1. First\n\n2. Second\n\n```sh\necho $HOME\n\nls\n```\n")))

	w.openNoteByName("Ideas", "Return")
	w.sendMessage("Show it all")
	w.waitForTurn(1, "completed")
	w.WaitForText(".reply", `<script>top.ran=1</script>`)
	w.WaitForText(".reply a", "Image: chart")
	w.WaitForText(".reply", "From $9 to $12")
	w.WaitFor(`document.querySelectorAll(".reply .katex").length === 1`)
	w.WaitFor(`[...document.querySelectorAll(".reply img")]
		.map((image) => image.naturalWidth > 0 && image.alt).join() === "own"`)
	w.ClickText(".reply a", "run")
	w.SaveScreenshot("panel-markdown")
	if w.Eval(`window.ran`) != nil {
		t.Error("a reply ran a script")
	}

	w.Click(`[aria-label="Insert the code at the caret"]`)
	harness.WaitUntil(t, "the code is in the note", func() bool {
		return strings.Contains(harness.ReadFile(t, vault, "Inbox/Ideas.md"), "echo $HOME\n\nls")
	})
	w.Click(`[aria-label="Copy the code"]`)
	w.WaitForText(".toast", "Copied")
	w.Click(".composer textarea")
	w.PressKeys("ctrl+v")
	w.WaitFor(composerText + ` === "echo $HOME\n\nls"`)
	w.Click(`[aria-label="Save the reply as a note"]`)
	w.WaitForText(activeTab, "Show it all")
}

func TestAConversationFromTheTerminalOpensAtItsEnd(t *testing.T) {
	vault := createSampleVault(t)
	home := harness.NewHome(t, harness.NewModel(t).URL)
	server := home.Serve(t, vault)
	for turn := range 14 {
		server.RunTurn(fmt.Sprint("Message ", turn+1), events.Deny)
	}
	w := Start(t, home, vault)
	w.Click(`[aria-label="All conversations"]`)
	w.ClickText(".conversation-title", "Message 1")
	w.WaitForText(".toast", "another")
	server.Close()

	w.ClickText(".conversation-title", "Message 1")
	w.waitForTurn(14, "completed")
	const renderedTurnCount = `document.querySelectorAll(".turn").length`
	w.WaitFor(renderedTurnCount + ` === 10`)
	w.Hover(".transcript", "")
	w.SendMouse("click", "--repeat", "12", "--delay", "20", "4")
	w.WaitFor(renderedTurnCount + ` === 14`)
	w.sendMessage("Go on")
	w.waitForTurn(15, "completed")
	w.WaitFor(renderedTurnCount + ` === 10 && !document.querySelector(".to-end")`)
}

// Without the page's polling workaround, WebKit loses part of the reply in about half of the runs.
func TestTheDemoReplyIsCompleteAfterAnIdlePeriod(t *testing.T) {
	w := Start(t, harness.NewHome(t, ""), "demo")
	w.WaitForTexts(tabNames, "Start here")
	w.WaitForText(".status-bar", "scripted model")
	time.Sleep(15 * time.Second) // until WebKit discards the compiled code of idle functions
	w.sendMessage(demo.Question)
	w.WaitForText(".ask", "Follow up")
	w.WaitForTexts(".step-object:not(:empty)", "pricing OR decide", "Pricing", "to Pricing")
	w.WaitForText(".reply",
		"Pricing is the closest. It says: The team plan costs $12 a seat each month, billed monthly. "+
			"I will add your question to it")
}
