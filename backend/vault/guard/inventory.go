package guard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"syscall"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/vault/vaultfs"
)

// maxDirectories bounds the work for each command in one tree.
const maxDirectories = 100_000

// protection is what a command must not do to a path.
type protection int

const (
	unprotected  protection = iota
	unrestorable            // undo could not reverse a write: a hard link, or a directory without write permission
	readOnly                // an instruction file, or a path under an Edit rule
	masked                  // hidden, private, under a Read rule, unreadable, or a pipe, socket or device
)

// entry is a protected file or directory.
type entry struct {
	path         string // from the inventory's root
	protection   protection
	stamp        vaultfs.Stamp
	linkTarget   string // of a symbolic link
	isUnlistable bool   // it is masked only because its listing failed
}

func (e entry) isSymlink() bool { return e.stamp.Mode.Type() == fs.ModeSymlink }

// listing is the protected children and the subdirectories of one directory.
type listing struct {
	stamp          vaultfs.Stamp // zero if the directory could change again and keep its stamp
	entries        []entry
	subdirectories []subdirectory // those that are not masked
}

type subdirectory struct {
	path       string
	isReadOnly bool // it or an ancestor is, so its children need no entry for that
}

// inventory finds the protected paths of one tree. It caches each directory's listing for as long as the directory's
// stamp and the filter are unchanged, so a walk takes one lstat for each directory, and none for each file.
type inventory struct {
	root     string
	isVault  bool // otherwise the whole tree is read-only
	filter   *access.Filter
	listings map[string]listing
}

// snapshot is the result of one walk.
type snapshot struct {
	entries        []entry
	directoryModes map[uint64]fs.FileMode // by inode
}

// walker is the state of one walk.
type walker struct {
	*inventory
	snapshot
	ctx              context.Context
	previousListings map[string]listing
	prepareDirectory func(rel string, info fs.FileInfo)
}

// walkTree returns the protected paths. It calls prepareDirectory, if not nil, before it lists a changed directory.
func (inv *inventory) walkTree(
	ctx context.Context, filter *access.Filter, prepareDirectory func(rel string, info fs.FileInfo),
) (snapshot, error) {
	w := &walker{inventory: inv, ctx: ctx, prepareDirectory: prepareDirectory}
	if reflect.DeepEqual(filter, inv.filter) {
		w.previousListings = inv.listings
	}
	inv.filter = filter
	inv.listings = make(map[string]listing, len(inv.listings))
	w.directoryModes = make(map[uint64]fs.FileMode, len(w.previousListings))
	err := w.walkDirectory(subdirectory{})
	return w.snapshot, err
}

func (w *walker) walkDirectory(directory subdirectory) error {
	if len(w.listings) > maxDirectories {
		return fmt.Errorf("%s has more than %d folders, which is the sandbox's limit", w.root, maxDirectories)
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	info, err := os.Lstat(w.toAbsolute(directory.path))
	if vaultfs.IsNotExist(err) || err == nil && !info.IsDir() {
		return nil
	}
	var stamp vaultfs.Stamp
	current := w.previousListings[directory.path]
	if err == nil {
		stamp = vaultfs.NewStamp(info)
		w.directoryModes[stamp.Inode] = info.Mode()
	}
	if err == nil && current.stamp != stamp {
		current, err = w.listDirectory(directory, info)
	}
	if err != nil { // what it contains is unknown
		isUnlistable := !errors.Is(err, syscall.ENAMETOOLONG) // a command can cause that error at will
		w.entries = append(w.entries, entry{
			path: directory.path, protection: masked, stamp: stamp, isUnlistable: isUnlistable,
		})
		return nil
	}
	w.listings[directory.path] = current
	w.entries = append(w.entries, current.entries...)
	for _, child := range current.subdirectories {
		if err := w.walkDirectory(child); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) listDirectory(directory subdirectory, info fs.FileInfo) (result listing, err error) {
	if w.prepareDirectory != nil {
		w.prepareDirectory(directory.path, info)
	}
	stamp := vaultfs.NewStamp(info)
	if !isRacy(stamp) {
		result.stamp = stamp
	}
	if w.isVault && info.Mode()&0o200 == 0 {
		result.entries = []entry{{path: directory.path, protection: unrestorable, stamp: stamp}}
	}
	file, err := os.Open(w.toAbsolute(directory.path))
	if err != nil {
		return result, err
	}
	defer file.Close()
	children, err := file.ReadDir(0)
	for _, child := range children {
		rel := vaultfs.Join(directory.path, child.Name())
		childProtection := w.classifyPath(rel, child, directory.isReadOnly)
		if child.IsDir() && childProtection != masked {
			isReadOnly := directory.isReadOnly || childProtection == readOnly
			result.subdirectories = append(result.subdirectories, subdirectory{rel, isReadOnly})
		}
		if childProtection == unprotected && (!w.isVault || !child.Type().IsRegular()) {
			continue
		}
		childInfo, statErr := child.Info()
		if vaultfs.IsNotExist(statErr) {
			continue
		} else if statErr != nil {
			return result, statErr
		}
		if childProtection == unprotected && vaultfs.HasOtherLinks(childInfo) {
			childProtection = unrestorable
		}
		if childProtection != unprotected {
			linkTarget, _ := os.Readlink(w.toAbsolute(rel)) // it fails for any other type
			result.entries = append(result.entries, entry{
				path: rel, protection: childProtection, stamp: vaultfs.NewStamp(childInfo), linkTarget: linkTarget,
			})
		}
	}
	return result, err
}

func (inv *inventory) classifyPath(rel string, child fs.DirEntry, isParentReadOnly bool) protection {
	const specialTypes = fs.ModeNamedPipe | fs.ModeSocket | fs.ModeDevice
	switch {
	case vaultfs.IsHidden(child.Name()) || child.Type()&specialTypes != 0:
		return masked
	case !inv.isVault && inv.filter.CheckAbsolute(access.Read, inv.toAbsolute(rel)) != nil:
		return masked
	case !inv.isVault:
		return unprotected
	case !inv.filter.IsVisible(rel):
		return masked
	case !isParentReadOnly && (access.IsInstructionFile(rel) || inv.filter.Check(access.Write, rel) != nil):
		return readOnly
	default:
		return unprotected
	}
}

func (inv *inventory) toAbsolute(rel string) string { return filepath.Join(inv.root, rel) }

// isRacy is Stamp.IsRacy, with a shorter period on a file system whose times resolve a tick of the kernel's clock.
func isRacy(stamp vaultfs.Stamp) bool {
	const maxTick = 20 * time.Millisecond
	if stamp.ChangeTime%int64(time.Millisecond) == 0 {
		return stamp.IsRacy(time.Now())
	}
	return time.Since(time.Unix(0, stamp.ChangeTime)) < maxTick
}
