package scanner

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// MaxFiles is the largest number of files in a vault.
const MaxFiles = 500_000

// A Scan compares part of the disk with a tree, and changes neither.
type Scan struct {
	files     *vaultfs.FS
	index     *index.Index
	known     map[string]*directoryNode // nil to report every file as changed
	ctx       context.Context
	startTime time.Time
	walkers   errgroup.Group

	subdirectoryKeys map[string]map[string]bool // a cache for hasDirectoryInOtherCase

	mu          sync.Mutex
	directories map[string]directoryState // each one that was visited
	changed     [][]ScannedFile           // files that are new or may have changed, grouped by directory
	removed     []string                  // files and directories
	tempFiles   []vaultfs.TempFile
	fileCount   int
	err         error
}

// A ScannedFile is a file that is new or may have changed.
type ScannedFile struct {
	Path string
	fileState
	birthTime int64
}

func (s *Scanner) newScan(ctx context.Context, known map[string]*directoryNode) *Scan {
	scan := &Scan{
		files: s.files, index: s.index, known: known, ctx: ctx, startTime: time.Now(),
		subdirectoryKeys: map[string]map[string]bool{}, directories: map[string]directoryState{},
	}
	scan.walkers.SetLimit(runtime.GOMAXPROCS(0))
	return scan
}

// ScanDirectory lists every file under dir. It uses neither the tree nor a lock.
// With an error, the result holds what could be read.
func (s *Scanner) ScanDirectory(ctx context.Context, dir string) (*Scan, error) {
	scan := s.newScan(ctx, nil)
	scan.walkDirectory(dir, false)
	return scan, scan.waitForWalkers()
}

// Stamps yields the visited directories, then the files that may have changed.
func (s *Scan) Stamps() iter.Seq2[string, vaultfs.Stamp] {
	return func(yield func(string, vaultfs.Stamp) bool) {
		for rel, state := range s.directories {
			if !yield(rel, state.stamp) {
				return
			}
		}
		for _, siblings := range s.changed {
			for _, file := range siblings {
				if !yield(file.Path, file.Stamp) {
					return
				}
			}
		}
	}
}

// TempFiles returns Sidenote's temporary files, which a crash may have orphaned.
func (s *Scan) TempFiles() []vaultfs.TempFile { return s.tempFiles }

// ListDirectoryErrors returns the error of each directory that could not be listed, by path.
func (s *Scan) ListDirectoryErrors() map[string]error {
	errs := map[string]error{}
	for dir, state := range s.directories {
		if state.listErr != nil {
			errs[dir] = state.listErr
		}
	}
	return errs
}

// listChangedPaths returns the files that may have changed, and the directories that are new or have a new mode.
func (s *Scan) listChangedPaths() (paths []string) {
	for _, file := range slices.Concat(s.changed...) {
		paths = append(paths, file.Path)
	}
	for dir, state := range s.directories {
		previous := s.known[dir]
		if dir != "" && (previous == nil || previous.stamp.Mode != state.stamp.Mode) {
			paths = append(paths, dir)
		}
	}
	return paths
}

// A scope is a path to scan. A shallow scope skips the known directories under it.
type scope struct {
	path      string
	isShallow bool
}

func (s *Scan) scanPaths(paths []string) error {
	requested := map[scope]bool{}
	for _, rel := range paths {
		requested[scope{path: rel}] = true
	}
	scopes := map[scope]bool{}
	for target := range requested {
		if !vaultfs.IsHidden(target.path) && !s.isCovered(target, requested) {
			scopes[s.resolveScope(target.path)] = true
		}
	}
	for target := range scopes {
		if !s.isCovered(target, scopes) {
			s.scanScope(target)
		}
	}
	return s.waitForWalkers()
}

func (s *Scan) waitForWalkers() error {
	_ = s.walkers.Wait() // walkers report through s.err
	return cmp.Or(s.err, context.Cause(s.ctx))
}

