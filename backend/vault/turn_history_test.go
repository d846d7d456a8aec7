package vault

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

func TestSmallAppendsToALargeNoteAreStoredAsDeltas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for text.Len() < 500_000 {
		fmt.Fprintf(&text, "%x %x\n", random.Uint32(), random.Uint32())
	}
	v := openVault(t, tree{"n.md": text.String()})
	ctx := t.Context()
	requireNoError(t, v.Checkpoint(ctx))
	for range 200 {
		base := vaultfs.Hash([]byte(text.String()))
		text.WriteString("word ")
		_, err := v.SaveNote(ctx, "n.md", base, text.String())
		requireNoError(t, err)
	}
	versions, err := v.Undoer().ListVersions("n.md")
	requireNoError(t, err)
	requireEqual(t, 201, len(versions))
	middle, err := v.Undoer().ReadVersionText(versions[100].ID)
	requireNoError(t, err)
	requireEqual(t, true, middle == text.String()[:text.Len()-500])
	requireNoError(t, v.Close())
	info, err := os.Stat(filepath.Join(v.DataDir(), "history.db"))
	requireNoError(t, err)
	t.Logf("history.db has %d bytes", info.Size())
	requireEqual(t, true, info.Size() < 5_000_000)
}

func TestDeletedNoteIsRestoredAfterItsNameIsTaken(t *testing.T) {
	operations := map[string]Operation{"created": Create("Plan", "new"), "moved": Move("Draft", "Plan")}
	for name, takeName := range operations {
		t.Run(name, func(t *testing.T) {
			v := openVault(t, tree{"Plan.md": "old", "Draft.md": "new"})
			ctx := t.Context()
			requireNoError(t, v.Checkpoint(ctx))
			requireNoError(t, os.Remove(getAbsolutePath(v, "Plan.md")))
			requireNoError(t, v.Checkpoint(ctx))
			_, err := v.ApplyOperation(ctx, takeName)
			requireNoError(t, err)
			deleted, err := v.Undoer().ListDeletedNotes("Plan")
			requireNoError(t, err)
			requireEqual(t, 1, len(deleted))
			versions, err := v.Undoer().ListFileVersions(deleted[0].File)
			requireNoError(t, err)
			restored, err := v.Undoer().RestoreVersion(ctx, versions[0].ID)
			requireNoError(t, err)
			requireEqual(t, "old", readTree(t, v)[restored])
			requireEqual(t, "new", readTree(t, v)["Plan.md"])
		})
	}
}

// The race detector reports the fault that this test covers.
func TestVersionIsRestoredDuringIndexing(t *testing.T) {
	files := tree{"gone.md": "text"}
	for i := range 500 {
		files[fmt.Sprint(i, ".md")] = ""
	}
	v := openVault(t, files)
	ctx := t.Context()
	requireNoError(t, v.journal.SyncAndRecordPaths(ctx, []string{"gone.md"}))
	requireNoError(t, os.Remove(getAbsolutePath(v, "gone.md")))
	requireNoError(t, v.journal.SyncAndRecordPaths(ctx, []string{"gone.md"}))
	deleted, err := v.Undoer().ListDeletedNotes("gone")
	requireNoError(t, err)
	requireNoError(t, v.scanner.WaitUntilListed(ctx))
	restored, err := v.Undoer().RestoreVersion(ctx, deleted[0].ID)
	requireNoError(t, err)
	requireEqual(t, "text", harness.ReadFile(t, v.Root(), restored))
}

func TestUndoAndRedoWorkAfterARoundThatChangedNothing(t *testing.T) {
	before := tree{"n.md": "one\n", "Old.md": "old", "gone.md": "gone"}
	after := tree{"n.md": "two\n", "New.md": "old", "made.md": "made"}
	v := openVault(t, before)
	ctx := t.Context()
	turn := v.BeginTurn("c", 1)
	edit := Rewrite("n", func(string) (string, error) { return "two\n", nil })
	for _, op := range []Operation{edit, Move("Old", "New"), Trash("gone"), Create("made", "made")} {
		_, err := v.ApplyAgentOperation(ctx, turn, op)
		requireNoError(t, err)
	}
	undoAndExpect := func(redo bool, expected tree) {
		t.Helper()
		_, err := v.Undoer().UndoTurn(ctx, turn.id, redo, undo.Selection{})
		requireNoError(t, err)
		requireEqual(t, expected, excludeTrash(readTree(t, v)))
	}
	for range 2 {
		_, err := v.Reviewer().RevertChanges(ctx)
		requireNoError(t, err)
		undoAndExpect(false, before)
		undoAndExpect(true, after)
	}
	undoAndExpect(false, before)
	_, err := v.ApplyOperation(ctx, edit)
	requireNoError(t, err)
	undoAndExpect(true, after)
	undoAndExpect(false, before)
}

