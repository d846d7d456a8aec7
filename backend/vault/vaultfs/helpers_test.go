package vaultfs

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/test/harness"
)

type tree = map[string]string

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireEqual[T any](t *testing.T, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Fatal("(-expected +actual):\n" + diff)
	}
}

func openFS(t *testing.T, content tree) *FS {
	t.Helper()
	f, err := Open(harness.CreateDir(t, content), t.TempDir())
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, f.Close()) })
	return f
}

// readTree returns the text of each file in the root of f, including hidden ones.
func readTree(t *testing.T, f *FS) tree {
	t.Helper()
	entries, err := os.ReadDir(f.Dir())
	requireNoError(t, err)
	contents := tree{}
	for _, entry := range entries {
		contents[entry.Name()] = harness.ReadFile(t, f.Dir(), entry.Name())
	}
	return contents
}
