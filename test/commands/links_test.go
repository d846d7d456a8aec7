package commands_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

// linksClient is an mcpClient that decodes the results of the link tools.
type linksClient struct{ mcpClient }

func startLinksClient(t *testing.T, vault string) linksClient {
	t.Helper()
	return linksClient{startMCPClient(t, harness.NewHome(t, ""), vault)}
}

type linksEntry struct{ Path, Target, Reason string }

// linksResult has the fields of every tool result that these tests read.
type linksResult struct {
	Path                             string
	Links, Backlinks, Outgoing, Hits []linksEntry
}

func (c linksClient) callTool(name string, arguments map[string]string) (result linksResult) {
	c.t.Helper()
	response, err := c.sendToolCall(name, arguments)
	harness.Must(c.t, err)
	data, err := json.Marshal(response)
	if err != nil || response.IsError {
		c.t.Fatalf("%s %v: %s, %v", name, arguments, data, err)
	}
	if err := json.Unmarshal(data, &struct{ StructuredContent *linksResult }{&result}); err != nil {
		c.t.Fatal(err)
	}
	return result
}

func (c linksClient) moveFile(from, to string) string {
	c.t.Helper()
	return c.callTool("move_note", map[string]string{"from": from, "to": to}).Path
}

func (c linksClient) findBrokenLinks() []linksEntry {
	c.t.Helper()
	return c.callTool("find_broken_links", map[string]string{}).Links
}

