package note

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCompareDiffsByWordAndByCJKCharacter(t *testing.T) {
	after := "It costs $9, billed yearly.\n今天很冷。\n"
	var actual []string
	for _, m := range ComputeMarks("It costs $12, billed monthly.\n今天很好。\n", after) {
		actual = append(actual, m.Old+">"+after[m.From:m.To])
	}
	if expected := []string{"$12>$9", "monthly>yearly", "好>冷"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

// drawEditedText edits text at random. The words that it adds start with prefix and are distinct.
func drawEditedText(t *rapid.T, text, prefix string) string {
	tokens := splitWords(text)
	for i := range rapid.IntRange(1, 6).Draw(t, "edits") {
		index := rapid.IntRange(0, len(tokens)).Draw(t, "at")
		form := rapid.SampledFrom([]string{" %s ", " %s\n", "\n%s 库\n\n", " %s é "}).Draw(t, "form")
		end := min(index+rapid.IntRange(0, 3).Draw(t, "removed"), len(tokens))
		tokens = slices.Delete(tokens, index, end)
		if rapid.IntRange(0, 3).Draw(t, "adds") > 0 {
			tokens = slices.Insert(tokens, index, splitWords(fmt.Sprintf(form, fmt.Sprint(prefix, i, "x")))...)
		}
	}
	return strings.Join(tokens, "")
}

func TestMarksRevertToBaseAndExcludeLaterTyping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := drawEditedText(t, "one two three\nfour five\n\nsix 七八 nine\n", "base")
		agentText := drawEditedText(t, base, "agent")
		marks := ComputeMarks(base, agentText)
		if reverted := RevertMarks(agentText, marks); reverted != base {
			t.Fatalf("reverting gives %q, expected %q", reverted, base)
		}
		typed := drawEditedText(t, agentText, "user")
		marks = RebaseMarks(marks, agentText, typed)
		end := 0
		for _, m := range marks {
			if m.From < end || m.To < m.From || m.To > len(typed) || typed[m.From:m.To] == m.Old {
				t.Fatalf("mark %v of %v is empty, out of order or outside %q", m, marks, typed)
			}
			end = m.To
		}
		if reverted := RevertMarks(typed, marks); strings.Count(reverted, "user") != strings.Count(typed, "user") {
			t.Fatalf("reverting %v in %q loses typing: %q", marks, typed, reverted)
		}
	})
}
