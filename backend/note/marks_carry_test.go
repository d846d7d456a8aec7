package note

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func revertAfterTyping(base, agent, typed string) string {
	return RevertMarks(typed, RebaseMarks(ComputeMarks(base, agent), agent, typed))
}

func TestTypingAcceptsOnlyItsOwnLine(t *testing.T) {
	for _, c := range []struct{ name, base, agent, typed, expected string }{
		{
			"first of three rewritten lines", "So aa bb\ncc dd\nee ff\n", "So gg hh\nii jj\nkk ll\n",
			"So gg mine hh\nii jj\nkk ll\n", "So gg mine hh\ncc dd\nee ff\n",
		},
		{
			"second of three rewritten lines", "aa bb\ncc dd\nee ff", "gg hh\nii jj\nkk ll",
			"gg hh\nii mine jj\nkk ll", "aa bb\nii mine jj\nee ff",
		},
		{
			"rewritten line above deleted paragraphs", "So aa bb\n\ncc dd\n\nee ff\n", "So gg hh\n",
			"So gg mine hh\n", "So gg mine hh\n\ncc dd\n\nee ff\n",
		},
		{
			"line with no counterpart", "aa bb\n\ncc dd\n", "gg hh\n",
			"gg mine hh\n", "aa bb\ngg mine hh\n\ncc dd\n",
		},
		{"both sides of a deleted line", "aa\nbb\ncc\n", "aa\ncc\n", "xx\nyy\n", "xx\nbb\nyy\n"},
		{"start of an added line", "aa\ncc\n", "aa\nbb\ncc\n", "aa\nmine bb\ncc\n", "aa\nmine bb\ncc\n"},
		{"end of an added last line", "aa", "aa\nbb\ncc", "aa\nbb\ncc mine", "aa\ncc mine"},
		{"new line below an added line", "aa", "aa\nbb", "aa\nbb\nmine", "aa\nmine"},
		{"deleted line typed again", "aa\nbb\ncc\n", "aa\ncc\n", "aa\nbb\ncc mine\n", "aa\nbb\ncc mine\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if reverted := revertAfterTyping(c.base, c.agent, c.typed); reverted != c.expected {
				t.Errorf("reverted to %q, expected %q", reverted, c.expected)
			}
		})
	}
}

// Stored reviews can hold a mark that starts and ends inside different lines.
func TestTypingInAMarkThatSpansPartialLines(t *testing.T) {
	const agent, typed = "So gg hh.\n", "So gg mine hh.\n"
	marks := RebaseMarks([]Mark{{3, 8, "aa bb.\n\ncc dd.\n\nee ff"}}, agent, typed)
	if reverted := RevertMarks(typed, marks); reverted != typed+"\ncc dd.\n\nee ff.\n" {
		t.Errorf("reverted to %q", reverted)
	}
}

func TestRevertKeepsTypingWithItsItem(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		edit := drawListEdit(t, slices.Concat(listFormats, otherFormats)...)
		reverted := revertAfterTyping(edit.edited, edit.base, edit.typed)
		if findTypedItem(reverted) != edit.typedItem {
			t.Fatalf("base %q, agent %q, typed %q: reverted to %q", edit.edited, edit.base, edit.typed, reverted)
		}
	})
}

func TestRevertAfterTypingRestoresAllButOneLine(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		prefix := rapid.SampledFrom([]string{"", "- ", "The "}).Draw(t, "prefix")
		separator := rapid.SampledFrom([]string{"\n", "\n\n", ".\n"}).Draw(t, "separator")
		ending := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "ending")
		var baseLines, agentLines []string
		for i := range rapid.IntRange(1, 6).Draw(t, "lineCount") {
			line := fmt.Sprintf("%sold%d was%[2]d", prefix, i)
			rewritten := fmt.Sprintf("%snew%d is%[2]d", prefix, i)
			baseLines = append(baseLines, line)
			choices := [][]string{{line}, {rewritten}, {line, rewritten}, {}}
			agentLines = append(agentLines, rapid.SampledFrom(choices).Draw(t, "change")...)
		}
		base, agent := strings.Join(baseLines, separator)+ending, strings.Join(agentLines, separator)+ending
		tokens := splitWords(agent)
		index := rapid.IntRange(0, len(tokens)).Draw(t, "index")
		typed := strings.Join(slices.Insert(tokens, index, " mine "), "")

		reverted := revertAfterTyping(base, agent, typed)
		lost := slices.DeleteFunc(baseLines, func(line string) bool {
			return strings.Contains(reverted, strings.TrimPrefix(line, prefix))
		})
		if len(lost) > 1 || strings.Count(reverted, "mine") != 1 || strings.Count(reverted, "new") > 1 {
			t.Fatalf("%q, changed to %q and typed in as %q, reverted to %q", base, agent, typed, reverted)
		}
	})
}