func listLinkPaths(entries []linksEntry) (paths []string) {
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// createLinkForms returns files with each form of link to a note and an image, given in each form's encoding.
func createLinkForms(name, url, imageURL string) map[string]string {
	forms := strings.NewReplacer("NAME", name, "DOUBLED", strings.ReplaceAll(name, "'", "''"),
		"IMAGEURL", imageURL, "URL", url)
	return map[string]string{
		"Board.canvas": forms.Replace("\ufeff{\r\n\t\"nodes\":[\r\n" +
			`{"id":"1","subpath":"#Life","type":"file","file":"NAME.md","x":1.50,"plugin":{"file":"Ada.md"}},` +
			`{"id":"2","type":"text","text":"\u00e9 \"a\"\n[[NAME|b]] [c](URL.md)\n` + "`[[Ada]]`" + `"}]}`),
		"People.base": forms.Replace("filters:\n  and:\n    - author == link(\"NAME\") # link(\"Ada\")\n" +
			"    - '!file.hasLink(\"DOUBLED\")'\n    - \"a == link(\\\"NAME\\\", \\\"Ada\\\")\"\n    - b == \"Ada\"\n"),
		"Fence.md":    forms.Replace("```base\nfilters: author == link(\"NAME\")\n```\n"),
		"Property.md": forms.Replace("---\nup: \"[Ada](URL.md)\"\n---\n"),
		"Html.md":     forms.Replace("<img width=9 src=\"IMAGEURL.png?v=1\"> <A HREF='URL.md#Life'>Ada</A>\n"),
	}
}

func createLinkFormsVault(t *testing.T) (vault string, files map[string]string) {
	files = createLinkForms("Ada", "Ada", "cat")
	vault = harness.CreateDir(t, files)
	harness.WriteFile(t, vault, "Ada.md", "## Life\n")
	harness.WriteFile(t, vault, "cat.png", "image")
	return vault, files
}

func assertFileContents(t *testing.T, vault string, expected map[string]string) {
	t.Helper()
	for name, text := range expected {
		assertEqual(t, text, harness.ReadFile(t, vault, name))
	}
}

func TestEveryLinkFormIsABacklinkAndIsReportedWhenBroken(t *testing.T) {
	vault, _ := createLinkFormsVault(t)
	client := startLinksClient(t, vault)
	sources := []string{"Board.canvas", "Fence.md", "Html.md", "People.base", "Property.md"}
	backlinks := client.callTool("get_links", map[string]string{"path": "Ada"}).Backlinks
	assertEqual(t, sources, listLinkPaths(backlinks))
	assertEqual(t, nil, listLinkPaths(client.findBrokenLinks()))
	client.callTool("trash_note", map[string]string{"path": "Ada"})
	assertEqual(t, sources, listLinkPaths(client.findBrokenLinks()))
}

func TestEveryLinkFormFollowsAMoveAndIsRestoredByUndo(t *testing.T) {
	vault, original := createLinkFormsVault(t)
	model := harness.NewModel(t)
	model.On("Rename",
		harness.CallTool("mcp__vault__move_note", "from", "Ada", "to", "A Byron"),
		harness.CallTool("mcp__vault__move_note", "from", "cat.png", "to", "my cat"))
	home := harness.NewHome(t, model.URL)
	home.MustRun(t, vault, "run", "--mode", "edit", "Rename")
	assertFileContents(t, vault, createLinkForms("A Byron", "A%20Byron", "my%20cat"))
	home.MustRun(t, vault, "undo")
	assertFileContents(t, vault, original)
}

func TestSymlinksFollowAMoveAndAreRestoredByUndo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("creating a symbolic link needs a privilege")
	}
	vault := harness.CreateDir(t, map[string]string{"People/Ada.md": "text", "Inbox/Keep.md": ""})
	original := map[string]string{
		"Latest.md": "People/Ada.md", "Inbox/All": "../People/", "People/Near.md": "./Ada.md",
		"People/Keep.md": "../Inbox/Keep.md", "People/External": "../../external", "Dangling.md": "Gone.md",
	}
	for name, target := range original {
		if err := os.Symlink(target, filepath.Join(vault, name)); err != nil {
			t.Fatal(err)
		}
	}
	assertTargets := func(expected map[string]string) {
		t.Helper()
		for name, target := range expected {
			actual, err := os.Readlink(filepath.Join(vault, name))
			if err != nil || actual != target {
				t.Errorf("%s points at %q, expected %q: %v", name, actual, target, err)
			}
		}
	}
	client := startLinksClient(t, vault)
	backlinks := client.callTool("get_links", map[string]string{"path": "People/Ada.md"}).Backlinks
	assertEqual(t, []string{"Latest.md", "People/Near.md"}, listLinkPaths(backlinks))
	assertEqual(t, []string{"Dangling.md"}, listLinkPaths(client.findBrokenLinks()))

	model := harness.NewModel(t)
	model.On("Move", harness.CallTool("mcp__vault__move_note", "from", "People", "to", "Old/Team"))
	home := harness.NewHome(t, model.URL)
	home.MustRun(t, vault, "run", "--mode", "edit", "Move")
	assertTargets(map[string]string{
		"Latest.md": "Old/Team/Ada.md", "Inbox/All": "../Old/Team/", "Old/Team/Near.md": "./Ada.md",
		"Old/Team/Keep.md": "../../Inbox/Keep.md", "Old/Team/External": "../../../external", "Dangling.md": "Gone.md",
	})
	home.MustRun(t, vault, "undo")
	assertTargets(original)

	client.moveFile("Inbox/All", "./")
	client.moveFile("Latest.md", "Inbox/")
	assertTargets(map[string]string{"All": "People/", "Inbox/Latest.md": "../People/Ada.md"})
}

func TestBrokenLinksHaveAReason(t *testing.T) {
	client := startLinksClient(t, harness.CreateDir(t, map[string]string{
		"N.md": "# Chess: The Game\n## Café\ntext ^kept\n\n好。^cjk\n\n```\n## Old\n```\n", "a.pdf": "",
		"Valid.md": "[[N#Chess The Game]] [[N#chess the game#CAFÉ]] [x](N.md#caf%C3%A9) [[N#^Kept]] [[a.pdf#page=2]]" +
			" [[N#]] [[N#^cjk]] [x](#here) [x](#chess-2)\n\n## Here\n<a id=\"chess-2\"></a>",
		"Broken.md": "[[N#Old]] [[N#Old|again]] [[N#^gone]] [[N#Cafe]] [[#Self]] [[Gone#A]] [[Gone#B]] %% [[N#C]] %%",
	}))
	assertEqual(t, []linksEntry{
		{"Broken.md", "N#Old", "heading"},
		{"Broken.md", "N#^gone", "block"},
		{"Broken.md", "N#Cafe", "heading"},
		{"Broken.md", "#Self", "heading"},
		{"Broken.md", "Gone", "file"},
	}, client.findBrokenLinks())
}

