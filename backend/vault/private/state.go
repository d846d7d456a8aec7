package private

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/settings"
	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/vaultfs"
)

// maxStatCount is about how many calls of stat cost as much as one catch-up with the watcher.
const maxStatCount = 32

type entries = []settings.PrivateEntry

// stamps holds the stamps of files by absolute path. That of a missing file is zero.
type stamps map[string]vaultfs.Stamp

func readStamp(path string) vaultfs.Stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return vaultfs.Stamp{}
	}
	return vaultfs.NewStamp(info)
}

func readListStamps(dataDir string) stamps {
	result := stamps{}
	for _, path := range settings.ListPrivateListFiles(dataDir) {
		result[path] = readStamp(path)
	}
	return result
}

// A state is the list at one time, and the evidence that it is still current.
type state struct {
	vaultPaths   []string
	privatePaths access.PrivatePaths
	listed       []PrivatePath

	listStamps       stamps
	entryStamps      stamps
	ancestors        map[string]bool // absolute paths of the directories above the entries
	isProvisional    bool            // it may be outdated although no stamp has changed
	hasMissing       bool
	searchedRevision int // of the tree in which the missing entries were not found
	verifiedRevision int // of the watched tree when the stamps last matched, or -1
}

// loadState returns the current state. While nothing has changed, that costs one stat for each entry,
// or for a long list one catch-up with the watcher.
func (l *List) loadState(ctx context.Context) (*state, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil && l.isCurrent(ctx, l.current) {
		return l.current, nil
	}
	next := &state{listStamps: readListStamps(l.files.DataDir()), searchedRevision: -1, verifiedRevision: -1}
	for _, stamp := range next.listStamps {
		next.isProvisional = next.isProvisional || stamp.IsRacy(time.Now())
	}
	current, err := l.reconcileEntries(ctx, &next.searchedRevision)
	if err != nil {
		return nil, err
	}
	l.addEntries(next, current)
	if err := l.buildPrivatePaths(next); err != nil {
		return nil, err
	}
	if err := l.syncRemovedPaths(ctx, next); err != nil {
		return nil, err
	}
	l.current = next
	return next, nil
}

func (l *List) isCurrent(ctx context.Context, s *state) bool {
	if s.isProvisional || !maps.Equal(s.listStamps, readListStamps(l.files.DataDir())) {
		return false
	}
	revision := -1
	if len(s.entryStamps)+len(s.ancestors) > maxStatCount {
		revision = l.scanner.CatchUpIfWatched(ctx)
	}
	if revision >= 0 && revision == s.verifiedRevision {
		return true
	}
	for path, stamp := range s.entryStamps {
		if readStamp(path) != stamp {
			return false
		}
	}
	for path := range s.ancestors {
		if readStamp(path).Mode&os.ModeSymlink != 0 {
			return false
		}
	}
	if s.hasMissing && (l.scanner.CatchUpFully(ctx) != nil || l.scanner.GetRevision() != s.searchedRevision) {
		return false
	}
	s.verifiedRevision = revision
	return true
}

// addEntries records in s the vault's own entries, and the stamps of their files.
func (l *List) addEntries(s *state, current entries) {
	s.entryStamps = stamps{}
	s.ancestors = map[string]bool{}
	for _, entry := range current {
		path := l.files.ToAbsolute(entry.Path)
		stamp := readStamp(path)
		isMissing := stamp == vaultfs.Stamp{}
		s.vaultPaths = append(s.vaultPaths, entry.Path)
		s.entryStamps[path] = stamp
		s.hasMissing = s.hasMissing || isMissing && entry.VacatedAt == 0
		s.isProvisional = s.isProvisional || entry.VacatedAt != 0 || !isMissing && !entry.IsSameFile(path)
		for parent := vaultfs.Parent(entry.Path); parent != ""; parent = vaultfs.Parent(parent) {
			s.ancestors[l.files.ToAbsolute(parent)] = true
		}
		if entry.VacatedAt == 0 && !isInTrash(entry.Path) {
			item := PrivatePath{Path: entry.Path, IsDirectory: entry.IsDirectory, IsMissing: isMissing}
			s.listed = append(s.listed, item)
		}
	}
}

// buildPrivatePaths completes s with the paths that are private although the vault's own list lacks them.
func (l *List) buildPrivatePaths(s *state) error {
	dataDir, err := settings.ResolveDataDir()
	if err != nil {
		return err
	}
	var outsidePaths []string
	for _, path := range []string{dataDir, l.files.DataDir()} {
		outsidePaths = append(outsidePaths, path)
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			outsidePaths = append(outsidePaths, resolved)
		}
	}
	pathsByRoot := settings.LoadOtherPrivatePaths(l.files.DataDir())
	delete(pathsByRoot, l.files.Dir()) // a former vault at this path, from which this one has inherited
	for _, root := range slices.Sorted(maps.Keys(pathsByRoot)) {
		for _, path := range pathsByRoot[root] {
			if rel, isInside := l.toVaultPath(path); isInside {
				s.addInheritedPath(rel, root, readStamp(path))
			}
			outsidePaths = append(outsidePaths, path)
		}
	}
	if len(s.vaultPaths) > 0 {
		s.vaultPaths = append(s.vaultPaths, trash.Dir) // another program may have moved a private note there
	}
	slices.SortStableFunc(s.listed, func(a, b PrivatePath) int { return strings.Compare(a.Path, b.Path) })
	s.privatePaths = access.NewPrivatePaths(l.files.Dir(), s.vaultPaths, outsidePaths)
	return nil
}

func (s *state) addInheritedPath(rel, vaultRoot string, stamp vaultfs.Stamp) {
	if stamp == (vaultfs.Stamp{}) || slices.Contains(s.vaultPaths, rel) {
		return
	}
	s.vaultPaths = append(s.vaultPaths, rel)
	s.listed = append(s.listed, PrivatePath{Path: rel, IsDirectory: stamp.Mode.IsDir(), Vault: vaultRoot})
}

// toVaultPath returns the part of the vault that the absolute path covers, which is "" if it contains the vault.
func (l *List) toVaultPath(path string) (rel string, isInside bool) {
	if rel, err := filepath.Rel(path, l.files.Dir()); err == nil && filepath.IsLocal(rel) {
		return "", true
	}
	rel, err := filepath.Rel(l.files.Dir(), path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// syncRemovedPaths scans the paths that are private in the previous state and not in next.
// After a move, the index could otherwise still hold the private files under their old paths.
func (l *List) syncRemovedPaths(ctx context.Context, next *state) error {
	if l.current == nil {
		return nil
	}
	removed := slices.DeleteFunc(slices.Clone(l.current.vaultPaths), func(rel string) bool {
		return vaultfs.IsHidden(rel) || slices.Contains(next.vaultPaths, rel)
	})
	if len(removed) == 0 {
		return nil
	}
	return l.scanner.WithWriteLock(ctx, func() error { return l.scanner.SyncIfLoaded(removed, nil) })
}

func isInTrash(rel string) bool { return vaultfs.IsWithin(rel, trash.Dir) }
