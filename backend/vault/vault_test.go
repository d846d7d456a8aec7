package vault

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sidenote/backend/note"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

type tree = map[string]string

// testingT is what testing.T and rapid.T share.
type testingT interface {
	Helper()
	Fatal(...any)
}

func requireNoError(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireEqual[T any](t testingT, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual, cmpopts.IgnoreUnexported(Backlink{})); diff != "" {
		t.Fatal("(-expected +actual):\n" + diff)
	}
}

func openVault(t *testing.T, content tree) *Vault {
	t.Helper()
	v, err := Open(harness.CreateDir(t, content), t.TempDir())
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, v.Close()) })
	return v
}

func getAbsolutePath(v *Vault, rel string) string { return v.files.ToAbsolute(rel) }

func readTree(t *testing.T, v *Vault) tree {
	contents := tree{}
	requireNoError(t, fs.WalkDir(os.DirFS(v.Root()), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			contents[name] = harness.ReadFile(t, v.Root(), name)
		}
		return err
	}))
	return contents
}

func searchPaths(t *testing.T, v *Vault, query string) []string {
	t.Helper()
	results, err := v.Search(t.Context(), query, 100, 0)
	requireNoError(t, err)
	var paths []string
	for _, h := range results.Hits {
		paths = append(paths, h.Path)
	}
	return slices.Sorted(slices.Values(paths))
}

func TestOpenRejectsInvalidRoots(t *testing.T) {
	home := harness.CreateDir(t, tree{"file.md": ""})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, dir := range []string{
		home, string(filepath.Separator), filepath.Join(home, "missing"), filepath.Join(home, "file.md"),
	} {
		if _, err := Open(dir, t.TempDir()); err == nil {
			t.Errorf("opened %s", dir)
		}
	}
}

func TestList(t *testing.T) {
	v := openVault(t, tree{
		"z/a.md": "", "z/y/b.MD": "", "z/p.png": "", "Day 10.md": "", "day 2.md": "", "Day.md": "",
		"Éa.png": "", "f.md": "", ".git/x.md": "", ".hidden.md": "",
	})
	requireNoError(t, os.Mkdir(getAbsolutePath(v, "empty"), 0o755))
	entries, err := v.ListDirectory(t.Context(), "")
	requireNoError(t, err)
	requireEqual(t, "[{empty empty folder 0} {z z folder 2} {Day.md Day.md note 0} {day 2.md day 2.md note 0} "+
		"{Day 10.md Day 10.md note 0} {Éa.png Éa.png attachment 0} {f.md f.md note 0}]", fmt.Sprint(entries))
	directories, err := v.ListAllDirectories(t.Context())
	requireNoError(t, err)
	requireEqual(t, []string{"empty", "z", "z/y"}, directories)
}

func TestLocate(t *testing.T) {
	v := openVault(t, tree{"a/n.md": "", ".git/config": ""})
	outside := t.TempDir()
	symlinks := tree{"in": "a", "out": outside, "git": ".git", "dangling.md": filepath.Join(outside, "new.md")}
	for link, target := range symlinks {
		requireNoError(t, os.Symlink(target, getAbsolutePath(v, link)))
	}
	for name, expected := range map[string]any{
		"": "", "a/new/x.md": "a/new/x.md", getAbsolutePath(v, "in/n.md"): "a/n.md", "a/../b.md": "b.md",
		"..": ErrOutside, "out/x.md": ErrOutside, "out/../x.md": ErrOutside,
		"dangling.md": ErrOutside, "new/../out/x.md": ErrOutside,
		"new/../out/../x.md": ErrOutside, v.Root() + "2/x.md": ErrOutside,
		"git/config": ErrHidden, "a/.mcp.json": ErrHidden,
	} {
		rel, err := v.Locate(name)
		expectedErr, isRefused := expected.(error)
		if isRefused && !errors.Is(err, expectedErr) || !isRefused && (err != nil || rel != expected) {
			t.Errorf("%q: actual %q, %v; expected %v", name, rel, err, expected)
		}
	}
}

