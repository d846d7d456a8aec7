package vault

import (
	"errors"
	"maps"
	"os"
	"sync"
	"testing"

	"sidenote/backend/history"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

func TestAMergeThatACrashInterruptedNeverTrashesUnmergedText(t *testing.T) {
	before := tree{"From.md": "from", "To.md": "to", "a.md": "[[From]]"}
	for name, c := range map[string]struct {
		editedPath string // by another program, after the crash
		expected   tree
	}{
		"no edit":       {"", tree{".trash/From.md": "from", "To.md": "to from", "a.md": "[[To]]"}},
		"source edited": {"From.md", tree{"From.md": "edited", "To.md": "to from", "a.md": "[[To]]"}},
		"target edited": {"To.md", tree{"From.md": "from", "To.md": "edited", "a.md": "[[To]]"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := openVault(t, before)
			requireNoError(t, v.Checkpoint(t.Context()))
			staged, err := mover.Batch{
				From: "From.md", To: ".trash/From.md",
				Rewrites: []mover.Rewrite{
					{Path: "a.md", Before: []byte("[[From]]"), After: []byte("[[To]]")},
					{Path: "To.md", Before: []byte("to"), After: []byte("to from")},
				},
				RequiredHashes: tree{"From.md": vaultfs.Hash([]byte("from")), "To.md": vaultfs.Hash([]byte("to from"))},
			}.Stage(v.files)
			requireNoError(t, err)
			requireNoError(t, staged[0].Commit())
			turn := TurnID{Conversation: "c", Number: 1}
			putExpiredClaim(t, v, history.Author{By: ByAgent, Turn: turn}, "From.md", "To.md", "a.md")
			if c.editedPath != "" {
				harness.WriteFile(t, v.Root(), c.editedPath, "edited")
			}

			v = reopenVault(t, v)
			requireEqual(t, c.expected, readTree(t, v))
			_, err = v.Undoer().UndoTurn(t.Context(), turn, false, undo.Selection{})
			requireNoError(t, err)
			expected := maps.Clone(before)
			if c.editedPath != "" {
				expected[c.editedPath] = "edited"
			}
			requireEqual(t, expected, readTree(t, v))
		})
	}
}

func TestAnIntentOfVersion2IsCompleted(t *testing.T) {
	v := openVault(t, tree{"Old.md": "", "a.md": "[[Old]]", ".sidenote-A.tmp": "[[New]]"})
	harness.WriteFile(t, v.DataDir(), "move.json", `{"version":2,"from":"Old.md","to":"New.md","rewrites":`+
		`[{"path":"a.md","temp":".sidenote-A.tmp","was":"`+vaultfs.Hash([]byte("[[Old]]"))+"\"}]}\ntrue\n")
	requireEqual(t, tree{"New.md": "", "a.md": "[[New]]"}, readTree(t, reopenVault(t, v)))
}

func TestABatchIsRolledBackAndPlannedAgainIfAFileChangesMeanwhile(t *testing.T) {
	for name, c := range map[string]struct {
		op       Operation
		expected tree
	}{
		"a rewritten note": {RenameTag("a", "b"), tree{"1.md": "#b", "2.md": "typed #b"}},
		"the source of a merge": {MergeNotes("2", "1"), tree{
			"1.md": "---\naliases:\n  - \"2\"\n---\n#a\n\ntyped #a\n", ".trash/2.md": "typed #a",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			v := openVault(t, tree{"1.md": "#a", "2.md": "#a"})
			typeOnce := sync.OnceValue(func() error {
				return os.WriteFile(getAbsolutePath(v, "2.md"), []byte("typed #a"), 0o644)
			})
			v.files.BeforeReplace = func(string) { _ = typeOnce() } // its error is checked below
			_, err := v.ApplyOperation(t.Context(), c.op)
			requireNoError(t, errors.Join(err, typeOnce()))
			requireEqual(t, c.expected, readTree(t, v))
		})
	}
}
