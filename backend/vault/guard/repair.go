package guard

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"

	"sidenote/backend/history"
	"sidenote/backend/vault/vaultfs"
)

// restoreDirectoryMode gives the owner back the access to a directory that the command removed, without which neither
// a scan nor an undo could enter it. The root gets its whole mode back, since the history does not record that.
func (c *Command) restoreDirectoryMode(rel string, info fs.FileInfo) {
	previousMode, existed := c.before.directoryModes[vaultfs.NewStamp(info).Inode]
	if !existed {
		previousMode = 0o700
	}
	var err error
	switch mode := info.Mode() | previousMode&0o700; {
	case rel == "" && existed && info.Mode() != previousMode:
		err = os.Chmod(c.guard.files.Dir(), previousMode)
	case rel != "" && mode != info.Mode():
		err = c.guard.files.Root().Chmod(rel, mode)
	}
	if err != nil {
		slog.Warn("restore a directory's mode", "err", err)
	}
}

// grantOwnerAccess lets the owner read the file rel, or use the directory rel. It returns the earlier state of rel.
func grantOwnerAccess(root *os.Root, rel string) (fs.FileInfo, error) {
	info, err := root.Lstat(rel)
	if err != nil {
		return nil, err
	}
	mode := info.Mode()
	if mode.IsDir() {
		mode |= 0o700
	} else if mode.IsRegular() {
		mode |= 0o400
	}
	if mode != info.Mode() {
		err = root.Chmod(rel, mode)
	}
	return info, err
}

// repairFiles makes each file that the command changed readable, so that the history can store it. It also replaces
// each new hard link with a copy, since undo writes in place and would change the other link too.
func (c *Command) repairFiles(ctx context.Context) error {
	entries, err := c.guard.store.ListEntriesSince(c.startTime)
	var paths []string
	for _, e := range entries {
		if e.By == history.Shell && e.New.Exists() && e.New.Mode.IsRegular() && c.needsRepair(e.New.Path) {
			paths = append(paths, e.New.Path)
		}
	}
	if len(paths) == 0 {
		return err
	}
	return c.guard.journal.Write(ctx, c.author, paths, func() (err error) {
		for _, rel := range paths {
			err = errors.Join(err, c.repairFile(rel))
		}
		return err
	})
}

func (c *Command) needsRepair(rel string) bool {
	info, err := c.guard.files.Root().Lstat(rel)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o400 == 0 || c.isNewHardLink(rel, info))
}

func (c *Command) isNewHardLink(rel string, info fs.FileInfo) bool {
	return vaultfs.HasOtherLinks(info) && !slices.ContainsFunc(c.before.entries, func(e entry) bool {
		return e.path == rel && e.stamp.Inode == vaultfs.NewStamp(info).Inode
	})
}

func (c *Command) repairFile(rel string) error {
	files := c.guard.files
	root := files.Root()
	if _, err := grantOwnerAccess(root, rel); err != nil {
		return err
	}
	info, err := root.Lstat(rel)
	if err != nil || !c.isNewHardLink(rel, info) {
		return err
	}
	temp := files.NewTempPath(rel)
	defer root.Remove(temp) //nolint:errcheck // it is gone after the rename
	if err := copyFile(root, rel, root, temp, info); err != nil {
		return err
	}
	return root.Rename(temp, rel)
}
