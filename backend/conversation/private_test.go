package conversation_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sidenote/backend/access"
	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func (f *fixture) hidePath(name string) {
	f.t.Helper()
	f.requireNoError(f.workspace.Vault.PrivateList().AddPath(name))
}

// The CLI sends the changes to a file that the model has written, with no tool call.
func TestHidingInMidTurnStopsChangeReminders(t *testing.T) {
	f := newFixture(t, map[string]string{"Other.md": "other\n"})
	f.openManager()
	c := f.createConversation(conversation.Setup{Mode: conversation.ModeEdit})
	script := harness.NewStepScript(useWrite("Diary.md", "old\n"), useWrite("Public.md", "old\n"), useRead("Other.md"),
		harness.CallTool("Grep", "pattern", "new", "output_mode", "content", "glob", "D*"), useRead("Diary.md"))
	f.model.OnFunc("Proceed", func(request demo.Request) demo.Reply {
		if request.GetCurrentTurn().Step == 2 {
			f.hidePath("Diary")
			harness.WriteFile(t, f.directory, "Diary.md", "new swordfish\n")
			harness.WriteFile(t, f.directory, "Public.md", "new herring\n")
		}
		return script(request)
	})
	c.runTurn("Proceed", events.Allow)
	harness.WriteFile(t, f.directory, "Diary.md", "newer swordfish\n")
	c.runTurn("And now?", events.Allow)
	if f.wasSentToModel("swordfish") || !f.wasSentToModel("herring") {
		t.Errorf("sent the private change: %t; the public one: %t",
			f.wasSentToModel("swordfish"), f.wasSentToModel("herring"))
	}

	f.requireNoError(f.workspace.Vault.PrivateList().RemovePath(t.Context(), "Diary"))
	c.assertCalls(c.runSteps(events.Deny, useRead("Diary.md")), "ok")
}

func TestATrustedVaultLoadsNoPrivateInstructions(t *testing.T) {
	harness.RequireUnix(t)
	f := newFixture(t, map[string]string{
		".claude/settings.json": "{}", "CLAUDE.md": "@Journal/a.md @Door/b.md @Open.md\n", "Open.md": "herring\n",
		"CLAUDE.local.md": "swordfish\n", "Journal/a.md": "swordfish a\n", "Journal/b.md": "swordfish b\n",
		"Journal/c.md": "swordfish c\n", "Work/CLAUDE.md": "mackerel @../Door/c.md\n", "Work/Task.md": "task\n",
		"Home/CLAUDE.md": "swordfish home\n", "Home/Chore.md": "chore\n",
	})
	f.requireNoError(os.Symlink("Journal", filepath.Join(f.directory, "Door")))
	f.openManager()
	for _, name := range []string{"Journal", "CLAUDE.local.md", "Home/CLAUDE.md"} {
		f.hidePath(name)
	}
	trust, err := f.workspace.GetTrust()
	f.requireNoError(errors.Join(err, f.workspace.SetTrust(trust.Fingerprint, true)))
	c := f.createConversation(conversation.Setup{})
	c.assertCalls(c.runSteps(events.Deny, useRead("Work/Task.md"), useRead("Home/Chore.md")), "ok ok")
	for text, expected := range map[string]bool{
		"herring": true, "mackerel": true, "swordfish": false, "swordfish c": false, "swordfish home": false,
	} {
		if f.wasSentToModel(text) != expected {
			t.Errorf("%q reached the model: %t", text, !expected)
		}
	}
}

func TestAPrivateAttachmentNeedsConsent(t *testing.T) {
	f := newFixture(t, map[string]string{"Journal/Day.md": "swordfish #mood\n", "Plan.md": "plan #mood\n"})
	manager := f.openManager()
	f.hidePath("Journal")
	c := f.createConversation(conversation.Setup{})
	for _, item := range []events.Context{
		{Kind: events.ContextNote, Path: "journal/../Journal/Day.md"},
		{Kind: events.ContextSelection, Path: "Journal/Day.md", Text: "swordfish"},
		{Kind: events.ContextDirectory, Path: "Journal/"},
		{Kind: events.ContextFile, Path: "Day.md", Data: []byte("swordfish #mood\n")},
	} {
		if _, err := c.Attach(t.Context(), item); !errors.Is(err, access.ErrPrivate) {
			t.Errorf("Attach(%+v) = %v", item, err)
		}
		item.Private = true
		if attached, err := c.Attach(t.Context(), item); err != nil || attached.Text == "" {
			t.Errorf("with consent, Attach(%+v) = %+v, %v", item, attached, err)
		}
	}
	_, err := manager.Reword(t.Context(), conversation.RewordRequest{Path: "Journal/Day.md", Selected: "swordfish"})
	if !errors.Is(err, access.ErrPrivate) {
		t.Errorf("Reword: %v", err)
	}
	tag := events.Context{Kind: events.ContextTag, Path: "#mood", Private: true}
	f.requireNoError(c.Send(t.Context(),
		conversation.Message{Text: "Hello", OpenNote: "Journal/Day.md", Context: []events.Context{tag}}))
	c.requireTurnEnd(events.Completed, events.Deny)
	if f.wasSentToModel("Day.md") || !f.wasSentToModel("Plan.md") {
		t.Error("the open note or the tag named the private note, or the tag named no note")
	}

	c.runTurn("Once", events.Deny, events.Context{Kind: events.ContextNote, Path: "Journal/Day.md", Private: true})
	harness.WriteFile(t, f.directory, "Journal/Day.md", "herring\n")
	c.runSteps(events.Allow, useRead("Plan.md"), useRead("Journal/Day.md"))
	if !f.wasSentToModel("swordfish") || f.wasSentToModel("herring") {
		t.Error("consent must cover the attached version, and no later one")
	}

	f.requireNoError(os.RemoveAll(filepath.Join(f.directory, "Journal")))
	for _, expected := range []bool{true, false} {
		if slices.Contains(listNoticeCodes(c.runTurn("Again", events.Deny)), "private_path_missing") != expected {
			t.Errorf("a notice of the missing path: %t", !expected)
		}
	}
}
