package access

import (
	"path/filepath"
	"slices"
	"strings"
)

// ListDeniedOutsidePaths returns the existing paths outside the vault, with links resolved, that are private or that
// a Read rule names. It omits the rules with ** before their end, whose matches only a walk could find. It is for Unix.
func (f *Filter) ListDeniedOutsidePaths() (resolvedPaths []string) {
	if f == nil {
		return nil
	}
	paths := f.ListOutsidePrivatePaths()
	for _, list := range f.lists {
		for _, p := range list.patterns {
			if list.operation == Read && !p.negated && p.vaultStates == 0 && !slices.Contains(p.segments, anyDepth) {
				matches, _ := filepath.Glob("/" + strings.Join(p.segments, "/")) // a malformed glob matches nothing
				paths = append(paths, matches...)
			}
		}
	}
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			resolvedPaths = append(resolvedPaths, resolved)
		}
	}
	return resolvedPaths
}
