package conversation

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/agent"
	"sidenote/backend/settings"
)

// resolveReadableDirectory returns the absolute path of the directory name, with links resolved. It fails if that
// overlaps the vault, the data directory or a private path, or if a rule restricts it.
func (m *Manager) resolveReadableDirectory(ctx context.Context, name string) (string, error) {
	directory, err := resolveDirectory(name)
	if err != nil {
		return "", err
	}
	dataDirectory, err := settings.ResolveDataDir()
	if err != nil {
		return "", err
	}
	for _, protected := range []struct{ path, description string }{
		{m.vault.Root(), "the vault"},
		{dataDirectory, "Sidenote's data folder"},
	} {
		if containsFile(protected.path, directory) {
			return "", fmt.Errorf("%s is in %s; choose a folder outside it", name, protected.description)
		}
		if containsFile(directory, protected.path) {
			return "", fmt.Errorf("%s contains %s; choose a folder that does not", name, protected.description)
		}
	}
	filter, err := m.options.LoadFilter(ctx)
	if err != nil {
		return "", err
	}
	if filter.ContainsPrivatePath(directory) {
		return "", fmt.Errorf("%s contains a private path; choose a folder that does not", name)
	}
	return directory, filter.CheckAbsolute(access.Read, directory)
}

// resolveDirectory returns the real path of the directory name, which may start with ~/.
func resolveDirectory(name string) (string, error) {
	if suffix, isInHome := strings.CutPrefix(filepath.ToSlash(name)+"/", "~/"); isInHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		name = filepath.Join(home, suffix)
	}
	directory, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if !isDirectory(directory) {
		return "", fmt.Errorf("there is no folder %s", directory)
	}
	return filepath.EvalSymlinks(directory)
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// containsFile reports whether directory is file or an ancestor of it. It compares files, not names, which may differ
// in letter case or pass through links.
func containsFile(directory, file string) bool {
	directoryInfo, err := os.Stat(directory)
	if err != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	for previous := ""; file != previous; file, previous = filepath.Dir(file), file {
		if info, err := os.Stat(file); err == nil && os.SameFile(info, directoryInfo) {
			return true
		}
	}
	return false
}

// describeReadableDirectories tells the model which outside directories it may read. It returns "" if there are none.
func (c *Conversation) describeReadableDirectories() string {
	directories := listReadableDirectories(c.listActiveGrants(agent.KindRead))
	if len(directories) == 0 {
		return ""
	}
	return fmt.Sprintf("You may read, but not change, these folders outside the vault: %q\n", directories)
}
