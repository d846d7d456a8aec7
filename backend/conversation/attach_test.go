package conversation_test

import (
	"errors"
	"testing"

	"sidenote/backend/access"
	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestDirectoryAttachmentListsOnlyItsDescendants(t *testing.T) {
	f := newFixture(t, map[string]string{
		"Work/Sub/A.md": "", "Homework/B.md": "", "Archive/Work/C.md": "", "Work.md": "",
	})
	item, err := f.createConversation(conversation.Setup{}).Attach(t.Context(),
		events.Context{Kind: events.ContextDirectory, Path: "Work"})
	if err != nil || item.Text != "Work/Sub/A.md" {
		t.Errorf("text = %q, error = %v", item.Text, err)
	}
}

func TestAttachmentsApplyAccessRules(t *testing.T) {
	f := newFixture(t, map[string]string{"Work/A.md": "#day", "Work/Journal/B.md": "#day", "Work/Journal/c.txt": "c"})
	harness.WriteFile(t, f.home.Dir, ".claude/settings.json", `{"permissions":{"ask":["Read(Journal/**)"]}}`)
	c := f.createConversation(conversation.Setup{})
	for _, item := range []events.Context{
		{Kind: events.ContextNote, Path: "Work/Journal/B.md"},
		{Kind: events.ContextSelection, Path: "Work/Journal/B.md", Text: "day"},
		{Kind: events.ContextFile, Path: "Work/Journal/c.txt"},
		{Kind: events.ContextFile, Path: "Work/Journal/c.txt", Text: "c"},
		{Kind: events.ContextDirectory, Path: "Work/Journal"},
	} {
		if _, err := c.Attach(t.Context(), item); !errors.Is(err, access.ErrRestricted) {
			t.Errorf("Attach(%+v) = %v, expected ErrRestricted", item, err)
		}
	}
	for _, item := range []events.Context{
		{Kind: events.ContextDirectory, Path: "Work"}, {Kind: events.ContextTag, Path: "day"},
	} {
		if attached, err := c.Attach(t.Context(), item); err != nil || attached.Text != "Work/A.md" {
			t.Errorf("Attach(%+v) = %q, %v", item, attached.Text, err)
		}
	}
}
