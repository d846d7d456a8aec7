// Package stored checks that this version opens the data directories that each earlier one wrote.
package stored

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/backend/chat"
	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
	"sidenote/backend/vault/vaultfs"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

var newFixtureName = flag.String("write", "", "first add a fixture of this `name`, as this version writes it")

// keyPlaceholder replaces the name of a vault's data directory, whose real name depends on the vault's path.
const keyPlaceholder = "KEY"

// The inputs of every fixture.
const (
	typedText = "\nTyped later.\n"
	draft     = "Mine.\n"
	summary   = "In short.\n"
)

var (
	originalFiles = map[string]string{
		"Pricing.md": "It costs ten a month.\n\nSee [[Plan]].\n", "Plan.md": "Ship in May.\n", "Ideas.md": "None.\n",
		"Old/Survey.md": "Forty replies.\n", "Old/Chart.png": "\x89PNG\x00\xff", ".mcp.json": `{"mcpServers": {}}`,
	}
	preferences = settings.Settings{
		Version: 1, Theme: "dark", TextSize: 18, Mode: "edit", Model: "sonnet", ChatModel: "claude-cli:haiku",
		Recent: []string{"/notes"}, Window: settings.Window{Width: 1200, Height: 800},
	}
	layout = settings.Layout{
		Tabs: []string{"Pricing.md", "Ideas.md"}, Active: "Ideas.md",
		Carets: map[string]int{"Ideas.md": 3}, PanelWidth: 400,
	}
	panelState = conversation.PanelState{
		Tab: events.KindChat, Tabs: map[string]conversation.TabState{"chat": {Draft: "Half a"}},
	}
)

func TestEveryDataDirectoryOpens(t *testing.T) {
	if *newFixtureName != "" {
		writeFixture(t, filepath.Join("testdata", *newFixtureName))
	}
	forEachFixture(t, func(_ *testing.T, f *fixture) {
		f.assertSettings()
		id := f.assertConversations()
		f.assertDraftsAndVersions()
		f.assertReviews()
		f.assertUndo(id)
	})
}

// A fixture is an open copy of a stored vault and data directory.
type fixture struct {
	t         *testing.T
	home      harness.Home
	dir       string
	vault     *vault.Vault
	workspace *workspace.Workspace
}

func openFixture(t *testing.T, from string) *fixture {
	f := &fixture{t: t, home: harness.NewHome(t, harness.NewModel(t).URL), dir: t.TempDir()}
	harness.Must(t, os.CopyFS(f.dir, os.DirFS(filepath.Join(from, "notes"))))
	harness.Must(t, os.CopyFS(filepath.Join(f.home.Dir, "sidenote"), os.DirFS(filepath.Join(from, "data"))))
	dataDir := useHome(t, f.home, f.dir)
	harness.Must(t, os.CopyFS(dataDir, os.DirFS(filepath.Join(filepath.Dir(dataDir), keyPlaceholder))))
	var err error
	f.vault, err = vault.Open(f.dir, dataDir)
	harness.Must(t, err)
	f.workspace = workspace.New(f.vault, workspace.Options{Env: f.home.Env})
	t.Cleanup(func() {
		f.workspace.Conversations.Close()
		harness.Must(t, f.vault.Close())
	})
	return f
}

func (f *fixture) assertSettings() {
	t := f.t
	stored, err := settings.Load()
	harness.Must(t, err)
	requireEqual(t, preferences, stored)
	storedLayout, err := settings.LoadState[settings.Layout](filepath.Join(f.vault.DataDir(), "layout.json"))
	harness.Must(t, err)
	requireEqual(t, layout, storedLayout)
	storedPanelState, err := f.workspace.Conversations.LoadPanelState()
	harness.Must(t, err)
	requireEqual(t, panelState, storedPanelState)
	trust, err := f.workspace.GetTrust()
	harness.Must(t, err)
	requireEqual(t, true, trust.Trusted)
}

