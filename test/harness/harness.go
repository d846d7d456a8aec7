// Package harness sets up the real components that tests run against: the pinned CLI, the Sidenote binary, and a home
// directory that is isolated from the user's.
package harness

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// RepoPath joins elem to the root of the checkout.
func RepoPath(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", filepath.Join(elem...))
}

// ClaudePath returns the path of the pinned CLI, or the value of SIDENOTE_TEST_CLAUDE if it is set.
func ClaudePath() string {
	return cmp.Or(os.Getenv("SIDENOTE_TEST_CLAUDE"),
		RepoPath("build", "pinned", "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe"))
}

var buildOnce = sync.OnceValues(func() ([]byte, error) {
	// Packages are tested in parallel. Without the lock each would compile the binary and replace it while it is in
	// use.
	lock := flock.New(getCLIPath() + ".lock")
	if err := errors.Join(os.MkdirAll(RepoPath("build", "bin"), 0o755), lock.Lock()); err != nil {
		return nil, err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-o", getCLIPath(), ".")
	cmd.Dir = RepoPath()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return cmd.CombinedOutput()
})

func getCLIPath() string { return RepoPath("build", "bin", "sidenote-commands.exe") }

// BuildCLI builds the program without its window, once per process, and returns its path.
func BuildCLI(t testing.TB) string {
	t.Helper()
	if out, err := buildOnce(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return getCLIPath()
}

// Home is a temporary home directory, with an environment that inherits no user configuration.
type Home struct {
	Dir string
	Env []string

	userID int // if not 0, commands run as this user; see SwitchUser
}

// NewHome returns a Home that uses the pinned CLI with the Messages API at apiURL. If apiURL is empty, the CLI is
// signed out.
func NewHome(t testing.TB, apiURL string) Home {
	dir := t.TempDir()
	env := []string{
		"PATH=/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=/bin/bash", "HOME=" + dir,
		"SIDENOTE_CLAUDE_BIN=" + ClaudePath(), "SIDENOTE_HOME=" + filepath.Join(dir, "sidenote"),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
	}
	for _, name := range []string{
		"TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR", "XDG_DATA_HOME", "XDG_CACHE_HOME",
	} {
		env = append(env, name+"="+t.TempDir())
	}
	if runtime.GOOS == "windows" {
		env = append(env, "PATH="+os.Getenv("PATH"), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"), "USERPROFILE="+dir,
			"TEMP="+t.TempDir(), "TMP="+t.TempDir())
	}
	if apiURL != "" {
		env = append(env, "ANTHROPIC_BASE_URL="+apiURL, "ANTHROPIC_API_KEY=scripted")
	}
	return Home{Dir: dir, Env: env}
}

// Must fails the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WaitUntil polls condition, and fails the test if it is still false after 30 seconds.
func WaitUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", description)
		}
	}
}

// WithEnv returns a copy of h with additional variables in KEY=value form.
func (h Home) WithEnv(variables ...string) Home {
	h.Env = slices.Concat(h.Env, variables)
	return h
}

// RequireUnix skips a test that needs sh, ps or signals, which Windows lacks.
func RequireUnix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs sh, ps or signals")
	}
}
