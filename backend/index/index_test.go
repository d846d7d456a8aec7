package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/note"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type files = map[string]string

func buildIndex(content files) *Index {
	ix := New()
	for path, text := range content {
		ix.Put(new(Parser).Parse(Source{Path: path, Text: text}))
	}
	return ix
}

func TestResolve(t *testing.T) {
	ix := buildIndex(files{
		"Top.md": "", "a/Top.md": "", "a/Same.md": "", "b/Same.md": "", "b/c/Same.md": "", "b/c/Deep.MD": "",
		"Super.so.md": "", "MAKE.md": "", "MAKE.md.md": "",
		"LICENSE": "", "img/p.png": "", "a/case.md": "", "a/Case.md": "",
		"Cafe\u0301 x.md": "", "Named.md": "---\naliases: [Nick, Top, N/A]\n---\n# A title", "Other.md": "# Nick",
	})
	for _, c := range [][3]string{
		{"a/x.md", "Top", "Top.md"},
		{"a/x.md", "./Top", "a/Top.md"},
		{"a/x.md", "../b/Same.md", "b/Same.md"},
		{"a/x.md", "./Deep", ""},
		{"a/x.md", "../../Top", ""},
		{"x.md", "/Same", ""},
		{"x.md", "Same", "a/Same.md"},
		{"b/c/x.md", "Same", "b/c/Same.md"},
		{"x.md", "c/same", "b/c/Same.md"},
		{"x.md", "ame", ""},
		{"x.md", "deep.md", "b/c/Deep.MD"},
		{"x.md", "Super.so", "Super.so.md"},
		{"x.md", "MAKE.md", "MAKE.md"},
		{"x.md", "MAKE.md.md", "MAKE.md.md"},
		{"x.md", "LICENSE", "LICENSE"},
		{"x.md", "P.PNG", "img/p.png"},
		{"x.md", "p", ""},
		{"x.md", "case", "a/case.md"},
		{"x.md", "Case", "a/Case.md"},
		{"x.md", "CAFÉ\u00a0X", "Cafe\u0301 x.md"},
		{"x.md", "Cafe x", ""},
		{"x.md", "nick", "Named.md"},
		{"x.md", "N/A", "Named.md"},
		{"x.md", "a title", "Named.md"},
	} {
		if actual := ix.Resolve(c[0], c[1]); actual != c[2] {
			t.Errorf("%q from %s: actual %q, expected %q", c[1], c[0], actual, c[2])
		}
	}
	for file, expected := range (files{
		"a/Same.md": "Same", "b/c/Same.md": "c/Same", "a/Top.md": "a/Top", "img/p.png": "p.png",
		"MAKE.md.md": "MAKE.md.md",
	}) {
		if actual := ix.FindShortestTarget("x.md", file); actual != expected {
			t.Errorf("link to %s: actual %q, expected %q", file, actual, expected)
		}
	}
}

var sampleVault = files{
	"Art.md":           "---\ntags: [ideas/big]\nstatus: In progress\nowner: \"[[Ada]]\"\n---\nA note.",
	"notes/Start.md":   "---\ntype: Big Project\n---\nWe start early, in the CAFÉ. c++ - [ ] a:b",
	"notes/Gallery.md": "art and art and more art. #Ideas 知识管理",
	"notes/Painter.md": "---\naliases: [Modern art]\n---\nearly start #ideasman",
	"Q - what OR.md":   "odd name",
	"art.png":          "",
}

func searchStems(t rapid.TB, ix *Index, query string) []string {
	q, err := ParseQuery(query)
	if err != nil {
		t.Fatal(err)
	}
	var stems []string
	for _, f := range ix.Search(q, 100).Files() {
		stems = append(stems, note.GetStem(f.Path))
	}
	return stems
}

func TestSearch(t *testing.T) {
	ix := buildIndex(sampleVault)
	for query, expected := range map[string]string{
		"art": "Art Painter Gallery Start", "modern ART": "Painter",
		"cafe": "Start", "管理": "Gallery", "识": "Gallery",
		"early start": "Start Painter", `"early start"`: "Painter", "“start early”": "Start",
		"early -cafe": "Painter", `early -"start early"`: "Painter",
		"cafe OR 管理 art": "Start Gallery", "tag:ideas": "Art Gallery",
		"tag:#ideas/big": "Art", "art -tag:ideas": "Painter Start",
		"path:notes/ early": "Start Painter", "file:paint": "Painter",
		"file:notes": "", `type:"big project"`: "Start", "type:big": "",
		"[status:in prog]": "Art", "[owner:[[Ada]]]": "Art", "[status]": "Art", "[status:ada]": "", "[[Ada]]": "Art",
		`"early`: "Start Painter", "c++": "Start", `"- [ ]"`: "Start", "a:b": "Start", "tag:": "",
		"Q - what OR": "Q - what OR", "Gallery.md": "Gallery",
	} {
		actual := searchStems(t, ix, query)
		if query != "art" {
			slices.SortFunc(actual,
				func(a, b string) int { return strings.Index(expected, a) - strings.Index(expected, b) })
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s: actual %q, expected %s", query, actual, expected)
		}
	}
}

