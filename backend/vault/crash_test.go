package vault

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

// reopenVault closes v and opens the vault again, as the next process would.
func reopenVault(t *testing.T, v *Vault) *Vault {
	requireNoError(t, v.Close())
	reopened, err := Open(v.Root(), v.DataDir())
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, reopened.Close()) })
	return reopened
}

// putExpiredClaim stores a dead process's claim that expires now, so that it covers only earlier changes.
func putExpiredClaim(t *testing.T, v *Vault, author history.Author, paths ...string) {
	time.Sleep(20 * time.Millisecond) // a file's time is coarser than the clock
	heartbeat := time.Now().Add(-journal.ClaimTimeout).UnixNano()
	claim := history.Claim{ID: "dead", Author: author, Paths: paths, Since: heartbeat, Heartbeat: heartbeat}
	requireNoError(t, v.store.PutClaim(claim))
	time.Sleep(20 * time.Millisecond)
}

// simulateKilledWrite creates the lock file of a killed write, and returns the prefix of its temporary files' names.
func simulateKilledWrite(t *testing.T, v *Vault) string {
	harness.WriteFile(t, v.DataDir(), "writes/DEAD", "")
	return ".sidenote-DEAD"
}

func TestOpenRemovesOnlyTheTempFilesOfKilledWrites(t *testing.T) {
	v := openVault(t, tree{"a/n.md": "", ".sidenote-ELSEWHERE.tmp": ""})
	_, err := v.ApplyOperation(t.Context(), Create("ended", ""))
	requireNoError(t, err)
	requireNoError(t, v.journal.Write(t.Context(), journal.Author{By: ByUser}, nil, func() error {
		harness.WriteFile(t, v.Root(), v.files.NewTempPath("a/n.md"), "live")
		expected := readTree(t, v)
		killedPrefix := simulateKilledWrite(t, v)
		harness.WriteFile(t, v.Root(), killedPrefix+"1.tmp", "")
		harness.WriteFile(t, v.Root(), "a/"+killedPrefix+"2.tmp", "")

		other, err := Open(v.Root(), v.DataDir())
		requireNoError(t, err)
		requireEqual(t, expected, readTree(t, v))
		return other.Close()
	}))
	locks, err := os.ReadDir(filepath.Join(v.DataDir(), "writes"))
	requireNoError(t, err)
	requireEqual(t, 0, len(locks))
}

func TestAKilledUndoHasUndoneOnlyTheFilesThatItFinished(t *testing.T) {
	v := openVault(t, tree{"half.md": "old", "merged.md": "old\n\nend\n"})
	ctx := t.Context()
	turn := v.BeginTurn("c", 1)
	for _, op := range []Operation{
		Rewrite("half", func(string) (string, error) { return "new", nil }),
		Move("half", "moved"), Create("made", "made"),
		Rewrite("merged", func(string) (string, error) { return "new\n\nend\n", nil }),
	} {
		_, err := v.ApplyAgentOperation(ctx, turn, op)
		requireNoError(t, err)
	}
	harness.WriteFile(t, v.Root(), "merged.md", "new\n\ntyped\n")
	requireNoError(t, v.Checkpoint(ctx))
	requireNoError(t, os.Remove(getAbsolutePath(v, "made.md")))
	requireNoError(t, v.files.Rename("moved.md", "half.md")) // killed before its text was restored
	harness.WriteFile(t, v.Root(), "merged.md", "old\n\ntyped\n")
	undoAuthor := history.Author{By: ByUser, Turn: turn.id, Action: history.Undo}
	putExpiredClaim(t, v, undoAuthor, "half.md", "moved.md", "made.md", "merged.md")

	v = reopenVault(t, v)
	latest, err := v.Undoer().FindLatestTurn(ctx, "", true)
	requireNoError(t, err)
	requireEqual(t, turn.id, latest)
	counts, err := v.Undoer().CountTurnFiles(turn.id)
	requireNoError(t, err)
	requireEqual(t, undo.TurnFileCounts{Done: 1, Undone: 2}, counts)
	_, err = v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
	requireNoError(t, err)
	requireEqual(t, tree{"half.md": "old", "merged.md": "old\n\ntyped\n"}, readTree(t, v))
}

