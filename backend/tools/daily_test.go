package tools_test

import (
	"strings"
	"testing"
	"time"
)

func TestDailyNotesAndTemplates(t *testing.T) {
	f := newFixture(t, files{
		".obsidian/daily-notes.json": `{"folder": "Days", "template": "Templates/Day"}`,
		"Templates/Day.md":           "# {{date:dddd}}\n",
		"Templates/Meeting.md":       "---\nstatus: Draft\nwith: []\n---\n# {{title}}\n",
		"days/2027-01-04.md":         "Monday.\n",
	})
	f.expectResult("get_daily_note", `{"date": "2027-01-04"}`,
		`{"path": "days/2027-01-04.md", "exists": true, "content": "Monday.\n"}`)
	f.expectResult("get_daily_note", `{}`, `{"path": "Days/`+time.Now().Format(time.DateOnly)+`.md", "exists": false}`)
	f.expectResult("create_note", `{"daily": "2027-01-05"}`, `{"path": "days/2027-01-05.md"}`)
	f.call("create_note", `{"path": "Sync", "template": "meeting", "content": "---\nstatus: Done\n---\nShort.\n"}`)
	for arguments, reason := range map[string]string{
		`{"daily": "2027-01-05"}`:              "already exists",
		`{"daily": "5 January"}`:               "is not a date",
		`{"daily": "today", "path": "a"}`:      "either path or daily",
		`{"path": "a"}`:                        "needs content",
		`{"path": "a", "template": "Minutes"}`: "Templates/Meeting.md",
	} {
		f.expectError("create_note", arguments, reason)
	}
	actual := f.readFiles()
	if actual["days/2027-01-05.md"] != "# Tuesday\n" ||
		actual["Sync.md"] != "---\nstatus: Done\nwith: []\n---\n# Sync\n\nShort.\n" {
		t.Errorf("the vault contains %q", actual)
	}
}

func TestPrivateDailyNotesAndTemplatesRevealNothing(t *testing.T) {
	set := openWithPrivatePaths(t, t.Cleanup, files{
		"Daily/2027-01-04.md": "secret", "Templates/Hush.md": "secret", "Templates/Open.md": "open",
	}, []string{"Daily", "Templates/Hush.md"})
	callTool := func(tool, arguments string) string {
		result, err := set.Call(t.Context(), tool, []byte(arguments))
		if err == nil {
			t.Fatalf("%s %s returned %s", tool, arguments, result)
		}
		return err.Error()
	}
	for tool, key := range map[string]string{"get_daily_note": "date", "create_note": "daily"} {
		existing, missing := callTool(tool, `{"`+key+`": "2027-01-04"}`), callTool(tool, `{"`+key+`": "2027-01-05"}`)
		if strings.ReplaceAll(existing, "01-04", "01-05") != missing {
			t.Errorf("%s tells that a note exists: %q, and %q", tool, existing, missing)
		}
	}
	callTool("create_note", `{"path": "a", "template": "Hush"}`)
	if message := callTool("create_note", `{"path": "a", "template": "Other"}`); strings.Contains(message, "Hush") {
		t.Errorf("an error names a private template: %s", message)
	}
}
