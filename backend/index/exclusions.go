package index

import (
	"fmt"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/pattern"
)

// Exclusions are the files that the user keeps out of search: Obsidian's "Excluded files". The zero value has none.
type Exclusions struct {
	prefixes []string // in the form of note.NormalizeName
	patterns []*pattern.Pattern
}

// ParseExclusions parses filters, each the start of a path or a /regular expression/, in any case.
// With an error it still returns the valid ones. The error quotes no filter, which may name a private path.
func ParseExclusions(filters []string) (e Exclusions, err error) {
	for i, filter := range filters {
		filter = strings.TrimSpace(filter)
		isPattern := len(filter) > 2 && filter[0] == '/' && filter[len(filter)-1] == '/'
		if !isPattern {
			if filter != "" {
				e.prefixes = append(e.prefixes, note.NormalizeName(filter))
			}
			continue
		}
		compiled, compileErr := pattern.Compile(filter[1:len(filter)-1], "i")
		if compileErr != nil {
			err = fmt.Errorf("filter %d is not a valid regular expression", i+1)
			continue
		}
		e.patterns = append(e.patterns, compiled)
	}
	return e, err
}

// IsEmpty reports whether e has no filter.
func (e Exclusions) IsEmpty() bool { return len(e.prefixes)+len(e.patterns) == 0 }

// Contains reports whether the file at path is excluded. It is safe for concurrent use.
func (e Exclusions) Contains(path string) bool {
	return !e.IsEmpty() && e.matchPath(path, note.NormalizeName(path))
}

func (e Exclusions) containsFile(f *File) bool { return e.matchPath(f.Path, f.key) }

func (e Exclusions) matchPath(path, key string) bool {
	for _, prefix := range e.prefixes {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	for _, p := range e.patterns {
		if isMatch, _ := p.Match(path); isMatch { // a pattern that times out excludes nothing
			return true
		}
	}
	return false
}
