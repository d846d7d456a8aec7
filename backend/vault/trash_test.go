package vault

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sidenote/backend/vault/trash"
	"sidenote/test/harness"
)

func TestEveryTrashedFileIsListedAndRestoredUnderItsOriginalPath(t *testing.T) {
	paths := rapid.SampledFrom([]string{"P.md", "P 2.md", "W/P.md", "W/P 2.md", "W 2/P.md", "W/v1.2/P.md"})
	v := openVault(t, tree{})
	rapid.Check(t, func(rt *rapid.T) {
		// The index outlives the directory, as when the user empties the trash.
		defer os.RemoveAll(getAbsolutePath(v, trash.Dir))
		applyOperation := func(op Operation) (resultPath string) { // without the journal, which takes most of the time
			requireNoError(t, v.Sync(t.Context()))
			requireNoError(t, v.withPlan(t.Context(), op, func(p plan) error {
				resultPath = p.Path
				return p.apply()
			}))
			return resultPath
		}
		for i, rel := range rapid.SliceOfN(paths, 1, 4).Draw(rt, "paths") {
			harness.WriteFile(t, v.Root(), rel, fmt.Sprint(rel, "\n", i))
			if path.Dir(rel) != "." && rapid.Bool().Draw(rt, "trash its directory") {
				rel = path.Dir(rel)
			}
			applyOperation(Trash(rel))
		}
		entries, err := v.ListTrash()
		requireNoError(t, err)
		for _, entry := range entries {
			if entry.IsDirectory {
				continue
			}
			expected, _, _ := strings.Cut(harness.ReadFile(t, v.Root(), entry.Path), "\n")
			restored := applyOperation(Restore(entry.Path))
			if entry.Original != expected || restored != expected {
				rt.Fatalf("listed as %s and restored as %s; expected %s", entry.Original, restored, expected)
			}
			requireNoError(t, os.Remove(getAbsolutePath(v, restored)))
		}
	})
}

func TestARestoredDirectoryMergesAndOverwritesNothing(t *testing.T) {
	v := openVault(t, tree{"W/a.md": "old a", "W/b.md": "old b", "W/.hidden": "h"})
	for _, op := range []Operation{
		Trash("W"), Create("W/b", "second b"), Trash("W/b"), Create("W/a", "new a"), Restore(".trash/W"),
	} {
		_, err := v.ApplyOperation(t.Context(), op)
		requireNoError(t, err)
	}
	expected := tree{
		"W/a.md": "new a", "W/a 2.md": "old a", "W/b.md": "old b", "W/b 2.md": "second b", "W/.hidden": "h",
	}
	requireEqual(t, expected, readTree(t, v))
}

func TestAnotherProgramsTrashedFileKeepsItsNumber(t *testing.T) {
	v := openVault(t, tree{"P.md": "", ".trash/P.md": ""})
	_, err := v.ApplyOperation(t.Context(), Trash("P"))
	requireNoError(t, err)
	harness.WriteFile(t, v.Root(), ".trash/P 2.md", "trashed by Obsidian, after the trash was emptied")
	requireNoError(t, os.Chtimes(getAbsolutePath(v, ".trash/P 2.md"), time.Time{}, time.Now().Add(-time.Hour)))
	outcome, err := v.ApplyOperation(t.Context(), Restore(".trash/P 2.md"))
	requireNoError(t, err)
	requireEqual(t, "P 2.md", outcome.Path)
}
