package stored

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/hunk"
	"sidenote/backend/vault"

	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

// forEachFixture runs test on a new copy of each stored data directory.
func forEachFixture(t *testing.T, test func(*testing.T, *fixture)) {
	entries, err := os.ReadDir("testdata")
	harness.Must(t, err)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) { test(t, openFixture(t, filepath.Join("testdata", entry.Name()))) })
	}
}

func TestStoredReviewsKeepEveryField(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture) {
		reviewer := f.vault.Reviewer()
		pending, err := reviewer.ListPending()
		harness.Must(t, err)
		var changes []vault.Change
		for _, file := range pending.Files {
			changes = append(changes, file.Change)
		}
		slices.SortFunc(changes, func(a, b vault.Change) int { return strings.Compare(a.Path, b.Path) })
		requireEqual(t, []vault.Change{
			{Path: "Launch.md", Op: vault.OpMoved, From: "Plan.md", By: vault.ByAgent, Undoable: true},
			{Path: "Old/Chart.png", Op: vault.OpDeleted, By: vault.ByShell, Undoable: true},
			{Path: "Old/Survey.md", Op: vault.OpDeleted, By: vault.ByShell, Undoable: true},
			{Path: "Pricing.md", Op: vault.OpModified, By: vault.ByAgent, Undoable: true},
		}, changes)

		// The review of Pricing.md is decoded from its row; the others are computed from entries.
		tracked, err := reviewer.GetTrackedChanges("Pricing.md")
		harness.Must(t, err)
		requireEqual(t, vaultfs.Hash([]byte(harness.ReadFile(t, f.dir, "Pricing.md"))), tracked.Hash)
		requireEqual(t, []hunk.Piece{
			{Same: "It costs ", Old: "ten", New: "twelve"},
			{Same: " a month.\n\nSee [[", Old: "Plan", New: "Launch"},
			{Same: "]].\n" + typedText},
		}, tracked.Pieces)

		// A revert uses the stored base, and reports the stored turn.
		versions, err := f.vault.Undoer().ListVersions("Launch.md")
		harness.Must(t, err)
		turn := vault.TurnID{Conversation: versions[0].Conversation, Number: 1}
		_, err = reviewer.RevertChanges(t.Context(), tracked.File)
		harness.Must(t, err)
		requireEqual(t, originalFiles["Pricing.md"]+typedText, harness.ReadFile(t, f.dir, "Pricing.md"))
		retractions, err := f.vault.Undoer().ListReversals(time.Unix(0, 0))
		harness.Must(t, err)
		requireEqual(t, true, slices.ContainsFunc(retractions, func(r history.Reversal) bool {
			return r.Turn == turn && r.Action == history.Revert && r.Path == "Pricing.md"
		}))
	})
}

// The claims are read before a vault opens the history, since a checkpoint deletes expired ones.
func TestStoredClaimsKeepEveryField(t *testing.T) {
	for name, stored := range map[string]history.Claim{
		"1": {ID: "DFHOB6PORWTMQVYVPMRAEFIXL4", Since: 1799066747917006092, Heartbeat: 1799066747917006092},
		"2": {ID: "NF3DW6YQ5ZRLOKS6TYIBKWZSUU", Since: 1799408913930100035, Heartbeat: 1799408913930100035},
	} {
		t.Run(name, func(t *testing.T) {
			dataDir := t.TempDir()
			source := filepath.Join("testdata", name, "data", "vaults", keyPlaceholder)
			harness.Must(t, os.CopyFS(dataDir, os.DirFS(source)))
			store := history.New(dataDir)
			defer store.Close()
			claims, err := store.ListClaims()
			harness.Must(t, err)
			expected := stored
			expected.By = vault.ByAgent
			expected.Turn = vault.TurnID{Conversation: "cut short", Number: 1}
			expected.Paths = []string{"Ideas.md"}
			requireEqual(t, []history.Claim{expected}, claims)
		})
	}
}
