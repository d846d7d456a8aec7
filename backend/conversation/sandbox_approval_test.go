package conversation_test

import (
	"strings"
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestAutoModeAsksOnlyForWhatUndoDoesNotCover(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "a\n"})
	outside := harness.CreateDir(t, map[string]string{"key": "swordfish"})
	c := f.createConversation(conversation.Setup{Mode: conversation.ModeAuto})
	turn := c.runSteps(events.Deny,
		useShell("echo b > B.md"), useWrite("list.csv", "c"), useVault("trash_note", "path", "A.md"),
		useWrite("AGENTS.md", "x"), useRead(outside+"/key"),
		harness.CallTool("WebFetch", "url", f.model.URL, "prompt", "read"),
		harness.CallTool("Bash", "command", "cat "+outside+"/key", "dangerouslyDisableSandbox", true))
	c.assertCalls(turn, "ok ok ok ?denied ?denied ?denied ?denied")
	f.assertFileText("B.md", "b\n")
	ask := harness.FilterEvents[events.Ask](turn)[3]
	if ask.Sandboxed == nil || ask.IsSandboxed() || ask.CanAllowAlways || len(ask.Grants) > 0 || ask.Warning == "" {
		t.Errorf("the request to leave the sandbox = %+v", ask)
	}
}

func TestAnswerLeavesTheSandboxForOneCommand(t *testing.T) {
	f := newFixture(t, nil)
	outside := harness.CreateDir(t, map[string]string{"first": "quokka", "second": "swordfish"})
	c := f.createConversation(conversation.Setup{})
	turn := c.runAnswering(events.Answer{Choice: events.AllowAlways, Sandbox: new(false)},
		useShell("cat "+outside+"/first"), useShell("true"))
	c.assertCalls(turn, "?ok ?denied")
	c.assertCalls(c.runSteps(events.Allow, useShell("cat "+outside+"/second")), "?error")
	f.assertLastRequest(map[string]bool{"quokka": true, "swordfish": false})
}

func TestCommandAndDirectoryGrantsApplyToTheShell(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "a\n"})
	papers := harness.CreateDir(t, map[string]string{"a.txt": "quokka"})
	grant, err := f.openManager().ResolveGrant(t.Context(), "read:"+papers)
	f.requireNoError(err)
	c := f.createConversation(conversation.Setup{Allow: []string{grant.String(), "command:touch"}})
	turn := c.runAnswering(newNarrowAnswer(events.ScopeVault),
		useShell("cat A.md"), useShell("cat "+papers+"/a.txt"), useShell("touch "+papers+"/b.txt"),
		useShell("cat A.md; rm A.md"), useShell("cat /dev/null > A.md"))
	c.assertCalls(turn, "?ok ok error ?denied ?denied")
	f.assertLastRequest(map[string]bool{"quokka": true})

	unconfined := f.createConversation(conversation.Setup{Mode: conversation.ModeAuto, NoSandbox: true})
	unconfined.assertCalls(unconfined.runSteps(events.Deny, useShell("cat A.md")), "?denied")
}

func TestHidingAPathDuringAnApprovalRepeatsIt(t *testing.T) {
	f := newFixture(t, map[string]string{"Journal/A.md": "swordfish\n"})
	c := f.createConversation(conversation.Setup{})
	f.model.On("Go on", useShell("cat Journal/A.md"))
	c.sendPrompt("Go on")
	first := harness.WaitForEvent[events.Ask](c)
	f.requireNoError(f.vault.PrivateList().AddPath("Journal"))
	f.requireNoError(c.Answer(events.Answer{ID: first.ID, Choice: events.Allow, Sandbox: new(false)}))
	second := harness.WaitForEvent[events.Ask](c)
	f.requireNoError(c.Answer(events.Answer{ID: second.ID, Choice: events.Deny}))
	c.requireTurnEnd(events.Completed, events.Deny)
	if !first.IsSandboxed() || !strings.Contains(second.Warning, "private") || f.wasSentToModel("swordfish") {
		t.Errorf("requests = %+v and %+v", first, second)
	}
}
