package tools_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sidenote/backend/note"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
	"sidenote/test/harness"

	"github.com/google/go-cmp/cmp"
)

type files = map[string]string

type fixture struct {
	*testing.T
	*tools.Set
	directory  string
	shownNotes []string
}

func newFixture(t *testing.T, content files) *fixture {
	f := &fixture{T: t, directory: harness.CreateDir(t, content)}
	v, err := vault.Open(f.directory, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { v.Close() })
	recordShown := func(path, heading string) { f.shownNotes = append(f.shownNotes, path+"#"+heading) }
	f.Set = tools.New(v, tools.Options{Show: recordShown})
	return f
}

func (f *fixture) call(tool, arguments string) (result map[string]any) {
	f.Helper()
	out, err := f.Call(f.Context(), tool, []byte(arguments))
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		f.Fatalf("%s %s: %v", tool, arguments, err)
	}
	return result
}

// expectResult calls tool and compares the result's fields that the JSON object expected names.
func (f *fixture) expectResult(tool, arguments, expected string) {
	f.Helper()
	var fields map[string]any
	if err := json.Unmarshal([]byte(expected), &fields); err != nil {
		f.Fatal(err)
	}
	actual := f.call(tool, arguments)
	for key, value := range fields {
		if diff := cmp.Diff(value, actual[key]); diff != "" {
			f.Errorf("%s %s: %s (-expected +actual):\n%s", tool, arguments, key, diff)
		}
	}
}

// expectError checks that the call fails with an error that contains reason, and changes no file.
func (f *fixture) expectError(tool, arguments, reason string) {
	f.Helper()
	before := f.readFiles()
	_, err := f.Call(f.Context(), tool, []byte(arguments))
	if err == nil || !strings.Contains(err.Error(), reason) {
		f.Errorf("%s %s: actual %v, expected an error with %q", tool, arguments, err, reason)
	}
	f.expectFiles(before)
}

func (f *fixture) readFiles() files {
	all := files{}
	err := fs.WalkDir(os.DirFS(f.directory), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			all[name] = harness.ReadFile(f, f.directory, name)
		}
		return err
	})
	if err != nil {
		f.Fatal(err)
	}
	return all
}

func (f *fixture) expectFiles(expected files) {
	f.Helper()
	if diff := cmp.Diff(expected, f.readFiles()); diff != "" {
		f.Errorf("files (-expected +actual):\n%s", diff)
	}
}

func TestReadTools(t *testing.T) {
	content := files{
		"Projects/Launch.md": "---\ntype: Project\nowner: \"[[Ada]]\"\nversion: 1.10\nsize: 3\n_order: 2\n" +
			"tags: [work]\n---\n# The launch\n\nAsk [[Ada]] about [[Nowhere]]. #q3/plan\n\n## Risks\n",
		"People/Ada.md": "---\naliases: [Countess]\n---\nLikes café tables.\n",
		"Project.md":    "---\ntype: Type\nicon: rocket\n---\n",
		"Broken.md":     "---\ntitle: [unclosed\ntags: odd\n---\nstill found\n",
		"logo.png":      "png",
	}
	f := newFixture(t, content)
	f.expectResult("get_vault_context", `{}`, `{"notes": 4, "attachments": 1,
		"folders": [{"path": "People", "notes": 1}, {"path": "Projects", "notes": 1}],
		"types": [{"name": "Project", "count": 1, "path": "Project.md", "icon": "rocket"}],
		"tags": [{"name": "odd", "count": 1}, {"name": "q3", "count": 1},
			{"name": "q3/plan", "count": 1}, {"name": "work", "count": 1}],
		"problems": [{"path": "Broken.md",
			"problem": "the property \"title\" on line 2 is not valid YAML, and was read as plain text"}]}`)
	f.expectResult("search_notes", `{"query": "CAFE"}`,
		`{"total": 1,
		"hits": [{"path": "People/Ada.md", "title": "Ada", "snippet": "Likes café tables.", "line": 4}]}`)
	f.expectResult("search_notes", `{"query": "ada", "limit": 1}`, `{"total": 2, "truncated": true}`)
	f.expectResult("search_notes", `{"query": "ada", "offset": 9}`, `{"total": 2, "hits": [], "truncated": null}`)
	f.expectResult("get_note", `{"path": "launch"}`, `{"path": "Projects/Launch.md", "title": "The launch",
		"tags": ["work", "q3/plan"],
		"properties": {"type": "Project", "owner": "[[Ada]]", "version": "1.10", "size": 3, "tags": ["work"]}}`)
	for _, name := range []string{
		"Countess", "[[Ada#Life|her]]", "people/ada.md",
		filepath.ToSlash(f.directory) + "/People/Ada.md",
	} {
		f.expectResult("get_note", fmt.Sprintf(`{"path": %q}`, name), `{"path": "People/Ada.md"}`)
	}
	f.expectResult("get_links", `{"path": "Launch"}`, `{"backlinks": [], "outgoing": [
		{"target": "Ada", "path": "People/Ada.md", "property": "owner"},
		{"target": "Ada", "path": "People/Ada.md"}, {"target": "Nowhere"}]}`)
	f.expectResult("get_links", `{"path": "Ada"}`, `{"outgoing": [], "backlinks": [
		{"path": "Projects/Launch.md", "line": 3, "property": "owner", "sentence": "owner: \"[[Ada]]\""},
		{"path": "Projects/Launch.md", "line": 11, "sentence": "Ask [[Ada]] about [[Nowhere]]. #q3/plan"}]}`)
	for _, arguments := range []string{`{}`, `{"path": "Projects"}`, `{"path": "Launch"}`} {
		f.expectResult("find_broken_links", arguments,
			`{"total": 1, "links": [{"path": "Projects/Launch.md", "target": "Nowhere", "reason": "file"}]}`)
	}
	f.expectResult("find_broken_links", `{"path": "People/"}`, `{"total": 0, "links": []}`)
	f.expectResult("open_note", `{"path": "Launch", "heading": "risks"}`, `{"path": "Projects/Launch.md"}`)
	if expected := []string{"Projects/Launch.md#Risks"}; !slices.Equal(f.shownNotes, expected) {
		t.Errorf("showed %q, expected %q", f.shownNotes, expected)
	}
	f.expectError("get_note", `{"path": "Lanch"}`, "Projects/Launch.md")
	f.expectError("get_note", `{"path": "logo.png"}`, "attachment")
	f.expectError("get_note", `{"path": "People"}`, "is a folder")
	f.expectError("get_note", `{"name": "Ada"}`, `takes ["path" "offset"]`)
	f.expectError("search_notes", `{"query": " "}`, "empty")
	f.expectError("search_notes", `{"query": "a", "limit": -1}`, "negative")
	f.expectError("delete_note", `{}`, "trash_note")
	f.expectFiles(content)
}

