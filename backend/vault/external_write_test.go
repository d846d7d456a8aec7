package vault

import (
	"context"
	"errors"
	"os"
	"testing"

	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

func TestExternalWriteIsListedAndUndoneWithItsTurn(t *testing.T) {
	before := tree{"a.md": "old", "b.md": "deleted", "mine.md": "old", "edited.md": "old"}
	v := openVault(t, before)
	ctx := t.Context()
	turn := v.BeginTurn("c", 1)
	requireNoError(t, v.RunExternalWrite(ctx, Author{By: ByAgent, Turn: turn}, func(ctx context.Context) error {
		harness.WriteFile(t, v.Root(), "a.md", "new")
		requireNoError(t, turn.BeginCommand(ctx, nil))
		requireNoError(t, os.Remove(getAbsolutePath(v, "b.md")))
		requireNoError(t, turn.EndCommand(ctx))
		requireNoError(t, turn.BeginEdit(ctx, "edited.md", nil))
		harness.WriteFile(t, v.Root(), "edited.md", "new")
		requireNoError(t, turn.EndEdit(ctx, "edited.md"))
		_, err := v.SaveNote(ctx, "mine.md", vaultfs.Hash([]byte("old")), "typed")
		return err
	}))
	changes, err := turn.End(ctx)
	requireNoError(t, err)
	requireEqual(t, []Change{
		{Path: "a.md", Op: OpModified, By: ByAgent, Undoable: true},
		{Path: "b.md", Op: OpDeleted, By: ByShell, Undoable: true},
		{Path: "edited.md", Op: OpModified, By: ByAgent, Undoable: true},
	}, changes.Files)
	_, err = v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
	requireNoError(t, err)
	before["mine.md"] = "typed"
	requireEqual(t, before, readTree(t, v))
}

func TestCancelledExternalWriteIsRecordedAndReleasesItsClaim(t *testing.T) {
	v := openVault(t, tree{"a.md": "old"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := v.RunExternalWrite(ctx, Author{By: ByShell}, func(ctx context.Context) error {
		harness.WriteFile(t, v.Root(), "a.md", "new")
		cancel()
		return ctx.Err()
	})
	requireEqual(t, true, errors.Is(err, context.Canceled))
	versions, err := v.Undoer().ListVersions("a.md")
	requireNoError(t, err)
	requireEqual(t, 2, len(versions))
	requireEqual(t, ByShell, versions[0].By)
	claims, err := v.store.ListClaims()
	requireNoError(t, err)
	requireEqual(t, 0, len(claims))
}

func TestExternalWriteWaitsForAnotherTurnsCommand(t *testing.T) {
	v := openVault(t, tree{"a.md": ""})
	turn := v.BeginTurn("c", 1)
	requireNoError(t, turn.BeginCommand(t.Context(), nil))
	var steps []string
	endCommand := func() {
		steps = append(steps, "wait")
		requireNoError(t, turn.EndCommand(t.Context()))
	}
	write := func(context.Context) error {
		steps = append(steps, "write")
		return nil
	}
	requireNoError(t, v.RunExternalWrite(t.Context(), Author{By: ByShell, OnWait: endCommand}, write))
	requireEqual(t, []string{"wait", "write"}, steps)
}

func TestExternalWriteDoesNotRunWithoutAHistory(t *testing.T) {
	v, err := Open(harness.CreateDir(t, tree{"a.md": ""}), harness.CreateDir(t, tree{"history.db/blocker": ""}))
	requireNoError(t, err)
	defer v.Close()
	err = v.RunExternalWrite(t.Context(), Author{By: ByShell}, func(context.Context) error {
		t.Error("write was called")
		return nil
	})
	requireEqual(t, true, err != nil)
}
