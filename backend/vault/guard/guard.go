// Package guard lists the paths that a sandboxed command must not read or change. Afterwards it repairs what a sandbox
// cannot prevent: new protected paths, and changes that would make undo fail.
package guard

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// maxReadOnlyPaths is the count above which files are protected by their directories, since each path costs a mount.
const maxReadOnlyPaths = 200

// Guard serves the sandboxed commands of one vault. It is safe for concurrent use.
type Guard struct {
	files   *vaultfs.FS
	store   *history.Store
	journal *journal.Journal

	mu          sync.Mutex            // held during a walk and a quarantine
	inventories map[string]*inventory // by root
	running     map[*Command]bool
	notice      string // see TakeNotice
}

// New returns the guard of files. It does no I/O.
func New(files *vaultfs.FS, store *history.Store, j *journal.Journal) *Guard {
	return &Guard{
		files: files, store: store, journal: j, inventories: map[string]*inventory{}, running: map[*Command]bool{},
	}
}

// Policy says what one command may do.
type Policy struct {
	Filter               *access.Filter
	ReadableDirectories  []string // absolute; the command may read their visible files
	ProtectsUnrestorable bool     // the command may make only changes that undo can reverse
}

// Command is one sandboxed command. Its exported fields, whose paths are absolute, are for the sandbox to enforce.
type Command struct {
	ReadableDirectories []string
	MaskedPaths         []string
	ReadOnlyPaths       []string
	MaxFileSize         int64 // 0 for no limit

	guard        *Guard
	filter       *access.Filter
	author       journal.Author
	startTime    time.Time
	before       snapshot // guarded by guard.mu
	removeRecord func()
}

// BeginCommand prepares for a command of author. The caller has begun an external write, and must call Finish.
func (g *Guard) BeginCommand(ctx context.Context, author journal.Author, policy Policy) (*Command, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	c := &Command{guard: g, filter: policy.Filter, author: author, startTime: time.Now()}
	var err error
	c.before, err = g.getInventory(g.files.Dir()).walkTree(ctx, policy.Filter, nil)
	if err != nil {
		return nil, err
	}
	c.before.entries = slices.DeleteFunc(c.before.entries, g.isOwnTempFile)
	if err := c.addVaultPaths(policy.ProtectsUnrestorable); err != nil {
		return nil, err
	}
	for _, directory := range policy.ReadableDirectories {
		if err := c.addReadableDirectory(ctx, directory); err != nil {
			return nil, err
		}
	}
	c.MaskedPaths = append(c.MaskedPaths, policy.Filter.ListDeniedOutsidePaths()...)
	c.removeRecord, err = c.storeRecord()
	if err != nil {
		return nil, err
	}
	g.running[c] = true
	return c, nil
}

func (g *Guard) getInventory(root string) *inventory {
	if g.inventories[root] == nil {
		g.inventories[root] = &inventory{root: root, isVault: root == g.files.Dir()}
	}
	return g.inventories[root]
}

// isOwnTempFile reports whether e belongs to a write that Sidenote is making now.
func (g *Guard) isOwnTempFile(e entry) bool { return g.files.IsTempFileInUse(e.path) }

func (c *Command) addVaultPaths(protectsUnrestorable bool) (err error) {
	files := c.guard.files
	var readOnlyPaths []string
	if protectsUnrestorable {
		c.MaxFileSize = journal.MaxStoredSize
		readOnlyPaths, err = c.guard.store.ListUnstoredFiles()
	}
	for _, e := range c.before.entries {
		switch {
		case e.protection == masked:
			c.MaskedPaths = append(c.MaskedPaths, files.ToAbsolute(e.path))
		case e.protection == readOnly || protectsUnrestorable:
			readOnlyPaths = append(readOnlyPaths, e.path)
		}
		if e.protection == readOnly && e.isSymlink() {
			if target, locateErr := files.Locate(e.path); locateErr == nil { // any other target is not writable
				readOnlyPaths = append(readOnlyPaths, target)
			}
		}
	}
	for _, rel := range collapsePaths(readOnlyPaths, maxReadOnlyPaths) {
		c.ReadOnlyPaths = append(c.ReadOnlyPaths, files.ToAbsolute(rel))
	}
	return err
}

// addReadableDirectory skips a directory that is missing or denied, or that overlaps the vault's visible files.
func (c *Command) addReadableDirectory(ctx context.Context, directory string) error {
	resolved, err := filepath.EvalSymlinks(directory)
	if err != nil || c.filter.CheckAbsolute(access.Read, directory, resolved) != nil {
		return nil //nolint:nilerr // the command finds no such directory
	}
	root := c.guard.files.Dir()
	rel, isInVault := strings.CutPrefix(resolved, root+"/")
	if vaultfs.IsWithin(root, strings.TrimSuffix(resolved, "/")) || isInVault && !vaultfs.IsHidden(rel) {
		return nil
	}
	contents, err := c.guard.getInventory(resolved).walkTree(ctx, c.filter, nil)
	c.ReadableDirectories = append(c.ReadableDirectories, resolved)
	for _, e := range contents.entries {
		c.MaskedPaths = append(c.MaskedPaths, filepath.Join(resolved, e.path))
	}
	return err
}

// collapsePaths returns at most limit paths that cover paths. It replaces the largest groups of siblings with their
// parent directory first, and resorts to the root last.
func collapsePaths(paths []string, limit int) []string {
	for len(paths) > limit {
		siblings := map[string][]string{}
		for _, rel := range paths {
			siblings[vaultfs.Parent(rel)] = append(siblings[vaultfs.Parent(rel)], rel)
		}
		count := len(paths)
		paths = siblings[""]
		delete(siblings, "")
		if len(siblings) == 0 {
			return []string{""}
		}
		parents := slices.Sorted(maps.Keys(siblings))
		slices.SortStableFunc(parents, func(a, b string) int { return len(siblings[b]) - len(siblings[a]) })
		for _, parent := range parents {
			if count > limit {
				count -= len(siblings[parent]) - 1
				paths = append(paths, parent)
			} else {
				paths = append(paths, siblings[parent]...)
			}
		}
	}
	return paths
}

// Finish repairs the vault after every process of the command has exited. It calls endWrite, which must end the
// external write, exactly once. The result is valid even with an error.
func (c *Command) Finish(ctx context.Context, endWrite func() error) (Quarantine, error) {
	quarantine, quarantineErr := c.quarantineNewPaths(ctx)
	c.removeRecord()
	endErr := endWrite()
	return quarantine, errors.Join(quarantineErr, endErr, c.repairFiles(ctx))
}
