package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

// fixture is a sandbox whose root and home directory have names that need quoting.
type fixture struct {
	t    *testing.T
	home string
	env  process.Env
	spec Spec
	*Sandbox
}

func newFixture(t *testing.T, homeFiles map[string]string) *fixture {
	harness.RequireUnix(t)
	t.Parallel()
	directory, err := filepath.EvalSymlinks(t.TempDir())
	harness.Must(t, err)
	f := &fixture{t: t, home: filepath.Join(directory, "home")}
	f.spec.Root = filepath.Join(f.home, `Jo's "notes" $(x) [1]`)
	harness.WriteFile(t, f.spec.Root, "A.md", "public\n")
	for name, text := range homeFiles {
		f.writeHomeFile(name, strings.ReplaceAll(text, "HOME/", f.home+"/"))
	}
	f.env = process.Env{
		"PATH=/usr/bin:/bin", "HOME=" + f.home, "API_KEY=secret", BinVariable + "=" + os.Getenv(BinVariable),
	}
	return f
}

// writeHomeFile writes an executable file or, if text starts with an arrow, a symbolic link.
func (f *fixture) writeHomeFile(name, text string) {
	path := filepath.Join(f.home, name)
	harness.Must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	if target, isLink := strings.CutPrefix(text, "-> "); isLink {
		harness.Must(f.t, os.Symlink(target, path))
		return
	}
	harness.WriteFile(f.t, f.home, name, text)
	harness.Must(f.t, os.Chmod(path, 0o755))
}

// addRootFiles creates each of names with the text "secret", and returns their paths.
func (f *fixture) addRootFiles(names ...string) (paths []string) {
	for _, name := range names {
		harness.WriteFile(f.t, f.spec.Root, name, "secret\n")
		paths = append(paths, filepath.Join(f.spec.Root, name))
	}
	return paths
}

func (f *fixture) runCommand(command string) (output string, err error) {
	f.t.Helper()
	if f.Sandbox == nil {
		f.Sandbox, err = New(f.env, f.t.TempDir())
		harness.Must(f.t, err)
	}
	script, err := f.BuildScript(f.spec)
	harness.Must(f.t, err)
	cmd := exec.Command("/bin/sh", "-c", script, "sh", "/bin/bash", "-c", command)
	cmd.Dir = f.spec.Root
	cmd.Env = f.env
	data, err := cmd.CombinedOutput()
	return string(data), err
}

func (f *fixture) assertOutput(command, expected string) {
	f.t.Helper()
	if output, err := f.runCommand(command); err != nil || output != expected {
		f.t.Errorf("%s: %v, output %q, expected %q", command, err, output, expected)
	}
}

func (f *fixture) assertDenied(commands ...string) {
	f.t.Helper()
	for _, command := range commands {
		output, err := f.runCommand("echo started; " + command)
		if err == nil || !strings.HasPrefix(output, "started\n") || strings.Contains(output, "secret") {
			f.t.Errorf("%s: %v, output %q, expected a failure", command, err, output)
		}
	}
}

func TestCommandWritesOnlyTheRootAndTheScratchDirectory(t *testing.T) {
	f := newFixture(t, map[string]string{"key": "secret", "Source/Paper.txt": "paper", "Source/.env": "secret"})
	f.addRootFiles("Work/Deep/Journal/Day.md")
	f.spec.MaskedPaths = append(f.addRootFiles(".env", "Work/Passwords.md"),
		f.spec.Root+"/Work/Deep/Journal", f.home+"/Source/.env", f.spec.Root+"/Absent")
	harness.WriteFile(t, f.spec.Root, "CLAUDE.md", "rules")
	f.spec.ReadOnlyPaths = []string{f.spec.Root + "/CLAUDE.md", f.spec.Root + "/Work/Deep/Journal/Day.md"}
	f.spec.ReadableDirectories = []string{f.home + "/Source"}

	f.assertOutput(`echo kept >"$TMPDIR/file"; cp A.md B.md; cat CLAUDE.md ~/Source/Paper.txt`, "rulespaper")
	f.assertOutput(`cat "$TMPDIR/file"; perl -e 'rename "B.md", "Work/Deep/B.md" or die $!'`, "kept\n")
	f.assertDenied("cat .env", "cat Work/Passwords.md", "cat Work/Deep/Journal/Day.md",
		"cat ~/key", "cat ~/Source/.env",
		"printenv API_KEY", "grep -as secret /proc/*/environ", "grep -rs secret ~", "ln -s ~/key link && cat link",
		"echo >.env", "echo >CLAUDE.md", "rm -f CLAUDE.md", "echo >Work/Deep/Journal/New.md", "echo >~/new",
		"echo >~/Source/new", "echo >/usr/new", "mv Work Moved", "mv Work/Deep Deep", "ln Work/Passwords.md copy")
	if harness.FileExists(f.spec.Root, "Absent") || harness.ReadFile(t, f.spec.Root, "Work/Deep/B.md") != "public\n" {
		t.Error("a mask created its path, or the rename was lost")
	}
}

