package index

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/note"
)

func newAdaFinder() MentionFinder {
	text := "---\naliases: [Ada Lovelace, 艾达, Café, x]\n---\n"
	return NewMentionFinder(new(Parser).Parse(Source{Path: "Ada.md", Text: text}))
}

func linkAllMentions(t rapid.TB, text string) string {
	t.Helper()
	for _, m := range slices.Backward(newAdaFinder().FindMentions(text)) {
		linked, err := note.InsertLink(text, m.Start, m.End, "Ada")
		if err != nil {
			t.Fatalf("%q at %d: %v", text, m.Start, err)
		}
		text = linked
	}
	return text
}

func TestMentionsAreLinkedInTheirOwnWords(t *testing.T) {
	for text, expected := range map[string]string{
		"Ada, ADA's and _ada_.":           "[[Ada]], [[Ada|ADA]]'s and _[[Ada|ada]]_.",
		"İß Ada Lovelace\r\n":             "İß [[Ada|Ada Lovelace]]\r\n",
		"我和艾达用Ada写":                       "我和[[Ada|艾达]]用[[Ada]]写",
		"a cafe\u0301 here":               "a [[Ada|cafe\u0301]] here",
		"a | b\n-|-\nada | c\n\nada | d":  "a | b\n-|-\n[[Ada\\|ada]] | c\n\n[[Ada|ada]] | d",
		"- [ ] owner:: Ada\n> [!tip] Ada": "- [ ] owner:: [[Ada]]\n> [!tip] [[Ada]]",
		"<b>Ada</b> [[B]] Ada":            "<b>[[Ada]]</b> [[B]] [[Ada]]",
	} {
		if actual := linkAllMentions(t, text); actual != expected {
			t.Errorf("%q: actual %q, expected %q", text, actual, expected)
		}
	}
}

func TestMarkupAndPartsOfWordsAreNotMentions(t *testing.T) {
	for _, text := range []string{
		"Canada adapts x", "ada_x x_ada ada.md", "[[Ada]] [[B|Ada]] [Ada](b.md) [b](Ada) [^ada] [b]([[Ada]])",
		"`Ada`", "```\nAda\n```", "    Ada", "$Ada$", "$$\nAda\n$$", "%% Ada\n\nAda %%", "<!-- Ada -->", "#ada #x/ada",
		"---\nby: Ada\n---\n", "# Ada", "- ## Ada", "https://b.org/?q=ada", "ada@b.org @ada", `<a title="Ada"></ada>`,
		"text ^ada", "ada:: 1", "Wow!Ada", `\Ada`, "[ref]: https://b.org 'Ada'", "```base\nAda\n```",
	} {
		if mentions := newAdaFinder().FindMentions(text); len(mentions) > 0 {
			t.Errorf("%q has %+v", text, mentions)
		}
	}
}

func TestLinkingAMentionAddsOneLinkAndChangesNothingElse(t *testing.T) {
	parts := rapid.SampledFrom(append(strings.Fields("Ada Ada 艾达 É [ ] [[B]] ( ) ` $ %% # #tag ! \\ < > <b> | - ^ :"),
		" ", " ", "\n", "\r\n", "\n\n", "```\n", "# "))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(parts, 0, 25).Draw(t, "parts"), "")
		before := note.Parse(text)
		for _, m := range newAdaFinder().FindMentions(text) {
			linked, err := note.InsertLink(text, m.Start, m.End, "Ada")
			if err != nil {
				t.Fatal(err)
			}
			after := note.Parse(linked)
			isSpliced := strings.HasPrefix(linked, text[:m.Start]+"[[") &&
				strings.HasSuffix(linked, text[m.Start:m.End]+"]]"+text[m.End:])
			keepsMetadata := slices.Equal(before.Tags, after.Tags) && before.Anchors == after.Anchors
			if !isSpliced || !keepsMetadata || len(after.Links) != len(before.Links)+1 {
				t.Fatalf("%q became %q", text, linked)
			}
		}
	})
}