func TestLongNoteIsPaginated(t *testing.T) {
	text := strings.Repeat("汉字", 30_000)
	f := newFixture(t, files{"Long.md": text})
	var joined strings.Builder
	for offset, more := 0.0, true; more; {
		part := f.call("get_note", fmt.Sprintf(`{"path": "Long", "offset": %.0f}`, offset))
		joined.WriteString(part["content"].(string))
		offset, more = part["next_offset"].(float64)
	}
	if joined.String() != text {
		t.Errorf("the parts have %d bytes, the note %d", joined.Len(), len(text))
	}
}

func TestMovePreservesLinkSyntax(t *testing.T) {
	f := newFixture(t, files{
		"a/Old.md":  "# Old\n[up](../Top.md) [[./Near]] ![[pic.png]] [[#Old]] [[Old#Old]]\n",
		"a/Near.md": "[[./Old]] [n](Old.md#part) [n](<Old.md> \"title\")\n\n[ref]: ./Old.md\n",
		"a/pic.png": "png",
		"Top.md": "---\nsee: '[[Old]]'\nbare: [[Old]]\n---\n" +
			"[[a/Old]] [[Old|label]] [[old#Part]] ![[Old#^b]] [[Old.md]] [x](/a/Old.md)\n| [[Old\\|cell]] |\n" +
			"`[[Old]]` %% [[Old]] %%\n",
		"Foreign.md": "[[Nowhere]] [[Top]]\n",
	})
	f.expectResult("move_note", `{"from": "Old", "to": "b/c/Ada's (new)"}`,
		`{"path": "b/c/Ada's (new).md", "updated": ["Top.md", "a/Near.md", "b/c/Ada's (new).md"]}`)
	f.expectFiles(files{
		"b/c/Ada's (new).md": "# Old\n[up](../../Top.md) [[../../a/Near]] ![[pic.png]] [[#Old]] [[Ada's (new)#Old]]\n",
		"a/Near.md": "[[../b/c/Ada's (new)]] [n](../b/c/Ada's%20%28new%29.md#part) " +
			"[n](<../b/c/Ada's (new).md> \"title\")\n\n[ref]: ../b/c/Ada's%20%28new%29.md\n",
		"a/pic.png": "png",
		"Top.md": "---\nsee: '[[Ada''s (new)]]'\nbare: [[Ada's (new)]]\n---\n" +
			"[[b/c/Ada's (new)]] [[Ada's (new)|label]] [[Ada's (new)#Part]] ![[Ada's (new)#^b]] [[Ada's (new).md]] " +
			"[x](/b/c/Ada's%20%28new%29.md)\n" +
			"| [[Ada's (new)\\|cell]] |\n`[[Old]]` %% [[Ada's (new)]] %%\n",
		"Foreign.md": "[[Nowhere]] [[Top]]\n",
	})
}

