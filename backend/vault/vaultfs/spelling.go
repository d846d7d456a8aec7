package vaultfs

import (
	"cmp"
	"path"
	"runtime"
	"strings"

	"sidenote/backend/note"
)

const mayIgnoreCase = runtime.GOOS != "linux"

// A SpellingCache distinguishes a path that exists as spelled from one that only resolves, through a symbolic
// link or on a case-insensitive file system. It serves one pass over the disk, and is not safe for concurrent use.
type SpellingCache struct {
	files       *FS
	directories map[string]bool              // whether a path may be a real directory
	names       map[string]map[string]string // results of listNames
}

// NewSpellingCache returns an empty cache.
func (f *FS) NewSpellingCache() *SpellingCache {
	return &SpellingCache{f, map[string]bool{"": true}, map[string]map[string]string{}}
}

// MayExist returns false only if nothing has exactly the path rel.
func (c *SpellingCache) MayExist(rel string) bool {
	dir := Parent(rel)
	if _, isCached := c.directories[dir]; !isCached {
		c.directories[dir] = c.MayExist(dir) && c.mayBeDirectory(dir)
	}
	if !c.directories[dir] || !mayIgnoreCase {
		return c.directories[dir]
	}
	names := c.listNames(dir)
	return names == nil || names[path.Base(rel)] == path.Base(rel)
}

func (c *SpellingCache) mayBeDirectory(rel string) bool {
	stamp, err := c.files.ReadStamp(rel)
	return err != nil || stamp.Mode.IsDir()
}

// listNames returns the names in dir, each keyed by itself and by its normalized form, or nil if dir is unreadable.
func (c *SpellingCache) listNames(dir string) map[string]string {
	if names, isCached := c.names[dir]; isCached {
		return names
	}
	file, err := c.files.Root().OpenFile(ToRootPath(dir), readFlags, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	list, err := file.Readdirnames(0)
	if err != nil {
		return nil
	}
	names := map[string]string{}
	for _, name := range list {
		names[note.NormalizeName(name)] = name
	}
	for _, name := range list {
		names[name] = name
	}
	c.names[dir] = names
	return names
}

// ResolveSpelling returns rel as it is spelled on disk, where the file system treats both spellings as one.
func (c *SpellingCache) ResolveSpelling(rel string) string {
	if !mayIgnoreCase {
		return rel
	}
	resolved := ""
	for component := range strings.SplitSeq(rel, "/") {
		names := c.listNames(resolved)
		name := cmp.Or(names[component], names[note.NormalizeName(component)], component)
		if name != component && c.files.MayExist(Join(resolved, component)) {
			component = name
		}
		resolved = Join(resolved, component)
	}
	return resolved
}
