package claudecli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// maxShimDepth bounds a chain of shims, the program included. Yarn's shim calls a second one.
const maxShimDepth = 3

// shimInvocation matches the line with which a shim of npm, pnpm or Yarn passes its arguments to a package's program.
var shimInvocation = regexp.MustCompile(`(?m)^@?"(%dp0%\\|%~dp0\\)?([^"%]*node_modules[^"%]*)" +%\*\s*$`)

// voltaProgramPath is the path of Volta's copy of the CLI, relative to the directory of its shims.
const voltaProgramPath = "../tools/image/packages/@anthropic-ai/claude-code/" +
	"node_modules/@anthropic-ai/claude-code/bin/claude.exe"

// resolveShim returns the program that the Windows script at path would start, path itself if it is no script, or ""
// if the program is unknown. The script must not run: cmd.exe parses its arguments again, and starts a command at &.
func resolveShim(path string) string {
	for range maxShimDepth {
		extension := filepath.Ext(path)
		if !slices.Contains([]string{".cmd", ".bat", ".ps1"}, strings.ToLower(extension)) {
			if _, err := os.Stat(path); err != nil {
				return ""
			}
			return path
		}
		// Every package manager writes a .cmd file beside its other scripts.
		script, err := os.ReadFile(strings.TrimSuffix(path, extension) + ".cmd")
		if err != nil {
			return ""
		}
		match := shimInvocation.FindStringSubmatch(string(script))
		switch {
		case strings.Contains(string(script), "volta run %~n0 %*"):
			path = filepath.Join(filepath.Dir(path), voltaProgramPath)
		case match != nil && match[1] != "":
			path = filepath.Join(filepath.Dir(path), strings.ReplaceAll(match[2], `\`, "/"))
		case match != nil && filepath.IsAbs(match[2]): // on another drive
			path = match[2]
		default:
			return ""
		}
	}
	return ""
}
