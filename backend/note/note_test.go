package note

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func formatLinks(text string) string {
	var formatted []string
	for _, l := range Parse(text).Links {
		s := l.Target
		if l.Anchor != "" {
			s += "#" + l.Anchor
		}
		if l.Property != "" {
			s = l.Property + ":" + s
		}
		if l.Hidden {
			s = "(" + s + ")"
		}
		formatted = append(formatted, s)
	}
	return strings.Join(formatted, ", ")
}

var linkCases = map[string]string{
	"[[a]] [[b|label]] ![[c.png|200]] [[d#H]] [[e#^b|x]] [[#H]] [[ f ]] [[]]": "a, b, c.png, d#H, e#^b, #H, f",
	"| [[a\\|label]] | [[b#H\\|x]] |":                                         "a, b#H",
	"[[[a]]] [[b [1] c]] [[open [[d]] [[no\nwrap]] \\[[e]]":                   "a, b [1] c, d",
	`[x](a%20b.md#H) ![](<c d.png> "t") [x](e(1).md 't') [x](100%.md) [![i](f)](g)`: "a b.md#H, c d.png, e(1).md, " +
		"100%.md, f, g",
	"[x](https://a.b/[[c]]) [x](mailto:a@b) [x](//a.b) [x]() x](y) [x](a b) [x](#H)":  "#H",
	"[a]: a.md\n[b]: <b c.png> \"t\"\n[c]: https://x.y\n\n[^1]: [[d]]\n\n[me]: hello": "a.md, b c.png, d",
	"[label]([[page]])":                                         "page",
	"`[[a]]` ``x ` [[b]]`` ` [[c]]":                             "c",
	"`one\n[[a]]` [[b]]\n\n` [[c]]\n\n`":                        "b, c",
	"- ` [[a]]\n- ` [[b]]":                                      "a, b",
	"```\n[[a]]\n```\n[[b]]\n~~~~\n~~~\n[[c]]\n~~~~\n[[d]]":     "b, d",
	"- ```js\n  [[a]]\n  ```\n- [[b]]\n\t- ```\n\t  x\n- [[c]]": "b, c",
	"> ```\n> [[a]]\n\n[[b]]\n```x``` [[c]]\n```\n[[d]]":        "b, c",
	"    - [[indented]]\n\t- [[tabbed]]":                        "indented, tabbed",
	"%% [[a]]\n\n[[b]] %% [[c]] <!-- [[d]] --> [[e]] %% [[f]]":  "(a), (b), c, (d), e, f",
	"---\na: \"[[x]]\"\nb: [[y]]\nc:\n  - '[[it''s]]' # [[z]]\n" +
		"  - \"[[Caf\\xE9]]\"\nbad: @[[w]]\n---\n[[v]]": "a:x, b:y, c:it's, (c:z), c:Café, bad:w, v",
}

func TestLinks(t *testing.T) {
	for text, expected := range linkCases {
		for _, variant := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if actual := formatLinks(variant); actual != expected {
				t.Errorf("%q\n actual %s\nexpected %s", variant, actual, expected)
			}
		}
	}
}

func TestTags(t *testing.T) {
	for text, expected := range map[string]string{
		"#a, #B/c. #b/C #123 #1st x#no #标签，后 #हिन्दी #✅ # #_x-y": "a B/c 1st 标签 हिन्दी ✅ _x-y",
		"# Heading\n`#code` [[a #b]] [x](#c) %% #d %% \\#e":      "",
		"---\ntags:\n  - a\n  -\n  - '#b'\n---\n#A #c":           "a b c",
		"---\nTags: a, b c\n---":                                 "a b c",
		"---\ntags: #a #b\n---":                                  "a b",
		"---\ntags: [a, \"{{tag}}\", 2024]\n---":                 "a 2024",
		"---\ntags:\n\t- a\n\t- b\n---":                          "a b",
	} {
		if actual := strings.Join(Parse(text).Tags, " "); actual != expected {
			t.Errorf("%q: actual %q, expected %q", text, actual, expected)
		}
	}
}