// resolveScope widens rel to its parent's listing where a stat of rel could mislead: a case-insensitive
// file system finds a file under any spelling, and a directory that is now a symbolic link is followed.
func (s *Scan) resolveScope(rel string) scope {
	if rel == "" {
		return scope{}
	}
	dir := vaultfs.Parent(rel)
	parent := s.known[dir]
	if parent == nil || !s.files.IsDirectory(vaultfs.ToRootPath(dir)) {
		return s.resolveScope(dir)
	}
	if parent.files[path.Base(rel)] != nil || s.known[rel] != nil {
		return scope{path: rel}
	}
	info, err := s.files.Root().Lstat(rel)
	if err == nil && (info.IsDir() && s.hasDirectoryInOtherCase(rel) || s.index.FindCaseInsensitiveMatch(rel) != "") {
		return scope{path: dir, isShallow: true}
	}
	return scope{path: rel}
}

// hasDirectoryInOtherCase reports whether a known directory has the path rel, ignoring the case of its name.
func (s *Scan) hasDirectoryInOtherCase(rel string) bool {
	dir := vaultfs.Parent(rel)
	if s.subdirectoryKeys[dir] == nil {
		s.subdirectoryKeys[dir] = map[string]bool{}
		for name := range s.known[dir].subdirectories {
			s.subdirectoryKeys[dir][note.NormalizeName(name)] = true
		}
	}
	return s.subdirectoryKeys[dir][note.NormalizeName(path.Base(rel))]
}

// isCovered reports whether another of scopes includes target.
func (s *Scan) isCovered(target scope, scopes map[scope]bool) bool {
	if target.isShallow && scopes[scope{path: target.path}] {
		return true
	}
	parentListing := scope{path: vaultfs.Parent(target.path), isShallow: true}
	if target.path != "" && s.known[target.path] == nil && scopes[parentListing] {
		return true
	}
	for dir := target.path; dir != ""; {
		dir = vaultfs.Parent(dir)
		if scopes[scope{path: dir}] {
			return true
		}
	}
	return false
}

func (s *Scan) scanScope(target scope) {
	if target.path == "" {
		s.walkDirectory("", target.isShallow)
		return
	}
	dir := vaultfs.Parent(target.path)
	info, err := s.files.Root().Lstat(target.path)
	var entries []vaultfs.DirEntry
	if err == nil {
		entries = vaultfs.ToDirEntries(info)
	} else if !vaultfs.IsNotExist(err) {
		s.recordDirectory(dir, directoryState{listErr: vaultfs.StripPath(err)})
		return
	}
	// Compare with a copy of the parent that has only this child.
	name := path.Base(target.path)
	known := &directoryNode{files: map[string]*fileState{}, subdirectories: map[string]bool{}}
	if file, ok := s.known[dir].files[name]; ok {
		known.files[name] = file
	} else if s.known[dir].subdirectories[name] {
		known.subdirectories[name] = true
	}
	for _, subdirectory := range s.compareEntries(dir, known, entries) {
		s.walkDirectory(subdirectory, target.isShallow)
	}
}

// walkDirectory scans rel and its descendants, on as many cores as are free.
func (s *Scan) walkDirectory(rel string, isShallow bool) {
	d, err := s.files.OpenDirectory(rel)
	if err != nil {
		s.recordListError(rel, vaultfs.Stamp{}, err)
		return
	}
	s.walkOpenDirectory(d, rel, isShallow)
}

