package note

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

func TestSetProperties(t *testing.T) {
	type set = map[string]any
	for _, c := range []struct {
		before string
		set    set
		remove []string
		after  string
	}{
		{
			"body",
			set{"a": 1, "when": "2024-01-05", "id": "007"},
			nil,
			"---\na: 1\nid: \"007\"\nwhen: 2024-01-05\n---\nbody",
		},
		{
			"---\n# top\nStatus: old # why\n\nb:   'x'\n---\n",
			set{"status": "new"},
			nil,
			"---\n# top\nStatus: new # why\n\nb:   'x'\n---\n",
		},
		{
			"---\na: [x, y]\nb:\n- x\nc: 'q'\n---\n",
			set{"a": []string{"z"}, "b": []string{"z"}, "c": "r"},
			nil,
			"---\na: [z]\nb:\n- z\nc: 'r'\n---\n",
		},
		{
			"---\nb:\n    - x\n    - y\n---\n",
			set{"b": []string{"x", "y", "z"}},
			nil,
			"---\nb:\n    - x\n    - y\n    - z\n---\n",
		},
		{
			"---\na:   1.5\nb: [ x ]\n---\n",
			set{"a": 1.5, "b": []string{"x"}},
			[]string{"c"},
			"---\na:   1.5\nb: [ x ]\n---\n",
		},
		{"---\na: 1\nb: |\n  x\n\n  y\n# keep\na: 2\n---\n", nil, []string{"a", "b"}, "---\n# keep\n---\n"},
		{
			"---\nbad: @x\n---\n",
			set{"icon": "🚀 go", "none": nil, "n": json.Number("1.10")},
			nil,
			"---\nbad: @x\nicon: \"🚀 go\"\nn: 1.10\nnone:\n---\n",
		},
		{"body", nil, []string{"a"}, "body"},
	} {
		if actual, err := SetProperties(c.before, c.set, c.remove); actual != c.after || err != nil {
			t.Errorf("%q\n actual %q, %v\nexpected %q", c.before, actual, err, c.after)
		}
	}
	if _, err := SetProperties("---\na: &x 1\nb: *x\n---\n", nil, []string{"a"}); err == nil {
		t.Error("removed an anchor that is in use")
	}
	actual, err := RenameProperty("---\na:  [x] # c\nb: 1\n---\n", "a", "c: d")
	if actual != "---\n\"c: d\":  [x] # c\nb: 1\n---\n" || err != nil {
		t.Errorf("renamed: %q, %v", actual, err)
	}
}

func TestRenderJSONKeepsNullsAndNumberLiterals(t *testing.T) {
	actual, err := renderJSON(map[string]any{
		"b": []any{nil, numberLiteral("1.10"), numberLiteral("007"), boolLiteral("True"), []any{}},
		"a": "<\u2028\xff\"",
	})
	const expected = "{\"a\": \"<\u2028\ufffd\\\"\", \"b\": [null, 1.10, \"007\", true, []]}"
	if actual != expected || err != nil {
		t.Errorf("actual %q, %v; expected %q", actual, err, expected)
	}
}

func TestSetPropertyPreservesOtherBytes(t *testing.T) {
	values := rapid.SampledFrom([]string{
		" 1.10", " 'it''s' # note", ` "[[a]]"`, " [a,  b]", "\n    - a\n    -", "\n- a", " |\n  x\n\n  y", " " +
			"{{date}}", " @bad", "", "\n  k: v\n  # inner\n  l: w", "\n\t- tab",
	})
	gaps := rapid.SampledFrom([]string{"", "", "\n", "# comment\n"})
	scalar := rapid.OneOf(
		rapid.String().AsAny(), rapid.Int32().AsAny(), rapid.Bool().AsAny(),
		rapid.SampledFrom([]string{
			"", "true", "1", "null", "a: b", "[[x]]", "---", "a\n---\nb", "2024-01-05", "#x", "- x",
			`\U0001F600 😀`, "{{x}}",
		}).AsAny())
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		count := rapid.IntRange(1, 5).Draw(t, "count")
		editedIndex := rapid.IntRange(0, count).Draw(t, "chosen")
		above, old, below := "---\n", "", ""
		for i := range count {
			lines := fmt.Sprintf("k%d:%s\n", i, values.Draw(t, "value"))
			gap := gaps.Draw(t, "gap")
			switch {
			case i < editedIndex:
				above += lines + gap
			case i == editedIndex:
				old, below = lines, gap
			default:
				below += lines + gap
			}
		}
		above = convertLineEndings(above, end)
		old = convertLineEndings(old, end)
		below = convertLineEndings(below+"---\nbody\n---\n", end)
		key := fmt.Sprint("k", editedIndex)
		value := rapid.OneOf(scalar, rapid.SliceOf(scalar).AsAny()).Draw(t, "new")

		actual, err := SetProperty(above+old+below, key, value)
		if err != nil || !strings.HasPrefix(actual, above) || !strings.HasSuffix(actual, below) {
			t.Fatalf("actual %q, %v", actual, err)
		}
		expected, _ := json.Marshal(value)
		actualJSON, _ := json.Marshal(ParseFrontmatter(actual).Get(key).JSON())
		if string(actualJSON) != string(expected) {
			t.Fatalf("%q reads back as %s, not %s", actual, actualJSON, expected)
		}
		// A list that was indented with tabs keeps them, and so stays invalid.
		err = yaml.Unmarshal([]byte(actual[len(above):len(actual)-len(below)]), new(any))
		if err != nil && !strings.Contains(old, "\t") {
			t.Fatalf("wrote bad YAML in %q: %v", actual, err)
		}
		actual, err = SetProperties(actual, nil, []string{key})
		if actual != above+below || err != nil {
			t.Fatalf("after removing: %q, %v", actual, err)
		}
	})
}

func TestAppend(t *testing.T) {
	const note = "# T\n\n## A\n- one\n\n## B\n```\n## C\n```\n### A\n\n## D\n"
	for _, c := range [][4]string{
		{"", "x", "", "x\n"},
		{"a\n", "x\n", "", "a\n\nx\n"},
		{"- a", "- b", "", "- a\n- b\n"},
		{"---\na: 1\n---\n", "x", "", "---\na: 1\n---\n\nx\n"},
		{note, "- two", "## a", strings.Replace(note, "- one\n", "- one\n- two\n", 1)},
		{note, "x", "B", strings.Replace(note, "### A\n", "### A\n\nx\n", 1)},
		{note, "x", "B#A", strings.Replace(note, "### A\n", "### A\n\nx\n", 1)},
		{note, "x", "D", note + "\nx\n"},
		{"# A\nB\n==\n", "x", "A", "# A\n\nx\n\nB\n==\n"},
	} {
		if actual, err := Append(c[0], c[1], c[2]); actual != c[3] || err != nil {
			t.Errorf("%q\n actual %q, %v", c, actual, err)
		}
	}
	for heading, reason := range map[string]string{"C": "no heading", "A": "2 headings"} {
		if _, err := Append(note, "x", heading); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: actual %v", heading, err)
		}
	}
}
