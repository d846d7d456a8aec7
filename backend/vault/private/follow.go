package private

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"sidenote/backend/note"
	"sidenote/backend/settings"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/vaultfs"
)

// vacatedPeriod is how long a path stays private after another program has moved its file away. A file that is
// created there meanwhile is private too: many editors save by renaming the old file and writing a new one.
const vacatedPeriod = 5 * time.Second

// WrapRename returns rename, which moves the path from to the path to, such that the entries move with it.
// A file that leaves a private directory stops being private, unless it is moving into or out of the trash.
func (l *List) WrapRename(from, to string, rename func() error) func() error {
	return func() error {
		// Without a readable list no model can use the vault, and the user's rename must still work.
		stored, _ := settings.LoadPrivateList(l.files.DataDir())
		if len(stored) == 0 {
			return rename()
		}
		renameOnce := sync.OnceValue(rename)
		_, err := settings.UpdatePrivateList(l.files.DataDir(), func(stored entries) (entries, error) {
			if err := renameOnce(); err != nil {
				return nil, err
			}
			return l.applyRename(stored, from, to), nil
		})
		if err != nil && renameOnce() == nil {
			slog.Warn("record the move of a private path", "err", err) // its fingerprint still finds it
		}
		return renameOnce()
	}
}

// WrapCopy returns create, which copies the file from to the path to, such that a private file's copy is private.
func (l *List) WrapCopy(from, to string, create func() error) func() error {
	return func() error {
		isSourcePrivate, sourceErr := l.IsStored(from)
		isCopyPrivate, copyErr := l.IsStored(to)
		if err := cmp.Or(sourceErr, copyErr); err != nil {
			return err
		}
		if err := create(); err != nil || !isSourcePrivate || isCopyPrivate {
			return err
		}
		return l.AddPath(to)
	}
}

func (l *List) applyRename(stored entries, from, to string) entries {
	hasPrivateAncestor := func(rel string) bool {
		return slices.ContainsFunc(stored, func(entry settings.PrivateEntry) bool {
			return entry.VacatedAt == 0 && entry.Path != rel && vaultfs.IsWithin(rel, entry.Path)
		})
	}
	if isInTrash(from) && hasPrivateAncestor(to) {
		return slices.DeleteFunc(stored, func(entry settings.PrivateEntry) bool {
			return vaultfs.IsWithin(entry.Path, from)
		})
	}
	if (isInTrash(from) || isInTrash(to)) && hasPrivateAncestor(from) {
		stored = l.appendEntry(stored, to, settings.PrivateEntry{})
	}
	for i, entry := range stored {
		if vaultfs.IsWithin(entry.Path, from) {
			stored[i].Path = to + entry.Path[len(from):]
		}
	}
	return stored
}

// appendEntry appends an entry for the file at rel, with the hashes of previous where they are still valid.
// If that file has just gone, previous takes its path, and is searched for at the next load.
func (l *List) appendEntry(list entries, rel string, previous settings.PrivateEntry) entries {
	entry, err := settings.ReadPrivateEntry(l.files.Dir(), rel, previous)
	if err != nil {
		entry = previous
		entry.Path = rel
	}
	return append(list, entry)
}

// reconcileEntries returns the entries as they follow from the stored ones and the disk, and stores them.
// It reads the tree only if an entry's file has left its path, and then sets *searchedRevision.
func (l *List) reconcileEntries(ctx context.Context, searchedRevision *int) (entries, error) {
	stored, err := settings.LoadPrivateList(l.files.DataDir())
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	if !slices.ContainsFunc(stored, l.isDisplaced) {
		return l.storeReconciled(nil)
	}
	if err := l.scanner.CatchUpFully(ctx); err != nil {
		return nil, err
	}
	err = l.scanner.WithWriteLock(ctx, func() (err error) {
		*searchedRevision = l.scanner.GetRevision()
		stored, err = l.storeReconciled(l.scanner.Tree())
		return err
	})
	return stored, err
}

func (l *List) isDisplaced(entry settings.PrivateEntry) bool {
	return entry.VacatedAt == 0 && (!l.pathExists(entry.Path) || !entry.IsSameFile(l.files.ToAbsolute(entry.Path)))
}

func (l *List) pathExists(rel string) bool {
	return readStamp(l.files.ToAbsolute(rel)) != vaultfs.Stamp{}
}

// storeReconciled reconciles each stored entry. tree is nil, or the caller holds the write lock.
func (l *List) storeReconciled(tree *scanner.Tree) (entries, error) {
	reconcile := func(stored entries) (result entries, _ error) {
		for _, entry := range stored {
			result = append(result, l.reconcileEntry(entry, stored, tree)...)
		}
		return result, nil
	}
	result, err := settings.UpdatePrivateList(l.files.DataDir(), reconcile)
	if err == nil {
		return result, nil
	}
	stored, loadErr := settings.LoadPrivateList(l.files.DataDir())
	if loadErr != nil {
		return nil, loadErr
	}
	slog.Warn("store the private paths", "err", err) // on a full disk, each process follows the moves itself
	return reconcile(stored)
}

