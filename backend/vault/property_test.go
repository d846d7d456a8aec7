package vault

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

// Few names, so that they collide and make links ambiguous.
var (
	directoryGenerator = rapid.SampledFrom([]string{"", "", "x", "x/y", "y", "é z"})
	stemGenerator      = rapid.SampledFrom([]string{"a", "A", "b", "c.d", "it's", "50% (off)", "汉", "a.md"})
	pathGenerator      = rapid.Custom(func(t *rapid.T) string {
		extension := rapid.SampledFrom([]string{".md", ".md", ".md", ".png"}).Draw(t, "extension")
		return path.Join(directoryGenerator.Draw(t, "directory"), stemGenerator.Draw(t, "stem")+extension)
	})
	linkGenerator = rapid.Custom(func(t *rapid.T) string {
		target := rapid.SampledFrom([]string{"", "", "", "./", "../", "/"}).Draw(t, "prefix")
		target += rapid.OneOf(pathGenerator, stemGenerator, stemGenerator).Draw(t, "target")
		if rapid.Bool().Draw(t, "bare") {
			target = strings.TrimSuffix(target, ".md")
		}
		formats := []string{"[[%s]]", "![[%s#h|label]]", "[x](<%s>)", "%%%% [[%s]] %%%%"}
		format := rapid.SampledFrom(formats).Draw(t, "form")
		return fmt.Sprintf(format, target)
	})
	textGenerator = rapid.Custom(func(t *rapid.T) string {
		header := rapid.SampledFrom([]string{
			"", "", "# b\n", "---\naliases: [a, 汉]\ntags: t\n---\n", "---\nup: '[[it''s]]'\ntype: T\n---\n",
		}).Draw(t, "header")
		return header + strings.Join(rapid.SliceOfN(linkGenerator, 0, 6).Draw(t, "links"), " ")
	})
)

func openRandomVault(t *testing.T, r *rapid.T) *Vault {
	return openGeneratedVault(t, r, rapid.MapOfN(pathGenerator, textGenerator, 2, 10).Draw(r, "files"))
}

func openGeneratedVault(t *testing.T, r *rapid.T, content tree) *Vault {
	v, err := Open(harness.CreateDir(t, content), t.TempDir())
	requireNoError(r, err)
	r.Cleanup(func() { requireNoError(r, v.Close()) })
	return v
}

// listDiskPaths lists the files and directories on disk.
func listDiskPaths(r *rapid.T, v *Vault) (results []string) {
	requireNoError(r, fs.WalkDir(os.DirFS(v.Root()), ".", func(name string, _ fs.DirEntry, err error) error {
		if !vaultfs.IsHidden(name) {
			results = append(results, name)
		}
		return err
	}))
	return results
}

// resolveAllLinks returns what each link of each note on disk resolves to.
func resolveAllLinks(r *rapid.T, v *Vault) map[string][]string {
	results := map[string][]string{}
	for _, rel := range listDiskPaths(r, v) {
		if note.IsNote(rel) {
			for _, l := range note.Parse(v.files.ReadTextOrEmpty(rel)).Links {
				to, err := v.ResolveLink(r.Context(), rel, l.Target)
				requireNoError(r, err)
				results[rel] = append(results[rel], to)
			}
		}
	}
	return results
}

