package vault

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

func TestInterruptedMoveIsCompletedOrDiscarded(t *testing.T) {
	before := tree{"Old.md": "me", "a.md": "[[Old]]", "x/b.md": "[[Old]]"}
	after := tree{"y/New.md": "me", "a.md": "[[New]]", "x/b.md": "[[New]]"}
	// Each case takes a staged move to the point at which its process was killed.
	for name, c := range map[string]struct {
		interrupt func(*testing.T, *Vault, []vaultfs.StagedWrite)
		expected  tree
	}{
		"while staging": {func(t *testing.T, v *Vault, _ []vaultfs.StagedWrite) {
			intent := harness.ReadFile(t, v.DataDir(), "move.json")
			harness.WriteFile(t, v.DataDir(), "move.json", strings.TrimSuffix(intent, "true\n"))
		}, before},
		"between two notes": {func(t *testing.T, _ *Vault, staged []vaultfs.StagedWrite) {
			requireNoError(t, staged[0].Commit())
		}, after},
		"after the rename": {func(t *testing.T, v *Vault, staged []vaultfs.StagedWrite) {
			requireNoError(t, staged[0].Commit())
			requireNoError(t, staged[1].Commit())
			requireNoError(t, v.files.Rename("Old.md", "y/New.md"))
		}, after},
		"and a note was edited since": {
			func(t *testing.T, v *Vault, _ []vaultfs.StagedWrite) { harness.WriteFile(t, v.Root(), "a.md", "mine") },
			tree{"y/New.md": "me", "a.md": "mine", "x/b.md": "[[New]]"},
		},
		"and the name was taken since": {
			func(t *testing.T, v *Vault, _ []vaultfs.StagedWrite) {
				harness.WriteFile(t, v.Root(), "y/New.md", "other")
			},
			tree{"Old.md": "me", "y/New.md": "other", "a.md": "[[Old]]", "x/b.md": "[[Old]]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := openVault(t, before)
			move := mover.Batch{From: "Old.md", To: "y/New.md"}
			for _, rel := range []string{"a.md", "x/b.md"} {
				rewrite := mover.Rewrite{Path: rel, Before: []byte(before[rel]), After: []byte(after[rel])}
				move.Rewrites = append(move.Rewrites, rewrite)
			}
			staged, err := move.Stage(v.files)
			requireNoError(t, err)
			c.interrupt(t, v, staged)

			reopen := func() {
				reopened, err := Open(v.Root(), v.DataDir())
				requireNoError(t, err)
				requireNoError(t, reopened.Close())
			}
			intentLock := flock.New(filepath.Join(v.DataDir(), "move.lock"))
			interrupted := readTree(t, v)
			requireNoError(t, intentLock.Lock())
			reopen()
			requireEqual(t, interrupted, readTree(t, v))
			requireNoError(t, intentLock.Close())
			reopen()
			requireEqual(t, c.expected, readTree(t, v))
		})
	}
}

func TestLoadRemovesOnlyExpiredTempFiles(t *testing.T) {
	const old, recent = "a/.sidenote-OLD.tmp", "a/.sidenote-YOUNG.tmp"
	v := openVault(t, tree{"a/n.md": "", old: "", recent: "", "a/.other.tmp": ""})
	for _, rel := range []string{old, "a/.other.tmp"} {
		requireNoError(t, os.Chtimes(getAbsolutePath(v, rel), time.Time{}, time.Now().Add(-time.Hour)))
	}
	requireEqual(t, []string{"a/n.md"}, searchPaths(t, v, "path:a"))
	requireEqual(t, tree{"a/n.md": "", recent: "", "a/.other.tmp": ""}, readTree(t, v))
	requireEqual(t, 1, v.Status().Files)
}

func TestMoveRewritesManyNotes(t *testing.T) {
	before := tree{"Old.md": ""}
	after := tree{"New.md": ""}
	for i := range 3 * vaultfs.MaxConcurrentFlushes {
		rel := fmt.Sprintf("%d/%d.md", i%5, i)
		before[rel] = rel + " [[Old]]"
		after[rel] = rel + " [[New]]"
	}
	v := openVault(t, before)
	_, err := v.ApplyOperation(t.Context(), Move("Old", "New"))
	requireNoError(t, err)
	requireEqual(t, after, readTree(t, v))
}
