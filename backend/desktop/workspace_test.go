package desktop

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"sidenote/backend/cli"
	"sidenote/backend/demo"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

func TestTheEditorWritesNothingIntoASwappedDirectory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to rename an open vault")
	}
	directory := harness.CreateDir(t, map[string]string{"Plan.md": "Ship.\n", "A.md": "a", "B.md": "b"})
	opened := openApp(t, directory).workspace.Vault
	note, err := opened.LoadEditable("Plan.md", "")
	if err == nil {
		err = os.Rename(directory, filepath.Join(t.TempDir(), "Moved"))
	}
	if err != nil {
		t.Fatal(err)
	}
	harness.WriteFile(t, directory, "Plan.md", "Ship.\n")
	_, saveErr := opened.SaveNote(t.Context(), "Plan.md", note.Hash, "Typed.\n")
	_, createErr := opened.ApplyOperation(t.Context(), vault.Create("New.md", "New.\n"))
	if harness.ReadFile(t, directory, "Plan.md") != "Ship.\n" || harness.FileExists(directory, "New.md") {
		t.Errorf("the other directory was changed; Save returned %v, and Create %v", saveErr, createErr)
	}
}

func TestChatAndTheChecksUseTheLoginShellsEnvironment(t *testing.T) {
	harness.RequireUnix(t)
	model := harness.NewModel(t)
	home := harness.NewHome(t, "")
	profile := "export ANTHROPIC_BASE_URL=" + model.URL + " ANTHROPIC_API_KEY=from-shell\n"
	harness.WriteFile(t, home.Dir, ".bash_profile", profile)
	dataDirectory := harness.CreateDir(t, map[string]string{"settings.json": `{"chat_model": "anthropic:haiku"}`})
	t.Setenv("SIDENOTE_HOME", dataDirectory)
	app := NewApp(cli.Window{Dir: t.TempDir(), Env: home.Env}, &fakeWindow{})
	t.Cleanup(app.Close)
	report, err := (&SystemService{app}).RunChecks()
	hasShellKey := func(request demo.Request) bool { return request.Header.Get("Authorization") == "Bearer from-shell" }
	if err != nil || !slices.ContainsFunc(model.Requests(), hasShellKey) {
		t.Errorf("no request had the shell's key: %+v, %v", report, err)
	}
}