func TestEveryLinkSurvivesAnyMoves(t *testing.T) {
	moveCount := 0
	rapid.Check(t, func(r *rapid.T) {
		v := openRandomVault(t, r)
		for range 5 {
			before := resolveAllLinks(r, v)
			from := rapid.SampledFrom(listDiskPaths(r, v)).Draw(r, "from")
			to := path.Join(directoryGenerator.Draw(r, "folder"), stemGenerator.Draw(r, "stem"))
			if info, err := os.Stat(getAbsolutePath(v, from)); err == nil && !info.IsDir() {
				to += path.Ext(from)
			} else {
				to = strings.TrimSuffix(to, ".md")
			}
			outcome, err := v.ApplyOperation(r.Context(), Move(from, to))
			if err != nil && strings.Contains(err.Error(), "link would break") {
				r.Fatal(err)
			}
			getNewPath := func(rel string) string {
				if err == nil && vaultfs.IsWithin(rel, from) {
					return outcome.Path + rel[len(from):]
				}
				return rel
			}
			after := resolveAllLinks(r, v)
			for rel, files := range before {
				for i, file := range files {
					if file != "" && after[getNewPath(rel)][i] != getNewPath(file) {
						r.Fatalf("link %d of %s resolved to %s, and now resolves to %q: %s",
							i, rel, file, after[getNewPath(rel)][i], v.files.ReadTextOrEmpty(getNewPath(rel)))
					}
					if file != getNewPath(file) {
						moveCount++
					}
				}
			}
		}
	})
	if moveCount == 0 {
		t.Error("no linked file was ever moved")
	}
}

// queryAll returns the formatted result of every query about the files of v.
func queryAll(ctx context.Context, r *rapid.T, v *Vault) map[string]string {
	results := map[string]string{}
	storeResult := func(name string) func(any, error) {
		return func(result any, err error) {
			requireNoError(r, err)
			results[name] = fmt.Sprintf("%+v", result)
		}
	}
	storeResult("tags")(v.ListTags(ctx))
	storeResult("types")(v.ListTypes(ctx))
	storeResult("search")(v.Search(ctx, "a", 100, 0))
	storeResult("unresolved")(v.NewView(nil).ListUnresolvedLinks(ctx, ""))
	storeResult("counts")([2]int{v.Status().Notes, v.Status().Files}, nil)
	directories, err := v.ListAllDirectories(ctx)
	requireNoError(r, err)
	for _, dir := range append(directories, "") {
		children, err := v.ListDirectory(ctx, dir)
		storeResult("in "+dir)(children, err)
		for _, e := range children {
			storeResult("links of " + e.Path)(v.NewView(nil).GetLinks(ctx, e.Path))
		}
	}
	return results
}

func TestIndexEqualsAFreshOneAfterAnyOperations(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ctx := r.Context()
		v := openRandomVault(t, r)
		syncMethod := rapid.SampledFrom([]string{"watcher", "sweep", "paths"}).Draw(r, "how")
		if syncMethod == "watcher" {
			v.Start()
		}
		queryAll(ctx, r, v)
		touched := map[string]bool{}
		for range rapid.IntRange(1, 8).Draw(r, "steps") {
			isNotRoot := func(dir string) bool { return dir != "" }
			to := rapid.OneOf(pathGenerator, directoryGenerator.Filter(isNotRoot)).Draw(r, "to")
			from := rapid.SampledFrom(append(listDiskPaths(r, v), "a.md")).Draw(r, "from")
			touched[from], touched[to] = true, true
			// Many of these fail, as when a file is where a directory should be;
			// the index must be correct either way.
			switch rapid.IntRange(0, 5).Draw(r, "operation") {
			case 0, 1:
				_ = os.MkdirAll(filepath.Dir(getAbsolutePath(v, to)), 0o755)
				_ = os.WriteFile(getAbsolutePath(v, to), []byte(textGenerator.Draw(r, "text")), 0o644)
			case 2:
				_ = os.RemoveAll(getAbsolutePath(v, from))
			case 3:
				_ = os.Rename(getAbsolutePath(v, from), getAbsolutePath(v, to))
			case 4:
				_, _ = v.ApplyOperation(ctx, Move(from, to))
			case 5:
				_, _ = v.ApplyOperation(ctx, Trash(from))
			}
		}
		switch syncMethod {
		case "sweep":
			requireNoError(r, v.Sync(ctx))
		case "paths":
			requireNoError(r, v.Sync(ctx, slices.Collect(maps.Keys(touched))...))
		}
		fresh, err := Open(v.Root(), t.TempDir())
		requireNoError(r, err)
		defer fresh.Close()
		requireEqual(r, queryAll(ctx, r, fresh), queryAll(ctx, r, v))
	})
}
