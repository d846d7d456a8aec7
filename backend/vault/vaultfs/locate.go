package vaultfs

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sidenote/backend/note"
)

// maxSymlinkHops limits a chain of dangling symbolic links.
const maxSymlinkHops = 40

// Locate resolves an absolute or vault-relative name to a vault path, following symbolic links,
// whether or not the file exists. With ErrHidden it returns the path too.
func (f *FS) Locate(name string) (string, error) {
	if strings.ContainsRune(name, 0) {
		return "", fmt.Errorf("%q is not a path", name)
	}
	absolute := filepath.FromSlash(name)
	if !filepath.IsAbs(absolute) {
		if filepath.VolumeName(absolute) != "" || strings.HasPrefix(absolute, string(filepath.Separator)) {
			return "", fmt.Errorf("%s: %w", name, ErrOutside)
		}
		absolute = f.dir + string(filepath.Separator) + absolute
	}
	// Even a stat of \\host\share would send the user's credentials to that host.
	if !strings.EqualFold(filepath.VolumeName(absolute), filepath.VolumeName(f.dir)) {
		return "", fmt.Errorf("%s: %w", name, ErrOutside)
	}
	resolved, err := resolveSymlinks(absolute, 0)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, StripPath(err))
	}
	rel, err := filepath.Rel(matchRootSpelling(resolved, f.dir, isSameDirectory), resolved)
	rel = filepath.ToSlash(rel)
	if err != nil || rel == ".." || strings.HasPrefix(rel, "../") {
		return "", fmt.Errorf("%s: %w", name, ErrOutside)
	}
	if rel == "." {
		return "", nil
	}
	if IsHidden(rel) {
		return rel, fmt.Errorf("%s: %w", name, ErrHidden)
	}
	return rel, nil
}

// LocateNoFollow is Locate without following a symbolic link in the last component, for moving or trashing it.
func (f *FS) LocateNoFollow(name string) (string, error) {
	dir, base := path.Split(strings.TrimRight(filepath.ToSlash(name), "/"))
	if base == "" || base[0] == '.' {
		return f.Locate(name)
	}
	rel, err := f.Locate(dir)
	if err != nil {
		return f.Locate(name) // the same error, with the whole path in its message
	}
	return path.Join(rel, base), nil
}

// matchRootSpelling returns root as the prefix of absolute spells it. On macOS, resolving symbolic
// links normalises neither letter case nor Unicode form, and an agent may use another spelling.
func matchRootSpelling(absolute, root string, isSame func(a, b string) bool) string {
	const separator = string(filepath.Separator)
	names := strings.Split(absolute, separator)
	depth := strings.Count(root, separator) + 1
	prefix := strings.Join(names[:min(depth, len(names))], separator)
	if prefix != root && note.NormalizeName(prefix) == note.NormalizeName(root) && isSame(prefix, root) {
		return prefix
	}
	return root
}

func isSameDirectory(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// resolveSymlinks follows the symbolic links in the existing part of absolute, including a dangling one.
func resolveSymlinks(absolute string, hopCount int) (string, error) {
	resolved, err := filepath.EvalSymlinks(absolute)
	if !IsNotExist(err) {
		return resolved, err
	}
	dir, name := filepath.Split(strings.TrimRight(absolute, string(filepath.Separator)))
	if hopCount > maxSymlinkHops || dir == "" || name == "" {
		return "", err
	}
	dir, err = resolveSymlinks(dir, hopCount)
	if err != nil {
		return "", err
	}
	resolved = filepath.Join(dir, name)
	if target, err := os.Readlink(resolved); err == nil {
		if !filepath.IsAbs(target) {
			target = dir + string(filepath.Separator) + target
		}
		return resolveSymlinks(target, hopCount+1)
	}
	return resolved, nil
}
