package note

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		name, base, ours, theirs, expected string
		conflict                           bool
	}{
		{name: "neighbouring lines", base: "a\nb\n", ours: "A\nb\n", theirs: "a\nB\n", expected: "A\nB\n"},
		{
			name: "one paragraph", base: "costs $12 billed monthly.", ours: "costs $9 billed monthly.",
			theirs: "costs $12 billed yearly.", expected: "costs $9 billed yearly.",
		},
		{
			name: "neighbouring words", base: "red fox\n", ours: "blue fox\n", theirs: "red hen\n",
			expected: "blue hen\n",
		},
		{
			name: "Chinese", base: "我们今天开会。\n", ours: "他们今天开会。\n",
			theirs: "我们明天开会。\n", expected: "他们明天开会。\n",
		},
		{name: "the same change", base: "a b c\n", ours: "x b c d\n", theirs: "x b c\n", expected: "x b c d\n"},
		{
			name: "both append lines", base: "a\n", ours: "a\n- mine\n", theirs: "a\n- theirs\n",
			expected: "a\n- mine\n- theirs\n",
		},
		{
			name: "both append with no final newline", base: "a", ours: "a\nmine", theirs: "a\ntheirs\n",
			expected: "a\nmine\ntheirs\n",
		},
		{name: "both fill an empty note", base: "", ours: "mine", theirs: "theirs\n", expected: "theirs\nmine"},
		{
			name: "both extend a sentence", base: "One.\n", ours: "One. Two.\n", theirs: "One. Three.\n",
			expected: "One. Two. Three.\n",
		},
		{
			name: "one side has seen the other's words", base: "a\n", ours: "a b\n", theirs: "a b c\n",
			expected: "a b c\n",
		},
		{
			name: "words stay on their line", base: "a b.\n", ours: "x b.\nnew\n", theirs: "a b. More\n",
			expected: "x b. More\nnew\n",
		},
		{
			name: "line ends converted", base: "a b\r\nc\r\n", ours: "a x\r\nc\r\n", theirs: "a b\nc\n",
			expected: "a x\nc\n",
		},
		{name: "final newline removed", base: "a\n", ours: "a", theirs: "a\nb\n", expected: "a\nb"},
		{
			name: "the same word", base: "a b c d\n", ours: "a x c d\n", theirs: "a y c z\n", expected: "a x c z\n",
			conflict: true,
		},
		{
			name: "halves of a date", base: "due 2026-11-12\n", ours: "due 2026-12-12\n", theirs: "due 2026-11-30\n",
			expected: "due 2026-12-12\n", conflict: true,
		},
		{
			name: "edit in a deleted line", base: "a\nb c\nd\n", ours: "a\nb x\nd\n", theirs: "a\nd\n",
			expected: "a\nb x\nd\n", conflict: true,
		},
		{
			name: "insertion in a rewritten block", base: "a\nb\nc\n", ours: "a\nnew\nb\nc\n", theirs: "x\ny\nz\n",
			expected: "a\nnew\nb\nc\n", conflict: true,
		},
		{
			name: "insertions that would fuse", base: "()\n", ours: "(a)\n", theirs: "(b)\n", expected: "(a)\n",
			conflict: true,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if actual, clean := Merge(c.base, c.ours, c.theirs); actual != c.expected || clean == c.conflict {
				t.Errorf("actual %q, clean %v; want %q, clean %v", actual, clean, c.expected, !c.conflict)
			}
		})
	}
}

// drawDisjointEdits assigns each word to one side or to neither. It returns the base, both sides and their merge.
func drawDisjointEdits(
	t *rapid.T, words, gaps []string, edit func(i int) string,
) (base, ours, theirs, both string) {
	var texts [4]strings.Builder
	for i, word := range words {
		gap := rapid.SampledFrom(gaps).Draw(t, "gap")
		edited := edit(i)
		side := rapid.IntRange(0, 2).Draw(t, "side")
		for n := range texts {
			switch {
			case side == 0 || n != side && n != 3:
				texts[n].WriteString(word + gap)
			case edited != "":
				texts[n].WriteString(edited + gap)
			case gap != " ":
				texts[n].WriteString(gap)
			}
		}
	}
	return texts[0].String(), texts[1].String(), texts[2].String(), texts[3].String()
}

