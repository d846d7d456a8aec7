// Package sandbox confines a command to one writable directory, a scratch directory and the installed programs, with
// no network. It uses bubblewrap on Linux and sandbox-exec on macOS.
//
// Both enforce one sorted list of rules, in which a deeper path overrides its ancestors. A rule protects only a path
// that exists when the command starts.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sidenote/backend/process"
)

// BinVariable is the environment variable that names bubblewrap. When it is set, no other path is searched.
const BinVariable = "SIDENOTE_BWRAP_BIN"

const seatbeltPath = "/usr/bin/sandbox-exec"

// bubblewrapPaths replaces a search of PATH, which may name a directory that a confined command can write.
var bubblewrapPaths = []string{
	"/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap", "/run/current-system/sw/bin/bwrap",
}

// Spec says what a command may access. Every path is absolute, and has no symbolic link before its last component.
type Spec struct {
	Root                string   // the writable directory
	ReadableDirectories []string // also readable, even below one of MaskedPaths
	MaskedPaths         []string // neither readable nor writable
	ReadOnlyPaths       []string // in Root
	MaxFileSize         int64    // in bytes, of any file that the command writes; 0 for no limit
}

// Sandbox confines the commands of one session, which share a scratch directory. It is not safe for concurrent use.
type Sandbox struct {
	program   string
	env       process.Env
	directory string
	programs  programCache
}

// FindProgram returns the path of the system's sandbox program, or an error that gives the remedy. It runs nothing.
func FindProgram(env process.Env) (string, error) {
	switch runtime.GOOS {
	case "linux":
		candidates := bubblewrapPaths
		if path := env.Get(BinVariable); path != "" {
			candidates = []string{path}
		}
		for _, path := range candidates {
			if _, err := exec.LookPath(path); err == nil && filepath.IsAbs(path) {
				return path, nil
			}
		}
		return "", fmt.Errorf("bubblewrap is not at %s; install the package bubblewrap, or give its full path in %s",
			candidates[0], BinVariable)
	case "darwin":
		_, err := exec.LookPath(seatbeltPath)
		return seatbeltPath, err
	default:
		return "", errors.ErrUnsupported
	}
}

// New returns a sandbox for commands that would otherwise run in env. It creates its files in directory, which no
// command can read, and which the caller removes with RemoveDirectory.
func New(env process.Env, directory string) (*Sandbox, error) {
	program, err := FindProgram(env)
	if err != nil {
		return nil, err
	}
	directory, err = filepath.EvalSymlinks(directory)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{program: program, env: env, directory: directory}
	if err := os.Mkdir(s.getScratchPath(), 0o700); err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" {
		err = writeSeccompFilter(s.getFilterPath())
	}
	return s, err
}

func (s *Sandbox) getScratchPath() string { return filepath.Join(s.directory, "scratch") }

func (s *Sandbox) getFilterPath() string { return filepath.Join(s.directory, "seccomp") }

// BuildScript returns POSIX shell code that replaces its shell with the command "$@", confined as spec says.
// The command inherits the working directory and the file descriptors 0 to 8.
func (s *Sandbox) BuildScript(spec Spec) (string, error) {
	if isWithin(s.directory, spec.Root) || isWithin(s.program, spec.Root) {
		return "", fmt.Errorf("the sandbox's own files are inside %s; set TMPDIR to a folder outside it", spec.Root)
	}
	rules, err := s.buildRules(spec)
	if err != nil {
		return "", err
	}
	script := "ulimit -c 0 || exit\n" // a core dump would be written to the working directory
	if spec.MaxFileSize > 0 {
		script += fmt.Sprintf("ulimit -f %d || exit\n", spec.MaxFileSize/getUlimitBlockSize(runtime.GOOS))
	}
	if runtime.GOOS == "darwin" {
		profile := formatSeatbeltProfile(rules, spec.Root, s.getScratchPath())
		args := append([]string{s.program, "-p", profile, "/usr/bin/env", "-i"}, s.buildEnv(s.getScratchPath())...)
		return script + "exec " + quoteWords(args...) + ` "$@"` + "\n", nil
	}
	args, err := s.buildBubblewrapArguments(rules, spec.Root)
	return fmt.Sprintf("%sexec %s \"$@\" %s<%s\n",
		script, quoteWords(args...), seccompDescriptor, quoteWords(s.getFilterPath())), err
}

// getUlimitBlockSize returns the unit of `ulimit -f` in /bin/sh, which on macOS is a bash that ignores POSIX's 512.
func getUlimitBlockSize(goos string) int64 {
	if goos == "darwin" {
		return 1024
	}
	return 512
}

// inheritedVariables select the locale and the installed programs. Any other variable may hold a key.
var inheritedVariables = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TZ", "LANG", "LANGUAGE", "LC_*", "LOCALE_ARCHIVE",
	"GOROOT", "JAVA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "RBENV_ROOT", "RBENV_VERSION",
	"RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "VOLTA_HOME", "ASDF_DATA_DIR", "DEVELOPER_DIR", process.TreeTagPrefix + "*",
}

// buildEnv returns a command's environment. scratchPath is the scratch directory as the command sees it.
func (s *Sandbox) buildEnv(scratchPath string) process.Env {
	excluded := s.env.Without(inheritedVariables...)
	env := slices.DeleteFunc(slices.Clone(s.env), func(entry string) bool { return slices.Contains(excluded, entry) })
	return append(env, "TMPDIR="+scratchPath, "TMPPREFIX="+scratchPath+"/zsh", "XDG_CACHE_HOME="+scratchPath+"/.cache")
}

// SetEnv replaces the environment that was given to New.
func (s *Sandbox) SetEnv(env process.Env) { s.env = env }

// quoteWords returns words as one line of POSIX shell code, in which every character is literal.
func quoteWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// RemoveDirectory is os.RemoveAll for a tree in which a command may have left read-only directories.
func RemoveDirectory(directory string) error {
	if err := os.RemoveAll(directory); err == nil {
		return nil
	}
	// RemoveAll reports whatever these calls could not repair.
	_ = filepath.WalkDir(directory, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(directory)
}
