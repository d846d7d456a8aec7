package vault

import (
	"errors"
	"os"
	"runtime"
	"testing"

	"sidenote/backend/index"
	"sidenote/backend/vault/mover"
)

func openVaultWithSymlinks(t *testing.T, files tree, symlinks map[string]string) *Vault {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("creating a symbolic link needs a privilege")
	}
	v := openVault(t, files)
	for name, target := range symlinks {
		requireNoError(t, os.Symlink(target, getAbsolutePath(v, name)))
	}
	return v
}

func TestRelinkUpdatesSymlinksAndCanvases(t *testing.T) {
	v := openVaultWithSymlinks(t, tree{"x/Old.md": "", "a.canvas": `{"nodes":[{"file":"New.md"}]}`},
		map[string]string{"Link.md": "New.md"})
	moves := map[string]string{"New.md": "x/Old.md"}
	brokenByMove, err := v.ListFilesToRelink(t.Context(), moves)
	requireNoError(t, err)
	requireEqual(t, []string{"a.canvas", "Link.md"}, brokenByMove)
	_, err = v.ApplyOperation(t.Context(), Relink(moves))
	requireNoError(t, err)
	requireEqual(t, "x/Old.md", v.files.ReadSymlinkTarget("Link.md"))
	requireEqual(t, `{"nodes":[{"file":"x/Old.md"}]}`, v.files.ReadTextOrEmpty("a.canvas"))
}

func TestAbsoluteSymlinkIntoTheVaultFollowsAMove(t *testing.T) {
	v := openVaultWithSymlinks(t, tree{"Old.md": ""}, nil)
	requireNoError(t, os.Symlink(getAbsolutePath(v, "Old.md"), getAbsolutePath(v, "Link.md")))
	_, err := v.ApplyOperation(t.Context(), Move("Old", "x/New"))
	requireNoError(t, err)
	target, err := os.Readlink(getAbsolutePath(v, "Link.md"))
	requireNoError(t, err)
	requireEqual(t, getAbsolutePath(v, "x/New.md"), target)
}

func TestFailedMoveRestoresSymlinks(t *testing.T) {
	v := openVaultWithSymlinks(t, tree{"Old.md": ""}, map[string]string{"Link.md": "Old.md"})
	updates := []index.SymlinkUpdate{{Path: "Link.md", Before: "Old.md", After: "New.md"}}
	err := mover.UpdateSymlinks(v.files, updates, func() error {
		requireEqual(t, "New.md", v.files.ReadSymlinkTarget("Link.md"))
		return os.ErrPermission
	})
	requireEqual(t, true, errors.Is(err, os.ErrPermission))
	requireEqual(t, "Old.md", v.files.ReadSymlinkTarget("Link.md"))
}
