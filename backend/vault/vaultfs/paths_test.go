package vaultfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestRootMatchesInAnotherSpelling(t *testing.T) {
	const root = "/Users/a/cafe\u0301"
	isSame := func(_, _ string) bool { return true }
	for absolute, expected := range map[string]string{
		"/Users/a/Caf\u00e9/In/A.md": "/Users/a/Caf\u00e9", "/users/a/caf\u00e9": "/users/a/caf\u00e9",
		root + "/A.md": root, "/Users/a/cafe/A.md": root, "/Users": root,
	} {
		actual := matchRootSpelling(filepath.Clean(absolute), filepath.Clean(root), isSame)
		if actual != filepath.Clean(expected) {
			t.Errorf("%s: actual %s", absolute, actual)
		}
	}
	dir := t.TempDir()
	lower, upper := filepath.Join(dir, "a"), filepath.Join(dir, "A")
	if err := os.Mkdir(lower, 0o700); err != nil {
		t.Fatal(err)
	}
	ignoresCase := os.Mkdir(upper, 0o700) != nil
	if (matchRootSpelling(upper, lower, isSameDirectory) == upper) != ignoresCase {
		t.Error("two spellings must match exactly if the file system ignores case")
	}
}

type oneDriveFileInfo struct{ fs.FileInfo }

func (f oneDriveFileInfo) Mode() fs.FileMode { return f.FileInfo.Mode() | fs.ModeIrregular }

func TestOneDriveFileHasARegularStamp(t *testing.T) {
	info, err := os.Stat("paths_test.go")
	if err != nil {
		t.Fatal(err)
	}
	if actual := NewStamp(oneDriveFileInfo{info}); actual != NewStamp(info) {
		t.Errorf("actual %+v", actual)
	}
}
