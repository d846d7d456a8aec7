package window

import (
	"strings"
	"testing"
	"time"

	"sidenote/test/harness"
)

func TestDailyNotesTemplatesAndLinksFollowObsidiansSettings(t *testing.T) {
	today := time.Now()
	formatPath := func(offset int) string { return today.AddDate(0, 0, offset).Format("Days/2006/02.01.06.md") }
	vault := harness.CreateDir(t, map[string]string{
		".obsidian/daily-notes.json": "\ufeff" + `{"folder": "Days/", "format": "YYYY/DD.MM.YY", "template": "Forms/Day"}`,
		".obsidian/templates.json":   `{"folder": "forms"}`,
		".obsidian/app.json": `{"newFileLocation": "folder", "newFileFolderPath": "Inbox", ` +
			`"useMarkdownLinks": true, "newLinkFormat": "relative"}`,
		"Forms/Day.md":     "---\r\ntags: [daily]\r\n---\r\n# {{title}}\r\n",
		"Forms/Meeting.md": "---\ntags: [meeting]\nday: {{date:YYYY}}\n---\n## {{title}}\n",
		"Big plan.md":      "Plan.\n",
		formatPath(-3):     "Earlier.\n",
	})
	w, _, _ := startWithAgent(t, vault)
	title, year := today.Format("02.01.06"), today.Format("2006")

	w.PressKeys("ctrl+d", "ctrl+d")
	w.acceptCompletion("See [[Big", "Big plan")
	w.WaitForText(".cm-content", "Big%20plan.md")
	w.Type("\n")
	w.runCommand("Insert a template")
	w.Type("meet\n")
	waitForFile(t, vault, formatPath(0), "---\ntags: [daily, meeting]\nday: "+year+"\n---\n# "+title+
		"\nSee [Big plan](../../Big%20plan.md)\n## "+title+"\n")

	w.PressKeys("alt+Prior")
	w.WaitForText(".cm-content", "Earlier.")
	w.PressKeys("alt+Prior")
	w.WaitForText(".dialog", "That day has no note yet")
	w.PressKeys("Escape")
	if harness.FileExists(vault, formatPath(-4)) {
		t.Error("browsing created a note")
	}
	w.ClickText(".navigator-sections .row", "Daily notes")
	w.Click(".daily-days [aria-current][data-has-note]")
	w.WaitForText(activeTab, title)
	w.SaveScreenshot("daily-calendar")

	w.runCommand("New note from a template")
	w.Type("meet\n")
	w.submitDialogText("Kick-off")
	waitForFile(t, vault, "Inbox/Kick-off.md", "---\ntags: [meeting]\nday: "+year+"\n---\n## Kick-off\n")
	w.PressKeys("ctrl+n")
	w.submitDialogText("Idea")
	waitForFile(t, vault, "Inbox/Idea.md", "")
}

func TestAVaultWithoutObsidianHasItsOwnDailySettings(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Templates/Day.md": "On {{date:YYYY-MM-DD}}.\n"})
	w, model, _ := startWithAgent(t, vault)
	w.runCommand("Settings for daily notes")
	w.ClickText(".note-settings label", "Template")
	w.Type("Day")
	w.SaveScreenshot("daily-settings")
	w.Type("\n")
	w.WaitForTexts(".dialog")

	model.On("Log", harness.CallTool("mcp__vault__create_note", "daily", "2031-03-04", "content", "Done.\n"),
		harness.CallTool("mcp__vault__get_daily_note", "date", "2031-03-04"))
	w.sendMessage("Log it")
	w.WaitForText(".ask", "Daily/2031-03-04.md")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")
	waitForFile(t, vault, "Daily/2031-03-04.md", "On 2031-03-04.\n\nDone.\n")
	assertSent(t, model, `exists\":true`)
	for name := range readVaultFiles(t, vault) {
		if strings.HasPrefix(name, ".") {
			t.Errorf("the settings were written into the vault, as %s", name)
		}
	}
}