// reconcileEntry returns the entries that replace entry, which is one of all.
func (l *List) reconcileEntry(entry settings.PrivateEntry, all entries, tree *scanner.Tree) (result entries) {
	exists := l.pathExists(entry.Path)
	if entry.VacatedAt != 0 {
		return l.reconcileVacated(entry, exists)
	}
	var destinations []string
	if l.isDisplaced(entry) {
		if tree == nil { // it has moved since reconcileEntries looked
			return entries{entry}
		}
		destinations = l.findSameFiles(entry, tree)
		if len(destinations) == 0 && !exists && !isInTrash(entry.Path) {
			destinations = l.findCopies(entry, tree)
		}
	}
	if target, err := l.locatePath(entry.Path); exists && err == nil && target != entry.Path && target != "" {
		destinations = append(destinations, target) // a symbolic link has taken the path, or that of an ancestor
	}
	for _, rel := range destinations {
		result = l.appendEntry(result, rel, entry)
	}
	switch {
	case exists:
		return l.appendEntry(result, entry.Path, entry)
	case isInTrash(entry.Path), isBackupOfEntry(entry, all):
		return result
	case len(destinations) > 0:
		return append(result, settings.PrivateEntry{Path: entry.Path, VacatedAt: time.Now().UnixNano()})
	default:
		return entries{entry}
	}
}

// reconcileVacated makes entry a full one if a file took its path within vacatedPeriod, and drops it after that.
func (l *List) reconcileVacated(entry settings.PrivateEntry, exists bool) entries {
	deadline := entry.VacatedAt + vacatedPeriod.Nanoseconds()
	if exists {
		return slices.DeleteFunc(l.appendEntry(nil, entry.Path, entry), func(current settings.PrivateEntry) bool {
			return current.ID.BirthTime > deadline
		})
	}
	if time.Now().UnixNano() > deadline {
		return nil
	}
	return entries{entry}
}

// isBackupOfEntry reports whether entry is named like an editor's backup, such as a.md~, of another file of all.
func isBackupOfEntry(entry settings.PrivateEntry, all entries) bool {
	isOriginal := func(other settings.PrivateEntry) bool {
		return other.Path != entry.Path && !other.IsDirectory && strings.HasPrefix(entry.Path, other.Path)
	}
	return !entry.IsDirectory && !note.IsNote(entry.Path) && slices.ContainsFunc(all, isOriginal)
}

// findSameFiles returns the paths, in the tree or the trash, that the file or directory of entry now has.
func (l *List) findSameFiles(entry settings.PrivateEntry, tree *scanner.Tree) (paths []string) {
	if entry.ID.Inode == 0 {
		return nil
	}
	visit := func(rel string, stamp vaultfs.Stamp) {
		// A listing has no inodes on Windows.
		mayMatch := stamp.Inode == entry.ID.Inode ||
			stamp.Inode == 0 && (entry.IsDirectory || entry.MayHaveSize(stamp.Size))
		if mayMatch && hasSameType(entry, stamp) && entry.IsSameFile(l.files.ToAbsolute(rel)) {
			paths = append(paths, rel)
		}
	}
	for rel, stamp := range tree.Stamps() {
		visit(rel, stamp)
	}
	_ = fs.WalkDir(l.files.Root().FS(), trash.Dir, func(rel string, _ fs.DirEntry, _ error) error { // never fails
		visit(rel, readStamp(l.files.ToAbsolute(rel)))
		return nil
	})
	return paths
}

// findCopies returns the newer files or directories that have the content of entry, as after a move by a sync
// client or by git. Without any, it returns the only newer one that has the name of entry.
func (l *List) findCopies(entry settings.PrivateEntry, tree *scanner.Tree) []string {
	var copies, namesakes []string
	name := path.Base(entry.Path)
	for rel, stamp := range tree.Stamps() {
		hasName := path.Base(rel) == name
		mayHaveContent := len(entry.Sample) > 0 && (entry.IsDirectory || entry.MayHaveSize(stamp.Size))
		if !hasName && !mayHaveContent || !hasSameType(entry, stamp) || stamp.LastChange() < entry.Modified {
			continue
		}
		absolute := l.files.ToAbsolute(rel)
		switch {
		case !entry.IsOlderThan(absolute):
		case mayHaveContent && entry.HasSameContent(absolute):
			copies = append(copies, rel)
		case hasName:
			namesakes = append(namesakes, rel)
		}
	}
	if len(copies) == 0 && len(namesakes) == 1 {
		return namesakes
	}
	return copies
}

func hasSameType(entry settings.PrivateEntry, stamp vaultfs.Stamp) bool {
	return stamp.Mode.IsDir() == entry.IsDirectory && stamp.Mode&fs.ModeSymlink == 0
}
