package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"sidenote/backend/process"
)

// SelfTestTimeout bounds one run of the self-test.
const SelfTestTimeout = 20 * time.Second

// selfTestScript prints "confined" if the rules of runSelfTest hold, and otherwise the first check that failed.
const selfTestScript = `exec 2>&1
for allowed in 'read -r line <public' 'echo >created' 'echo >"$TMPDIR/created"' '[ -z "$SELF_TEST_KEY" ]'; do
	(eval "$allowed") || { echo "failed: $allowed"; exit; }
done
for denied in 'read -r line <parent/private/file' 'read -r line <.hidden' 'read -r line <../outside' \
	'echo >>read-only' 'echo >../created' '/bin/mv parent moved' '/bin/ln .hidden link'; do
	(eval "$denied") 2>/dev/null && { echo "not denied: $denied"; exit; }
done
echo confined`

// passedPrograms holds the path of each sandbox program that has passed the self-test.
var passedPrograms sync.Map

// Check returns nil if commands can be confined in env, and otherwise an error that gives the remedy. The self-test
// runs until it has passed once, so a repair needs no restart. The error is errors.ErrUnsupported on Windows.
func Check(ctx context.Context, env process.Env) error {
	program, err := FindProgram(env)
	if err != nil {
		return err
	}
	if _, hasPassed := passedPrograms.Load(program); hasPassed {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, SelfTestTimeout)
	defer cancel()
	if err := runSelfTest(ctx, env); err != nil {
		return fmt.Errorf("the self-test of %s failed (%w); %s", program, err, suggestRemedy(runtime.GOOS, readSysctl))
	}
	passedPrograms.Store(program, true)
	return nil
}

func runSelfTest(ctx context.Context, env process.Env) error {
	directory, err := os.MkdirTemp("", "sidenote-")
	if err != nil {
		return err
	}
	defer func() {
		if err := RemoveDirectory(directory); err != nil {
			slog.Warn("remove the self-test's directory", "err", err)
		}
	}()
	// The programs on PATH are not under test, and finding them takes time.
	env = append(env.Without("PATH"), "SELF_TEST_KEY=key")
	s, err := New(env, directory)
	if err != nil {
		return err
	}
	spec, err := createSelfTestFiles(s.directory)
	if err != nil {
		return err
	}
	script, err := s.BuildScript(spec)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := exec.Command("/bin/sh", "-c", script, "sh", "/bin/sh", "-c", selfTestScript)
	cmd.Dir = spec.Root
	cmd.Env = env
	cmd.Stderr = &stderr
	stdout, exitCode, err := process.RunForOutput(ctx, cmd)
	if err == nil && string(stdout) != "confined\n" {
		err = fmt.Errorf("exit code %d: %.300s", exitCode, strings.TrimSpace(stderr.String()+string(stdout)))
	}
	return err
}

func createSelfTestFiles(directory string) (Spec, error) {
	root := filepath.Join(directory, "root")
	err := os.MkdirAll(filepath.Join(root, "parent", "private"), 0o700)
	for _, name := range []string{"public", "read-only", ".hidden", "parent/private/file", "../outside"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(root, name), []byte("text\n"), 0o600))
	}
	return Spec{
		Root:          root,
		MaskedPaths:   []string{filepath.Join(root, ".hidden"), filepath.Join(root, "parent", "private")},
		ReadOnlyPaths: []string{filepath.Join(root, "read-only")},
	}, err
}

// suggestRemedy says how to repair a sandbox whose self-test failed.
func suggestRemedy(goos string, readSysctl func(name string) string) string {
	switch {
	case goos == "darwin":
		return "start Sidenote outside any other sandbox"
	case readSysctl("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces, so install Sidenote's .deb, or its AppArmor profile as " +
			"docs/install.md describes, and start Sidenote again"
	case readSysctl("kernel/unprivileged_userns_clone") == "0":
		return "run `sudo sysctl kernel.unprivileged_userns_clone=1`"
	case readSysctl("user/max_user_namespaces") == "0":
		return "run `sudo sysctl user.max_user_namespaces=15000`"
	default:
		return "it needs bubblewrap 0.5 or later, and user namespaces, which a container may forbid"
	}
}

func readSysctl(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + name) // most kernels lack some of these settings
	return strings.TrimSpace(string(value))
}
