package access

import (
	"math/bits"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"sidenote/backend/note"
)

const (
	anyDepth = "**"
	// maxSegments fits a pattern's states into a uint64. A longer pattern is truncated, and so matches more.
	maxSegments = 62
	wildcards   = `*?[\`
)

// anchors are the directories at which a pattern can start.
type anchors struct{ vault, home, settings string }

// A pattern is a glob over the segments of an absolute path. It is matched as a nondeterministic automaton,
// in time linear in the path: bit i of a state set means that the first i segments have matched.
type pattern struct {
	rule        string
	segments    []string
	keys        []string // note.NormalizeName of each segment
	vaultStates uint64   // the states after the vault's root; 0 if nothing in the vault can match
	relative    bool     // a negation can override it
	negated     bool
}

// compilePatterns returns the pattern for a rule's specifier and, if its literal prefix
// passes through a symbolic link, a second one for the link's target.
func compilePatterns(rule, specifier string, roots anchors) []pattern {
	specifier, negated := strings.CutPrefix(specifier, "!")
	base, glob, relative := splitAnchor(specifier, roots)
	glob = strings.TrimSuffix(strings.TrimRight(glob, "/"), "/"+anyDepth)
	segments := splitSegments(path.Clean(glob))
	for len(segments) > 0 && segments[0] == ".." {
		base = filepath.Dir(base)
		segments = segments[1:]
	}
	compile := func(directory string, segments []string) pattern {
		p := pattern{rule: rule, relative: relative, negated: negated}
		p.setSegments(slices.Concat(splitSegments(escapeGlob(toRulePath(directory))), segments), roots.vault)
		return p
	}

	patterns := []pattern{compile(base, segments)}
	if relative && len(segments) == 1 {
		patterns[0] = compile(base, []string{anyDepth, segments[0]})
	}
	if target, rest := resolveLiteralPrefix(base, segments); target != "" {
		patterns = append(patterns, compile(target, rest))
	}
	return patterns
}

var drivePrefix = regexp.MustCompile(`^([A-Za-z]):?(?:/|$)`)

// splitAnchor returns the directory at which specifier starts, and the glob that follows.
func splitAnchor(specifier string, roots anchors) (base, glob string, relative bool) {
	switch {
	case strings.HasPrefix(specifier, "//"):
		glob = specifier[2:]
		if drive := drivePrefix.FindStringSubmatch(glob); drive != nil && runtime.GOOS == "windows" {
			return drive[1] + `:\`, glob[len(drive[0]):], false
		}
		return "/", glob, false
	case strings.HasPrefix(specifier, "~/"):
		return roots.home, specifier[2:], false
	case strings.HasPrefix(specifier, "/"):
		return roots.settings, specifier[1:], false
	default:
		return roots.vault, strings.TrimPrefix(specifier, "./"), true
	}
}

// resolveLiteralPrefix follows the symbolic links in the longest existing prefix that has no wildcard.
// It returns the resolved prefix and the remaining segments, or "" if the prefix has no link.
func resolveLiteralPrefix(base string, segments []string) (target string, rest []string) {
	count := slices.IndexFunc(segments, func(segment string) bool { return strings.ContainsAny(segment, wildcards) })
	if count < 0 {
		count = len(segments)
	}
	for count = min(count, maxSegments); count >= 0; count-- {
		prefix := filepath.Join(base, filepath.Join(segments[:count]...))
		resolved, err := filepath.EvalSymlinks(prefix)
		if err == nil && resolved != prefix {
			return resolved, segments[count:]
		}
		if err == nil {
			break
		}
	}
	return "", nil
}

// toRulePath spells an absolute path as rules do, less the leading slash: C:\Notes becomes C/Notes.
func toRulePath(absolute string) string {
	volume := filepath.VolumeName(absolute)
	return strings.Trim(filepath.ToSlash(strings.TrimSuffix(volume, ":")+absolute[len(volume):]), "/")
}

var escapeGlob = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `\`, `\\`).Replace

var unquotable = regexp.MustCompile(`[\[\]*?\\[:cntrl:]]|^[!# ]| (/|$)`)

// QuotePattern returns a gitignore pattern for the slash-separated path. Claude Code does not honour escapes reliably,
// so each special character becomes ?, and the pattern may match similar names too.
func QuotePattern(path string) string { return unquotable.ReplaceAllString(path, "?$1") }

// FormatAbsolutePattern returns the specifier of a rule, such as //home/a, that matches the absolute path.
func FormatAbsolutePattern(path string) string { return "//" + QuotePattern(toRulePath(path)) }

func splitSegments(glob string) []string {
	return slices.DeleteFunc(strings.Split(glob, "/"), func(segment string) bool {
		return segment == "" || segment == "."
	})
}

func (p *pattern) setSegments(segments []string, vaultRoot string) {
	p.segments = segments[:min(len(segments), maxSegments)]
	for _, segment := range p.segments {
		p.keys = append(p.keys, strings.ReplaceAll(note.NormalizeName(segment), "[!", "[^"))
	}
	states := p.expandStates(1)
	for _, name := range splitSegments(note.NormalizeName(toRulePath(vaultRoot))) {
		states = p.advanceStates(states, name) | states&p.getFinalState() // a match of an ancestor covers the vault
	}
	p.vaultStates = states
}

func (p *pattern) getFinalState() uint64 { return 1 << len(p.keys) }

// expandStates adds the states that are reached when ** matches no segment. A final ** must match at least one.
func (p *pattern) expandStates(states uint64) uint64 {
	for i := bits.TrailingZeros64(states); i < len(p.keys)-1; i++ {
		if states&(1<<i) != 0 && p.keys[i] == anyDepth {
			states |= 1 << (i + 1)
		}
	}
	return states
}

// advanceStates returns the states after one more segment of a path.
func (p *pattern) advanceStates(states uint64, name string) uint64 {
	var next uint64
	for rest := states &^ p.getFinalState(); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		if p.keys[i] == anyDepth {
			next |= 0b11 << i
		} else if matchSegment(p.keys[i], name) {
			next |= 0b10 << i
		}
	}
	return p.expandStates(next)
}

// matchSegment also accepts glob as a literal name, since people rarely escape the brackets in one.
func matchSegment(glob, name string) bool {
	if glob == name || !strings.ContainsAny(glob, wildcards) {
		return glob == name
	}
	matched, _ := path.Match(glob, name) // a malformed glob matches only literally
	return matched
}

// matchDepths sets bit n if the pattern matches the first n segments of key, which starts at the vault's root
// if inVault, and otherwise at the file system's.
func (p *pattern) matchDepths(key string, inVault bool) uint64 {
	states := p.vaultStates
	if !inVault {
		states = p.expandStates(1)
	}
	var depths uint64
	for depth := 0; states != 0; depth = min(depth+1, 63) {
		if states&p.getFinalState() != 0 {
			depths |= 1 << depth
		}
		if key == "" {
			break
		}
		var name string
		name, key, _ = strings.Cut(key, "/")
		states = p.advanceStates(states, name)
	}
	return depths
}

// listVaultPatterns returns what remains of the pattern after the vault's root.
func (p *pattern) listVaultPatterns() []string {
	if p.vaultStates&p.getFinalState() != 0 {
		return []string{anyDepth}
	}
	var globs []string
	for states := p.vaultStates; states != 0; states &= states - 1 {
		globs = append(globs, strings.Join(p.segments[bits.TrailingZeros64(states):], "/"))
	}
	return globs
}