func TestAMoveFinishedAfterACrashIsUndoneWithItsTurn(t *testing.T) {
	before := tree{"Old.md": "me", "a.md": "[[Old]]", "b.md": "[[Old]]"}
	v := openVault(t, before)
	turn := TurnID{Conversation: "c", Number: 1}
	requireNoError(t, v.Checkpoint(t.Context()))
	move := mover.Batch{From: "Old.md", To: "New.md"}
	for _, rel := range []string{"a.md", "b.md"} {
		rewrite := mover.Rewrite{Path: rel, Before: []byte("[[Old]]"), After: []byte("[[New]]")}
		move.Rewrites = append(move.Rewrites, rewrite)
	}
	staged, err := move.Stage(v.files)
	requireNoError(t, err)
	requireNoError(t, staged[0].Commit())
	putExpiredClaim(t, v, history.Author{By: ByAgent, Turn: turn}, "Old.md", "New.md", "a.md", "b.md")

	v = reopenVault(t, v)
	requireEqual(t, tree{"New.md": "me", "a.md": "[[New]]", "b.md": "[[New]]"}, readTree(t, v))
	_, err = v.Undoer().UndoTurn(t.Context(), turn, false, undo.Selection{})
	requireNoError(t, err)
	requireEqual(t, before, readTree(t, v))
}

func TestInterruptedUndoOrRedoCanBeCompletedOrReversed(t *testing.T) {
	text := map[bool]string{false: "old", true: "new"}
	for _, isRedoInterrupted := range []bool{false, true} {
		for _, isNextRedo := range []bool{false, true} {
			v := openVault(t, tree{"a.md": "old", "b.md": "old"})
			ctx := t.Context()
			turn := v.BeginTurn("c", 1)
			for _, name := range []string{"a", "b"} {
				op := Rewrite(name, func(string) (string, error) { return "new", nil })
				_, err := v.ApplyAgentOperation(ctx, turn, op)
				requireNoError(t, err)
			}
			act := history.Undo
			if isRedoInterrupted {
				_, err := v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
				requireNoError(t, err)
				act = history.Redo
			}
			harness.WriteFile(t, v.Root(), "a.md", text[isRedoInterrupted])
			putExpiredClaim(t, v, history.Author{By: ByUser, Turn: turn.id, Action: act}, "a.md", "b.md")
			simulateKilledWrite(t, v)

			v = reopenVault(t, v)
			files, err := v.Undoer().ListTurnFiles(turn.id)
			requireNoError(t, err)
			requireEqual(t, []bool{!isRedoInterrupted, isRedoInterrupted}, []bool{files[0].Undone, files[1].Undone})
			_, err = v.Undoer().UndoTurn(ctx, turn.id, isNextRedo, undo.Selection{})
			requireNoError(t, err)
			requireEqual(t, tree{"a.md": text[isNextRedo], "b.md": text[isNextRedo]}, readTree(t, v))
		}
	}
}

func TestASaveThatIsOverwrittenAtOnceStaysInTheHistory(t *testing.T) {
	v := openVault(t, tree{"n.md": "old"})
	author := journal.Author{By: ByUser, Written: map[string][]byte{}}
	requireNoError(t, v.journal.Write(t.Context(), author, []string{"n.md"}, func() error {
		_, err := v.trySave("n.md", vaultfs.Hash([]byte("old")), "typed", author.Written)
		harness.WriteFile(t, v.Root(), "n.md", "synced")
		return err
	}))
	versions, err := v.Undoer().ListVersions("n.md")
	requireNoError(t, err)
	var actual []string
	for _, version := range versions {
		text, err := v.Undoer().ReadVersionText(version.ID)
		requireNoError(t, err)
		actual = append(actual, text+" "+string(version.By))
	}
	requireEqual(t, []string{"synced outside", "typed user", "old "}, actual)
}

func TestDeletionKeepsItsAuthorIfItsDirectoryChangedAfterTheCrash(t *testing.T) {
	v := openVault(t, tree{"named.md": "mine", "other.md": ""})
	turn := TurnID{Conversation: "c", Number: 1}
	requireNoError(t, v.Checkpoint(t.Context()))
	requireNoError(t, os.Remove(getAbsolutePath(v, "named.md")))
	putExpiredClaim(t, v, history.Author{By: ByAgent, Turn: turn}, "named.md")
	requireNoError(t, os.Remove(getAbsolutePath(v, "other.md")))

	v = reopenVault(t, v)
	requireNoError(t, v.Checkpoint(t.Context()))
	_, err := v.Undoer().UndoTurn(t.Context(), turn, false, undo.Selection{})
	requireNoError(t, err)
	requireEqual(t, tree{"named.md": "mine"}, readTree(t, v))
}