func TestCommandCannotConnect(t *testing.T) {
	f := newFixture(t, nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	defer listener.Close()
	command := fmt.Sprintf("echo >/dev/tcp/127.0.0.1/%d", listener.Addr().(*net.TCPAddr).Port)
	harness.Must(t, exec.Command("/bin/bash", "-c", command).Run())
	f.assertDenied(command)
}

func TestLinuxLeavesNoProcessAndNoUserNamespace(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs namespaces")
	}
	f := newFixture(t, nil)
	f.assertOutput(`setsid flock lock sleep 600 >/dev/null 2>&1 & while flock -n lock true; do :; done`, "")
	harness.Must(t, exec.Command("flock", "-n", filepath.Join(f.spec.Root, "lock"), "true").Run())
	f.assertDenied("unshare --user true", "kill -TERM $$; true")
}

func TestMaxFileSize(t *testing.T) {
	f := newFixture(t, nil)
	f.spec.MaxFileSize = 1 << 20
	f.assertOutput("head -c 1048576 /dev/zero >fits", "")
	f.assertDenied("head -c 1048577 /dev/zero >large")
}

func TestProgramsUnderTheHomeDirectoryRun(t *testing.T) {
	const printLibrary = "#!/bin/sh\ncat "
	f := newFixture(t, map[string]string{
		"bin/plain": "#!/bin/sh\necho plain", "bin/linked": "-> ../Documents/tool.sh",
		"Documents/tool.sh": "#!/bin/sh\necho linked", "Documents/Tax.txt": "secret",

		".nvm/current": "-> v1", ".nvm/v1/bin/package": "-> ../lib/node_modules/package/cli.js",
		".nvm/v1/lib/node_modules/package/cli.js": printLibrary + "HOME/.nvm/v1/lib/node_modules/package/data",
		".nvm/v1/lib/node_modules/package/data":   "package\n",

		".local/bin/pipx": "-> HOME/.local/share/pipx/t/bin/tool", ".local/share/keyrings/login": "secret",
		".local/share/pipx/t/bin/tool":     "#!HOME/.local/share/pipx/t/bin/sh\ncat HOME/.local/share/pipx/t/lib/a",
		".local/share/pipx/t/bin/sh":       "-> /bin/sh",
		".local/share/pipx/t/lib/a":        "pipx\n",
		".pyenv/shims/shimmed":             printLibrary + "HOME/.pyenv/versions/3/a",
		".pyenv/versions/3/a":              "shimmed\n",
		".cargo/bin/cargo":                 "-> rustup",
		".cargo/bin/rustup":                printLibrary + "HOME/.rustup/toolchains/stable/a",
		".rustup/toolchains/stable/a":      "cargo\n",
		".cargo/credentials.toml":          "secret",
		"Denied/bin/denied":                "#!/bin/sh\necho secret",
		`Jo's "notes" $(x) [1]/.bin/inner`: "#!/bin/sh\necho secret",
	})
	f.spec.MaskedPaths = []string{f.home + "/Denied", f.spec.Root + "/.bin"}
	f.env = append(f.env, "PATH="+strings.ReplaceAll(
		"~:~/bin:~/.nvm/current/bin:~/.local/bin:~/.pyenv/shims:~/.cargo/bin:~/Denied/bin:~/Absent:", "~", f.home)+
		f.spec.Root+"/.bin:/usr/bin:/bin")
	f.assertOutput("plain; linked; package; pipx; shimmed; cargo", "plain\nlinked\npackage\npipx\nshimmed\ncargo\n")
	f.assertDenied("grep -rs secret ~", "denied", "inner", "echo >>~/bin/plain")

	f.writeHomeFile("Later/tool", "#!/bin/sh\necho later")
	f.writeHomeFile("bin/later", "-> ../Later/tool")
	f.assertOutput("later", "later\n")
}

func TestOwnFilesInsideTheRootAreRefused(t *testing.T) {
	f := newFixture(t, nil)
	s, err := New(f.env, f.spec.Root)
	harness.Must(t, err)
	if _, err := s.BuildScript(f.spec); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("the error is %v, expected one that names TMPDIR", err)
	}
}

func TestSelfTestRejectsAProgramThatDoesNotConfine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only bubblewrap can be replaced")
	}
	f := newFixture(t, nil)
	harness.Must(t, Check(t.Context(), f.env))
	for program, expected := range map[string]string{
		"/nowhere/bwrap": "install the package bubblewrap",
		harness.WriteScript(t, "echo 'bwrap: no permission' >&2; exit 1"): "bwrap: no permission",
		harness.WriteScript(t, `until [ "$1" = -- ]; do shift; done; shift
			exec /usr/bin/env -i TMPDIR=. "$@"`): "not denied",
	} {
		err := Check(t.Context(), append(f.env.Without(BinVariable), BinVariable+"="+program))
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected %q", err, expected)
		}
	}
}
