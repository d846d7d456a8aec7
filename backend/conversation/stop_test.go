package conversation_test

import (
	"slices"
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func newStallingReply(blocks ...demo.Block) demo.Reply {
	return demo.Reply{Blocks: blocks, Fault: demo.Stall}
}

// cancelTurn cancels the turn, and checks that the next one works.
func (c *testConversation) cancelTurn() harness.Turn {
	c.t.Helper()
	c.Cancel()
	return c.requireCancelledTurn()
}

func (c *testConversation) requireCancelledTurn() harness.Turn {
	c.t.Helper()
	turn := c.requireTurnEnd(events.Cancelled, events.Deny)
	next := c.runTurn("Are you there?", events.Deny)
	if next.Text() != "OK." || len(listNoticeCodes(next)) > 0 {
		c.t.Errorf("the turn after a stop:\n%s", next)
	}
	return turn
}

func TestStopInEveryState(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("Wait", newStallingReply())
	f.model.On("Think", newStallingReply(demo.NewThinkingBlock("Hm")))
	f.model.On("Speak", newStallingReply(demo.NewTextBlock("So far")))
	writeCall := demo.NewToolCallBlock("Write", demo.Input{"file_path": "A.md", "content": "a"})
	f.model.On("Begin a call", newStallingReply(writeCall))
	f.model.On("Write", useWrite("A.md", "a"))
	f.model.On("Retry", demo.Reply{Status: 529})
	f.model.On("Delegate", harness.CallTool("Agent", "description", "Errand", "prompt", "Write"))
	c := f.createConversation(conversation.Setup{})

	c.sendPrompt("Wait") // the CLI is still starting
	c.cancelTurn()
	for prompt, waitForState := range map[string]func(){
		"Wait":         func() { harness.WaitForEvent[events.Init](c) },
		"Think":        func() { harness.WaitForEvent[events.ThinkingDelta](c) },
		"Begin a call": func() { harness.WaitForEvent[events.ToolStart](c) },
		"Retry":        func() { harness.WaitForEvent[events.Notice](c) },
		"Write":        func() { harness.WaitForEvent[events.Ask](c) },
		"Delegate":     func() { harness.WaitForEvent[events.Ask](c) },
	} {
		c.sendPrompt(prompt)
		waitForState()
		for _, done := range harness.FilterEvents[events.ToolDone](c.cancelTurn()) {
			if done.Status != events.ToolCancelled {
				t.Errorf("%s: the call ended as %+v", prompt, done)
			}
		}
	}
	c.sendPrompt("Speak")
	harness.WaitForEvent[events.TextDelta](c)
	turn := c.cancelTurn()
	if turn.Text() != "So far" || harness.RequireEvent[events.Done](t, turn).TokenCost == nil {
		t.Errorf("the text or the tokens so far are lost:\n%s", turn)
	}
	if harness.FileExists(f.directory, "A.md") {
		t.Error("a stopped call ran")
	}
}

func TestImmediateCancelLeavesTheCLIIdle(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("Wait", newStallingReply())
	c := f.createConversation(conversation.Setup{})
	c.runTurn("Hello", events.Deny)
	for i := range 6 {
		c.sendPrompt("Wait")
		for range i % 3 {
			c.Next()
		}
		c.cancelTurn()
	}
}

func TestStopEndsACommandAndAllItsChildren(t *testing.T) {
	f := newFixture(t, nil)
	markerDirectory := t.TempDir()
	ignoreSignalsScript := harness.WriteScript(t,
		"trap '' TERM INT HUP; echo $$ >> "+markerDirectory+"/pids; exec sleep 300")
	f.model.On("Run", useShell("echo a > A.md; "+ignoreSignalsScript+" & nohup "+ignoreSignalsScript+
		" & (set -m; "+ignoreSignalsScript+" &); env -i /bin/sh "+ignoreSignalsScript))
	c := f.createConversation(conversation.Setup{NoSandbox: true, Allow: []string{"Bash"}})
	c.sendPrompt("Run")
	pids := harness.WaitForPIDs(t, markerDirectory, "pids", 4)
	c.Cancel()
	turn := c.requireTurnEnd(events.Cancelled, events.Deny)
	if slices.ContainsFunc(pids, harness.IsAlive) {
		t.Error("a child outlived the Done")
	}
	c.assertCalls(turn, "cancelled")
	if files := harness.RequireEvent[events.Changes](t, turn).Files; files[0].Path != "A.md" || files[0].By != "shell" {
		t.Errorf("changes: %+v", files)
	}
	c.assertCalls(c.runSteps(events.Deny, useShell("true")), "ok")
}

func TestQueuedMessagesRunInOrder(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("Wait", newStallingReply())
	c := f.createConversation(conversation.Setup{})
	for _, text := range []string{"Wait", "one", "two", "three"} {
		c.sendPrompt(text)
	}
	removed, err := c.RemoveQueued(c.State().Queue[1].ID)
	f.requireNoError(err)
	if removed.Text != "two" {
		t.Errorf("RemoveQueued returned %+v", removed)
	}
	c.Cancel()
	c.requireTurnEnd(events.Cancelled, events.Deny)
	for _, expected := range []string{"one", "three"} {
		turn := c.requireTurnEnd(events.Completed, events.Deny)
		if actual := harness.RequireEvent[events.Prompt](t, turn).Text; actual != expected {
			t.Errorf("sent %q, expected %q", actual, expected)
		}
	}

	c.sendPrompt("Wait")
	c.sendPrompt("never")
	unsent := c.Stop()
	if len(unsent) != 1 || unsent[0].Text != "never" {
		t.Errorf("Stop returned %+v", unsent)
	}
	c.requireCancelledTurn()
}