func TestWordMatchesExactlyTheNotesThatContainIt(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("abAB é汉字\n")))
	rapid.Check(t, func(t *rapid.T) {
		content := files{}
		for i, body := range rapid.SliceOfN(text, 1, 60).Draw(t, "notes") {
			content[fmt.Sprint(i, ".md")] = body
		}
		content["99.md"] = text.Draw(t, "start") + strings.Repeat("-", 1<<(maxFilterSize-1)) + text.Draw(t, "end")
		word := rapid.StringOfN(rapid.RuneFrom([]rune("aBe汉字")), 1, 4, -1).Draw(t, "word")
		var expected []string
		for path, body := range content {
			if strings.Contains(strings.ReplaceAll(strings.ToLower(body), "é", "e"), strings.ToLower(word)) {
				expected = append(expected, note.GetStem(path))
			}
		}
		actual := searchStems(t, buildIndex(content), word)
		if diff := cmp.Diff(slices.Sorted(slices.Values(expected)), slices.Sorted(slices.Values(actual))); diff != "" {
			t.Fatal(diff)
		}
	})
}

// A reused slot must keep no state from its previous file.
func TestIncrementalUpdatesMatchRebuiltIndex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := files{"hub.md": ""}
		ix := buildIndex(content)
		texts := []string{"", "alpha", "[[hub]] beta", strings.Repeat("gamma ", 100) + "[[Hub]] alpha"}
		for range 300 {
			path := fmt.Sprint(rapid.IntRange(0, 150).Draw(t, "note"), ".md")
			text := rapid.SampledFrom(texts).Draw(t, "text")
			content[path] = text
			if text == "" {
				delete(content, path)
				ix.Remove(path)
			} else {
				ix.Put(new(Parser).Parse(Source{Path: path, Text: text}))
			}
		}
		rebuilt := buildIndex(content)
		for _, query := range []string{"alpha", "beta OR gamma", "-alpha"} {
			if diff := cmp.Diff(searchStems(t, rebuilt, query), searchStems(t, ix, query)); diff != "" {
				t.Fatal(query, diff)
			}
		}
		if diff := cmp.Diff(rebuilt.ListBacklinks("hub.md"), ix.ListBacklinks("hub.md")); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestNeedleMatchesStringsIndex(t *testing.T) {
	letters := rapid.RuneFrom([]rune("eeez 汉"))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat("z", rapid.IntRange(0, 40).Draw(t, "misses"))
		text += rapid.StringOf(letters).Draw(t, "text")
		word := rapid.StringOfN(letters, 0, 4, -1).Draw(t, "word")
		if actual, expected := newNeedle(word).index(text), strings.Index(text, word); actual != expected {
			t.Fatalf("actual %d, expected %d", actual, expected)
		}
	})
}

func TestSnippetOfALongNote(t *testing.T) {
	q, _ := ParseQuery("strasse cafe")
	for _, filler := range []int{0, 4090, 4094, 4096, 50_000} { // some put the match across two chunks
		actual := q.BuildSnippet("cafe\n" + strings.Repeat("É", filler) + "\nStraße Café\n")
		if actual.Text != "Straße Café" || actual.Line != 3 {
			t.Errorf("after %d letters: actual %+v", filler, actual)
		}
	}
}

func TestSnippet(t *testing.T) {
	q, _ := ParseQuery("strasse cafe")
	actual := q.BuildSnippet("---\ntitle: cafe\n---\n# Cafe\n\nÀÉÎ\r\n- The Cafe\u0301 in the Straße.\n")
	if diff := cmp.Diff(Snippet{"The Cafe\u0301 in the Straße.", 7, []string{"Straße", "Cafe\u0301"}},
		actual); diff != "" {
		t.Error(diff)
	}
}

func TestNames(t *testing.T) {
	ix := buildIndex(sampleVault)
	for query, expected := range map[string]NameMatch{
		"art":        {Path: "Art.md", Title: "Art"},
		"art.png":    {Path: "art.png", Title: "art.png"},
		"glry":       {Path: "notes/Gallery.md", Title: "Gallery"},
		"art modern": {Path: "notes/Painter.md", Title: "Painter", Alias: "Modern art"},
		"notes/st":   {Path: "notes/Start.md", Title: "Start", Type: "Big Project"},
	} {
		if actual := ix.SearchNames(query, 1); len(actual) != 1 || actual[0] != expected {
			t.Errorf("%s: actual %+v", query, actual)
		}
	}
	if actual := ix.SearchNames("zzz", 5); len(actual) > 0 {
		t.Errorf("zzz: actual %+v", actual)
	}
}
