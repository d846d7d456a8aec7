package conversation

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/note"
	"sidenote/backend/permission"
	"sidenote/backend/vault"
)

var windowsRootPattern = regexp.MustCompile(`^([A-Za-z]:|\\)`)

// resolveOperands resolves the paths that a read, a search or an edit names. Other calls have none.
func resolveOperands(v *vault.Vault, call agent.ToolCall) []permission.Path {
	var names []string
	switch call.Kind {
	case agent.KindRead, agent.KindSearch:
		names = call.Paths
		if len(names) == 0 {
			names = []string{"."}
		}
	case agent.KindEdit:
		for _, edit := range call.Edits {
			names = append(names, edit.Path)
		}
	default:
	}
	var files []permission.Path
	for _, name := range names {
		files = append(files, resolvePath(v, call.Directory, name))
	}
	return files
}

// resolvePath resolves name against directory, which is the vault's root if empty.
func resolvePath(v *vault.Vault, directory, name string) permission.Path {
	if !filepath.IsAbs(name) {
		if hasOwnRoot(name) {
			return permission.Path{Location: permission.Outside, Resolved: name}
		}
		name = filepath.Join(cmp.Or(directory, v.Root()), name)
	}
	file := permission.Path{Location: permission.Outside, Resolved: filepath.Clean(name)}
	if !strings.EqualFold(filepath.VolumeName(file.Resolved), filepath.VolumeName(v.Root())) {
		return file // even a stat of \\host\share would send the user's credentials to that host
	}
	file.Requested = file.Resolved
	if target, err := filepath.EvalSymlinks(file.Requested); err == nil {
		file.Resolved = target
	}
	relativePath, err := v.Locate(file.Requested)
	switch {
	case errors.Is(err, vault.ErrHidden):
		file.Location = permission.Hidden
		file.Relative = relativePath
	case err == nil:
		file.Location = permission.InVault
		file.Relative = relativePath
		file.IsNote = note.IsNote(relativePath)
	}
	return file
}

// hasOwnRoot reports whether an agent may resolve name, which is not absolute, against something other than its
// working directory: ~/a, and on Windows /a, \a and C:a.
func hasOwnRoot(name string) bool {
	return strings.IndexAny(name, "/~") == 0 || runtime.GOOS == "windows" && windowsRootPattern.MatchString(name)
}

// getDisplayPath returns the path of file from the vault's root or, outside the vault, its absolute path.
func getDisplayPath(file permission.Path) string { return cmp.Or(file.Relative, file.Resolved) }
