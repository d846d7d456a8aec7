//go:build soak && linux

package soak

import (
	"path/filepath"
	"testing"

	"sidenote/backend/history"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

// getDataDir returns the data directory that programs in home use for the vault at dir.
func getDataDir(t *testing.T, home harness.Home, dir string) string {
	t.Setenv("SIDENOTE_HOME", filepath.Join(home.Dir, "sidenote"))
	data, err := settings.EnsureVaultDataDir(dir)
	harness.Must(t, err)
	return data
}

// assertVersionStored fails the test unless store returns the version with hash.
func assertVersionStored(t *testing.T, store *history.Store, hash string) {
	t.Helper()
	if data, err := store.ReadVersion(hash); err != nil || vaultfs.Hash(data) != hash {
		t.Errorf("the version %q is lost: %v", hash, err)
	}
}

// listVersionHashes returns the hashes of the restorable versions of the note at path.
func listVersionHashes(t *testing.T, store *history.Store, path string) map[string]bool {
	file, err := store.FindFileID(path)
	harness.Must(t, err)
	entries, err := store.ListFileEntries(file, 0)
	harness.Must(t, err)
	hashes := map[string]bool{}
	for _, e := range entries {
		hashes[e.Old.Hash], hashes[e.New.Hash] = true, true
	}
	return hashes
}

// assertJournalConsistent checks that each entry's old state is the new state of its file's previous entry, and that
// both versions can be read. It returns the number of entries.
func assertJournalConsistent(t *testing.T, home harness.Home, dir string) (entries int) {
	store := history.New(getDataDir(t, home, dir))
	defer store.Close()
	lastStates := map[int64]history.State{}
	for ; ; entries++ {
		e, err := store.GetEntry(int64(entries + 1))
		harness.Must(t, err)
		if e.Rev == 0 {
			break
		}
		if previous, ok := lastStates[e.File]; ok && !previous.Equal(e.Old) {
			t.Errorf("the journal jumps from %+v to %+v", previous, e)
		}
		lastStates[e.File] = e.New
		for _, state := range []history.State{e.Old, e.New} {
			if state.Exists() && !e.IsDirectory() {
				assertVersionStored(t, store, state.Hash)
			}
		}
	}
	if damage := store.TakeCorruptionNotice(); damage != "" {
		t.Error(damage)
	}
	return entries
}

// restoreDeleted restores the note at path, as "Find a deleted note" does.
func restoreDeleted(t *testing.T, home harness.Home, dir, path string) {
	v, err := vault.Open(dir, getDataDir(t, home, dir))
	harness.Must(t, err)
	defer v.Close()
	deleted, err := v.Undoer().ListDeletedNotes(path)
	harness.Must(t, err)
	if len(deleted) == 0 {
		t.Fatalf("%s is lost", path)
	}
	_, err = v.Undoer().RestoreVersion(t.Context(), deleted[0].ID)
	harness.Must(t, err)
}
