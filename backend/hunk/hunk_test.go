package hunk

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sidenote/backend/note"
)

func splitChange(before, after string) []Hunk { return Split(after, note.ComputeMarks(before, after)) }

func formatHunks(hunks []Hunk) (lines []string) {
	for _, h := range hunks {
		line := fmt.Sprintf("%d ", h.Line)
		for _, piece := range h.Pieces {
			line += piece.Same
			if piece.Old+piece.New != "" {
				line += "[" + piece.Old + ">" + piece.New + "]"
			}
		}
		for _, p := range h.Properties {
			line += fmt.Sprintf("{%s>%s =%v -%v +%v}", p.OldKey, p.Key, p.Unchanged, p.Removed, p.Added)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		expected      []string
	}{
		"one hunk for each line": {
			"It is $12 a seat, monthly.\nSame.\nDue 2026-11-12.\n", "It is $9 a seat, yearly.\nSame.\nDue 2026-12-01.\n",
			[]string{"1 It is [$12>$9] a seat, [monthly>yearly].", "3 Due [2026-11-12>2026-12-01]."},
		},
		"a new line follows its context": {"a\n\nb\n", "a\n\nnew\nb\n", []string{"3 a\n\n[>new\n]"}},
		"a scalar reads as a whole value": {
			"---\ntitle: one and two\nn: 1\n---\n", "---\ntitle: 1 and 2\nn: 1.5\n---\n",
			[]string{"2 {>title =[] -[one and two] +[1 and 2]}", "3 {>n =[] -[1] +[1.5]}"},
		},
		"list items": {
			"---\ntags: [a, b]\n---\n", "---\ntags: [a, c]\n---\n", []string{"2 {>tags =[a] -[b] +[c]}"},
		},
		"a new frontmatter": {"text\n", "---\nos: mac\n---\n\ntext\n", []string{"1 {>os =[] -[] +[mac]}"}},
		"a renamed key":     {"---\na: 1\n---\n", "---\nb: 1\n---\n", []string{"2 {a>b =[1] -[] +[]}"}},
		"a comment is shown as text": {
			"---\na: 1\n---\n", "---\na: 2 # why\n---\n", []string{"2 a: [1>2 # why]"},
		},
		"a change of quotes is shown as text": {
			"---\na: b\n---\n", "---\na: 'b'\n---\n", []string{"2 a: [>']b[>']"},
		},
	} {
		if diff := cmp.Diff(c.expected, formatHunks(splitChange(c.before, c.after))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestIdenticalEditsHaveOneKey(t *testing.T) {
	groups := [][][2]string{
		{
			{"x\n", "---\nos: mac\n---\nx\n"},
			{"---\nos: linux\n---\n", "---\nos: mac\n---\n"},
			{"---\na: 1\n---\n", "---\na: 1\nos: \"mac\"\n---\n"},
		},
		{{"---\nos: mac\n---\n", "---\nos: linux\n---\n"}},
		{{"see #old now\n", "see #new now\n"}, {"#old\nand #old\n", "#new\nand #new\n"}},
		{{"#old one\n", "#new one\nmore\n"}},
		{{"---\na: 1\n---\n", "---\nb: 1\n---\n"}, {"---\na: [x]\n---\n", "---\nb: [x]\n---\n"}},
	}
	groupByKey := map[[32]byte]int{}
	for index, group := range groups {
		for _, change := range group {
			groupByKey[Summarize(splitChange(change[0], change[1])).Key] = index
		}
		if len(groupByKey) != index+1 {
			t.Fatalf("after group %d there are %d keys", index, len(groupByKey))
		}
	}
}

func TestEachMarkIsInExactlyOneHunk(t *testing.T) {
	tokens := []string{"---\n", "a: 1\n", "b: [x, y]\n", "b: [y]\n", "\n", "word ", "字", strings.Repeat("长", 200), "# h\n"}
	generateText := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 12), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(r *rapid.T) {
		prefix := rapid.SampledFrom([]string{"", "---\n"}).Draw(r, "prefix")
		before, after := prefix+generateText.Draw(r, "before"), prefix+generateText.Draw(r, "after")
		hunks := splitChange(before, after)
		for _, mark := range note.ComputeMarks(before, after) {
			others := slices.DeleteFunc(slices.Clone(hunks), func(h Hunk) bool { return h.Contains(mark) })
			if len(others) != len(hunks)-1 {
				r.Fatalf("%v is in %d of %v", mark, len(hunks)-len(others), hunks)
			}
		}
		if text := strings.Join(formatHunks(hunks), ""); !utf8.ValidString(text) {
			r.Fatalf("a character was cut in %q", text)
		}
	})
}
