package window

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestToolCallsRenderFromALogWithoutKindAndDiff(t *testing.T) {
	vault := t.TempDir()
	notePath := filepath.Join(vault, "Plan.md")
	harness.Must(t, os.WriteFile(notePath, []byte("It costs ten euros.\n"), 0o644))
	model := harness.NewModel(t)
	model.On("Lower", harness.CallTool("Read", "file_path", notePath), harness.CallEdit(notePath, "ten", "only nine"))
	home := harness.NewHome(t, model.URL)
	// In edit mode there is no Ask event, whose diff would take precedence.
	server := home.Serve(t, vault, "--mode", "edit")
	server.RunTurn("Lower the price", events.Deny)
	server.Close()
	if count := removeKindAndDiff(t, filepath.Join(home.Dir, "sidenote")); count != 2 {
		t.Fatalf("rewrote %d ToolInput events, expected 2", count)
	}

	w := Start(t, home, vault)
	w.Click(`[aria-label="All conversations"]`)
	w.ClickText(".conversation-title", "Lower the price")
	w.waitForTurn(1, "completed")
	w.WaitForText(".step-line:has(.lucide-file-text)", "Read Plan")
	w.WaitForText(".step-line:has(.lucide-pencil)", "Edited Plan +2 −1 words")
	w.ClickText(".step-line", "Edited")
	w.WaitForText(".step-detail del", "ten")
	w.SaveScreenshot("panel-older-log")
}

// removeKindAndDiff rewrites the ToolInput events of every log under dataDirectory as older versions wrote them,
// and returns their number.
func removeKindAndDiff(t *testing.T, dataDirectory string) int {
	t.Helper()
	count := 0
	err := filepath.WalkDir(dataDirectory, func(path string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != events.Ext {
			return err
		}
		content, err := os.ReadFile(path)
		harness.Must(t, err)
		var rewritten strings.Builder
		for line := range strings.Lines(string(content)) {
			var fields map[string]json.RawMessage
			harness.Must(t, json.Unmarshal([]byte(line), &fields))
			if string(fields["type"]) == `"ToolInput"` {
				line = removeFields(line, fields, "kind", "diff")
				count++
			}
			rewritten.WriteString(line)
		}
		return os.WriteFile(path, []byte(rewritten.String()), 0o600)
	})
	harness.Must(t, err)
	return count
}

// removeFields removes names from line, whose parsed form is fields. It preserves the order of the other fields.
func removeFields(line string, fields map[string]json.RawMessage, names ...string) string {
	for _, name := range names {
		if value, ok := fields[name]; ok {
			line = strings.Replace(line, `,"`+name+`":`+string(value), "", 1)
		}
	}
	return line
}