func TestMoveDoesNotCaptureLinks(t *testing.T) {
	f := newFixture(t, files{"x/Plan.md": "", "Draft.md": "", "Index.md": "[[Plan]] [[Draft]]"})
	f.call("move_note", `{"from": "Draft", "to": "Plan"}`)
	f.expectFiles(files{"x/Plan.md": "", "Plan.md": "", "Index.md": "[[x/Plan]] [[Plan]]"})
}

func TestMoveDirectoriesAndAttachments(t *testing.T) {
	f := newFixture(t, files{
		"img/a b.png": "png", "img/N.md": "![](a%20b.png)",
		"Top.md": "![](img/a%20b.png) [[img/N]] [[N]]", "into/x.md": "",
	})
	f.expectResult("move_note", `{"from": "img", "to": "into"}`, `{"path": "into/img", "updated": []}`)
	f.expectResult("move_note", `{"from": "into/img", "to": "Media"}`, `{"path": "Media", "updated": ["Top.md"]}`)
	f.expectResult("move_note", `{"from": "a b.png", "to": "Media/图"}`, `{"path": "Media/图.png"}`)
	f.expectResult("move_note", `{"from": "N", "to": "media/n.md"}`, `{"path": "Media/n.md", "updated": []}`)
	f.expectFiles(files{
		"Media/图.png": "png", "Media/n.md": "![](图.png)",
		"Top.md": "![](Media/图.png) [[Media/N]] [[N]]", "into/x.md": "",
	})
	f.expectError("move_note", `{"from": "Media", "to": "Media/sub"}`, "into itself")
}

func TestWritesPreserveEncodingLineEndingsAndMode(t *testing.T) {
	const before = "---\ndate: 2024-01-05 # when\nquote: 'it''s'\nstatus: draft\n---\n# T\n\n## A\n\n- one\n\n" +
		"### A1\n\ndeep [[B]]\n\n## Z\nend"
	const after = "---\ndate: 2024-01-05 # when\nquote: 'it''s'\nstatus: done\nby:\n  - \"[[Ada]]\"\n---\n# T\n\n" +
		"## A\n\n- one\n\n### A1\n\ndeep [[C]]\n\nadded\nlines\n\n## Z\nend"
	for _, encoding := range []note.Encoding{note.UTF8, note.UTF8BOM, note.UTF16LE, note.UTF16BE} {
		for _, end := range []string{"\n", "\r\n"} {
			encodeText := func(text string) string {
				return string(note.Encode(strings.ReplaceAll(text, "\n", end), encoding))
			}
			f := newFixture(t, files{"N.MD": encodeText(before), "B.md": ""})
			name := filepath.Join(f.directory, "N.MD")
			if err := os.Chmod(name, 0o660); err != nil {
				t.Fatal(err)
			}
			previous, _ := os.Stat(name)
			f.call("set_properties", `{"path": "N", "set": {"status": "done", "by": ["[[Ada]]"]}}`)
			f.call("append_to_note", `{"path": "N", "text": "added\nlines", "heading": "A"}`)
			f.call("move_note", `{"from": "B", "to": "C"}`)
			f.expectFiles(files{"N.MD": encodeText(after), "C.md": ""})
			if current, _ := os.Stat(name); current.Mode() != previous.Mode() {
				t.Errorf("the mode went from %v to %v", previous.Mode(), current.Mode())
			}
		}
	}
}

