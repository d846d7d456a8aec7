package note

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

func listTargets(name, text string) (targets []string) {
	for _, l := range ParseLinks(name, text) {
		targets = append(targets, l.Target)
	}
	return targets
}

var linkFormCases = []struct{ name, text, expected string }{
	{"a.md", "    [[a]]\n\t- [[b]]\n\n\t- [[c]]\n\n\t  [[d]]", "c d"},
	{"a.md", "text\n    [[a]]\n# H\n    [[b]]\n\n> x\n>\n>     [[c]]\n>\n>  [[d]]", "a d"},
	{"a.md", "- a\n\n    [[a]]\n\n      [[b]]\n\ntext\n\n    [[c]]\n\n[^1]: x\n\n    [[d]]", "a d"},
	{"a.md", "$$[[a,b]]$$ $x[[1]]$ $5 [[c]] $6 $ \\$[[d]]$", "c d"},
	{"a.md", "5$/[[a]]/10$ `$` $b [[c]] `$`", "a c"},
	{"a.md", "$$\n[[a]]\n- [[b]]\n$$ [[c]]\n\n$$\n[[d]]\n\n[[e]] $$", "c d e"},
	{
		"a.md",
		"<img\n  src=a.png><a title='[[x]]' href=\"b&amp;c%20d.md?x#y\"> <a href=\"//x\"> a <b [[e]]>",
		"a.png b&c d.md e",
	},
	{"a.md", "`<img src=a>` <img src=\"{{b}}\"> <style>\n[[c]]</style>\n\n<script>\n\n[[d]]\n</script> [[e]]", "e"},
	{"a.md", "Use <style> and\n\n[[a]] </style>", "a"},
	{
		"a.md",
		"---\na: '[x](it''s.md)'\nb: [\"[x](<b c.md> \\\"t\\\")\", \"[x](https://x)\"]\nc: x](y) [x](a b)\n---",
		"it's.md b c.md",
	},
	{"a.md", "> ```base\n> filters: link(\"a\")\n> ```\n```base\n\nf: link('b')\n```\nlink(\"c\") [[d]]", "a b d"},
	{
		"a.base",
		"é: [x, 'link(''a'')', \"image(\\\"https://x\\\")\"]\nf: |\n  if(a,\n    file(\"b\"), \"[[c|d]]\", \"\")",
		"a b c",
	},
	{"a.base", "f: link(\"a\" + b) + unlink(\"c\") + link(\"d#e\") # link(\"f\")", "d"},
	{"a.BASE", "f: [\n  - link(\"a\")\n  - 'link(\"b\")'", "a b"},
	{"a.canvas", `{"nodes":[{"text":"~~~base\nf: \"link('a')\"\n~~~"}]}`, "a"},
	{
		"a.canvas",
		`{"edges":[{"file":"x"}],"nodes":[{"id":"file","file":"a\/\ud83d\ude00"},{"background":"b"},{"text":"[[#c]]`,
		"a/😀 b",
	},
}

func TestLinkForms(t *testing.T) {
	for _, c := range linkFormCases {
		for _, text := range []string{c.text, convertLineEndings(c.text, "\r\n")} {
			if actual := strings.Join(listTargets(c.name, text), " "); actual != c.expected {
				t.Errorf("%q: actual %q, expected %q", text, actual, c.expected)
			}
		}
	}
}

func TestHTMLContainsNoTags(t *testing.T) {
	text := "<p style=\"color: #abc\"> #a </p>\n<style>\np { color: #def }\n\n #id {}\n</style>\n#b $x #c$"
	if tags := Parse(text).Tags; !slices.Equal(tags, []string{"a", "b"}) {
		t.Errorf("got the tags %q", tags)
	}
}

// Any name survives Retarget in every link form, and the JSON or YAML around it stays valid.
func TestRetargetEscapesAnyName(t *testing.T) {
	files := map[string]string{
		"a.canvas": `{"nodes":[{"file":"x"},{"text":"\"[[x]]\"\n[l](x) <img src=\"x\">"}]}`,
		"a.base":   "- link(\"x\")\n- 'link(''x'')'\n- \"link(\\\"x\\\")\"\n- >\n  link('x')\n",
		"a.md":     "---\na: '[l](x)'\nb: \"[l](<x>)\"\n---\n<img src=x> <a href='x'>",
	}
	rapid.Check(t, func(t *rapid.T) {
		target := "a" + rapid.StringOf(rapid.RuneFrom([]rune(`b é汉'"&%(),;/`))).Draw(t, "target") + "z"
		for name, text := range files {
			links := ParseLinks(name, text)
			for i := range links {
				links[i].Target = target
			}
			text = ReplaceTargets(text, links)
			if actual := listTargets(name, text); !slices.Equal(actual, slices.Repeat([]string{target}, 4)) {
				t.Fatalf("%s has the targets %q", text, actual)
			}
			if name == "a.canvas" && !json.Valid([]byte(text)) || ParseFrontmatter(text).Warning != "" ||
				name == "a.base" && yaml.Unmarshal([]byte(text), new(any)) != nil {
				t.Fatalf("%s is malformed", text)
			}
		}
	})
}

func TestUnclosedSyntaxIsScannedInLinearTime(t *testing.T) {
	units := []string{"$ ", `\$$`, "$$\n\n", `<a b="`, "<a b ", "<style>", " ^a", "- $$\n", `link("`, "<a b=c"}
	for _, unit := range units {
		for _, format := range []string{"%s", "---\na: [](%s\n---", "```base\n%s"} {
			start := time.Now()
			Parse(fmt.Sprintf(format, strings.Repeat(unit, 200_000)))
			if elapsed := time.Since(start); elapsed > 10*time.Second {
				t.Errorf("%q in %q took %v", unit, format, elapsed)
			}
		}
	}
}

func FuzzParseLinks(f *testing.F) {
	for _, c := range linkFormCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.md", "a.base", "a.canvas"} {
			end := 0
			for _, l := range ParseLinks(name, text) {
				if l.start < end || l.end < l.start || l.end > len(text) || l.Line != getLineNumber(text, l.start) {
					t.Fatalf("%s: %+v has an invalid range after offset %d", name, l, end)
				}
				end = l.end
				l.GetExcerpt(text)
			}
		}
	})
}
