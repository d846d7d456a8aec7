package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	interactiveShellTimeout = 10 * time.Second // version managers and themes take seconds on a cold start
	loginShellTimeout       = 3 * time.Second
)

// shellVariables describe the probed shell's own process, not the user's configuration.
var shellVariables = []string{
	"_", "PWD", "OLDPWD", "SHLVL", "TERM", "COLUMNS", "LINES", "GPG_TTY", TreeTagPrefix + "*",
}

var (
	loginProbes singleflight.Group
	loginCache  sync.Map // from the joined base environment to the result of MergeLoginEnv
)

// MergeLoginEnv returns env with the variables that the user's shell exports, which a program started from the Dock
// or a launcher lacks. A value in env wins, except that the shell's PATH goes first. A success is cached for env.
//
// If the interactive shell gives no answer, and its startup files assign a variable that is missing from the result
// and whose name matches required, the partial result is returned with an error.
func MergeLoginEnv(ctx context.Context, env Env, required *regexp.Regexp) (Env, error) {
	key := strings.Join(env, "\x00")
	if cached, found := loginCache.Load(key); found {
		return cached.(Env), nil
	}
	results := loginProbes.DoChan(key, func() (any, error) {
		login, complete := readLoginEnv(context.WithoutCancel(ctx), env)
		merged := slices.Clip(mergeEnv(env, login))
		if !complete {
			if err := checkStartupFiles(merged, required); err != nil {
				return merged, err
			}
		}
		loginCache.Store(key, merged)
		return merged, nil
	})
	select {
	case result := <-results:
		return result.Val.(Env), result.Err
	case <-ctx.Done():
		return env, ctx.Err()
	}
}

// ReadLoginPath returns the PATH that the user's shell exports, uncached. It returns "" on failure or timeout.
func ReadLoginPath(ctx context.Context, env Env) string {
	login, _ := readLoginEnv(ctx, env)
	return login.Get("PATH")
}

// PrependPath returns a copy of e whose PATH starts with directories, a list in the format of PATH.
func (e Env) PrependPath(directories string) Env {
	if directories == "" {
		return e
	}
	return append(e.Without("PATH"), "PATH="+directories+string(os.PathListSeparator)+e.Get("PATH"))
}

func mergeEnv(env, login Env) Env {
	excluded := slices.Clone(shellVariables)
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		excluded = append(excluded, name)
	}
	return slices.Concat(login.Without(excluded...), env).PrependPath(login.Get("PATH"))
}

// readLoginEnv runs the shell that env names. complete is false if the interactive shell gave no answer.
func readLoginEnv(ctx context.Context, env Env) (login Env, complete bool) {
	shell := env.Get("SHELL")
	if shell == "" || runtime.GOOS == "windows" {
		return nil, true
	}
	if name := filepath.Base(shell); name == "csh" || name == "tcsh" { // they take -l only alone
		login = probeShell(ctx, env, interactiveShellTimeout, "-i")
		return login, login != nil
	}
	login = probeShell(ctx, env, interactiveShellTimeout, "-i", "-l")
	if login == nil {
		// This skips the files that may hang, or exec another shell.
		return probeShell(ctx, env, loginShellTimeout, "-l"), false
	}
	if filepath.Base(shell) == "bash" && runtime.GOOS == "linux" {
		// A login bash does not read .bashrc, which is the file that a Linux terminal reads.
		if terminal := probeShell(ctx, login, interactiveShellTimeout, "-i"); terminal != nil {
			return terminal, true
		}
		return login, false
	}
	return login, true
}

// probeShell returns the environment of the shell started with flags, or nil if it reports none within timeout.
func probeShell(ctx context.Context, env Env, timeout time.Duration, flags ...string) Env {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	const marker = "sidenote-environment" // startup and logout files may print
	// Every shell can start sh, but Nushell's own echo prints nothing here.
	script := "/bin/sh -c 'echo " + marker + "; /usr/bin/env -0; echo " + marker + "'"
	cmd := exec.Command(env.Get("SHELL"), append(flags, "-c", script)...)
	cmd.Env = env
	cmd.Dir = env.Get("HOME")
	output, _, _ := RunForOutput(ctx, cmd) // a failure leaves no markers
	_, rest, _ := strings.Cut(string(output), marker+"\n")
	entries, _, found := strings.Cut(rest, "\x00"+marker+"\n")
	if !found {
		return nil
	}
	return strings.Split(entries, "\x00")
}

// exportStatement matches a line that exports a variable in sh, fish, csh or Nushell, and captures its name.
var exportStatement = regexp.MustCompile(`(?m)^[ \t]*(?:export +|set +-\w*x\w* +|setenv +|\$env\.)(\w+)`)

var startupFiles = map[string][]string{
	"bash": {".bashrc", ".bash_profile", ".profile"},
	"zsh":  {".zshrc", ".zprofile", ".zshenv"},
	"fish": {".config/fish/config.fish"},
	"nu":   {".config/nushell/config.nu", ".config/nushell/env.nu"},
	"csh":  {".cshrc"},
	"tcsh": {".tcshrc", ".cshrc"},
}

// checkStartupFiles fails if a startup file of the shell exports a variable that matches required and is not in env.
func checkStartupFiles(env Env, required *regexp.Regexp) error {
	for _, name := range startupFiles[filepath.Base(env.Get("SHELL"))] {
		path := filepath.Join(env.Get("HOME"), name)
		text, _ := os.ReadFile(path) // the shell cannot read it either
		for _, match := range exportStatement.FindAllStringSubmatch(string(text), -1) {
			if required.MatchString(match[1]) && env.Get(match[1]) == "" {
				return fmt.Errorf("%s sets %s, but %s exited or exceeded %s before it reported its environment; "+
					"repair that file, or start Sidenote from a terminal",
					path, match[1], env.Get("SHELL"), interactiveShellTimeout)
			}
		}
	}
	return nil
}
