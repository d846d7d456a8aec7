package index

import (
	"cmp"
	"hash/maphash"
	"path"
	"slices"
	"sort"
	"strings"

	"sidenote/backend/note"
)

// Resolver resolves link targets to files. Link, backlink and move queries all use it.
type Resolver struct {
	byName, byAlias, byTitle *fileTable
	byParentAndName          *fileTable // for a vault where every directory has an index.md
}

// A fileTable maps a key to files, the shortest path first. A table with a base is
// a copy-on-write overlay of it, which lets a move be simulated.
type fileTable struct {
	lists   map[uint64][]*File // by hash, since a string key would retain its file's data
	base    *fileTable
	include func(*File) bool // if not nil, the table omits the files of base that it rejects
}

var hashSeed = maphash.MakeSeed()

func newResolver(base *Resolver) Resolver {
	base = cmp.Or(base, &Resolver{})
	newOverlay := func(t *fileTable) *fileTable { return &fileTable{lists: map[uint64][]*File{}, base: t} }
	return Resolver{
		byName:          newOverlay(base.byName),
		byAlias:         newOverlay(base.byAlias),
		byTitle:         newOverlay(base.byTitle),
		byParentAndName: newOverlay(base.byParentAndName),
	}
}

// filterResolver returns a read-only resolver of the files that include accepts.
func (r *Resolver) filterResolver(include func(*File) bool) *Resolver {
	return &Resolver{
		byName:          &fileTable{base: r.byName, include: include},
		byAlias:         &fileTable{base: r.byAlias, include: include},
		byTitle:         &fileTable{base: r.byTitle, include: include},
		byParentAndName: &fileTable{base: r.byParentAndName, include: include},
	}
}

func (t *fileTable) getFiles(key string) []*File {
	if t.include != nil {
		return slices.DeleteFunc(slices.Clone(t.base.getFiles(key)), func(f *File) bool { return !t.include(f) })
	}
	list, ok := t.lists[maphash.String(hashSeed, key)]
	if !ok && t.base != nil {
		return t.base.getFiles(key)
	}
	return list
}

func (t *fileTable) setPresence(key string, f *File, present bool) {
	hash := maphash.String(hashSeed, key)
	list, isOwn := t.lists[hash]
	if !isOwn && t.base != nil {
		list = slices.Clone(t.base.getFiles(key))
	}
	i, found := slices.BinarySearchFunc(list, f, func(a, b *File) int {
		if order := compareKeys(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(a.Path, b.Path)
	})
	if present && !found {
		list = slices.Insert(list, i, f)
	} else if found && !present {
		list = slices.Delete(list, i, i+1)
	}
	t.lists[hash] = list
	if len(list) == 0 && t.base == nil {
		delete(t.lists, hash)
	}
}

func compareKeys(a, b string) int {
	if order := compareKeySizes(a, b); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

func compareKeySizes(a, b string) int {
	return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), len(a)-len(b))
}

func (r *Resolver) addFile(f *File)    { r.setPresence(f, true) }
func (r *Resolver) removeFile(f *File) { r.setPresence(f, false) }

func (r *Resolver) setPresence(f *File, present bool) {
	r.byName.setPresence(getBaseName(f.key), f, present)
	r.byParentAndName.setPresence(getParentAndName(f.key), f, present)
	for alias := range f.listLines(aliasesPart) {
		r.byAlias.setPresence(note.NormalizeName(alias), f, present)
	}
	if f.Title != note.GetStem(f.Path) {
		r.byTitle.setPresence(note.NormalizeName(f.Title), f, present)
	}
}

// getBaseName returns the last segment of key without any .md suffix. A link and its file always share it.
func getBaseName(key string) string {
	name := key[strings.LastIndexByte(key, '/')+1:]
	for strings.HasSuffix(name, ".md") {
		name = name[:len(name)-3]
	}
	return name
}

// getParentAndName is getBaseName preceded by the name of the parent directory.
func getParentAndName(key string) string {
	slash := strings.LastIndexByte(key, '/')
	return key[strings.LastIndexByte(key[:max(slash, 0)], '/')+1 : slash+1+len(getBaseName(key))]
}

func hashName(key string) uint32 { return uint32(maphash.String(hashSeed, getBaseName(key))) }

// Resolve returns the path that target resolves to from the note at from, or "".
func (r *Resolver) Resolve(from, target string) string {
	if target == "" {
		return from
	}
	if resolvedPath := r.resolveByPath(from, target); resolvedPath != "" || isRelative(target) {
		return resolvedPath
	}
	key := note.NormalizeName(target)
	for _, t := range []*fileTable{r.byAlias, r.byTitle} {
		if list := t.getFiles(key); len(list) > 0 {
			return list[0].Path
		}
	}
	return ""
}

func isRelative(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../")
}

