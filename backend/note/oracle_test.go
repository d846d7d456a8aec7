package note

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"pgregory.net/rapid"
)

// The scanner must find the Markdown links that a full parser finds, in any mix of code, quotes and lists.
func TestScannerAgreesWithGoldmark(t *testing.T) {
	inline := rapid.SampledFrom([]string{
		"word", "[x](a.md)", "![x](<b c.png>)", `[x](d.md "t")`, "[x](e(1).md)", "`", "``", "[", "]", `\[`, "(f.md)",
		"*",
	})
	line := rapid.Map(rapid.SliceOfN(inline, 0, 6), func(parts []string) string {
		return "w " + strings.Join(parts, " ")
	})
	block := rapid.Custom(func(t *rapid.T) string {
		form := rapid.SampledFrom([]string{
			"A\nB", "# A\nB", "> A\n> B", "- A\n- B", "1. A\n   B", "```\nA\n\nB\n```",
			"~~~~ go\nA\n~~~\nB\n~~~~", "> ```\n> A\n> ```\n> B", "- ```\n  A\n  ```\n- B", "A\n===\nB",
		}).Draw(t, "form")
		return strings.NewReplacer("A", line.Draw(t, "a"), "B", line.Draw(t, "b")).Replace(form)
	})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(block, 1, 6).Draw(t, "blocks"), "\n\n")
		var expected, actual []string
		err := ast.Walk(parser.New().ParseStringSource(source),
			func(n ast.Node, entering bool) (ast.WalkStatus, error) {
				if link, ok := n.(*ast.Link); ok && entering {
					expected = append(expected, link.Destination.Value([]byte(source)))
				} else if image, ok := n.(*ast.Image); ok && entering {
					expected = append(expected, image.Destination.Value([]byte(source)))
				}
				return ast.WalkContinue, nil
			})
		for _, l := range Parse(source).Links {
			actual = append(actual, l.Target)
		}
		if err != nil || !slices.Equal(actual, expected) {
			t.Fatalf("%s\n actual %q\nexpected %q, %v", source, actual, expected, err)
		}
	})
}
