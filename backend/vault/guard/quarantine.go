package guard

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/vaultfs"
)

// Quarantine lists the protected paths that appeared during a command. They are moved and never deleted, since
// another program may have created them.
type Quarantine struct {
	Directory string   // in the data directory; it holds each of Paths
	Paths     []string // from the vault's root
}

// FormatNotice returns a message for the user, or "" if nothing was moved.
func (q Quarantine) FormatNotice() string {
	const maxNamedPaths = 5
	count := len(q.Paths)
	if count == 0 {
		return ""
	}
	names := strings.Join(q.Paths[:min(count, maxNamedPaths)], ", ")
	if count > maxNamedPaths {
		names += fmt.Sprintf(" and %d more", count-maxNamedPaths)
	}
	return fmt.Sprintf("A sandboxed command may not add hidden, private or instruction files, so Sidenote moved "+
		"these out of the vault: %s. To keep one, move it back from %s.", names, q.Directory)
}

// quarantineNewPaths also restores the modes of directories, and the protected symbolic links.
func (c *Command) quarantineNewPaths(ctx context.Context) (Quarantine, error) {
	g := c.guard
	g.mu.Lock()
	defer g.mu.Unlock()
	defer delete(g.running, c)
	after, walkErr := g.getInventory(g.files.Dir()).walkTree(ctx, c.filter, c.restoreDirectoryMode)
	quarantine, err := c.moveNewPaths(after)
	for other := range g.running { // one that started meanwhile must not be able to create these paths again
		other.before.entries = slices.DeleteFunc(other.before.entries, func(e entry) bool {
			return other != c && slices.Contains(quarantine.Paths, e.path)
		})
	}
	return quarantine, errors.Join(walkErr, err, c.restoreSymlinks())
}

func (c *Command) moveNewPaths(after snapshot) (Quarantine, error) {
	g := c.guard
	newPaths, err := c.listNewPaths(after)
	name := time.Now().Format("20060102-150405-") + rand.Text()[:6]
	quarantine := Quarantine{Directory: filepath.Join(g.files.DataDir(), "quarantine", name)}
	for _, rel := range slices.Sorted(slices.Values(newPaths)) {
		moveErr := g.moveOut(rel, filepath.Join(quarantine.Directory, rel))
		if moveErr == nil {
			quarantine.Paths = append(quarantine.Paths, rel)
		} else if !vaultfs.IsNotExist(moveErr) {
			err = errors.Join(err, fmt.Errorf("cannot move %s out of the vault: %w", rel, moveErr))
		}
	}
	return quarantine, err
}

