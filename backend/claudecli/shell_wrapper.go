package claudecli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"sidenote/backend/agent"
	"sidenote/backend/sandbox"
)

// shellPrefixVariable names a program through which the CLI runs every Bash command, a subagent's and a skill's too.
const shellPrefixVariable = "CLAUDE_CODE_SHELL_PREFIX"

// projectDirectoryVariable is set by the CLI for hooks and MCP servers, and not for commands.
const projectDirectoryVariable = "CLAUDE_PROJECT_DIR"

// wrapperScript is that program. Its argument is a script, of which a model writes only the middle. The user's hooks
// and MCP servers pass through it too, and are told from commands by two things that a model cannot change.
//
// A command's script ends by writing its working directory to a file outside the sandbox, so that becomes a descriptor.
// The file "authorized" exists only while the host allows a command, and says how to run it.
const wrapperScript = `#!/bin/sh
unset ` + shellPrefixVariable + `
script=$1
suffix=' && pwd -P >| '
case $script in
*"$suffix"*)
	cwd_file=${script##*"$suffix"}
	cwd_file=${cwd_file#\'}
	cwd_file=${cwd_file%\'}
	case $cwd_file in
	*\'*) cwd_file=/dev/null ;;
	/*/claude-*-cwd) ;;
	*) cwd_file=/dev/null ;;
	esac
	exec 7>|"$cwd_file"
	script="${script%"$suffix"*} && { pwd -P >&7 || :; } 2>/dev/null"
	;;
*) [ -z "$` + projectDirectoryVariable + `" ] || exec /bin/sh -c "$script" ;;
esac
set -- "$SHELL" -c "$script"
. "${0%/*}/authorized"
exit 126
`

const unconfinedScript = `exec "$@"` + "\n"

const sandboxPrompt = "\n\nBash runs in a sandbox. It can use the installed programs, and write only the vault's " +
	"visible files and $TMPDIR. It has no network and no home folder, and its background processes end with it. " +
	"Hidden and private paths look empty or are denied, and their parent folders cannot be renamed. " +
	"New dot-files, CLAUDE.md and AGENTS.md are removed afterwards. Files over 16 MiB may be refused. " +
	"If a command needs more, call it with dangerouslyDisableSandbox and say why; the user is then asked."

// shellWrapper decides how the CLI's commands run. Nothing identifies a command to the wrapper script, so all that
// run at one time are sandboxed, or none is: a command cannot pass for another. It is safe for concurrent use.
type shellWrapper struct {
	path       string
	isVerified atomic.Bool // the CLI is known to use it

	mu           sync.Mutex
	sandbox      *sandbox.Sandbox
	runningCalls map[string]bool // by call ID
	isSandboxed  bool            // of runningCalls
}

// newShellWrapper writes the wrapper into directory, for the CLI of in.
func (in Installation) newShellWrapper(directory string) (*shellWrapper, error) {
	w := &shellWrapper{path: filepath.Join(directory, "shell"), runningCalls: map[string]bool{}}
	var err error
	w.sandbox, err = sandbox.New(in.Env, directory)
	if err != nil {
		return nil, err
	}
	// A child that is forked while the file is open for writing would make it fail with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(w.path, []byte(wrapperScript), 0o700); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(w.path); err != nil {
		return nil, fmt.Errorf("no program can run in %s; set TMPDIR to another folder", os.TempDir())
	}
	return w, nil
}

func (w *shellWrapper) getAuthorizationPath() string {
	return filepath.Join(filepath.Dir(w.path), "authorized")
}

// beginCommand lets commands run until endCommand(callID): in the sandbox of spec, or unconfined if that is nil.
func (w *shellWrapper) beginCommand(callID string, spec *sandbox.Spec) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.runningCalls) > 0 && w.isSandboxed != (spec != nil) {
		return agent.ErrSandboxConflict
	}
	script := unconfinedScript
	if spec != nil {
		script, err = w.sandbox.BuildScript(*spec)
		if err != nil {
			return err
		}
	}
	path := w.getAuthorizationPath()
	if err := os.WriteFile(path+".new", []byte(script), 0o600); err != nil {
		return err
	}
	if err := os.Rename(path+".new", path); err != nil {
		return err
	}
	w.isSandboxed = spec != nil
	w.runningCalls[callID] = true
	return nil
}

// endCommand accepts the ID of any call, and a nil w.
func (w *shellWrapper) endCommand(callID string) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.runningCalls[callID] {
		return
	}
	delete(w.runningCalls, callID)
	if len(w.runningCalls) > 0 {
		return
	}
	if err := os.Remove(w.getAuthorizationPath()); err != nil {
		slog.Warn("remove a command's authorization", "err", err) // the next command replaces it
	}
}

// checkSandbox returns nil if a call of the shell tool toolName can be confined.
func (s *Session) checkSandbox(ctx context.Context, toolName string) error {
	switch {
	case s.wrapperErr != nil:
		return s.wrapperErr
	case toolName != "Bash":
		return fmt.Errorf("it confines only Bash, and not %s", toolName)
	case s.wrapper == nil: // the user has switched it off, which the policy tells from a system that has none
		return sandbox.Check(ctx, s.install.Env)
	case s.wrapper.isVerified.Load():
		return nil
	}
	if err := sandbox.Check(ctx, s.install.Env); err != nil {
		return err
	}
	var result settingsResult
	if err := s.roundTrip(ctx, hostRequest{Subtype: "get_settings"}, &result); err != nil {
		return err
	}
	if result.Effective.Env[shellPrefixVariable] != s.wrapper.path {
		return errors.New("the organisation's Claude Code settings replace " + shellPrefixVariable)
	}
	s.wrapper.isVerified.Store(true)
	return nil
}

// describeSandbox sets the fields of call that say whether it can be confined.
func (s *Session) describeSandbox(ctx context.Context, call *agent.ToolCall) {
	err := s.checkSandbox(ctx, call.Name)
	call.CanSandbox = err == nil
	if errors.Is(err, errors.ErrUnsupported) {
		call.NoSandboxReason = "This system has no sandbox."
	} else if err != nil {
		call.NoSandboxReason = fmt.Sprintf("There is no sandbox: %v.", err)
	}
}

// beginCommand enforces config on the allowed call, or returns an error, after which the call must not run.
func (s *Session) beginCommand(call agent.ToolCall, config *agent.SandboxConfig) error {
	switch {
	case config != nil && (!call.CanSandbox || s.wrapper == nil):
		return errors.New("this session cannot run the command in the sandbox")
	case s.wrapper == nil || call.Name != "Bash":
		return nil
	case config == nil:
		return s.wrapper.beginCommand(call.ID, nil)
	}
	return s.wrapper.beginCommand(call.ID, &sandbox.Spec{
		Root: s.spec.directory, ReadableDirectories: config.ReadableDirectories, ReadOnlyPaths: config.ReadOnlyPaths,
		MaskedPaths: config.MaskedPaths, MaxFileSize: config.MaxFileSize,
	})
}