func TestNotesThatCannotBeEditedAreListedAndFlagged(t *testing.T) {
	v := openVault(t, tree{
		"latin.md": "caf\xe9 word", "huge.md": strings.Repeat("word ", vaultfs.MaxNoteSize/5+1),
		"empty.md": "", "big.md": strings.Repeat("x", 5<<20) + " word",
	})
	requireNoError(t, os.Symlink("big.md", getAbsolutePath(v, "link.md")))
	for rel, reason := range (tree{"latin.md": "not valid UTF-8", "huge.md": "20 MiB"}) {
		if n, err := v.ReadNote(rel); err != nil || !strings.Contains(n.ReadOnly, reason) || n.Text == "" {
			t.Errorf("%s: %q, %v", rel, n.ReadOnly, err)
		}
	}
	requireEqual(t, []string{"big.md", "latin.md"}, searchPaths(t, v, "word"))
	problems, err := v.ListProblems(t.Context())
	requireNoError(t, err)
	requireEqual(t, []Problem{
		{"huge.md", vaultfs.ErrTooLarge.Error()},
		{"latin.md", note.ErrNotText.Error()},
		{"link.md", scanner.ErrSymlink.Error()},
	}, problems)
	requireEqual(t, 5, v.Status().Notes)
}

func TestBacklinksAndRelationships(t *testing.T) {
	v := openVault(t, tree{
		"Ada.md": "---\naliases: [Countess]\n---\n[[Ada]]", "Quiet.md": "%% [[Ada]] %%",
		"Plan.md": "---\nowner: \"[[Ada]]\"\n---\n# The plan\n- Ask [[Countess]] and [[Ada|her]].",
	})
	links, err := v.ListBacklinks(t.Context(), "Ada.md", 10)
	requireNoError(t, err)
	requireEqual(t, Backlinks{2, []Backlink{
		{"Plan.md", "The plan", 2, "owner", `owner: "[[Ada]]"`, ""},
		{"Plan.md", "The plan", 5, "", "Ask [[Countess]] and [[Ada|her]].", ""},
	}}, links)
	relationships, err := v.ListRelationships(t.Context(), "Ada.md")
	requireNoError(t, err)
	requireEqual(t, []Relationship{{"owner", "Plan.md", "The plan"}}, relationships)
}

func TestUserOperations(t *testing.T) {
	v := openVault(t, tree{"a/N.md": "text"})
	for _, step := range []struct {
		op   Operation
		path string
	}{
		{Create("你好", "hi"), "你好.md"},
		{CreateDirectory("x/y"), "x/y"},
		{Attach("img/p#1.png", []byte("1")), "img/p-1.png"},
		{Attach("img/P#1.png", []byte("2")), "img/p-1 2.png"},
		{Duplicate("a/N.md"), "a/N 2.md"},
		{Trash("a"), ".trash/a"},
		{Create("a/N", "new"), "a/N.md"},
		{Restore(".trash/a/N 2.md"), "a/N 2.md"},
		{Restore(".trash/a/N.md"), "a/N 3.md"},
		{Trash("x/y"), ".trash/x/y"},
	} {
		outcome, err := v.ApplyOperation(t.Context(), step.op)
		requireNoError(t, err)
		requireEqual(t, step.path, outcome.Path)
	}
	requireEqual(t, tree{
		"你好.md": "hi", "img/p-1.png": "1", "img/p-1 2.png": "2",
		"a/N.md": "new", "a/N 2.md": "text", "a/N 3.md": "text",
	}, readTree(t, v))
	trashed, err := v.ListTrash()
	if err != nil || len(trashed) != 1 || trashed[0].Original != "x/y" || !trashed[0].IsDirectory {
		t.Errorf("the trash holds %+v, %v", trashed, err)
	}
	image, err := v.OpenFile("img/p-1.png")
	requireNoError(t, err)
	defer image.Close()
	data, err := io.ReadAll(image)
	requireNoError(t, err)
	requireEqual(t, "1", string(data))
}

