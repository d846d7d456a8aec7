package conversation_test

import (
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestRowsAttachmentOmitsRestrictedRows(t *testing.T) {
	f := newFixture(t, map[string]string{"Work/A.md": "", "Journal/B.md": "", "All.base": ""})
	harness.WriteFile(t, f.home.Dir, ".claude/settings.json", `{"permissions":{"deny":["Read(Journal/**)"]}}`)
	c := f.createConversation(conversation.Setup{})
	rows := events.Context{Kind: events.ContextRows, Path: "All.base", Text: "Journal/B.md\nWork/A.md"}
	if attached, err := c.Attach(t.Context(), rows); err != nil || attached.Text != "Work/A.md" {
		t.Errorf("text = %q, error = %v", attached.Text, err)
	}
	rows.Text = "Journal/B.md"
	if _, err := c.Attach(t.Context(), rows); err == nil {
		t.Error("attached only restricted rows, expected an error")
	}
}
