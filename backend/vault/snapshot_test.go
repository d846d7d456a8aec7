package vault

import (
	"os"
	"testing"
	"time"

	"sidenote/test/harness"
)

func TestReadIndexCatchesUpOnceAndThenReadsOneState(t *testing.T) {
	v := openWatchedVault(t, tree{"a.md": "[[b]]"})
	harness.WriteFile(t, v.Root(), "b.md", "")
	synced := make(chan error, 1)
	requireNoError(t, v.ReadIndex(t.Context(), func(s Snapshot) error {
		requireEqual(t, "b.md", s.ResolveLink("a.md", "b"))
		requireNoError(t, os.Remove(getAbsolutePath(v, "b.md")))
		go func() { synced <- v.Sync(t.Context()) }()
		select {
		case err := <-synced:
			t.Fatalf("Sync returned %v during ReadIndex", err)
		case <-time.After(50 * time.Millisecond):
		}
		requireEqual(t, "b.md", s.ResolveLink("a.md", "b"))
		return nil
	}))
	requireNoError(t, <-synced)
	target, err := v.ResolveLink(t.Context(), "a.md", "b")
	requireNoError(t, err)
	requireEqual(t, "", target)
}

func TestCreateNumberedUsesTheFirstUnusedNumber(t *testing.T) {
	v := openVault(t, tree{"In/plan.md": "", "In/Plan 2.md": ""})
	for _, expected := range []string{"In/Plan 3.md", "In/Plan 4.md"} {
		outcome, err := v.ApplyOperation(t.Context(), CreateNumbered("in/Plan", "text"))
		requireNoError(t, err)
		requireEqual(t, expected, outcome.Path)
		requireEqual(t, "text", harness.ReadFile(t, v.Root(), expected))
	}
}
