package vault

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/note"
	"sidenote/backend/vault/undo"
)

// Each word serves as a file name, an alias, a title, a heading, a tag and text, so that every edit can affect links.
var (
	wordGenerator    = rapid.SampledFrom([]string{"ant", "bee", "Bee", "汉字", "eel"})
	newWordGenerator = rapid.OneOf(wordGenerator, rapid.SampledFrom([]string{"new", "it's: new", "a/b"}))
	lineGenerator    = newFormatGenerator(
		"# %s", "## %s", "## %s", "### %s #%s", "## On [[%s#%s]]", "%s #%s/x", "`#%s` [[%s]]", "[[%s#%s|label]]",
		"[[%s#%s]]", "![[%s#%s#%s]]", "[[#%s]]", "[x](./%s.md#%s)", "[[%s#On %s %s]]", "[[x/%s]] %%%% [[%s]] %%%%",
	)
	frontmatterGenerator = newFormatGenerator(
		"", "", "---\naliases: [%s]\ntags: %s\n---\n", "---\ntitle: %s\nup: '[[%s#%s]]'\ntags:\n- %s\n-\n---\n",
	)
)

// newFormatGenerator draws one of formats, with a word for each %s.
func newFormatGenerator(formats ...string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		format := rapid.SampledFrom(formats).Draw(t, "format")
		var words []any
		for range strings.Count(format, "%s") {
			words = append(words, wordGenerator.Draw(t, "word"))
		}
		return fmt.Sprintf(format, words...)
	})
}

func drawLinkedNotes(r *rapid.T) tree {
	text := rapid.Custom(func(t *rapid.T) string {
		lines := rapid.SliceOfN(lineGenerator, 3, 9).Draw(t, "lines")
		text := frontmatterGenerator.Draw(t, "frontmatter") + strings.Join(lines, "\n\n")
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line ending"))
		encoding := rapid.SampledFrom([]note.Encoding{note.UTF8, note.UTF8BOM, note.UTF16LE}).Draw(t, "encoding")
		return string(note.Encode(text, encoding))
	})
	paths := rapid.SampledFrom([]string{"ant.md", "bee.md", "x/bee.md", "x/汉字.md", "x/ant.md"})
	return rapid.MapOfN(paths, text, 3, 5).Draw(r, "notes")
}

// A linkEnd is the file and the heading that a link reaches. headingIndex is -1 for a link without an anchor.
type linkEnd struct {
	Path         string
	HeadingIndex int
	IsBroken     bool
}

// resolveLinkEnds returns the end of each link of each note, in the order of its text.
func resolveLinkEnds(r *rapid.T, v *Vault) map[string][]linkEnd {
	ends := map[string][]linkEnd{}
	for _, rel := range slices.DeleteFunc(listDiskPaths(r, v), func(rel string) bool { return !note.IsNote(rel) }) {
		for _, l := range note.Parse(v.files.ReadTextOrEmpty(rel)).Links {
			to, err := v.ResolveLink(r.Context(), rel, l.Target)
			requireNoError(r, err)
			end := linkEnd{to, findHeadingIndex(v.files.ReadTextOrEmpty(to), l.DecodeAnchor()), to == ""}
			end.IsBroken = end.IsBroken || l.Anchor != "" && end.HeadingIndex < 0
			ends[rel] = append(ends[rel], end)
		}
	}
	return ends
}

// findHeadingIndex returns the index of the last heading of the shortest prefix of text that contains anchor, or -1.
func findHeadingIndex(text, anchor string) int {
	prefix := ""
	for i, heading := range note.ParseOutline(text).Headings {
		prefix += "# " + heading.Text + "\n"
		if anchor != "" && note.Parse(prefix).Anchors.Contains(anchor) {
			return i
		}
	}
	return -1
}

func drawOperation(r *rapid.T, tool string, paths []string) (op Operation, mergedFrom, mergedInto string) {
	word := wordGenerator.Draw(r, "word")
	newWord := newWordGenerator.Draw(r, "new word")
	paths = rapid.Permutation(paths).Draw(r, "paths")
	key := rapid.SampledFrom([]string{"aliases", "title", "tags"}).Draw(r, "key")
	switch tool {
	case "set_properties":
		change := rapid.SampledFrom([]note.PropertyChange{
			{Set: map[string]any{key: newWord}},
			{Remove: []string{key}},
			{AddItems: map[string]any{"aliases": newWord}, RemoveItems: map[string]any{"aliases": word}},
		}).Draw(r, "change")
		return changeProperties(NoteSelection{Paths: paths[1:]}, change), "", ""
	case "replace_text":
		return ReplaceText(wholeVault, word, newWord), "", ""
	case "rename_tag":
		return RenameTag(word, newWord), "", ""
	case "rename_property":
		return RenameProperty(key, rapid.SampledFrom([]string{"alias", "name"}).Draw(r, "new key")), "", ""
	case "rename_heading":
		return RenameHeading(paths[0], word, 0, newWord), "", ""
	}
	return MergeNotes(paths[0], paths[1]), paths[0], paths[1]
}

// requireSameLinkEnds fails unless each link that reached a file or a heading before still reaches it.
func requireSameLinkEnds(r *rapid.T, before, after []linkEnd, mergedFrom, mergedInto string) {
	requireEqual(r, len(before), len(after))
	for i, expected := range before {
		if expected.Path == mergedFrom {
			expected = linkEnd{mergedInto, after[i].HeadingIndex, expected.IsBroken}
		}
		if !expected.IsBroken {
			requireEqual(r, expected, after[i])
		}
	}
}

func TestEachVaultWideToolBreaksNoLinkAndIsUndoneByteForByte(t *testing.T) {
	for _, tool := range []string{
		"set_properties", "replace_text", "rename_tag", "rename_property", "rename_heading", "merge_notes",
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			appliedCount := 0
			rapid.Check(t, func(r *rapid.T) {
				original := drawLinkedNotes(r)
				v := openGeneratedVault(t, r, original)
				before := resolveLinkEnds(r, v)
				op, from, to := drawOperation(r, tool, slices.Sorted(maps.Keys(original)))
				turn := v.BeginTurn("c", 1)
				outcome, err := v.ApplyAgentOperation(r.Context(), turn, op)
				if len(outcome.Updated) == 0 {
					r.Log(err)
					requireEqual(r, original, readTree(t, v))
					return
				}
				appliedCount++
				after := resolveLinkEnds(r, v)
				for rel := range before {
					if rel != from && rel != to {
						requireSameLinkEnds(r, before[rel], after[rel], from, to)
					}
				}
				if from != "" {
					requireMergedLinks(r, slices.Concat(before[to], before[from]), after[to], from, to)
					requireEqual(r, original[from], readTree(t, v)[path.Join(".trash", from)])
				}
				_, err = v.Undoer().UndoTurn(r.Context(), turn.id, false, undo.Selection{})
				requireNoError(r, err)
				requireEqual(r, original, readTree(t, v))
			})
			if appliedCount == 0 {
				t.Error("the tool never changed a file")
			}
		})
	}
}

// requireMergedLinks fails unless the merged note still reaches each file that a link of the two notes reached.
// Its links are in another order, and an identical property is kept once.
func requireMergedLinks(r *rapid.T, before, after []linkEnd, from, to string) {
	for _, expected := range before {
		if expected.Path == from {
			expected.Path = to
		}
		isMatch := func(end linkEnd) bool { return end.Path == expected.Path && !end.IsBroken }
		if !expected.IsBroken && !slices.ContainsFunc(after, isMatch) {
			r.Fatalf("no link of the merged note reaches %+v: %+v", expected, after)
		}
	}
}
