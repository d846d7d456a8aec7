package claudecli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sidenote/backend/access"
)

// definitionPatterns match, in a configuration directory, the files whose text the CLI gives the model whatever
// its deny rules say.
var definitionPatterns = []string{
	"skills/*/SKILL.md", "output-styles/*.md", "commands/*.md", "commands/*/*.md", "commands/*/*/*.md",
	"agents/*.md", "agents/*/*.md", "agents/*/*/*.md",
}

// checkDefinitions returns an error if a skill, a command or a subagent that the CLI would load links to a private
// file. The CLI cannot be told to skip one.
func (in Installation) checkDefinitions(filter *access.Filter, config agentConfig) error {
	if !filter.HasPrivatePaths() {
		return nil
	}
	for _, directory := range in.listConfigDirectories(config) {
		for _, pattern := range definitionPatterns {
			matches, _ := fs.Glob(os.DirFS(directory), pattern) // the patterns are well formed
			for _, match := range matches {
				path := filepath.Join(directory, match)
				resolved, err := filepath.EvalSymlinks(path)
				if err == nil && errors.Is(filter.CheckAbsolute(access.Read, resolved), access.ErrPrivate) {
					return fmt.Errorf("the agent was not started, since Claude Code would send %s, which leads to "+
						"a private file; remove that link, or stop hiding the file", path)
				}
			}
		}
	}
	return nil
}

func (in Installation) listConfigDirectories(config agentConfig) []string {
	directories := []string{in.getConfigDirectory()}
	if config.isTrusted {
		directories = append(directories, filepath.Join(config.vaultRoot, ".claude"))
	}
	return directories
}