func TestTitleAndType(t *testing.T) {
	for text, expected := range map[string][2]string{
		"\n\n# Head #\ntext": {"Head", ""},
		"# C#\r\n":           {"C#", ""},
		"Under\n===\n":       {"Under", ""},
		"---\ntitle: Prop\ntype: Book\n---\n# Head":                 {"Head", "Book"},
		"---\ntitle: 1.10\nIs A: Book\n---\ntext\n# H":              {"1.10", "Book"},
		"---\ntitle: {{title}}\nis_a: [[t/Book]]\n---\n# {{title}}": {"", "Book"},
		"---\ntitle: Plan: part 2\ntype:\n  - \"[[Book]]\"\n---":    {"Plan: part 2", "Book"},
		"```\n# code\n```\n# Late":                                  {"", ""},
		"## Two":                                                    {"", ""},
	} {
		if n := Parse(text); [2]string{n.Title, n.Type} != expected {
			t.Errorf("%q: actual %q and %q, expected %q", text, n.Title, n.Type, expected)
		}
	}
}

func marshalProperties(t rapid.TB, f Frontmatter) string {
	values := map[string]any{}
	for _, p := range f.Properties {
		values[p.Key] = p.JSON()
	}
	out, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestProperties(t *testing.T) {
	for _, c := range []struct{ yaml, expected, warning string }{
		{
			"a: 1.10\nb: 007\nc: 2024-01-05\nd: 3\ne: True\nf:\ng: '1' # c",
			`{"a":"1.10","b":"007","c":"2024-01-05","d":3,"e":true,"f":null,"g":"1"}`, "",
		},
		{
			"a: [x, 'y, z']\nb:\n- 1\n-\nc: {d: [e]}\n\"q: k\": |\n  l1\n  # l2",
			`{"a":["x","y, z"],"b":[1],"c":{"d":["e"]},"q: k":"l1\n# l2\n"}`, "",
		},
		{
			"a: {{date}}\nb: [[x, y]]\nc: [[[p]], [[q]]]\nd:\n  - [[r]] # c",
			`{"a":"{{date}}","b":"[[x, y]]","c":["[[p]]","[[q]]"],"d":["[[r]]"]}`, "",
		},
		{"a: &x [1]\nb: *x", `{"a":[1],"b":[1]}`, ""},
		{"  a: 1\n  b: two\n    lines", `{"a":1,"b":"two lines"}`, ""},
		{"a:\n  - @name\nb: 2", `{"a":["@name"],"b":2}`, `"a" on line 2`},
		{"a: 1\nb:tight", `{"a":1,"b":"tight"}`, `"b" on line 3`},
		{"a: 1\na: 2", `{"a":2}`, "repeated"},
		{"oops\na: 1", `{"a":1}`, "line 2"},
		{"", `{}`, ""},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			text := convertLineEndings("---\n"+c.yaml+"\n---\nbody", end)
			f := ParseFrontmatter(text)
			actual := marshalProperties(t, f)
			hasWarning := strings.Contains(f.Warning, c.warning) && (c.warning == "") == (f.Warning == "")
			if actual != c.expected || !hasWarning || text[f.Body:] != "body" {
				t.Errorf("%q\n actual %s, %q\nexpected %s, %q", text, actual, f.Warning, c.expected, c.warning)
			}
		}
	}
	if f := ParseFrontmatter("---\na: 1\n\nbody"); f.Body != 0 || !strings.Contains(f.Warning, "no closing") {
		t.Errorf("unclosed: %+v", f)
	}
	if f := ParseFrontmatter("---\nJust prose.\n---\n"); f.Body != 0 || f.Warning != "" {
		t.Errorf("prose between rules: %+v", f)
	}
}

func TestValueIsNotTakenFromFollowingComplexKey(t *testing.T) {
	for range 50 { // map iteration order must not matter
		if actual := ParseFrontmatter("---\nk: own\n[a]: other\n---\n").Get("k").Text; actual != "own" {
			t.Fatalf("k = %q, expected own", actual)
		}
	}
}

