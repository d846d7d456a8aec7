package claudecli

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"sidenote/backend/events"
	"sidenote/backend/process"
)

// BinVariable is the environment variable that names the CLI. When it is set, no other path is searched.
const BinVariable = "SIDENOTE_CLAUDE_BIN"

const installHint = "Install it with `npm install -g @anthropic-ai/claude-code`, or give its path in Settings or in " +
	BinVariable + "."

// Installation is the path of a CLI, and the environment to run it in.
type Installation struct {
	Path string
	Env  process.Env
}

// Locator holds the inputs of a search for the CLI.
type Locator struct {
	Env            process.Env
	ConfiguredPath string // the path in the user's settings, if any
	FromLauncher   bool   // the process was not started from a shell, so Env may lack what its startup files set
}

// LoadEnvironment returns the environment that decides the provider, proxy, certificates and config directory:
// l.Env, completed from the login shell if l.FromLauncher. With an error, it is what could be read.
func (l Locator) LoadEnvironment(ctx context.Context) (process.Env, error) {
	if !l.FromLauncher {
		return l.Env, nil
	}
	env, err := process.MergeLoginEnv(ctx, l.Env, routingVariable)
	if err != nil && ctx.Err() == nil {
		err = &events.Error{Code: events.SpawnFailed, Message: "Nothing was sent: " + err.Error()}
	}
	return env, err
}

// routingVariable matches the names of the variables that decide where a request goes, or which settings apply to it.
var routingVariable = regexp.MustCompile(
	`^(ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_USE_\w+|CLAUDE_CONFIG_DIR|(?i:(https?|all)_proxy))$`)

// FindCLI locates the CLI. Its error is an *events.Error that lists the searched paths. The result has Env even then.
func (l Locator) FindCLI(ctx context.Context) (Installation, error) {
	env, err := l.LoadEnvironment(ctx)
	if err != nil {
		return Installation{Env: env}, err
	}
	if explicitPath := cmp.Or(env.Get(BinVariable), l.ConfiguredPath); explicitPath != "" {
		return findExecutable(env, []string{explicitPath})
	}
	if install, err := findExecutable(env, listCandidatePaths(env, runtime.GOOS)); err == nil {
		return install, nil
	}
	// An installer may have changed the shell's startup files since env was read.
	env = env.PrependPath(process.ReadLoginPath(ctx, env))
	return findExecutable(env, listCandidatePaths(env, runtime.GOOS))
}

// findExecutable returns the first of candidates that is an executable, or a shim of one.
func findExecutable(env process.Env, candidates []string) (Installation, error) {
	hint := installHint
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		if program := resolveShim(path); program != "" {
			program, err = filepath.Abs(program)
			return Installation{Path: program, Env: env}, err
		}
		hint = fmt.Sprintf("%s is a script, and Sidenote needs claude.exe itself. %s", path, installHint)
	}
	return Installation{Env: env}, &events.Error{
		Code:    events.CLINotFound,
		Message: fmt.Sprintf("Claude Code was not found. %s\nLooked for: %s", hint, strings.Join(candidates, ", ")),
	}
}

// The directories into which installers put the CLI, relative to the home directory and to %LOCALAPPDATA%.
var (
	homeInstallDirectories = []string{
		".local/bin", ".claude/local", ".volta/bin", ".local/share/mise/shims", ".asdf/shims", ".bun/bin",
		".npm-global/bin",
	}
	windowsInstallDirectories = []string{
		"Microsoft/WinGet/Links",
		"Microsoft/WinGet/Packages/Anthropic.ClaudeCode_Microsoft.Winget.Source_8wekyb3d8bbwe",
		"pnpm", "pnpm/bin", "Yarn/bin", "Volta/bin",
	}
)

// listCandidatePaths returns the paths at which the CLI may be: on the PATH, then in its installers' directories.
func listCandidatePaths(env process.Env, goos string) []string {
	home := getHomeDirectory(env, goos)
	directories := filepath.SplitList(env.Get("PATH"))
	for _, directory := range homeInstallDirectories {
		directories = append(directories, filepath.Join(home, directory))
	}
	// A home directory that is no valid pattern adds no candidates.
	nvmDirectories, _ := filepath.Glob(filepath.Join(home, ".nvm/versions/node/*/bin"))
	slices.SortFunc(nvmDirectories, func(a, b string) int {
		return compareVersions(filepath.Base(filepath.Dir(b)), filepath.Base(filepath.Dir(a)))
	})
	directories = append(directories, nvmDirectories...)
	switch goos {
	case "windows": // the process's PATH predates an installation that the user has just run
		directories = append(directories, filepath.Join(env.Get("APPDATA"), "npm"))
		for _, directory := range windowsInstallDirectories {
			directories = append(directories, filepath.Join(env.Get("LOCALAPPDATA"), directory))
		}
	case "darwin":
		directories = append(directories, "/opt/homebrew/bin", "/usr/local/bin")
	default:
		directories = append(directories, "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin")
	}
	var paths []string
	for _, directory := range directories {
		path := filepath.Join(directory, "claude")
		// A relative directory could be the vault, whose programs must never run.
		if filepath.IsAbs(directory) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func getHomeDirectory(env process.Env, goos string) string {
	if goos == "windows" { // Git Bash sets a HOME that the CLI ignores
		return env.Get("USERPROFILE")
	}
	return env.Get("HOME")
}

// getConfigDirectory returns the directory of the user's own settings, skills and plans.
func (in Installation) getConfigDirectory() string {
	return cmp.Or(in.Env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(getHomeDirectory(in.Env, runtime.GOOS), ".claude"))
}
