package claudecli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sidenote/backend/access"
)

// findPrivateImports returns the paths by which the CLI would load a private file as instructions, through
// a symbolic link: its deny rules match an import only as it is written. It starts from the user's instructions,
// those of vaultRoot and its ancestors, and those of directories.
func (in Installation) findPrivateImports(filter *access.Filter, vaultRoot string, directories []string) []string {
	configDirectory := in.getConfigDirectory()
	paths := append(listRuleFiles(configDirectory), filepath.Join(configDirectory, "CLAUDE.md"))
	for _, directory := range directories {
		paths = append(paths, listInstructionFiles(directory)...)
	}
	for directory := vaultRoot; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		paths = append(paths, listInstructionFiles(directory)...)
	}
	var privatePaths []string
	isVisited := map[string]bool{}
	for depth := 0; depth <= maxImportDepth; depth++ {
		var imports []string
		for _, path := range paths {
			resolved, err := filepath.EvalSymlinks(path)
			if err != nil || isVisited[path] {
				continue
			}
			isVisited[path] = true
			if errors.Is(filter.CheckAbsolute(access.Read, resolved), access.ErrPrivate) {
				privatePaths = append(privatePaths, path)
			} else {
				imports = append(imports, in.listImportPaths(path, resolved, vaultRoot)...)
			}
		}
		paths = imports
	}
	slices.Sort(privatePaths)
	return privatePaths
}

// listImportPaths returns each absolute path that an import in the file at path, which leads to resolved, can mean.
func (in Installation) listImportPaths(path, resolved, vaultRoot string) (paths []string) {
	text, _ := readSettingsFile(resolved) // the CLI imports nothing from an unreadable file
	for _, name := range findImports(text) {
		if rest, found := strings.CutPrefix(name, "~/"); found {
			name = filepath.Join(getHomeDirectory(in.Env, runtime.GOOS), rest)
		}
		switch {
		case !filepath.IsAbs(name):
			paths = append(paths, filepath.Join(filepath.Dir(path), name), filepath.Join(filepath.Dir(resolved), name))
		case strings.EqualFold(filepath.VolumeName(name), filepath.VolumeName(vaultRoot)): // never stat \\host\share
			paths = append(paths, filepath.Clean(name))
		}
	}
	return paths
}

// listInstructionFiles returns the files that the CLI loads as the instructions of directory.
func listInstructionFiles(directory string) []string {
	paths := listRuleFiles(filepath.Join(directory, ".claude"))
	for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md"} {
		path := filepath.Join(directory, name)
		if _, err := os.Lstat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func listRuleFiles(configDirectory string) (paths []string) {
	root := filepath.Join(configDirectory, "rules")
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error { // never fails
		if err == nil && !entry.IsDir() {
			paths = append(paths, filepath.Join(root, name))
		}
		return nil
	})
	return paths
}