func TestKinds(t *testing.T) {
	var actual []string
	const text = "---\na: x\nb: 1.10\nc: 2024-01-05T10:00\nd: false\ne: [1, x]\nf: {g: 1}\nh:\n---"
	for _, p := range ParseFrontmatter(text).Properties {
		actual = append(actual, fmt.Sprint(p.Kind, " ", p.Text, p.Items))
	}
	expected := []string{
		"text x[]", "number 1.10[]", "date 2024-01-05T10:00[]", "checkbox false[]", "list [1 x]",
		"nested {g: 1}[]", "text []",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %q", actual)
	}
}

func TestDecode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + strings.ReplaceAll(rapid.String().Draw(t, "text"), "\x00", "")
		encoding := rapid.SampledFrom([]Encoding{UTF8, UTF8BOM, UTF16LE, UTF16BE}).Draw(t, "encoding")
		actual, detected, err := Decode(Encode(text, encoding))
		if actual != text || detected != encoding || err != nil {
			t.Fatalf("actual %q, %q, %v", actual, detected, err)
		}
	})
	for _, data := range []string{"caf\xe9", "a\x00b\x00", "\xff\xfea\x00b", "\xff\xfe\x00\xd8", "\xef\xbb\xbf\xe9"} {
		if _, _, err := Decode([]byte(data)); !errors.Is(err, ErrNotText) {
			t.Errorf("%q: actual %v", data, err)
		}
	}
}

func TestFold(t *testing.T) {
	for text, expected := range map[string][2]string{
		"Café\u00a0ÆRØ @[`{ ABCDEFGHXYZ": {"café ærø @[`{ abcdefghxyz", "cafe æro @[`{ abcdefghxyz"},
		"Straße ΟΔΟΣ ς ЙЁ İı":            {"strasse οδοσ σ йё ii", "strasse οδοσ σ йё ii"},
		"한국어 が 汉字 Ｚ Việt":                {"한국어 が 汉字 ｚ việt", "한국어 が 汉字 ｚ viet"},
	} {
		for _, variant := range []string{text, norm.NFD.String(text)} {
			if actual := [2]string{NormalizeName(variant), Fold(variant)}; actual != expected {
				t.Errorf("%+q: actual %q, expected %q", variant, actual, expected)
			}
		}
	}
}

func TestWordAtATimeFoldingMatchesRuneFolding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("@AZ[az\n\x7fÁÚßЖ。䀀汉鿿ꙀＺ𐐀"))).Draw(t, "text")
		expected := "x"
		for _, r := range text {
			expected += Fold(string(r))
		}
		if actual := string(AppendFold([]byte("x"), text)); actual != expected {
			t.Fatalf("actual %q, expected %q", actual, expected)
		}
	})
	if actual := NormalizeName("Caf\xe9 \x80 in Latin-1"); actual != "caf\ufffd \ufffd in latin-1" {
		t.Errorf("a name that is not UTF-8 gave %q", actual)
	}
}

func TestOutline(t *testing.T) {
	actual := ParseOutline("---\n# comment\na: 1\n---\n# One\n\n- item ^id-1\nx^2\n```\n# code\n```\nTwo\n---\n#tag\n")
	expected := Outline{[]Heading{{1, "One", 5, 23}, {2, "Two", 12, 62}}, []Block{{"id-1", "item", 7}}}
	if diff := cmp.Diff(expected, actual, cmp.AllowUnexported(Heading{})); diff != "" {
		t.Error(diff)
	}
}

