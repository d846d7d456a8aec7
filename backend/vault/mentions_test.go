package vault_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sidenote/backend/vault"
	"sidenote/test/harness"
)

func TestLinkMentionSurvivesOtherEditsAndRefusesAChangedLine(t *testing.T) {
	directory := harness.CreateDir(t, map[string]string{
		"People/Ada.md": "Ada is the subject.", "Ada.md": "", "Log.md": "\ufeffSaw ada.\r\nSaw ada.\r\n",
		"Old/Log.md": "Saw Ada.", ".obsidian/app.json": `{"userIgnoreFilters": ["Old/"]}`,
	})
	v, err := vault.Open(directory, t.TempDir())
	harness.Must(t, err)
	defer v.Close()
	mentions, err := v.NewView(nil).ListMentions(t.Context(), "People/Ada.md", 5)
	harness.Must(t, err)
	expected := vault.Mentions{Items: []vault.Mention{
		{Path: "Log.md", Title: "Log", Line: 1, Before: "Saw ", Text: "ada", After: "."},
		{Path: "Log.md", Title: "Log", Line: 2, Before: "Saw ", Text: "ada", After: "."},
	}}
	if diff := cmp.Diff(expected, mentions, cmpopts.IgnoreFields(vault.Mention{}, "ID")); diff != "" {
		t.Fatalf("(-expected +actual):\n%s", diff)
	}

	harness.WriteFile(t, directory, "Log.md", "\ufeffNew: Ada.\r\nSaw ada.\r\nSaw ada.\r\n")
	link := vault.LinkMention("Log.md", mentions.Items[0].ID, "People/Ada.md")
	_, err = v.ApplyOperation(t.Context(), link)
	harness.Must(t, err)
	_, err = v.ApplyOperation(t.Context(), link)
	if err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("the second call returned %v", err)
	}
	const linked = "\ufeffNew: Ada.\r\nSaw [[People/Ada|ada]].\r\nSaw ada.\r\n"
	if actual := harness.ReadFile(t, directory, "Log.md"); actual != linked {
		t.Errorf("actual %q, expected %q", actual, linked)
	}
}