// walkOpenDirectory opens each directory relative to its parent, so that depth adds no cost. It closes d.
func (s *Scan) walkOpenDirectory(d vaultfs.Directory, rel string, isShallow bool) {
	defer d.Close()
	if s.ctx.Err() != nil {
		return
	}
	stamp, entries, err := d.List()
	if err != nil {
		s.recordListError(rel, stamp, err)
		return
	}
	shouldContinue := s.recordDirectory(rel, directoryState{stamp: stamp})
	if !shouldContinue {
		return
	}
	for _, subdirectory := range s.compareEntries(rel, cmp.Or(s.known[rel], &directoryNode{}), entries) {
		if isShallow && s.known[subdirectory] != nil {
			continue
		}
		child, err := d.OpenChild(path.Base(subdirectory))
		if err != nil {
			s.recordListError(subdirectory, vaultfs.Stamp{}, err)
			continue
		}
		isStarted := s.walkers.TryGo(func() error {
			s.walkOpenDirectory(child, subdirectory, false)
			return nil
		})
		if !isStarted {
			s.walkOpenDirectory(child, subdirectory, false)
		}
	}
}

// recordListError records that dir was just removed, or cannot be listed.
func (s *Scan) recordListError(dir string, stamp vaultfs.Stamp, err error) {
	if !vaultfs.IsNotExist(err) || dir == "" {
		s.recordDirectory(dir, directoryState{stamp, vaultfs.StripPath(err)})
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removed = append(s.removed, dir)
}

// recordDirectory stores the state of dir, and reports whether the scan should descend into it.
func (s *Scan) recordDirectory(dir string, state directoryState) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.directories[dir] = state
	if dir == "" && state.listErr != nil {
		s.err = fmt.Errorf("cannot read the vault's folder %s: %w", s.files.Dir(), state.listErr)
	}
	return state.listErr == nil && s.err == nil
}

// compareEntries records how the entries of dir differ from known, and returns the paths of its subdirectories.
func (s *Scan) compareEntries(dir string, known *directoryNode, entries []vaultfs.DirEntry) (subdirectories []string) {
	knownCount := len(known.files) + len(known.subdirectories)
	changed := make([]ScannedFile, 0, max(len(entries)-knownCount, 0))
	remainingCount := 0
	for _, entry := range entries {
		if vaultfs.IsTempName(entry.Name) {
			s.recordTempFile(vaultfs.Join(dir, entry.Name), entry.Stamp)
			continue
		}
		if entry.Mode.IsDir() {
			subdirectories = append(subdirectories, vaultfs.Join(dir, entry.Name))
			if known.subdirectories[entry.Name] {
				remainingCount++
			}
			continue
		}
		previous, isKnown := known.files[entry.Name]
		if isKnown {
			remainingCount++
		}
		if !isKnown || previous.needsReread || previous.Stamp != entry.Stamp {
			state := fileState{Stamp: entry.Stamp, needsReread: entry.IsRacy(s.startTime)}
			changed = append(changed, ScannedFile{vaultfs.Join(dir, entry.Name), state, entry.BirthTime})
		}
	}
	var removed []string
	if remainingCount < knownCount {
		removed = listRemovedPaths(dir, known, entries)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removed = append(s.removed, removed...)
	if len(changed) > 0 {
		s.changed = append(s.changed, changed)
	}
	s.fileCount += len(entries) - len(subdirectories)
	if s.fileCount > MaxFiles {
		s.err = fmt.Errorf("%s holds more than the limit of %d files; open a folder inside it", s.files.Dir(), MaxFiles)
	}
	return subdirectories
}

func (s *Scan) recordTempFile(rel string, stamp vaultfs.Stamp) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tempFiles = append(s.tempFiles, vaultfs.TempFile{Path: rel, Age: s.startTime.Sub(time.Unix(0, stamp.ModTime))})
}

func listRemovedPaths(dir string, known *directoryNode, entries []vaultfs.DirEntry) (removed []string) {
	files := maps.Clone(known.files)
	subdirectories := maps.Clone(known.subdirectories)
	for _, entry := range entries {
		if entry.Mode.IsDir() {
			delete(subdirectories, entry.Name)
		} else {
			delete(files, entry.Name)
		}
	}
	for name := range files {
		removed = append(removed, vaultfs.Join(dir, name))
	}
	for name := range subdirectories {
		removed = append(removed, vaultfs.Join(dir, name))
	}
	return removed
}