func TestInvalidCallsAreRejected(t *testing.T) {
	f := newFixture(t, files{
		"A.md": "## One\n", "B.md": "", "Linked.md": "", "Latin1.md": "caf\xe9 [[Linked]]", "Open.md": "---\na: 1\n",
		".obsidian/app.md": "", "C#/x.md": "",
	})
	outside := harness.CreateDir(t, files{"Secret.md": "secret"})
	for link, target := range (files{
		"out": outside, "Leak.md": filepath.Join(outside, "Secret.md"),
		"Dangling.md": filepath.Join(outside, "New.md"), "conf": ".obsidian",
	}) {
		if err := os.Symlink(target, filepath.Join(f.directory, link)); err != nil {
			t.Fatal(err)
		}
	}
	for path, reason := range (files{
		"../Up.md": "outside", filepath.Join(outside,
			"New.md"): "outside", "out/New.md": "outside", "x/../../Up.md": "outside",
		".obsidian/New.md": "dot", "conf/New.md": "dot", "x/.git/New.md": "dot",
		"C# to JSON": "break links", "what?": "Windows", "nul.md": "device",
		"dot./x": "end in a dot", `a\b`: "Windows", " pad": "space",
		"B.md": "already exists", "b": "already exists", "B.md/x": "not a folder", strings.Repeat("n", 300): "long",
	}) {
		f.expectError("create_note", fmt.Sprintf(`{"path": %q, "content": "x"}`, path), reason)
		f.expectError("move_note", fmt.Sprintf(`{"from": "A", "to": %q}`, path), reason)
	}
	for _, path := range []string{"Leak.md", "Leak", "out/Secret.md", "../" + filepath.Base(outside) + "/Secret.md"} {
		f.expectError("get_note", fmt.Sprintf(`{"path": %q}`, path), "outside")
		f.expectError("append_to_note", fmt.Sprintf(`{"path": %q, "text": "x"}`, path), "outside")
	}
	f.expectResult("search_notes", `{"query": "secret"}`, `{"total": 0}`)
	f.expectError("create_note", `{"path": "Dangling", "content": "x"}`, "already exists")
	f.expectError("trash_note", `{"path": "."}`, "the vault itself")
	f.expectError("trash_note", `{"path": ".obsidian"}`, "dot")
	f.expectError("append_to_note", `{"path": "A", "text": "x", "heading": "Two"}`,
		`no heading "Two"; use one of ["One"]`)
	f.expectError("append_to_note", `{"path": "Latin1", "text": "x"}`, "not valid UTF-8")
	f.expectError("set_properties", `{"path": "Open", "set": {"a": 2}}`, "no closing ---")
	f.expectError("move_note", `{"from": "Linked", "to": "Other"}`, "Latin1.md")
	if entries, err := os.ReadDir(outside); err != nil || len(entries) != 1 {
		t.Errorf("outside the vault: %v, %v", entries, err)
	}
}

func TestTrashNeverOverwrites(t *testing.T) {
	f := newFixture(t, files{"a/N.md": "first"})
	f.expectResult("trash_note", `{"path": "N"}`, `{"path": ".trash/a/N.md"}`)
	f.expectResult("create_note", `{"path": "A/N", "content": "second"}`, `{"path": "a/N.md"}`)
	f.expectResult("trash_note", `{"path": "N"}`, `{"path": ".trash/a/N 2.md"}`)
	f.expectFiles(files{".trash/a/N.md": "first", ".trash/a/N 2.md": "second"})
	f.expectResult("search_notes", `{"query": "first OR second"}`, `{"total": 0}`)
}

func TestPreviewListsEveryFileAndWritesNothing(t *testing.T) {
	content := files{"A.md": "a", "B.md": "[[A]]", "C.md": "c"}
	f := newFixture(t, content)
	for call, expected := range map[[2]string][]tools.Edit{
		{"move_note", `{"from": "A", "to": "Z"}`}: {
			{Path: "Z.md", Op: vault.OpMoved, From: "A.md"},
			{Path: "B.md", Op: vault.OpModified, Before: "[[A]]", After: "[[Z]]"},
		},
		{"create_note", `{"path": "N", "content": "n"}`}: {{Path: "N.md", Op: vault.OpCreated, After: "n"}},
		{"append_to_note", `{"path": "C", "text": "d"}`}: {
			{Path: "C.md", Op: vault.OpModified, Before: "c", After: "c\n\nd\n"},
		},
		{"trash_note", `{"path": "C"}`}: {{Path: "C.md", Op: vault.OpDeleted, Before: "c"}},
		{"get_note", `{"path": "C"}`}:   nil,
	} {
		actual, err := f.Preview(t.Context(), call[0], []byte(call[1]))
		if diff := cmp.Diff(expected, actual); diff != "" || err != nil {
			t.Errorf("%s: %v (-expected +actual):\n%s", call, err, diff)
		}
	}
	f.expectFiles(content)
}

func TestConcurrentAppendsAreAllApplied(t *testing.T) {
	f := newFixture(t, files{"List.md": "- start\n"})
	var calls sync.WaitGroup
	for i := range 12 {
		calls.Go(func() {
			arguments := fmt.Appendf(nil, `{"path": "List", "text": "- item %d"}`, i)
			if _, err := f.Call(t.Context(), "append_to_note", arguments); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	text := harness.ReadFile(t, f.directory, "List.md")
	if strings.Count(text, "\n- item") != 12 || strings.Contains(text, "\n\n") {
		t.Errorf("actual %q", text)
	}
}