// resolveByPath resolves a link by file names alone, as other apps do.
func (r *Resolver) resolveByPath(from, target string) string {
	key := note.NormalizeName(target)
	candidates := r.byName.getFiles(getBaseName(key))
	if len(candidates) == 0 {
		return ""
	}
	extensions := [2]string{".md", ""}
	if path.Ext(target) != "" {
		extensions = [2]string{"", ".md"}
	}
	directories := []string{"", from[:strings.LastIndexByte(from, '/')+1]}
	if isRelative(target) {
		directories = directories[1:]
	} else if target[0] == '/' {
		directories = directories[:1]
	} else if len(candidates) == 1 && !strings.Contains(key, "/") && hasPathSuffix(candidates[0].key, key, ".md") {
		return candidates[0].Path // the common case: the name of exactly one note
	}
	for _, directory := range directories {
		joinPath := func(directory, name string) string { return strings.TrimPrefix(path.Clean(directory+name), "/") }
		directoryKey := note.NormalizeName(directory)
		for _, extension := range extensions {
			if found := findByKey(candidates, joinPath(directoryKey, key+extension)); len(found) > 0 {
				return selectExactPath(found, func() string { return joinPath(directory, target+extension) })
			}
		}
	}
	if len(directories) == 1 {
		return ""
	}
	if strings.Contains(key, "/") {
		candidates = r.byParentAndName.getFiles(getParentAndName(key))
	}
	for _, extension := range extensions {
		matches := func(f *File) bool { return hasPathSuffix(f.key, key, extension) }
		i := findInDirectory(candidates, note.NormalizeName(directories[1]), matches)
		if i < 0 {
			i = slices.IndexFunc(candidates, matches)
		}
		if i >= 0 {
			getExactPath := func() string {
				return path.Join(path.Dir(candidates[i].Path), path.Base(target+extension))
			}
			return selectExactPath(findByKey(candidates, candidates[i].key), getExactPath)
		}
	}
	return ""
}

// findInDirectory returns the index of the first file of list that matches and whose key starts with prefix, or -1.
// list is sorted by depth, length and key, so each run of one depth and length takes two binary searches.
func findInDirectory(list []*File, prefix string, matches func(*File) bool) int {
	for start := 0; start < len(list); {
		rest := list[start:]
		first := rest[0].key
		run := rest[:sort.Search(len(rest), func(i int) bool { return compareKeySizes(rest[i].key, first) > 0 })]
		i := sort.Search(len(run), func(i int) bool { return run[i].key >= prefix })
		for ; i < len(run) && strings.HasPrefix(run[i].key, prefix); i++ {
			if matches(run[i]) {
				return start + i
			}
		}
		start += len(run)
	}
	return -1
}

// hasPathSuffix reports whether the last whole segments of file are suffix followed by extension.
func hasPathSuffix(file, suffix, extension string) bool {
	file, hasExtension := strings.CutSuffix(file, extension)
	directory, hasSuffix := strings.CutSuffix(file, suffix)
	return hasExtension && hasSuffix && (directory == "" || directory[len(directory)-1] == '/')
}

// findByKey returns the files of list that have key. There are several if their paths differ only in case.
func findByKey(list []*File, key string) []*File {
	first, _ := slices.BinarySearchFunc(list, key, func(f *File, key string) int { return compareKeys(f.key, key) })
	end := first
	for end < len(list) && list[end].key == key {
		end++
	}
	return list[first:end]
}

// selectExactPath returns getExactPath() if one of files has that path, or else the path of the first, or "".
func selectExactPath(files []*File, getExactPath func() string) string {
	if len(files) == 0 {
		return ""
	}
	for _, f := range files[1:] {
		if f.Path == getExactPath() {
			return f.Path
		}
	}
	return files[0].Path
}

// FindCaseInsensitiveMatch returns the file that path names on a case-insensitive file system, or "".
func (r *Resolver) FindCaseInsensitiveMatch(path string) string {
	key := note.NormalizeName(path)
	return selectExactPath(findByKey(r.byName.getFiles(getBaseName(key)), key), func() string { return path })
}

// FindShortestTarget returns the shortest wikilink target that resolves to file from the note at from.
func (r *Resolver) FindShortestTarget(from, file string) string {
	return r.findResolvingTarget(from, file, listPathSuffixes(file), false)
}

// listPathSuffixes returns "c", "b/c", "a/b/c" and "/a/b/c" for a/b/c.
func listPathSuffixes(file string) []string {
	var suffixes []string
	for i := len(file) - 1; i >= 0; i-- {
		if file[i] == '/' {
			suffixes = append(suffixes, file[i+1:])
		}
	}
	return append(suffixes, file, "/"+file)
}

// findResolvingTarget returns the first of candidates that resolves to file.
// Unless keepExtension is set, it omits .md where the target still resolves.
func (r *Resolver) findResolvingTarget(from, file string, candidates []string, keepExtension bool) string {
	for _, candidate := range candidates {
		withoutExtension := candidate[:max(len(candidate)-3, 0)]
		if !keepExtension && note.IsNote(file) && r.resolveByPath(from, withoutExtension) == file {
			return withoutExtension
		}
		if r.resolveByPath(from, candidate) == file {
			return candidate
		}
	}
	return file
}
