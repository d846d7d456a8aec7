package note

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// checkSeeded runs property with a fixed seed, unless -rapid.seed gives one.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() == "0" {
		_ = seed.Set("1") // a valid uint64
		defer func() { _ = seed.Set("0") }()
	}
	rapid.Check(t, property)
}

func TestMergeKeepsTypingOnItsOwnLine(t *testing.T) {
	const bills = "1. Pay rent\n2. Pay gas\n3. Pay tax\n"
	const conflict = ""
	for _, c := range []struct{ name, base, agent, typedOld, typedNew, expected string }{
		{"item removed", bills, "1. Pay gas\n2. Pay tax\n", "gas", "gas (paid)", "1. Pay gas (paid)\n2. Pay tax\n"},
		{
			"item added", "1. Pay gas\n2. Pay tax\n", bills, "gas", "gas (paid)",
			"1. Pay rent\n2. Pay gas (paid)\n3. Pay tax\n",
		},
		{
			"item removed and the next edited", bills, "1. Pay gas today\n2. Pay tax\n", "2. Pay", "2. Do Pay",
			"1. Do Pay gas today\n2. Pay tax\n",
		},
		{
			"paragraph removed and the rest edited", "Pay rent\n\nPay gas\n\nPay tax\n", "Paid gas\n\nPaid tax\n",
			"gas", "gas twice", "Paid gas twice\n\nPaid tax\n",
		},
		{
			"child of a renumbered item", bills, "1. Pay gas\n2. Pay tax\n", "gas", "gas\n   - paid",
			"1. Pay gas\n   - paid\n2. Pay tax\n",
		},
		{
			"paragraph split", "One two three. Four five six.\n", "One two three.\n\nFour five six.\n", "five", "5",
			"One two three.\n\nFour 5 six.\n",
		},
		{
			"paragraph rewrapped", "a b c d e f\ng h i j k l\nm n\n", "a b c d\ne f g h i j\nk l m n\n", "f", "f x",
			"a b c d\ne f x g h i j\nk l m n\n",
		},
		{
			"rows with ids", "| 7 | open |\n| 8 | open |\n| 9 | open |\n", "| 8 | open |\n| 9 | open |\n",
			"8 | open", "8 | done", "| 8 | done |\n| 9 | open |\n",
		},
		{"end of a removed item", bills, "1. Pay gas\n2. Pay tax\n", "rent", "rent (paid)", conflict},
		{"start of a removed line", "Pay rent\nPay gas\n", "Pay gas\n", "Pay rent", "Do Pay rent", conflict},
		{"child of a removed item", bills, "1. Pay rent\n2. Pay tax\n", "gas", "gas\n   - paid", conflict},
		{"items swapped", bills, "1. Pay tax\n2. Pay gas\n3. Pay rent\n", "rent", "rent (paid)", conflict},
	} {
		t.Run(c.name, func(t *testing.T) {
			typed := strings.Replace(c.base, c.typedOld, c.typedNew, 1)
			for _, sides := range [][2]string{{typed, c.agent}, {c.agent, typed}} {
				merged, clean := Merge(c.base, sides[0], sides[1])
				if clean != (c.expected != conflict) || clean && merged != c.expected {
					t.Errorf("Merge(%q) = %q, clean %v; expected %q", sides, merged, clean, c.expected)
				}
			}
		})
	}
}

// listEdit is a list before and after a structural edit, and with a word typed on one item.
type listEdit struct {
	base, edited, typed string
	typedItem           string // the item's text without the typed word
	reordered           bool   // an item moved, or typedItem was removed
}

const typedWord = "TYPED"

// drawListEdit removes, inserts and moves short, repetitive items, and renumbers them.
func drawListEdit(t *rapid.T, formats ...string) listEdit {
	var vocabulary []string
	for _, verb := range []string{"Pay", "Call"} {
		for _, noun := range []string{"rent", "gas", "tax", "gas bill"} {
			vocabulary = append(vocabulary, verb+" "+noun)
		}
	}
	format := rapid.SampledFrom(formats).Draw(t, "format")
	render := func(items []string) string {
		var text strings.Builder
		for i, item := range items {
			text.WriteString(strings.NewReplacer("N", fmt.Sprint(i+1), "ITEM", item).Replace(format))
		}
		return text.String()
	}
	shuffled := rapid.Permutation(vocabulary).Draw(t, "items")
	count := rapid.IntRange(2, 6).Draw(t, "count")
	items, unused := shuffled[:count], shuffled[count:]
	if rapid.Bool().Draw(t, "hasDuplicates") {
		items = rapid.SliceOfN(rapid.SampledFrom(items), count, count).Draw(t, "duplicates")
	}
	typedIndex := rapid.IntRange(0, count-1).Draw(t, "typedIndex")
	edit := listEdit{base: render(items), typedItem: items[typedIndex]}

	typed := slices.Clone(items)
	typedFormat := rapid.SampledFrom([]string{"%s " + typedWord, typedWord + " %s"}).Draw(t, "typedFormat")
	typed[typedIndex] = fmt.Sprintf(typedFormat, edit.typedItem)
	edit.typed = render(typed)

	// Removal and insertion are not mixed: in one position, the two are the same text as an edit of the item.
	inserts := rapid.Bool().Draw(t, "inserts")
	edited := slices.Clone(items)
	for step := range rapid.IntRange(1, 2).Draw(t, "steps") {
		index := rapid.IntRange(0, len(edited)-1).Draw(t, "index")
		item := edited[index]
		switch {
		case rapid.IntRange(0, 2).Draw(t, "moves") == 0:
			edited = slices.Delete(edited, index, index+1)
			edited = slices.Insert(edited, rapid.IntRange(0, len(edited)).Draw(t, "destination"), item)
			edit.reordered = true
		case inserts:
			edited = slices.Insert(edited, index, unused[step])
		default:
			edited = slices.Delete(edited, index, index+1)
			edit.reordered = edit.reordered || item == edit.typedItem
		}
	}
	edit.edited = render(edited)
	return edit
}

// findTypedItem returns the item text of the line that holds typedWord, or "".
func findTypedItem(text string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, typedWord) {
			words := slices.DeleteFunc(strings.Fields(line), func(word string) bool {
				return word == typedWord || word == "Step" || strings.ContainsAny(word, "0123456789|-[]#")
			})
			return strings.Join(words, " ")
		}
	}
	return ""
}

var (
	listFormats  = []string{"N. ITEM\n", "N) ITEM\n\n", "- [ ] ITEM\n", "## N. ITEM\n\ntext\n\n", "ITEM\n"}
	otherFormats = []string{"| N | ITEM |\n", "Step N: ITEM\n"}
)

func TestTypingStaysWithItsItemOrConflicts(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		edit := drawListEdit(t, slices.Concat(listFormats, otherFormats)...)
		for _, sides := range [][2]string{{edit.typed, edit.edited}, {edit.edited, edit.typed}} {
			merged, clean := Merge(edit.base, sides[0], sides[1])
			if clean && findTypedItem(merged) != edit.typedItem {
				t.Fatalf("Merge(%q, %q) = %q", edit.base, sides, merged)
			}
		}
	})
}

func TestTypingMergesWithRenumbering(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		edit := drawListEdit(t, listFormats...)
		merged, clean := Merge(edit.base, edit.typed, edit.edited)
		untyped := strings.NewReplacer(" "+typedWord, "", typedWord+" ", "").Replace(merged)
		if !edit.reordered && (!clean || untyped != edit.edited) {
			t.Fatalf("Merge(%q, %q, %q) = %q, clean %v", edit.base, edit.typed, edit.edited, merged, clean)
		}
	})
}
