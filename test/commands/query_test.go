package commands_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestTheAgentWritesABoardAndSeesNoPrivateRow(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{
		"Roof.md":          "---\ntype: Project\nstatus: Active\ncost: 300\nup: \"[[Hideout]]\"\n---\n",
		"Vault/Hideout.md": "---\ntype: Project\nstatus: Covert\ncost: 4000\n---\n[[Roof]]",
	})
	f.home.MustRun(t, f.vault, "private", "add", "Vault")
	const board = `filters: type == "Project"
formulas:
  reach: '[file.backlinks.length, up.asFile().path, file("Hideout").properties.status]'
views:
  - {type: kanban, groupBy: status, order: [cost, formula.reach], summaries: {cost: Sum}}
`
	const tool = "mcp__vault__query_notes"
	f.model.On("board",
		harness.CallTool(tool, "guide", true),
		harness.CallTool("Write", "file_path", filepath.Join(f.vault, "Projects.base"), "content", board),
		harness.CallTool(tool, "path", "Projects.base"),
		harness.CallTool(tool, "path", "Projects.base", "this", "Hideout"))
	f.home.MustRun(t, f.vault, "run", "--allow", "Write", "Make me a board of my projects")

	var received string
	for _, message := range f.model.LastRequest().Messages {
		for _, part := range message.Content {
			received += part.Content.String()
		}
	}
	for _, expected := range []string{"groupOrder", `"formula.reach":[0,null,null]`, `"summaries":{"note.cost":300}`} {
		if !strings.Contains(received, expected) {
			t.Errorf("the model did not receive %s:\n%s", expected, received)
		}
	}
	if strings.Contains(received, "Covert") || strings.Contains(received, "Hideout.md") {
		t.Errorf("the model received a private note:\n%s", received)
	}
	if out := f.home.MustRun(t, f.vault, "query", "Projects.base"); !strings.Contains(out.Stdout, "Sum: 4300") {
		t.Errorf("the user's own query printed %s", out.Stdout)
	}
}
