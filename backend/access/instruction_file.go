package access

import (
	"path"
	"slices"
	"strings"
)

var instructionFileNames = []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"}

// IsInstructionFile reports whether an agent loads the file at relativePath as its instructions.
func IsInstructionFile(relativePath string) bool {
	// Windows ignores a stream's name, and a final dot or space.
	name, _, _ := strings.Cut(path.Base(relativePath), ":")
	name = strings.TrimRight(name, ". ")
	return slices.ContainsFunc(instructionFileNames, func(candidate string) bool {
		return strings.EqualFold(candidate, name)
	})
}