func TestExcerpt(t *testing.T) {
	filler := strings.Repeat("Filler goes here. ", 30)
	for text, expected := range map[string]string{
		"one\r\n> - See HERE now.\r\nthree":                       "See HERE now.",
		filler + "It is HERE at last。" + strings.Repeat("汉", 200): "It is HERE at last。",
		strings.Repeat("汉", 200) + "HERE":                         "…" + strings.Repeat("汉", 30) + "HERE",
	} {
		if actual := ExtractExcerpt(text, strings.Index(text, "HERE")); actual != expected {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
}

// If parsing were quadratic, any of these would run for hours and time the test out.
func TestPathologicalNotes(t *testing.T) {
	const size = 1 << 20
	for _, unit := range []string{
		"[", "[[", "[[a", "[](", "[](<", "[](a \"", "[]( ", "`", "<!--", "%", " #", "\\", "> ", "- ", "[a]: ",
		"[a]: b.c\n", "\u0301",
	} {
		text := strings.Repeat(unit, size/len(unit))
		for _, note := range []string{text, "---\na: " + text + "\n---\n"} {
			if n := Parse(note); len(n.Links) > size/4 || len(Fold(note)) > 2*len(note) {
				t.Errorf("%q: %d links", unit, len(n.Links))
			}
		}
	}
	var aliasBomb strings.Builder
	aliasBomb.WriteString("---\nk0: &k0 [x, x, x, x, x, x, x, x, x]\nloop: &loop [*loop]\n")
	for i := range 40 {
		fmt.Fprintf(&aliasBomb, "k%d: &k%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*k%d, ", i), 9))
	}
	if out := marshalProperties(t, ParseFrontmatter(aliasBomb.String()+"---\n")); len(out) > 50*aliasBomb.Len() {
		t.Errorf("%d bytes of aliases became %d", aliasBomb.Len(), len(out))
	}
}

func FuzzParse(f *testing.F) {
	for text := range linkCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := Parse(text)
		end := 0
		for _, l := range n.Links {
			if l.start < end || l.end < l.start || l.Line != getLineNumber(text, l.start) {
				t.Fatalf("%+v has an invalid range after offset %d", l, end)
			}
			end = l.end
			ExtractExcerpt(text, l.start)
		}
		marshalProperties(t, n.Frontmatter)
		for _, h := range ParseOutline(text).Headings {
			if h.Line != getLineNumber(text, h.start) {
				t.Fatalf("%+v is on line %d", h, getLineNumber(text, h.start))
			}
		}
		if actual, expected := strings.Count(Fold(text), "\n"), strings.Count(text, "\n"); actual != expected {
			t.Fatalf("folding made %d line ends of %d", actual, expected)
		}
	})
}

// Whenever parseSimpleValue reports an exact result, the YAML parser must agree with it.
func FuzzLineReader(f *testing.F) {
	for _, source := range []string{
		" a b\n", " 'a'\n", " \"1\"\n", "\n  - a\n  -\n  - 1.5\n", " [a, 'b', 1]\n", " []\n", "\n", " a#b:c\r\n",
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		simple, exact := parseSimpleValue(source)
		if !exact || strings.Contains(source, "{{") || strings.Contains(source, "[[") || !utf8.ValidString(source) {
			return
		}
		var doc yaml.Node
		if err := yaml.Unmarshal([]byte("k:"+source), &doc); err != nil {
			t.Fatalf("read as %#v, but: %v", simple, err)
		}
		parsed := (&valueReader{budget: 1 << 30}).convertNode(doc.Content[0].Content[1], 0)
		if diff := cmp.Diff(parsed, simple); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestBareCarriageReturnsAreFlagged(t *testing.T) {
	const text = "---\rtype: Plan\r---\rBody\r"
	if warning := Parse(text).Warning; !strings.Contains(warning, "CR") {
		t.Errorf("actual warning: %q", warning)
	}
	if actual, err := SetProperties(text, map[string]any{"a": 1}, nil); err == nil {
		t.Errorf("wrote %q", actual)
	}
}

func TestLongTitleIsTruncated(t *testing.T) {
	expected := strings.Repeat("汉", 166) + "…"
	if actual := Parse("# " + strings.Repeat("汉", 5000)).Title; actual != expected {
		t.Errorf("actual %q", actual)
	}
}

func TestIsNeverCombiningAgreesWithUnicode(t *testing.T) {
	for r := range rune(0x10000) {
		if isNeverCombining(r) && !norm.NFC.PropertiesString(string(r)).BoundaryBefore() {
			t.Errorf("%U can combine", r)
		}
	}
}