func TestReplacingDifferentWordsAlwaysMerges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"the", "a", "fox", "1.5", "é"}), 1, 60).Draw(t, "words")
		gaps := []string{" ", " ", ", ", "\n", "\n\n", "\r\n"}
		base, ours, theirs, expected := drawDisjointEdits(t, words, gaps,
			func(i int) string { return fmt.Sprint("new", i) })
		if actual, clean := Merge(base, ours, theirs); !clean || actual != expected {
			t.Fatalf("Merge(%q, %q, %q) = %q, %v", base, ours, theirs, actual, clean)
		}
		if actual, clean := Merge(theirs, expected, base); !clean || actual != ours {
			t.Fatalf("reverting %q from %q returned %q, %v", theirs, expected, actual, clean)
		}
	})
}

func TestRewritingOrDeletingDifferentWordsAlwaysMerges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := make([]string, rapid.IntRange(1, 40).Draw(t, "words"))
		for i := range words {
			words[i] = fmt.Sprint("w", i)
		}
		base, ours, theirs, expected := drawDisjointEdits(t, words, []string{" ", " ", " ", "\n"}, func(i int) string {
			return rapid.SampledFrom([]string{"", fmt.Sprint("x", i), fmt.Sprintf("x%d y%d", i, i)}).Draw(t, "edit")
		})
		actual, clean := Merge(base, ours, theirs)
		if !clean || !slices.Equal(strings.Fields(actual), strings.Fields(expected)) {
			t.Fatalf("Merge(%q, %q, %q) = %q, %v", base, ours, theirs, actual, clean)
		}
	})
}

func TestThousandsOfDisjointEditsMerge(t *testing.T) {
	var base, ours, theirs, expected strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&base, "old %d old\n\n", i)
		fmt.Fprintf(&ours, "mine %d old\n\n", i)
		fmt.Fprintf(&theirs, "old %d quite new\n\n", i)
		fmt.Fprintf(&expected, "mine %d quite new\n\n", i)
	}
	actual, clean := Merge(base.String(), ours.String(), theirs.String())
	if !clean || actual != expected.String() {
		t.Errorf("clean %v, and %d bytes for %d", clean, len(actual), expected.Len())
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("a b c\nd\n", "a x c\nd\n", "a b c\nd e\n")
	f.Add("我们开会", "他们开会\r\n", "我们\xff开会")
	f.Add("", "a", "b\n")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		for _, split := range []func(string) []string{splitLines, splitWords} {
			if actual := applyHunks(split(base), diffTokens(split(base), split(ours))); actual != ours {
				t.Fatalf("the diff leads to %q", actual)
			}
		}
		merged, clean := Merge(base, ours, theirs)
		retained := ours // a conflict resolves to our side, so our additions are always retained
		if clean {
			retained += theirs
		}
		for _, b := range []byte(retained) {
			if b > ' ' && strings.IndexByte(base, b) < 0 && strings.IndexByte(merged, b) < 0 {
				t.Fatalf("%q lost the added byte %q", merged, b)
			}
		}
		for _, b := range []byte(merged) {
			if b != '\n' && strings.IndexByte(base+ours+theirs, b) < 0 {
				t.Fatalf("%q has %q, which nobody wrote", merged, b)
			}
		}
	})
}

func TestInsertionPreservesEveryLineEnding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "\n", "\r\n", "\r\r\n", "\rb"})).Draw(t, "parts")
		index := rapid.IntRange(0, len(parts)).Draw(t, "at")
		expected := strings.Join(slices.Insert(slices.Clone(parts), index, "Z"), "")
		if actual := RestoreLineEndings(strings.Join(parts, ""), NormalizeLineEndings(expected)); actual != expected {
			t.Fatalf("actual %q, expected %q", actual, expected)
		}
	})
}

func TestNewLinesUseAdjacentLineEnding(t *testing.T) {
	const expected = "0\na\n1\nb\r\n2\r\nc\r\n3"
	if actual := RestoreLineEndings("a\nb\r\nc", "0\na\n1\nb\n2\nc\n3"); actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}
