package sandbox

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxRules keeps a command within bubblewrap's 9,000 arguments. Its start-up time is quadratic in the mounts.
const maxRules = 1500

// ruleKind is what a rule does to a path and its descendants.
type ruleKind int

const (
	allowRead ruleKind = iota
	allowWrite
	denyWrite
	denyAll
	keepSymlink // the path is a symbolic link on the way to a program
)

type rule struct {
	path       string
	kind       ruleKind
	fileType   fs.FileMode // of a path under denyWrite or denyAll
	linkTarget string      // for keepSymlink
}

// systemSecrets are the paths in the system's directories that hold keys, or that root could read.
var systemSecrets = []string{
	"/etc/environment", "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private",
	"/etc/claude-code",
}

// buildRules returns the rules for spec, each after those of its ancestors.
func (s *Sandbox) buildRules(spec Spec) ([]rule, error) {
	masked := map[string]bool{spec.Root: true} // no program's rule may override those of the root
	for _, maskedPath := range spec.MaskedPaths {
		masked[maskedPath] = true
	}
	rules := slices.DeleteFunc(slices.Clone(s.programs.listRules(s.env)), func(r rule) bool {
		return hasAncestorIn(masked, r.path)
	})
	home, _ := filepath.EvalSymlinks(s.env.Get("HOME")) // a missing home directory needs no rule
	rules = appendExisting(rules, denyAll, slices.Concat(systemSecrets, []string{home, s.directory}))
	for _, directory := range spec.ReadableDirectories {
		rules = append(rules, rule{path: directory, kind: allowRead})
	}
	rules = append(rules, rule{path: spec.Root, kind: allowWrite})
	rules = appendExisting(rules, denyWrite, spec.ReadOnlyPaths)
	rules = removeRedundantRules(appendExisting(rules, denyAll, spec.MaskedPaths))
	if count := len(rules) + len(listPinnedDirectories(rules, spec.Root)); count > maxRules {
		return nil, fmt.Errorf("the sandbox would have to protect %d hidden, private or read-only paths, "+
			"and its limit is %d; name whole folders in place of single files", count, maxRules)
	}
	return rules, nil
}

// appendExisting appends a rule of kind for each of paths that exists. A mount would create one that does not.
func appendExisting(rules []rule, kind ruleKind, paths []string) []rule {
	for _, rulePath := range paths {
		info, err := os.Lstat(rulePath)
		if err == nil && filepath.IsAbs(rulePath) {
			rules = append(rules, rule{path: rulePath, kind: kind, fileType: info.Mode().Type()})
		}
	}
	return rules
}

// removeRedundantRules sorts rules, and keeps those that change what their ancestors' rules allow.
// Of several rules for one path, the last wins.
func removeRedundantRules(rules []rule) (kept []rule) {
	slices.SortStableFunc(rules, func(a, b rule) int { return comparePaths(a.path, b.path) })
	var ancestors []rule
	for _, r := range rules {
		for len(ancestors) > 0 && !isWithin(r.path, ancestors[len(ancestors)-1].path) {
			ancestors = ancestors[:len(ancestors)-1]
		}
		inherited := denyAll
		if len(ancestors) > 0 {
			inherited = ancestors[len(ancestors)-1].kind
		}
		if r.changesAccess(inherited) {
			kept = append(kept, r)
			ancestors = append(ancestors, r)
		}
	}
	return kept
}

func (r rule) changesAccess(inherited ruleKind) bool {
	switch r.kind {
	case allowRead, keepSymlink:
		return inherited == denyAll
	case denyWrite:
		return inherited == allowWrite
	default:
		return inherited != r.kind
	}
}

// listPinnedDirectories returns the directories below root that must not be renamed, since that would move a path out
// of its rule. Each precedes its ancestors.
func listPinnedDirectories(rules []rule, root string) []string {
	pinned := map[string]bool{}
	for _, r := range rules {
		for parent := path.Dir(r.path); parent != root && isWithin(parent, root); parent = path.Dir(parent) {
			pinned[parent] = true
		}
	}
	return slices.SortedFunc(maps.Keys(pinned), func(a, b string) int { return comparePaths(b, a) })
}

// comparePaths sorts each directory's descendants directly after it.
func comparePaths(a, b string) int {
	return strings.Compare(strings.TrimSuffix(a, "/")+"/", strings.TrimSuffix(b, "/")+"/")
}

// isWithin reports whether candidate is directory or a descendant of it.
func isWithin(candidate, directory string) bool {
	suffix, found := strings.CutPrefix(candidate, directory)
	return found && (suffix == "" || suffix[0] == '/' || directory == "/")
}

// hasAncestorIn reports whether set contains candidate or one of its ancestors.
func hasAncestorIn(set map[string]bool, candidate string) bool {
	for !set[candidate] && candidate != path.Dir(candidate) {
		candidate = path.Dir(candidate)
	}
	return set[candidate]
}
