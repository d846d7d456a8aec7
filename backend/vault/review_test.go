package vault

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/review"
	"sidenote/backend/vault/undo"
	"sidenote/test/harness"
)

func newReplaceOperation(name, from, to string) Operation {
	return Rewrite(name, func(text string) (string, error) { return strings.Replace(text, from, to, 1), nil })
}

func applyAs(t *testing.T, v *Vault, by By, op Operation) {
	t.Helper()
	_, err := v.applyWithRetry(t.Context(), journal.Author{By: by}, op)
	requireNoError(t, err)
}

// formatTrackedChanges returns a note with each change as [old>new].
func formatTrackedChanges(t *testing.T, v *Vault, rel string) (text string, changes review.Tracked) {
	t.Helper()
	changes, err := v.Reviewer().GetTrackedChanges(rel)
	requireNoError(t, err)
	for _, p := range changes.Pieces {
		text += p.Same
		if p.Old+p.New != "" {
			text += "[" + p.Old + ">" + p.New + "]"
		}
	}
	return text, changes
}

func TestOnlyTheAgentsChangesAreTrackedAndReverted(t *testing.T) {
	v := openWatchedVault(t, tree{"a.md": "\ufeffone two three four\r\nfive six\r\n"})
	requireNoError(t, v.Checkpoint(t.Context()))
	applyAs(t, v, ByAgent, newReplaceOperation("a", "one", "1"))
	applyAs(t, v, ByUser, newReplaceOperation("a", "three", "mine"))
	applyAs(t, v, ByAgent, newReplaceOperation("a", "six", "6"))
	applyAs(t, v, ByUser, Move("a", "b"))
	// An in-place save, observed after its truncation.
	for _, step := range []string{"", harness.ReadFile(t, v.Root(), "b.md") + "synced\r\n"} {
		harness.WriteFile(t, v.Root(), "b.md", step)
		requireNoError(t, v.Sync(t.Context()))
		formatTrackedChanges(t, v, "b.md")
	}
	text, changes := formatTrackedChanges(t, v, "b.md")
	requireEqual(t, "[one>1] two mine four\nfive [six>6]\nsynced\n", text)

	staleErr := v.Reviewer().ResolveHunk(changes.File, "an older version", 0, false)
	if !errors.Is(staleErr, review.ErrStaleHunk) {
		t.Error("a hunk was resolved in a stale version")
	}
	requireNoError(t, v.Reviewer().ResolveHunk(changes.File, changes.Hash, 1, false))
	reversals, err := v.Reviewer().RevertChanges(t.Context(), changes.File)
	requireNoError(t, err)
	requireEqual(t, []undo.Reversal{{Path: "b.md", Outcome: undo.Restored}}, reversals)
	requireEqual(t, tree{"b.md": "\ufeffone two mine four\r\nfive 6\r\nsynced\r\n"}, readTree(t, v))
	pending, err := v.Reviewer().ListPending()
	requireNoError(t, err)
	requireEqual(t, 0, pending.Total)
}

func TestRevertingANewNoteKeepsWhatWasTypedInIt(t *testing.T) {
	v := openWatchedVault(t, tree{"a.md": ""})
	applyAs(t, v, ByAgent, Create("untouched", "agent\n"))
	applyAs(t, v, ByAgent, Create("typed in", "agent\n"))
	applyAs(t, v, ByUser, newReplaceOperation("typed in", "\n", "\nmine\n"))
	_, err := v.Reviewer().RevertChanges(t.Context())
	requireNoError(t, err)
	requireEqual(t, tree{"a.md": "", "typed in.md": "mine\n"}, readTree(t, v))
}

func TestDeletedNoteIsRestoredWithANumberIfItsPathIsInUse(t *testing.T) {
	v := openWatchedVault(t, tree{"d/ж.md": "first", "b.md": "other"})
	requireNoError(t, v.Checkpoint(t.Context()))
	requireNoError(t, os.Remove(getAbsolutePath(v, "d/ж.md")))
	requireNoError(t, v.Sync(t.Context()))
	applyAs(t, v, ByUser, Move("b", "d/ж"))
	deleted, err := v.Undoer().ListDeletedNotes("Ж.MD")
	requireNoError(t, err)
	requireEqual(t, 1, len(deleted))
	path, err := v.Undoer().RestoreVersion(t.Context(), deleted[0].ID)
	requireNoError(t, err)
	requireEqual(t, "d/ж 2.md", path)
	requireEqual(t, tree{"d/ж.md": "other", "d/ж 2.md": "first"}, readTree(t, v))
}

func TestUndoByPathExcludesAFileThatOnceHadThatPath(t *testing.T) {
	v := openWatchedVault(t, tree{"a.md": "first"})
	ctx := t.Context()
	turn := v.BeginTurn("c", 1)
	for _, op := range []Operation{Move("a", "old"), Create("a", "second")} {
		_, err := v.ApplyAgentOperation(ctx, turn, op)
		requireNoError(t, err)
	}
	_, err := v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{Paths: []string{"a.md"}})
	requireNoError(t, err)
	requireEqual(t, tree{"old.md": "first"}, readTree(t, v))
	counts, err := v.Undoer().CountTurnFiles(turn.id)
	requireNoError(t, err)
	requireEqual(t, undo.TurnFileCounts{Done: 1, Undone: 1}, counts)
}

func TestCorruptHistoryIsReportedAndTheVaultWorks(t *testing.T) {
	dataDir := harness.CreateDir(t, tree{"history.db": strings.Repeat("not a database ", 500)})
	v, err := Open(harness.CreateDir(t, tree{"a.md": "old"}), dataDir)
	requireNoError(t, err)
	defer v.Close()
	applyAs(t, v, ByAgent, newReplaceOperation("a", "old", "new"))
	pending, err := v.Reviewer().ListPending()
	requireNoError(t, err)
	quarantined, _ := filepath.Glob(dataDir + "/*.damaged-*")
	if len(quarantined) == 0 || !strings.Contains(pending.Warning, "damaged") || pending.Total != 1 {
		t.Errorf("quarantined files = %q, pending = %+v", quarantined, pending)
	}
}

func TestUndoRestoresTheModeOfATrashedNote(t *testing.T) {
	v := openWatchedVault(t, tree{"a.md": "text"})
	ctx := t.Context()
	before := readTreeWithModes(t, v.Root())
	turn := v.BeginTurn("c", 1)
	requireNoError(t, turn.BeginCommand(ctx, nil))
	requireNoError(t, os.Chmod(getAbsolutePath(v, "a.md"), 0o755))
	requireNoError(t, turn.EndCommand(ctx))
	_, err := v.ApplyAgentOperation(ctx, turn, Trash("a.md"))
	requireNoError(t, err)
	_, err = v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
	requireNoError(t, err)
	requireEqual(t, before, excludeTrash(readTreeWithModes(t, v.Root())))
}
