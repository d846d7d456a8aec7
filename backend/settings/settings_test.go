package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/test/harness"
)

func useTempDataDir(t *testing.T, files map[string]string) string {
	dataDir := harness.CreateDir(t, files)
	t.Setenv("SIDENOTE_HOME", dataDir)
	return dataDir
}

func TestLoadFillsInDefaults(t *testing.T) {
	useTempDataDir(t, map[string]string{"settings.json": "\ufeff{\r\n\"theme\": \"dark\"}\r\n"})
	expected := Default()
	expected.Theme = "dark"
	actual, err := Load()
	if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
		t.Errorf("Load: %v\n%s", err, diff)
	}
}

func TestUnreadableSettingsAreNotOverwritten(t *testing.T) {
	for text, expected := range map[string]string{
		`{"version": 2, "theme": {}}`: "newer Sidenote",
		`{"theme": `:                  "fix or delete",
		`{"mode": "bypass"}`:          "must be ask, edit, auto or plan",
	} {
		dataDir := useTempDataDir(t, map[string]string{"settings.json": text})
		_, err := Update(func(s *Settings) { s.TextSize = 18 })
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual %v, expected %q", text, err, expected)
		}
		if actual := harness.ReadFile(t, dataDir, "settings.json"); actual != text {
			t.Errorf("%s was rewritten as %s", text, actual)
		}
	}
}

func TestNoConcurrentUpdateIsLost(t *testing.T) {
	useTempDataDir(t, nil)
	var wg sync.WaitGroup
	for i := range maxRecent {
		wg.Go(func() {
			if _, err := Update(func(s *Settings) { s.AddRecentVault(fmt.Sprint("/vault", i)) }); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if s, err := Load(); err != nil || len(s.Recent) != maxRecent {
		t.Errorf("Load = %v, %v; expected %d vaults", s.Recent, err, maxRecent)
	}
}

func TestVaultDirIsPrivateAndFollowsTheRealPath(t *testing.T) {
	useTempDataDir(t, nil)
	vault := t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(vault, link); err != nil {
		t.Fatal(err)
	}
	dirs := map[string]string{}
	for _, path := range []string{vault, link, t.TempDir()} {
		dir, err := EnsureVaultDataDir(path)
		if err != nil {
			t.Fatal(err)
		}
		dirs[path] = dir
		if path != vault && (dir == dirs[vault]) != (path == link) {
			t.Errorf("%s has %s, and the vault has %s", path, dir, dirs[vault])
		}
	}
	info, err := os.Stat(dirs[vault])
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("Stat = %v, %v; expected a private directory", info, err)
	}
}

func TestDataIsNeverStoredInTheVault(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"sub/a.md": ""})
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Join(vault, "sub"), link); err != nil {
		t.Fatal(err)
	}
	for _, dataDir := range []string{filepath.Join(vault, "sub", "data"), filepath.Join(link, "data")} {
		t.Setenv("SIDENOTE_HOME", dataDir)
		if dir, err := EnsureVaultDataDir(vault); err == nil {
			t.Errorf("VaultDir = %s, inside the vault", dir)
		}
		if _, err := os.Stat(dataDir); err == nil {
			t.Errorf("%s was created", dataDir)
		}
	}
}

func TestADamagedStateIsReplacedAndANewerOneIsNot(t *testing.T) {
	expected := map[string]int{"你好.md": 3}
	for text, replaced := range map[string]bool{`{"value": [`: true, `{"version": 2, "value": []}`: false} {
		dir := harness.CreateDir(t, map[string]string{"state.json": text})
		path := filepath.Join(dir, "state.json")
		if _, err := LoadState[map[string]int](path); err == nil {
			t.Errorf("%s loaded", text)
		}
		err := SaveState(path, expected)
		if !replaced {
			if actual := harness.ReadFile(t, dir, "state.json"); err == nil || actual != text {
				t.Errorf("SaveState = %v, and %s became %s", err, text, actual)
			}
		} else if actual, err := LoadState[map[string]int](path); err != nil || !cmp.Equal(actual, expected) {
			t.Errorf("LoadState = %+v, %v", actual, err)
		}
	}
}
