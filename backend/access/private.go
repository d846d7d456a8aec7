package access

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sidenote/backend/errcode"
	"sidenote/backend/note"
)

// CodePrivate is the code of ErrPrivate.
const CodePrivate errcode.Code = "private_path"

// ErrPrivate is the error for a path that the user has hidden from every model. It matches ErrRestricted.
// No approval lifts it, and it does not depend on whether the path exists.
var ErrPrivate error = privateError{}

type privateError struct{}

func (privateError) Error() string           { return "this path is private, and hidden from every model" }
func (privateError) Unwrap() error           { return ErrRestricted }
func (privateError) ErrorCode() errcode.Code { return CodePrivate }

// A pathSet maps the key of each path to its spelling. A path stands for its descendants too.
type pathSet map[string]string

// coversKey reports whether key or one of its ancestors is in the set. The key "" is an ancestor of every other.
func (s pathSet) coversKey(key string) bool {
	for len(s) > 0 {
		if _, found := s[key]; found || key == "" {
			return found
		}
		key = getParentKey(key)
	}
	return false
}

func getParentKey(key string) string { return key[:max(strings.LastIndexByte(key, '/'), 0)] }

// listOutermost returns the sorted paths that have no ancestor in the set. The others' names are themselves private.
func (s pathSet) listOutermost() (paths []string) {
	for key, path := range s {
		if key == "" || !s.coversKey(getParentKey(key)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// cutAncestor returns the part of key below ancestor, and whether key is ancestor or a descendant of it.
func cutAncestor(key, ancestor string) (rest string, found bool) {
	if ancestor == "" || key == ancestor {
		return key[len(ancestor):], true
	}
	return strings.CutPrefix(key, ancestor+"/")
}

func toAbsoluteKey(path string) string { return note.NormalizeName(toRulePath(path)) }

// PrivatePaths is an immutable set of private files and directories, inside and outside one vault.
// The zero value is empty.
type PrivatePaths struct {
	vaultRoot     string
	inside        pathSet // by vault path
	outside       pathSet // by absolute path; they do not cover the vault, even if they contain it
	visibilityKey string
}

// NewPrivatePaths returns the set of vaultPaths, which are slash-separated and relative to vaultRoot,
// and of outsidePaths, which are absolute. The vault is exempt from an outside path that contains it.
func NewPrivatePaths(vaultRoot string, vaultPaths, outsidePaths []string) PrivatePaths {
	p := PrivatePaths{vaultRoot: vaultRoot, inside: pathSet{}, outside: pathSet{}}
	for _, path := range vaultPaths {
		p.inside[note.NormalizeName(path)] = path
	}
	for _, path := range outsidePaths {
		p.outside[toAbsoluteKey(path)] = path
	}
	p.visibilityKey = strings.Join(slices.Sorted(maps.Keys(p.inside)), "\x00") + strings.Repeat("/", len(p.inside))
	return p
}

// coversKey reports whether key is private. It starts at the vault's root if inVault, and else at the file system's.
func (p PrivatePaths) coversKey(key string, inVault bool) bool {
	if !inVault {
		vaultKey, isInside := cutAncestor(key, toAbsoluteKey(p.vaultRoot))
		if !isInside {
			return p.outside.coversKey(key)
		}
		key = vaultKey
	}
	return p.inside.coversKey(key)
}

// WithPrivatePaths returns a filter with the rules of f, which may be nil, that also denies paths.
func (f *Filter) WithPrivatePaths(paths PrivatePaths) *Filter {
	var result Filter
	if f != nil {
		result = *f
	}
	result.private = paths
	return &result
}

// RevealVault returns a filter in which no path of the vault is private, for a file that the user chose to send.
func (f *Filter) RevealVault() *Filter {
	if f == nil {
		return nil
	}
	return f.WithPrivatePaths(PrivatePaths{vaultRoot: f.private.vaultRoot, outside: f.private.outside})
}

// HasPrivatePaths reports whether any path inside the vault is private.
func (f *Filter) HasPrivatePaths() bool { return f != nil && len(f.private.inside) > 0 }

// IsPrivate reports whether a vault path is private, itself or through an ancestor.
func (f *Filter) IsPrivate(path string) bool {
	return f.HasPrivatePaths() && f.private.inside.coversKey(note.NormalizeName(path))
}

// ListPrivatePaths returns the outermost private paths inside the vault, relative to its root. They need not exist.
func (f *Filter) ListPrivatePaths() []string {
	if f == nil {
		return nil
	}
	return f.private.inside.listOutermost()
}

// ListOutsidePrivatePaths returns the absolute private paths outside the vault: the data directory, which may
// contain the vault, and the private paths of other vaults.
func (f *Filter) ListOutsidePrivatePaths() []string {
	if f == nil {
		return nil
	}
	return f.private.outside.listOutermost()
}

// ContainsPrivatePath reports whether the absolute path directory is, or is an ancestor of, a private path.
func (f *Filter) ContainsPrivatePath(directory string) bool {
	paths := f.ListOutsidePrivatePaths()
	for _, path := range f.ListPrivatePaths() {
		paths = append(paths, filepath.Join(f.private.vaultRoot, path))
	}
	directoryKey := toAbsoluteKey(directory)
	return slices.ContainsFunc(paths, func(path string) bool {
		_, found := cutAncestor(toAbsoluteKey(path), directoryKey)
		return found
	})
}
