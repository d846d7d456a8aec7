package commands_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sidenote/backend/events"
	"sidenote/backend/settings"
	"sidenote/test/harness"
)

// An identityFixture is a vault in which one turn has appended to Plan.md.
type identityFixture struct {
	fixture
	conversation string
}

func newIdentityFixture(t *testing.T) *identityFixture {
	f := &identityFixture{fixture: newFixture(t, map[string]string{
		"Notes/Plan.md": "Ship in May.\n", "Notes/Ideas.md": "None.\n", "Notes/Work/Budget.md": "Ten.\n",
	})}
	parent, err := filepath.EvalSymlinks(f.vault)
	harness.Must(f.t, err)
	f.vault = filepath.Join(parent, "Notes")
	f.model.On("Extend", harness.CallTool("mcp__vault__append_to_note", "path", "Plan.md", "text", "Or June."))
	turn := f.home.MustRun(t, f.vault, "run", "--json", "--mode", "edit", "Extend the plan").ParseEvents(t)
	f.conversation = turn[0].Conversation
	return f
}

func (f *identityFixture) copyVault(destination string) string {
	harness.Must(f.t, os.CopyFS(destination, os.DirFS(f.vault)))
	return destination
}

func (f *identityFixture) moveVault(destination string) string {
	harness.Must(f.t, os.Rename(f.vault, destination))
	return destination
}

func (f *identityFixture) expectHistory(vault string, expected bool) {
	f.t.Helper()
	listed := f.home.MustRun(f.t, vault, "conversations", "--json").Stdout
	if strings.Contains(listed, f.conversation) != expected {
		f.t.Fatalf("the conversations of %s are %q; expected the original's: %t", vault, listed, expected)
	}
}

// expectAmbiguity returns the key of the one candidate for vault.
func (f *identityFixture) expectAmbiguity(vault string) string {
	f.t.Helper()
	output := f.home.Run(f.t, "", "undo", "--vault", vault)
	if output.Code != 1 || !strings.Contains(output.Stderr, "sidenote identify new") {
		f.t.Fatalf("undo gave %+v, expected a question", output)
	}
	var ambiguity settings.AmbiguousVaultError
	harness.Must(f.t,
		json.Unmarshal([]byte(f.home.Run(f.t, "", "identify", "--json", "--vault", vault).Stdout), &ambiguity))
	if len(ambiguity.Candidates) != 1 {
		f.t.Fatalf("the candidates are %+v", ambiguity.Candidates)
	}
	return ambiguity.Candidates[0].Key
}

func TestHistoryFollowsAVault(t *testing.T) {
	for name, relocate := range map[string]func(*identityFixture) string{
		"renamed":     func(f *identityFixture) string { return f.moveVault(f.vault + " 2027") },
		"letter case": func(f *identityFixture) string { return f.moveVault(filepath.Join(f.vault, "..", "notes")) },
		"moved":       func(f *identityFixture) string { return f.moveVault(filepath.Join(f.t.TempDir(), "Moved")) },
		"restored elsewhere": func(f *identityFixture) string {
			restored := f.copyVault(f.t.TempDir())
			harness.Must(f.t, os.RemoveAll(f.vault))
			return restored
		},
		"restored at its path": func(f *identityFixture) string {
			backup := f.copyVault(f.t.TempDir())
			harness.Must(f.t, os.RemoveAll(f.vault))
			harness.Must(f.t, os.CopyFS(f.vault, os.DirFS(backup)))
			return f.vault
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newIdentityFixture(t)
			vault := relocate(f)
			f.expectHistory(vault, true)
			f.home.MustRun(t, vault, "undo")
			entries, _ := os.ReadDir(vault)
			if plan := harness.ReadFile(t, vault, "Plan.md"); plan != "Ship in May.\n" || len(entries) != 3 {
				t.Errorf("Plan.md is %q, among %v", plan, entries)
			}
		})
	}
}

func TestAnUnrelatedDirectoryAtTheOldPathInheritsNothing(t *testing.T) {
	f := newIdentityFixture(t)
	moved := f.moveVault(filepath.Join(t.TempDir(), "Moved"))
	harness.WriteFile(t, f.vault, "Recipes.md", "Soup.\n")
	f.expectHistory(f.vault, false)
	output := f.home.Run(t, "", "undo", "--vault", f.vault)
	if output.Code != 1 || harness.FileExists(f.vault, "Plan.md") {
		t.Errorf("undo gave %+v", output)
	}
	f.expectHistory(moved, true)
	f.expectHistory(f.vault, false)
}

func TestACopyBesideAVaultIsADifferentVault(t *testing.T) {
	f := newIdentityFixture(t)
	duplicate := f.copyVault(f.vault + " copy")
	f.expectHistory(duplicate, false)
	f.expectHistory(f.moveVault(f.vault+" 2027"), true)
	f.expectHistory(duplicate, false)
}