func TestTurnReportsTheHeadingAndBlockLinksThatItBroke(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"N.md": "[[#Old]]\n\n## Old\ntext ^gone\n\n## Kept\n", "M.md": "[[N#Old]] [[N#^gone]] [[N#Kept]] [[N#Never]]",
	})
	model := harness.NewModel(t)
	path := filepath.Join(vault, "N.md")
	edit := harness.CallEdit(path, "## Old\ntext ^gone", "## New\ntext")
	model.On("Rename", harness.CallTool("Read", "file_path", path), edit)
	turn := harness.NewHome(t, model.URL).MustRun(t, vault, "run", "--mode", "edit", "--json", "Rename").ParseEvents(t)
	assertEqual(t, []events.BrokenLink{
		{Path: "M.md", Target: "N#Old"}, {Path: "M.md", Target: "N#^gone"}, {Path: "N.md", Target: "#Old"},
	}, harness.RequireEvent[events.Changes](t, turn).BrokenLinks)
}

func TestLinkPrefersAFileUnderItsOwnDirectory(t *testing.T) {
	client := startLinksClient(t, harness.CreateDir(t, map[string]string{
		"b/Note.md": "![[img.png]]", "a/assets/img.png": "", "b/assets/img.png": "", "b/assets/old/img.png": "",
	}))
	outgoing := client.callTool("get_links", map[string]string{"path": "Note"}).Outgoing
	assertEqual(t, []string{"b/assets/img.png"}, listLinkPaths(outgoing))
}

func TestStylesCodeAndFormulasContainNoTagsOrLinks(t *testing.T) {
	client := startLinksClient(t, harness.CreateDir(t, map[string]string{
		"A.md": "<span style=\"color: #ff4d4f\">x</span> $$[[a,b]]$$\n\n    if [[ -f x ]]\n\n## H\n\t- [[Outline]]\n",
	}))
	outgoing := client.callTool("get_links", map[string]string{"path": "A"}).Outgoing
	assertEqual(t, []linksEntry{{Target: "Outline"}}, outgoing)
	hits := client.callTool("search_notes", map[string]string{"query": "tag:ff4d4f"}).Hits
	assertEqual(t, nil, listLinkPaths(hits))
}

func TestSearchFindsPastedTextWithFilterSyntax(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Pasted.md": "[citation needed] file:///tmp/a, type: string, rm -rf build, [ERROR] disk full, tag:work",
		"Tagged.md": "#work",
	})
	client := startLinksClient(t, vault)
	home := harness.NewHome(t, "")
	for query, expected := range map[string]string{
		"[citation needed]": "Pasted.md", "file:///tmp/a": "Pasted.md", "type: string": "Pasted.md",
		"rm -rf build": "Pasted.md", "full [ERROR]": "Pasted.md", "tag:work": "Tagged.md",
	} {
		hits := client.callTool("search_notes", map[string]string{"query": query}).Hits
		output := home.MustRun(t, vault, "search", query).Stdout
		if !slices.Equal(listLinkPaths(hits), []string{expected}) || !strings.HasPrefix(output, expected) {
			t.Errorf("%s: search_notes found %v and search %q, expected %s", query, hits, output, expected)
		}
	}
}

func TestRenamedAttachmentKeepsItsExtension(t *testing.T) {
	vault := harness.CreateDir(t, nil)
	cases := [][3]string{
		{"cat.png", "Fig. 1 map", "Fig. 1 map.png"},
		{"cat.png", "v1.2", "v1.2.png"},
		{"cat.png", "example.com", "example.com.png"},
		{"cat.png", "dog.PNG", "dog.PNG"},
		{"cat.jpeg", "cat.jpg", "cat.jpg"},
		{"a.rb", "a.rs", "a.rs"},
		{"Fig. 2 map", "Plan", "Plan"},
	}
	for i, c := range cases {
		harness.WriteFile(t, vault, fmt.Sprint(i, "/", c[0]), "")
	}
	client := startLinksClient(t, vault)
	for i, c := range cases {
		directory := fmt.Sprint(i, "/")
		assertEqual(t, directory+c[2], client.moveFile(directory+c[0], directory+c[1]))
	}
}
