package stored

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/events"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

// writeFixture makes this version store one of each kind of record, and saves the result as the fixture at to.
func writeFixture(t *testing.T, to string) {
	if harness.FileExists(to, "") {
		t.Fatalf("%s exists, and is never rewritten; choose another name", to)
	}
	model := harness.NewModel(t)
	dir := harness.CreateDir(t, originalFiles)
	home := harness.NewChatHome(t, model.URL, "")
	dataDir := useHome(t, home, dir)
	model.On("Tidy",
		harness.CallTool("Read", "file_path", "Pricing.md"),
		harness.CallTool("Edit", "file_path", "Pricing.md", "old_string", "ten", "new_string", "twelve"),
		harness.CallTool("mcp__vault__move_note", "from", "Plan", "to", "Launch"),
		harness.CallTool("Bash", "command", "rm -r Old"))
	model.On("Summarise", harness.CallTool("mcp__vault__create_note", "path", "Summary.md", "content", summary))
	model.On("Wait", harness.CallTool("Bash", "command", "true"))

	agent := home.Serve(t, dir, "--mode", "edit")
	id := agent.RunTurn("Tidy up", events.Allow)[0].Conversation
	agent.RunTurn("Summarise", events.Allow)
	agent.Close()
	home.MustRun(t, dir, "undo")
	home.MustRun(t, dir, "chat", "Hello")
	crashing := home.Serve(t, dir)
	crashing.Send("Wait")
	harness.WaitForEvent[events.Ask](crashing)
	harness.KillProcess(t, crashing.Cmd.Process.Pid)
	crashing.Close()

	v, err := vault.Open(dir, dataDir)
	harness.Must(t, err)
	w := workspace.New(v, workspace.Options{Env: home.Env})
	pricing, err := v.LoadEditable("Pricing.md", "")
	harness.Must(t, err)
	_, err = v.SaveNote(t.Context(), "Pricing.md", pricing.Hash, pricing.Text+typedText)
	harness.Must(t, err)
	_, err = v.Reviewer().GetTrackedChanges("Pricing.md") // this stores its marks
	harness.Must(t, err)
	ideas, err := v.LoadEditable("Ideas.md", "")
	harness.Must(t, err)
	harness.WriteFile(t, dir, "Ideas.md", "Theirs.\n")
	_, err = v.SaveNote(t.Context(), "Ideas.md", ideas.Hash, draft) // a conflict leaves a draft
	harness.Must(t, err)
	// A claim that is never released, as after a crash.
	harness.Must(t, v.BeginTurn("cut short", 1).BeginEdit(t.Context(), "Ideas.md", nil))
	trust, err := w.GetTrust()
	harness.Must(t, err)
	_, err = settings.Update(func(s *settings.Settings) { *s = preferences })
	harness.Must(t, err)
	harness.Must(t, w.SetTrust(trust.Fingerprint, true))
	harness.Must(t, w.Conversations.Rename(id, "Tidying"))
	harness.Must(t, w.Conversations.SavePanelState(panelState))
	harness.Must(t, settings.SaveState(filepath.Join(dataDir, "layout.json"), layout))
	w.Conversations.Close()
	harness.Must(t, v.Close())
	writeAccessFiles(t, home, dir, dataDir)

	harness.Must(t, os.CopyFS(filepath.Join(to, "notes"), os.DirFS(dir)))
	harness.Must(t, os.Rename(dataDir, filepath.Join(filepath.Dir(dataDir), keyPlaceholder)))
	copyDataDirectory(t, filepath.Join(home.Dir, "sidenote"), filepath.Join(to, "data"), v.Root())
}

// copyDataDirectory omits the empty locks and identity.json, which describes a directory of the machine that
// wrote it. In logs it replaces vaultDir with /notes.
func copyDataDirectory(t *testing.T, from, to, vaultDir string) {
	quoted, err := json.Marshal(vaultDir)
	harness.Must(t, err)
	harness.Must(t, fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "identity.json" {
			return err
		}
		text := harness.ReadFile(t, from, name)
		if filepath.Ext(name) == events.Ext {
			text = strings.ReplaceAll(text, strings.Trim(string(quoted), `"`), "/notes")
		}
		if strings.Contains(text, os.TempDir()) || strings.Contains(text, harness.RepoPath()) {
			t.Errorf("%s names a path of this machine", name)
		}
		if text != "" {
			harness.WriteFile(t, to, name, text)
		}
		return nil
	}))
}
