package vault

import "strings"

// QualifyNames returns, for each of paths whose name another file shares, that name with its directory.
// It is for the user, and ignores the filter.
func (s Snapshot) QualifyNames(paths []string) map[string]string {
	names := map[string]string{}
	for _, rel := range paths {
		// A bare name that is not a path from the root is a link, which may since have come to mean another note.
		isPath := strings.Contains(rel, "/") || s.index.GetFile(rel) != nil
		if name := s.index.QualifyName(rel); name != "" && isPath {
			names[rel] = name
		}
	}
	return names
}
