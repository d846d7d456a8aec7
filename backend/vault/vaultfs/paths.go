package vaultfs

import (
	"path"
	"strings"
)

// IsHidden reports whether a component of rel starts with a dot.
func IsHidden(rel string) bool { return strings.HasPrefix(rel, ".") || strings.Contains(rel, "/.") }

// Parent returns the directory that contains rel, which is "" for a top-level name.
func Parent(rel string) string { return rel[:max(strings.LastIndexByte(rel, '/'), 0)] }

// Join returns the path of name in dir, without cleaning it.
func Join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// IsWithin reports whether rel is dir or a descendant of it.
func IsWithin(rel, dir string) bool {
	suffix, ok := strings.CutPrefix(rel, dir)
	return ok && (dir == "" || suffix == "" || suffix[0] == '/')
}

// AddAncestors adds each ancestor of rel to set, including the root, with suffix appended.
func AddAncestors(set map[string]bool, rel, suffix string) {
	for rel != "" {
		rel = Parent(rel)
		set[rel+suffix] = true
	}
}

// ToRootPath converts rel to the form that os.Root takes, in which the root is ".".
func ToRootPath(rel string) string { return path.Join(".", rel) }
