package window

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestRulesAndSkillCommandsInThePanel(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Journal/Monday.md": "swordfish\n", "Salary.md": "quokka\n"})
	model := harness.NewModel(t)
	home := harness.NewHome(t, model.URL)
	harness.WriteFile(t, home.Dir, ".claude/settings.json",
		`{"permissions":{"deny":["Read(Journal/**)"],"ask":["Read(Salary.md)"]}}`)
	harness.WriteFile(t, home.Dir, ".claude/skills/today/SKILL.md",
		"---\ndescription: Today\n---\nThe sum is !`expr 4000 + 242`\n")
	model.On("Summarise", harness.CallTool("mcp__vault__get_note", "path", "Journal/Monday.md"),
		harness.CallTool("mcp__vault__get_note", "path", "Salary"), harness.CallTool("Skill", "skill", "today"))
	w := Start(t, home, vault)
	w.WaitForText(".status-bar", "Claude Code, API key")
	w.ClickText(`[role=treeitem]`, "Journal")
	w.ClickText(`[role=treeitem]`, "Monday")
	w.WaitForText(".cm-content", "swordfish")

	w.sendMessage("Summarise")
	w.WaitForText(".ask", "Read(Salary.md)")
	w.SaveScreenshot("access-ask-rule")
	if strings.Contains(model.LastRequest().Body, "quokka") {
		t.Error("Salary.md was sent before its approval")
	}
	w.ClickText(".ask button", "Allow")
	w.WaitForText(".ask", "expr 4000 + 242")
	w.SaveScreenshot("access-skill-command")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")
	w.SaveScreenshot("access-done")
	assertSent(t, model, "quokka", "The sum is 4242")
	if strings.Contains(model.LastRequest().Body, "swordfish") {
		t.Error("the open note was sent despite its deny rule")
	}
}