func TestMoveThatFailsPartWayChangesNothing(t *testing.T) {
	for name, injectFault := range map[string]func(*Vault) tree{
		"a read-only note": func(v *Vault) tree {
			requireNoError(t, os.Chmod(getAbsolutePath(v, "c.md"), 0o444))
			return nil
		},
		"a note edited meanwhile": func(v *Vault) tree { return tree{"c.md": "[[a]] edited"} },
		"the new name taken":      func(v *Vault) tree { return tree{"z.md": "theirs"} },
	} {
		t.Run(name, func(t *testing.T) {
			expected := tree{"a.md": "", "b.md": "[[a]]", "c.md": "[[a]]", "d.md": "[[a]]"}
			v := openVault(t, expected)
			err := v.withPlan(t.Context(), Move("a", "z"), func(p plan) error {
				for rel, text := range injectFault(v) {
					expected[rel] = text
					harness.WriteFile(t, v.Root(), rel, text)
				}
				return p.apply()
			})
			if err == nil {
				t.Error("the move succeeded")
			}
			requireEqual(t, expected, readTree(t, v))
		})
	}
}

func TestSweepSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	v := openVault(t, tree{"n.md": "aaaa"})
	requireNoError(t, v.Sync(t.Context()))
	info, err := os.Stat(getAbsolutePath(v, "n.md"))
	requireNoError(t, err)
	harness.WriteFile(t, v.Root(), "n.md", "bbbb")
	requireNoError(t, os.Chtimes(getAbsolutePath(v, "n.md"), info.ModTime(), info.ModTime()))
	requireNoError(t, v.Sync(t.Context()))
	requireEqual(t, []string{"n.md"}, searchPaths(t, v, "bbbb"))
}

func TestMissingRootIsAnError(t *testing.T) {
	v := openVault(t, tree{"n.md": "word"})
	v.Start()
	requireEqual(t, []string{"n.md"}, searchPaths(t, v, "word"))
	movedDir := filepath.Join(t.TempDir(), "away")
	requireNoError(t, os.Rename(v.Root(), movedDir))
	assertFailed := func() {
		t.Helper()
		_, err := v.Search(t.Context(), "word", 1, 0)
		status := v.Status()
		isFailed := status.State == scanner.Failed && strings.Contains(status.Error, "is gone")
		if err == nil || !isFailed || status.Notes != 1 {
			t.Fatalf("actual %v, %+v", err, status)
		}
	}
	assertFailed()
	requireNoError(t, os.Mkdir(v.Root(), 0o755)) // a mount point without its drive
	assertFailed()
	harness.WriteFile(t, v.Root(), "restored.md", "word")
	requireEqual(t, []string{"restored.md"}, searchPaths(t, v, "word"))
	harness.WriteFile(t, v.Root(), "watched.md", "word")
	requireEqual(t, []string{"restored.md", "watched.md"}, searchPaths(t, v, "word"))
}

func TestClosedVaultReturnsErrClosed(t *testing.T) {
	v := openVault(t, tree{"n.md": ""})
	requireNoError(t, v.Close())
	_, listErr := v.ListDirectory(t.Context(), "")
	_, searchErr := v.Search(t.Context(), "n", 1, 0)
	historyErr := v.BeginTurn("c", 1).CheckHistory(t.Context())
	for _, err := range []error{listErr, searchErr, v.Sync(t.Context()), historyErr} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("actual %v", err)
		}
	}
}

func TestSearchListsUnreadableNotes(t *testing.T) {
	v := openVault(t, tree{"a.md": "café", "latin.md": "caf\xe9", "huge.md": strings.Repeat("café ", 5<<20)})
	expected := []Problem{{"huge.md", vaultfs.ErrTooLarge.Error()}, {"latin.md", note.ErrNotText.Error()}}
	directResults, err := v.SearchWithoutIndex(t.Context(), SearchRequest{Query: "café", Limit: 10})
	requireNoError(t, err)
	requireEqual(t, expected, directResults.Unread)
	indexedResults, err := v.Search(t.Context(), "café", 10, 0)
	requireNoError(t, err)
	requireEqual(t, directResults, indexedResults)

	harness.WriteFile(t, v.Root(), "latin.md", "café")
	requireNoError(t, v.Sync(t.Context()))
	indexedResults, err = v.Search(t.Context(), "café", 10, 0)
	requireNoError(t, err)
	requireEqual(t, expected[:1], indexedResults.Unread)
	requireEqual(t, 2, indexedResults.Total)
}
