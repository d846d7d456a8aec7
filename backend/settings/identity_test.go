package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"sidenote/test/harness"
)

type fatalLogger interface {
	Helper()
	Fatal(...any)
}

func requireNoError(t fatalLogger, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openTrusted identifies the vault at path and stores a trust decision for it.
func openTrusted(t fatalLogger, path string) string {
	t.Helper()
	dataDir, err := EnsureVaultDataDir(path)
	requireNoError(t, err)
	requireNoError(t, os.WriteFile(TrustPath(dataDir), nil, 0o600))
	return dataDir
}

func TestTrustFollowsTheDirectoryAndNotACopy(t *testing.T) {
	useTempDataDir(t, nil)
	vault := harness.CreateDir(t, map[string]string{"A.md": "a"})
	restored := t.TempDir()
	if readDirectoryID(vault).BirthTime == 0 {
		t.Skip("the file system keeps no birth time")
	}
	dataDir := openTrusted(t, vault)
	expectTrust := func(path string, expected bool) {
		t.Helper()
		actual, err := EnsureVaultDataDir(path)
		if actual != dataDir || harness.FileExists(dataDir, "trust.json") != expected {
			t.Fatalf("VaultDir(%s) = %s, %v; expected %s, with trust: %t", path, actual, err, dataDir, expected)
		}
	}
	requireNoError(t, os.Rename(vault, vault+"-moved"))
	expectTrust(vault+"-moved", true)
	requireNoError(t, errors.Join(os.CopyFS(restored, os.DirFS(vault+"-moved")), os.RemoveAll(vault+"-moved")))
	expectTrust(restored, false)
}

func TestAVaultRestoredIntoAnOpenedEmptyDirectoryIsAmbiguous(t *testing.T) {
	for _, isSame := range []bool{true, false} {
		useTempDataDir(t, nil)
		vault := harness.CreateDir(t, map[string]string{"A.md": "a"})
		dataDir := openTrusted(t, vault)
		requireNoError(t, errors.Join(os.RemoveAll(vault), os.Mkdir(vault, 0o755)))
		if openTrusted(t, vault) == dataDir {
			t.Skip("the file system cannot tell the two directories apart")
		}
		harness.WriteFile(t, vault, "A.md", "a")
		_, err := Identify(vault)
		if _, found := errors.AsType[*AmbiguousVaultError](err); !found {
			t.Fatalf("Identify returned %v", err)
		}
		key := NewVaultKey
		if isSame {
			key = filepath.Base(dataDir)
		}
		requireNoError(t, ResolveAmbiguity(vault, key))
		if actual, err := EnsureVaultDataDir(vault); err != nil || (actual == dataDir) != isSame {
			t.Errorf("after the answer %s, VaultDir = %s, %v", key, actual, err)
		}
	}
}

func TestMatchingWithoutBirthTimes(t *testing.T) {
	for name, c := range map[string]struct {
		inode      uint64
		comparison sampleComparison
		expected   matchLevel
	}{
		"unchanged":                  {7, sampleComparison{10, 9}, sameDirectory},
		"remounted with a new inode": {8, sampleComparison{10, 9}, restoredCopy},
		"unrelated, inode reused":    {7, sampleComparison{}, possibleMatch},
		"unrelated":                  {8, sampleComparison{1, 0}, noMatch},
	} {
		evidence := matchEvidence{
			recordedID: directoryID{Inode: 7}, currentID: directoryID{Inode: c.inode}, samePath: true,
			recordedCount: 10, currentCount: 10, sampleComparison: c.comparison,
		}
		if level := evidence.classifyMatch(); level != c.expected {
			t.Errorf("%s: level %d, expected %d", name, level, c.expected)
		}
	}
}

// Directories are created, copied, renamed, deleted and opened among a few paths. A directory that was opened
// keeps its data directory, no two existing ones share one, and none gets that of unrelated notes.
func TestIdentityInvariants(t *testing.T) {
	if readDirectoryID(t.TempDir()).BirthTime == 0 {
		t.Skip("the file system keeps no birth time")
	}
	type modelVault struct{ notes, dataDir string }
	rapid.Check(t, func(r *rapid.T) {
		parent := t.TempDir()
		t.Setenv("SIDENOTE_HOME", filepath.Join(parent, "data"))
		vaults := map[string]*modelVault{}
		notesByDataDir := map[string]string{}
		paths := rapid.Map(rapid.SampledFrom([]string{"a", "b", "c"}), func(name string) string {
			return filepath.Join(parent, name)
		})
		for step := range 16 {
			path := paths.Draw(r, "path")
			target := paths.Draw(r, "target")
			vault := vaults[path]
			action := rapid.SampledFrom([]string{"open", "open", "copy", "rename", "delete"}).Draw(r, "action")
			switch {
			case vault == nil:
				vaults[path] = &modelVault{notes: fmt.Sprint("Note ", step)}
				harness.WriteFile(t, path, vaults[path].notes+".md", vaults[path].notes)
			case action == "delete":
				requireNoError(r, os.RemoveAll(path))
				delete(vaults, path)
			case action == "copy" && vaults[target] == nil:
				requireNoError(r, os.CopyFS(target, os.DirFS(path)))
				vaults[target] = &modelVault{notes: vault.notes}
			case action == "rename" && vaults[target] == nil:
				requireNoError(r, os.Rename(path, target))
				vaults[target] = vault
				vaults[path] = nil
			default:
				if ambiguity, found := errors.AsType[*AmbiguousVaultError](ResolveAmbiguity(path, "")); found {
					requireNoError(r, ResolveAmbiguity(ambiguity.Root, NewVaultKey))
				}
				dataDir := openTrusted(r, path)
				if notes, used := notesByDataDir[dataDir]; used && notes != vault.notes {
					r.Fatalf("%s inherited the data of %s", vault.notes, notes)
				}
				for _, other := range vaults {
					if other != nil && other.dataDir != "" && (other.dataDir == dataDir) != (other == vault) {
						r.Fatalf("%+v got %s, and %+v exists", vault, dataDir, other)
					}
				}
				vault.dataDir = dataDir
				notesByDataDir[dataDir] = vault.notes
			}
		}
	})
}

func BenchmarkIdentifyAndRefresh(b *testing.B) {
	b.Setenv("SIDENOTE_HOME", b.TempDir())
	vault := b.TempDir()
	for index := range 8000 {
		harness.WriteFile(b, vault, fmt.Sprintf("%d/%d.md", index%40, index), "text")
	}
	for b.Loop() {
		identity, err := Identify(vault)
		requireNoError(b, err)
		requireNoError(b, identity.Refresh())
	}
}
