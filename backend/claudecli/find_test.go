package claudecli

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

func createExecutable(t *testing.T, home, directory string) string {
	harness.WriteFile(t, home, directory+"/claude", "")
	path := filepath.Join(home, directory, "claude")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindSearchesInstallerDirectories(t *testing.T) {
	for _, directory := range []string{
		".local/bin", ".claude/local", ".volta/bin", ".local/share/mise/shims", ".asdf/shims",
		".nvm/versions/node/v22.1.0/bin", "from-login",
	} {
		home := harness.CreateDir(t, map[string]string{"first/claude": "not a program"})
		createExecutable(t, home, ".nvm/versions/node/v9.0.0/bin")
		expected := createExecutable(t, home, directory)
		shell := harness.WriteScript(t, `echo Welcome; PATH=$HOME/from-login /bin/sh -c "$4"`)
		env := process.Env{"HOME=" + home, "PATH=" + home + "/first", "SHELL=" + shell}
		install, err := Locator{Env: env, FromLauncher: true}.FindCLI(t.Context())
		if err != nil || install.Path != expected || !strings.HasPrefix(install.Env.Get("PATH"), home+"/from-login:") {
			t.Errorf("%s: found %+v, %v", directory, install, err)
		}
	}
}

func TestExplicitPathDisablesSearch(t *testing.T) {
	home := t.TempDir()
	createExecutable(t, home, ".local/bin")
	for _, search := range []Locator{
		{Env: process.Env{"HOME=" + home, BinVariable + "=/no/claude"}},
		{Env: process.Env{"HOME=" + home, "SHELL=/no/shell"}, ConfiguredPath: "/no/claude", FromLauncher: true},
	} {
		_, err := search.FindCLI(t.Context())
		if err == nil || !strings.Contains(err.Error(), "/no/claude") || !strings.Contains(err.Error(), "npm install") {
			t.Errorf("%+v: %v", search, err)
		}
	}
}

func TestCandidatePathsPerOS(t *testing.T) {
	home := t.TempDir()
	searchPath := strings.Join([]string{".", "", "bin", home}, string(os.PathListSeparator))
	paths := listCandidatePaths(process.Env{"HOME=" + home, "PATH=" + searchPath}, "darwin")
	hasHomebrew := slices.Contains(paths, "/opt/homebrew/bin/claude") || runtime.GOOS == "windows" // not absolute there
	if paths[0] != filepath.Join(home, "claude") || !hasHomebrew {
		t.Errorf("the candidates on darwin are %q", paths)
	}
	paths = listCandidatePaths(process.Env{"USERPROFILE=" + home, "HOME=/git", "LOCALAPPDATA=" + home}, "windows")
	winGetDirectory := filepath.Join(home, "Microsoft/WinGet/Packages")
	hasWinGet := slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, winGetDirectory) })
	if paths[0] != filepath.Join(home, ".local/bin/claude") || !hasWinGet {
		t.Errorf("the candidates on windows are %q", paths)
	}
}

func TestMinimumVersion(t *testing.T) {
	version, err := Installation{Path: harness.ClaudePath(), Env: harness.NewHome(t, "").Env}.ReadVersion(t.Context())
	if err != nil || IsVersionUnsupported(version) {
		t.Errorf("the pinned CLI is %q: %v", version, err)
	}
	if IsVersionUnsupported("2.10.0") || !IsVersionUnsupported("2.1.99") {
		t.Error("versions are not compared numerically")
	}
}