// listNewPaths returns the protected paths in after that the command may have created.
func (c *Command) listNewPaths(after snapshot) ([]string, error) {
	previous := map[string]entry{}
	inodes := map[uint64]bool{} // the command cannot move these, so a new path for one is another program's
	for _, e := range c.before.entries {
		if e.protection != unrestorable {
			previous[e.path] = e
			inodes[e.stamp.Inode] = !e.isSymlink()
		}
	}
	var paths []string
	for _, e := range after.entries {
		old, existed := previous[e.path]
		isNew := !existed && !inodes[e.stamp.Inode]
		isReplaced := existed && (old.isSymlink() && old.linkTarget != e.linkTarget || isMountPoint(e, old))
		isForbidden := e.protection != unrestorable && !e.isUnlistable
		if (isNew || isReplaced) && isForbidden && c.canWrite(e.path) && !c.guard.isOwnTempFile(e) {
			paths = append(paths, e.path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	ownPaths, err := c.listOwnPaths()
	return slices.DeleteFunc(paths, func(rel string) bool { return ownPaths[rel] }), err
}

// isMountPoint reports whether e is the empty file that bubblewrap creates if old vanishes just before it is masked.
func isMountPoint(e, old entry) bool {
	return e.stamp.Mode == 0o444 && e.stamp.Size == 0 && e.stamp.ModTime != old.stamp.ModTime
}

// canWrite reports whether the sandbox let the command create an entry at rel.
func (c *Command) canWrite(rel string) bool {
	parent := filepath.Dir(c.guard.files.ToAbsolute(rel))
	return rel != "" && !slices.ContainsFunc(c.ReadOnlyPaths, func(readOnlyPath string) bool {
		return vaultfs.IsWithin(parent, readOnlyPath)
	})
}

// listOwnPaths returns the paths that the user or an approved tool wrote through Sidenote during the command.
func (c *Command) listOwnPaths() (map[string]bool, error) {
	entries, err := c.guard.store.ListEntriesSince(c.startTime)
	paths := map[string]bool{}
	for _, e := range entries {
		paths[e.New.Path] = e.By == history.User || e.By == history.Agent
		if e.Trash != "" {
			paths[trash.Dir] = true
		}
	}
	return paths, err
}

// restoreSymlinks recreates each protected symbolic link that is gone. A mount cannot protect a link.
func (c *Command) restoreSymlinks() (err error) {
	files := c.guard.files
	for _, e := range c.before.entries {
		if e.isSymlink() && !files.MayExist(e.path) && files.IsDirectory(vaultfs.ToRootPath(vaultfs.Parent(e.path))) {
			err = errors.Join(err, files.Root().Symlink(e.linkTarget, e.path))
		}
	}
	return err
}

// moveOut moves rel to destination, which is absolute.
func (g *Guard) moveOut(rel, destination string) error {
	root := g.files.Root()
	if err := os.MkdirAll(filepath.Dir(destination), 0o700); err != nil {
		return err
	}
	if _, err := grantOwnerAccess(root, rel); err != nil { // renaming a directory writes to it
		return err
	}
	// A parallel command could replace an ancestor of rel with a link, which only root refuses to follow outside.
	staged := ".sidenote-quarantine-" + rand.Text()
	if err := root.Rename(rel, staged); err != nil {
		return err
	}
	err := os.Rename(g.files.ToAbsolute(staged), destination)
	if errors.Is(err, syscall.EXDEV) {
		err = moveByCopying(root, staged, destination)
	}
	if err != nil {
		return fmt.Errorf("%s; it is now %s", vaultfs.StripPath(err).Error(), staged)
	}
	return nil
}

// moveByCopying moves rel to another file system. It removes a file only once its unchanged content is on disk there.
func moveByCopying(root *os.Root, rel, destination string) error {
	info, err := grantOwnerAccess(root, rel)
	if err != nil {
		return err
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		err = moveChildrenByCopying(root, rel, destination)
	case fs.ModeSymlink:
		var target string
		target, err = root.Readlink(rel)
		if err == nil {
			err = os.Symlink(target, destination)
		}
	case 0:
		err = copyFileOut(root, rel, destination, info)
	default: // a pipe or a socket has no content
	}
	if err != nil {
		return err
	}
	return root.Remove(rel)
}

func moveChildrenByCopying(root *os.Root, rel, destination string) error {
	if err := os.Mkdir(destination, 0o700); err != nil {
		return err
	}
	children, err := fs.ReadDir(root.FS(), rel)
	for _, child := range children {
		childErr := moveByCopying(root, vaultfs.Join(rel, child.Name()), filepath.Join(destination, child.Name()))
		err = errors.Join(err, childErr)
	}
	return err
}

func copyFileOut(root *os.Root, rel, destination string, info fs.FileInfo) error {
	directory, err := os.OpenRoot(filepath.Dir(destination))
	if err != nil {
		return err
	}
	defer directory.Close()
	return copyFile(root, rel, directory, filepath.Base(destination), info)
}

// copyFile copies the regular file from, whose state is info, to the new file to. It fails if from changes meanwhile.
func copyFile(fromRoot *os.Root, from string, toRoot *os.Root, to string, info fs.FileInfo) error {
	source, err := fromRoot.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := vaultfs.WriteNewFile(toRoot, to, source, 0o600); err != nil {
		return err
	}
	current, err := source.Stat()
	if err == nil && vaultfs.NewStamp(current).Identity() != vaultfs.NewStamp(info).Identity() {
		err = vaultfs.ErrChanged
	}
	return errors.Join(err, toRoot.Chmod(to, info.Mode().Perm()|0o400))
}
