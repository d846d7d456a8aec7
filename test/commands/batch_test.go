package commands_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestAVaultWideCallHasOneApprovalAndOneUndo(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "#work", "B.md": "---\ntags: [work/b]\n---\n", "C.md": ""})
	f.model.On("Tag", harness.CallTool("mcp__vault__set_properties",
		"query", "tag:work", "add_items", map[string]any{"tags": []string{"done"}}))
	server := f.home.Serve(t, f.vault)
	turn := server.RunTurn("Tag them", events.Allow)
	server.Close()
	assertEqual(t, []string{"A.md", "B.md"}, harness.RequireEvent[events.Ask](t, turn).Paths)
	assertEqual(t, "---\ntags: [work/b, done]\n---\n", harness.ReadFile(t, f.vault, "B.md"))
	f.home.MustRun(t, f.vault, "undo")
	assertEqual(t, "#work", harness.ReadFile(t, f.vault, "A.md"))
	assertEqual(t, "---\ntags: [work/b]\n---\n", harness.ReadFile(t, f.vault, "B.md"))
}

func TestAVaultWideCallThatIsKilledIsAllOrNothing(t *testing.T) {
	harness.RequireUnix(t)
	const noteCount = 600
	files := map[string]string{}
	for i := range noteCount {
		files[fmt.Sprintf("%03d.md", i)] = fmt.Sprint("#old ", i)
	}
	for phase, hasStarted := range map[string]func(vault string) bool{
		"staging": func(vault string) bool {
			temps, err := filepath.Glob(filepath.Join(vault, ".sidenote-*"))
			return err == nil && len(temps) > 0
		},
		"committing": func(vault string) bool {
			text, err := os.ReadFile(filepath.Join(vault, "000.md"))
			return err == nil && strings.HasPrefix(string(text), "#new")
		},
	} {
		t.Run(phase, func(t *testing.T) {
			f := newFixture(t, files)
			f.model.On("Rename", harness.CallTool("mcp__vault__rename_tag", "from", "old", "to", "new"))
			countRenamed := func() (count int) {
				for name, text := range files {
					if actual := harness.ReadFile(t, f.vault, name); actual != text {
						assertEqual(t, strings.Replace(text, "old", "new", 1), actual)
						count++
					}
				}
				return count
			}
			server := f.home.Serve(t, f.vault, "--mode", "edit")
			server.Send("Rename it")
			harness.WaitUntil(t, phase, func() bool { return hasStarted(f.vault) })
			pid := server.Cmd.Process.Pid
			harness.KillProcess(t, pid)
			harness.WaitUntil(t, "the process has ended", func() bool { return !harness.IsAlive(pid) })
			t.Logf("killed with %d notes renamed", countRenamed())

			f.home.MustRun(t, f.vault, "search", "1")
			renamedCount := countRenamed()
			if renamedCount != noteCount && (renamedCount != 0 || phase == "committing") {
				t.Fatalf("%d of %d notes are renamed after the restart", renamedCount, noteCount)
			}
			entries, err := os.ReadDir(f.vault)
			harness.Must(t, err)
			assertEqual(t, noteCount, len(entries))
			if renamedCount > 0 {
				f.home.MustRun(t, f.vault, "undo")
				assertEqual(t, 0, countRenamed())
			}
		})
	}
}

func TestAVaultWideCallChangesOnlyTheLinksOfAPrivateNote(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "## Old\n#tag", "Diary.md": "Old #tag [[A#Old]]"})
	f.home.MustRun(t, f.vault, "private", "add", "Diary.md")
	client := startMCPClient(t, f.home, f.vault)
	for tool, arguments := range map[string]map[string]any{
		"rename_tag":     {"from": "tag", "to": "label"},
		"replace_text":   {"paths": []string{"."}, "old": "Old", "new": "New"},
		"set_properties": {"paths": []string{"."}, "set": map[string]any{"n": 1}},
	} {
		result, err := client.sendToolCall(tool, arguments)
		harness.Must(t, err)
		expected := map[string]any{"updated": []any{"A.md"}, "total_updated": json.Number("1")}
		if tool == "replace_text" {
			expected["replacement_count"] = json.Number("1")
		}
		assertEqual[any](t, expected, result.StructuredContent)
	}
	assertEqual(t, "Old #tag [[A#New]]", harness.ReadFile(t, f.vault, "Diary.md"))
}