// assertConversations reads each one, resumes the one that crashed, and returns the id of the one that changed files.
func (f *fixture) assertConversations() string {
	t := f.t
	list, err := f.workspace.Conversations.List(t.Context(), "")
	harness.Must(t, err)
	ids := map[string]string{}
	for _, c := range list {
		ids[c.Title] = c.ID
	}
	var usage chat.UsageReport
	harness.Must(t, json.Unmarshal([]byte(f.home.MustRun(t, f.dir, "usage", "--json").Stdout), &usage))
	requireEqual(t, 3, usage.Total.Turns)

	f.home.MustRun(t, f.dir, "run", "--conversation", ids["Wait"], "Go on")
	for title, expected := range map[string]string{
		"Tidying": "completed completed", "Hello": "completed", "Wait": "interrupted completed",
	} {
		log := f.home.MustRun(t, f.dir, "conversations", ids[title], "--json").ParseEvents(t)
		var reasons []string
		for _, e := range log {
			switch body := e.Body.(type) {
			case nil:
				t.Errorf("%s is no longer understood", e.Type)
			case events.Done:
				reasons = append(reasons, string(body.Reason))
			}
		}
		requireEqual(t, expected, strings.Join(reasons, " "))
	}
	return ids["Tidying"]
}

func (f *fixture) assertDraftsAndVersions() {
	t := f.t
	ideas, err := f.vault.LoadEditable("Ideas.md", "")
	harness.Must(t, err)
	baseHash := vaultfs.Hash([]byte(originalFiles["Ideas.md"]))
	requireEqual(t, &vault.Draft{Base: baseHash, Text: draft}, ideas.Draft)

	deleted, err := f.vault.Undoer().ListDeletedNotes("Survey")
	harness.Must(t, err)
	requireEqual(t, 1, len(deleted))
	text, err := f.vault.Undoer().ReadVersionText(deleted[0].ID)
	harness.Must(t, err)
	requireEqual(t, originalFiles["Old/Survey.md"], text)
	requireEqual(t, vault.ByShell, deleted[0].By)
}

func (f *fixture) assertReviews() {
	t := f.t
	pending, err := f.vault.Reviewer().ListPending()
	harness.Must(t, err)
	ops := map[string]vault.Op{}
	for _, file := range pending.Files {
		ops[file.Path] = file.Op
	}
	requireEqual(t, map[string]vault.Op{
		"Pricing.md": vault.OpModified, "Launch.md": vault.OpMoved,
		"Old/Survey.md": vault.OpDeleted, "Old/Chart.png": vault.OpDeleted,
	}, ops)
	tracked, err := f.vault.Reviewer().GetTrackedChanges("Pricing.md")
	harness.Must(t, err)
	var baseText strings.Builder
	for _, piece := range tracked.Pieces {
		baseText.WriteString(piece.Same + piece.Old)
	}
	requireEqual(t, originalFiles["Pricing.md"]+typedText, baseText.String())
}

func (f *fixture) assertUndo(id string) {
	t := f.t
	f.home.MustRun(t, f.dir, "redo")
	requireEqual(t, summary, harness.ReadFile(t, f.dir, "Summary.md"))
	f.home.MustRun(t, f.dir, "undo", "--conversation", id, "--turn", "1")
	requireEqual(t, originalFiles["Pricing.md"]+typedText, harness.ReadFile(t, f.dir, "Pricing.md"))
	for _, name := range []string{"Plan.md", "Old/Survey.md", "Old/Chart.png"} {
		requireEqual(t, originalFiles[name], harness.ReadFile(t, f.dir, name))
	}
	requireEqual(t, false, harness.FileExists(f.dir, "Launch.md"))
}

// useHome makes the test's own process use the data directory of home, and returns the vault's directory in it.
func useHome(t *testing.T, home harness.Home, dir string) string {
	t.Setenv("SIDENOTE_HOME", filepath.Join(home.Dir, "sidenote"))
	dataDir, err := settings.EnsureVaultDataDir(dir)
	harness.Must(t, err)
	return dataDir
}

func requireEqual[T any](t *testing.T, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Fatal(diff)
	}
}