func TestEditIsCreditedOnlyWithItsPredictedChange(t *testing.T) {
	const original, synced = "It costs ten.\n\nEnd.\n", "Synced.\n"
	replaceWord := func(text string) (string, bool) { return strings.Replace(text, "ten", "nine", 1), true }
	orders := []string{"edit other", "other edit", "edit scan other", "other scan edit", "other edit scan"}
	for _, order := range orders {
		t.Run(order, func(t *testing.T) {
			v := openVault(t, tree{"n.md": original})
			ctx := t.Context()
			requireNoError(t, v.Checkpoint(ctx))
			turn := v.BeginTurn("c", 1)
			requireNoError(t, turn.BeginEdit(ctx, "n.md", replaceWord))
			for step := range strings.FieldsSeq(order) {
				text := harness.ReadFile(t, v.Root(), "n.md")
				edited, _ := replaceWord(text)
				switch step {
				case "edit":
					harness.WriteFile(t, v.Root(), "n.md", edited)
				case "other":
					harness.WriteFile(t, v.Root(), "n.md", text+synced)
				case "scan":
					requireNoError(t, v.Checkpoint(ctx))
				}
			}
			requireNoError(t, turn.EndEdit(ctx, "n.md"))
			_, err := v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
			requireNoError(t, err)
			requireEqual(t, tree{"n.md": original + synced}, readTree(t, v))
		})
	}
}

func TestNoteRenamedOverAnotherDeletesIt(t *testing.T) {
	before := tree{"Final.md": "old", "Draft.md": "draft", "Saved.md": "one"}
	v := openVault(t, before)
	ctx := t.Context()
	turn := v.BeginTurn("c", 1)
	requireNoError(t, turn.BeginCommand(ctx, nil))
	harness.WriteFile(t, v.Root(), "tmp.md", "two")
	requireNoError(t, v.Checkpoint(ctx))
	requireNoError(t, os.Rename(getAbsolutePath(v, "tmp.md"), getAbsolutePath(v, "Saved.md")))
	requireNoError(t, os.Rename(getAbsolutePath(v, "Draft.md"), getAbsolutePath(v, "Final.md")))
	changes, err := turn.End(ctx)
	requireNoError(t, err)
	requireEqual(t, []Change{
		{Path: "Final.md", Op: OpDeleted, By: ByShell, Undoable: true},
		{Path: "Final.md", Op: OpMoved, From: "Draft.md", By: ByShell, Undoable: true},
		{Path: "Saved.md", Op: OpModified, By: ByShell, Undoable: true},
	}, slices.SortedFunc(slices.Values(changes.Files), func(a, b Change) int {
		return strings.Compare(a.Path+string(a.Op), b.Path+string(b.Op))
	}))
	deleted, err := v.Undoer().ListDeletedNotes("Final")
	requireNoError(t, err)
	requireEqual(t, 1, len(deleted))
	_, err = v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
	requireNoError(t, err)
	requireEqual(t, before, readTree(t, v))
}

func TestNoteCreatedThroughARecordedTempFileBelongsToTheAgent(t *testing.T) {
	const temp, text = "New.md.tmp.123.456", "Written by the agent.\n"
	before := tree{"a.md": ""}
	v := openWatchedVault(t, before)
	ctx := t.Context()
	requireNoError(t, v.Checkpoint(ctx))
	turn := v.BeginTurn("c", 1)
	time.Sleep(20 * time.Millisecond) // a file's time is coarser than the clock, and must not precede the turn
	requireNoError(t, turn.BeginEdit(ctx, "New.md", func(string) (string, bool) { return text, true }))
	harness.WriteFile(t, v.Root(), temp, text)
	requireNoError(t, v.journal.SyncAndRecordPaths(ctx, []string{temp}))
	requireNoError(t, v.files.Rename(temp, "New.md"))
	requireNoError(t, v.journal.SyncAndRecordPaths(ctx, []string{temp, "New.md"})) // as the watcher does
	requireNoError(t, turn.EndEdit(ctx, "New.md"))
	changes, err := turn.End(ctx)
	requireNoError(t, err)
	requireEqual(t, []Change{{Path: "New.md", Op: OpCreated, By: ByAgent, Undoable: true}}, changes.Files)
	_, err = v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
	requireNoError(t, err)
	requireEqual(t, before, readTree(t, v))
}