func TestAnAmbiguousVaultRequiresIdentification(t *testing.T) {
	for _, isSame := range []bool{true, false} {
		f := newIdentityFixture(t)
		harness.Must(f.t, os.RemoveAll(f.vault))
		harness.WriteFile(t, f.vault, "Plan.md", "An older plan.\n")
		harness.WriteFile(t, f.vault, "Ideas.md", "Older ideas.\n")
		key := f.expectAmbiguity(f.vault)
		if output := f.home.Run(t, "", "identify", "../other", "--vault", f.vault); output.Code != 1 {
			t.Errorf("an unknown key gave %+v", output)
		}
		if !isSame {
			key = "new"
		}
		f.home.MustRun(t, f.vault, "identify", key)
		f.expectHistory(f.vault, isSame)
	}
}

func TestAnOriginalThatReappearsAfterItsCopyIsAmbiguous(t *testing.T) {
	f := newIdentityFixture(t)
	backup := f.copyVault(t.TempDir())
	unmounted := f.moveVault(filepath.Join(t.TempDir(), "Unplugged"))
	f.expectHistory(backup, true)
	harness.Must(f.t, os.Rename(unmounted, f.vault))
	f.home.MustRun(t, f.vault, "identify", f.expectAmbiguity(f.vault))
	f.expectHistory(f.vault, true)
}

func TestAConversationContinuesAfterAMove(t *testing.T) {
	f := newIdentityFixture(t)
	moved := f.moveVault(f.vault + " 2027")
	f.model.On("Again", harness.CallTool("Write", "file_path", "New.md", "content", "New.\n"))
	turn := f.home.MustRun(t, moved, "run", "--json", "--mode", "edit", "--conversation", f.conversation, "Again").
		ParseEvents(t)
	if !strings.Contains(f.model.LastRequest().Body, "Extend the plan") || !harness.FileExists(moved, "New.md") ||
		harness.FileExists(f.vault, "") {
		t.Errorf("the turn lost its context or its directory: %s", turn)
	}
}

func TestADirectorySwappedUnderARunningProgramIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to rename an open vault")
	}
	f := newIdentityFixture(t)
	server := f.home.Serve(t, f.vault, "--mode", "edit")
	server.RunTurn("Hello", events.Deny)
	moved := f.moveVault(filepath.Join(t.TempDir(), "Moved"))
	harness.WriteFile(t, f.vault, "Recipes.md", "Soup.\n")
	f.model.On("Create", harness.CallTool("Write", "file_path", filepath.Join(f.vault, "New.md"), "content", "New.\n"))
	f.model.On("Append", harness.CallTool("mcp__vault__append_to_note", "path", "Recipes.md", "text", "Salt."))
	requestCount := len(f.model.Requests())
	turns := append(server.RunTurn("Create", events.Deny), server.RunTurn("Append", events.Deny)...)
	if harness.FileExists(f.vault, "New.md") || harness.ReadFile(t, f.vault, "Recipes.md") != "Soup.\n" {
		t.Fatalf("the unrelated directory was changed: %s", turns)
	}
	if len(f.model.Requests()) != requestCount {
		t.Errorf("the agent ran in the unrelated directory: %s", turns)
	}

	harness.Must(f.t, os.RemoveAll(f.vault))
	harness.Must(f.t, os.Rename(moved, f.vault))
	if turn := server.RunTurn("Create", events.Deny); !harness.FileExists(f.vault, "New.md") {
		t.Errorf("with the vault back: %s", turn)
	}
}

func TestADataDirectoryWithoutARecordIsAdopted(t *testing.T) {
	newLegacyFixture := func(t *testing.T) *identityFixture {
		parent, err := filepath.EvalSymlinks(t.TempDir())
		f := &identityFixture{
			t: t, home: harness.NewHome(t, ""), vault: filepath.Join(parent, "Notes"),
		}
		harness.Must(f.t, err)
		f.conversation = "20270104-124541-6ovu3g"
		stored := harness.RepoPath("test", "stored", "testdata", "1")
		harness.Must(f.t, os.CopyFS(f.vault, os.DirFS(filepath.Join(stored, "notes"))))
		key := sha256.Sum256([]byte(f.vault))
		dataDir := filepath.Join(f.home.Dir, "sidenote", "vaults", fmt.Sprintf("%x", key[:8]))
		harness.Must(f.t, os.CopyFS(dataDir, os.DirFS(filepath.Join(stored, "data", "vaults", "KEY"))))
		return f
	}
	t.Run("at its path, then moved", func(t *testing.T) {
		f := newLegacyFixture(t)
		f.expectHistory(f.vault, true)
		f.expectHistory(f.moveVault(f.vault+" 2027"), true)
	})
	t.Run("moved from a recent path, which an unrelated directory took", func(t *testing.T) {
		f := newLegacyFixture(t)
		harness.WriteFile(t, f.home.Dir, "sidenote/settings.json", fmt.Sprintf(`{"recent": [%q]}`, f.vault))
		moved := f.moveVault(f.vault + " 2027")
		harness.WriteFile(t, f.vault, "Recipes.md", "Soup.\n")
		f.expectHistory(f.vault, false)
		f.expectHistory(moved, true)
	})
	t.Run("moved from an unknown path", func(t *testing.T) {
		f := newLegacyFixture(t)
		moved := f.moveVault(f.vault + " 2027")
		f.home.MustRun(t, moved, "identify", f.expectAmbiguity(moved))
		f.expectHistory(moved, true)
	})
}
