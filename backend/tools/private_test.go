package tools_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sidenote/backend/access"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

// openWithPrivatePaths returns the tools of a new vault with content, in which privatePaths are private.
func openWithPrivatePaths(t *testing.T, cleanup func(func()), content files, privatePaths []string) *tools.Set {
	root := harness.CreateDir(t, content)
	for name := range content {
		harness.Must(t, os.Chtimes(filepath.Join(root, name), time.Time{}, time.Unix(1e9, 0)))
	}
	v, err := vault.Open(root, t.TempDir())
	harness.Must(t, err)
	cleanup(func() { v.Close() })
	filter := new(access.Filter).WithPrivatePaths(access.NewPrivatePaths(v.Root(), privatePaths, nil))
	return tools.New(v, tools.Options{LoadFilter: func(context.Context) (*access.Filter, error) { return filter, nil }})
}

// No result of a tool that reads, nor its error, may depend on the private files.
func TestReadsEqualThoseOfAVaultWithoutThePrivateFiles(t *testing.T) {
	privatePaths := []string{"P", "x/c.md"}
	names := rapid.SampledFrom([]string{"a", "b", "c", "x/a", "Q/b", "alias", "title"})
	fragments := rapid.SampledFrom([]string{
		"[[%s]]", "![[%s]]", "[[%s#title]]", "#%s", "%s pear", "\n# title\n", "\n- [ ] %s\n", "apple apple",
	})
	frontmatters := rapid.SampledFrom([]string{"", "---\naliases: [alias]\ntype: T\n---\n", "---\nup: [\n---\n"})
	drawNote := func(t *rapid.T) string {
		text := frontmatters.Draw(t, "frontmatter")
		for _, fragment := range rapid.SliceOfN(fragments, 0, 6).Draw(t, "fragments") {
			text += strings.ReplaceAll(fragment, "%s", names.Draw(t, "name")) + " "
		}
		return text
	}
	drawFiles := func(t *rapid.T, paths ...string) files {
		return rapid.MapOfN(rapid.SampledFrom(paths), rapid.Custom(drawNote), 1, 4).Draw(t, "files")
	}
	rapid.Check(t, func(rt *rapid.T) {
		public := drawFiles(rt, "a.md", "x/a.md", "x/y/z/b.md", "x/y/z/c.md", "x/y/Q/b.md")
		public["x/main.md"] = drawNote(rt)
		all := drawFiles(rt, "P/a.md", "P/b.md", "P/Q/b.md", "P/x/a.md", "x/c.md", "P/alias.md")
		maps.Copy(all, public)
		withPrivate := openWithPrivatePaths(t, rt.Cleanup, all, privatePaths)
		without := openWithPrivatePaths(t, rt.Cleanup, public, privatePaths)
		name := names.Draw(rt, "argument")
		for _, call := range [][2]string{
			{"get_vault_context", `{}`},
			{"find_broken_links", `{}`},
			{"get_links", `{"path":"main"}`},
			{"get_links", `{"path":"%s"}`},
			{"get_note", `{"path":"%s"}`},
			{"get_note", `{"path":"P/%s.md/../../x/main.md"}`},
			{"get_notes", `{"paths":["%s#title","main"]}`},
			{"search_notes", `{"query":"%s"}`},
			{"search_notes", `{"query":"file:%s OR -pear"}`},
			{"search_passages", `{"question":"apple pear %s"}`},
			{"list_tasks", `{}`},
			{"query_notes", `{"yaml":"views: [{type: table, order: [file.backlinks, file.links]}]"}`},
		} {
			input := []byte(strings.ReplaceAll(call[1], "%s", name))
			describeResult := func(set *tools.Set) string {
				result, err := set.Call(t.Context(), call[0], input)
				return fmt.Sprint(string(result), err)
			}
			if actual, expected := describeResult(withPrivate), describeResult(without); actual != expected {
				rt.Fatalf("%s %s = %s, expected %s", call[0], input, actual, expected)
			}
		}
	})
}
