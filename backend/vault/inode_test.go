package vault

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"sidenote/backend/vault/mover"
	"sidenote/test/harness"
)

func TestOpeningFinishesAnExchangeThatACrashInterrupted(t *testing.T) {
	for name, c := range map[string]struct {
		age      time.Duration // of the write, when the original was last modified
		expected tree
	}{
		"while overwriting the original":     {0, tree{"n.md": "new\n", "link.md": "new\n"}},
		"and the hard link was edited since": {time.Hour, tree{"n.md": "new\n", "link.md": "nld\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := openVault(t, tree{"n.md": "old\n"})
			prefix := simulateKilledWrite(t, v) + "1"
			temp := prefix + ".tmp"
			pin := fmt.Sprintf("%s-%016x.tmp", prefix, xxhash.Sum64String("n.md"))
			lockPath := filepath.Join(v.DataDir(), "writes", "DEAD")
			requireNoError(t, os.Chtimes(lockPath, time.Time{}, time.Now().Add(-c.age)))
			requireNoError(t, v.files.Root().Link("n.md", "link.md"))
			requireNoError(t, v.files.Root().Link("n.md", pin))
			// The state after the first exchange, with the original partly overwritten.
			requireNoError(t, v.files.Root().Rename("n.md", temp))
			harness.WriteFile(t, v.Root(), "n.md", "new\n")
			harness.WriteFile(t, v.Root(), temp, "nld\n")

			v = reopenVault(t, v)
			requireEqual(t, c.expected, readTree(t, v))
			noteInfo, err := os.Stat(getAbsolutePath(v, "n.md"))
			requireNoError(t, err)
			linkInfo, err := os.Stat(getAbsolutePath(v, "link.md"))
			requireNoError(t, err)
			requireEqual(t, c.age == 0, os.SameFile(noteInfo, linkInfo))
		})
	}
}

func TestLoadingKeepsThePinOfARunningWrite(t *testing.T) {
	v := openVault(t, tree{"n.md": "old"})
	requireNoError(t, os.Chtimes(getAbsolutePath(v, "n.md"), time.Time{}, time.Now().Add(-time.Hour)))
	requireNoError(t, v.files.Root().Link("n.md", "link.md"))
	restore := v.PreserveInode("n.md")
	requireNoError(t, v.Sync(t.Context()))
	harness.WriteFile(t, v.Root(), ".incoming", "new")
	requireNoError(t, os.Rename(getAbsolutePath(v, ".incoming"), getAbsolutePath(v, "n.md")))
	restore()
	requireEqual(t, tree{"n.md": "new", "link.md": "new"}, readTree(t, v))
}

func TestOpeningFinishesTheSymlinkUpdatesOfAnInterruptedMove(t *testing.T) {
	v := openVault(t, tree{"Old.md": "me"})
	if err := v.files.Root().Symlink("Old.md", "link.md"); err != nil {
		t.Skip(err)
	}
	requireNoError(t, v.Sync(t.Context()))
	symlinks := v.scanner.Index().PlanMove(map[string]string{"Old.md": "New.md"}).ListSymlinkUpdates()
	_, err := mover.Batch{From: "Old.md", To: "New.md", Symlinks: symlinks}.Stage(v.files)
	requireNoError(t, err)

	v = reopenVault(t, v)
	requireEqual(t, false, harness.FileExists(v.Root(), "Old.md"))
	requireEqual(t, "me", harness.ReadFile(t, v.Root(), "link.md"))
}
