package note

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

func TestSetPropertyTextKeepsTypeAndQuotes(t *testing.T) {
	for _, testCase := range []struct {
		initial  string
		inputs   []string
		expected string
	}{
		{`id: "1234"`, []string{"12345"}, `id: "12345"`},
		{`id: '1234'  # c`, []string{"", "5", "56"}, `id: '56'  # c`},
		{`id: abc`, []string{"", "1"}, `id: "1"`},
		{`id: abc`, []string{"abc ", "abc d"}, `id: abc d`},
		{`id: 🐤 a`, []string{"🐤 b"}, `id: 🐤 b`},
		{`id: abc`, []string{"true"}, `id: "true"`},
		{`id: 4`, []string{"4.", "4.1", "4.10"}, `id: 4.10`},
		{`id: 4`, []string{"-", "-4"}, `id: -4`},
		{`id: 4`, []string{"4 #x"}, `id: '4 #x'`},
		{`id: 1e3`, []string{"1e", "1e4"}, `id: 1e4`},
		{`id: 12345678901234567890`, []string{"12345678901234567891"}, `id: 12345678901234567891`},
		{`id: "2024-01-05"`, []string{"2024-01-0", "2024-01-06"}, `id: "2024-01-06"`},
		{`id: 2024-01-05`, []string{"2024", "2024-01-06"}, `id: 2024-01-06`},
		{`id:`, []string{"4"}, `id: 4`},
		{`id:`, []string{"0", "007"}, `id: "007"`},
		{"id: |\n  a\n  # b", []string{"x", "a\n# b\n"}, "id: |\n  a\n  # b"},
		{`{"id": "1", "n": 1}`, []string{"", "2"}, `{"id": "2", "n": 1}`},
		{`{"id": 1}`, []string{"2"}, `{"id": 2}`},
	} {
		initialText := "---\n" + testCase.initial + "\n---\n"
		text := initialText
		for _, input := range testCase.inputs {
			var err error
			text, err = SetPropertyText(text, "id", input, initialText)
			if err != nil {
				t.Fatal(err)
			}
		}
		if expected := "---\n" + testCase.expected + "\n---\n"; text != expected {
			t.Errorf("%q after %q: actual %q, expected %q", testCase.initial, testCase.inputs, text, expected)
		}
	}
}

func TestAddPropertyItemChoosesTheTypeFromTheList(t *testing.T) {
	for before, expected := range map[string]string{
		"k: [1]":               "k: [1, 42]",
		"k: [a]":               `k: [a, "42"]`,
		"k: ['42']":            "k: ['42']",
		"k: # c":               "k: # c\n  - 42",
		"x: &x a\nk:\n- *x #c": "x: &x a\nk:\n- *x #c\n- \"42\"",
	} {
		actual, err := AddPropertyItem("---\n"+before+"\n---\n", "k", "42")
		if actual != "---\n"+expected+"\n---\n" || err != nil {
			t.Errorf("%q: actual %q, %v; expected %q", before, actual, err, expected)
		}
	}
}

// A listLayout builds the source of a frontmatter whose key k holds a list with the given item sources.
type listLayout struct {
	opening, itemPrefix, separator, closing string
	itemSources                             []string
}

func (l listLayout) buildSource(items []string, eol string) string {
	source := l.opening + l.itemPrefix + strings.Join(items, l.separator+l.itemPrefix) + l.closing
	return convertLineEndings("---\n"+source+"\n---\nbody\n", eol)
}

var (
	jsonItemSources = []string{"true", `"true"`, "42", `"42"`, "1.10", "null", `"a, b"`, `"[[x]]"`, `"\u00e9 # \"]"`}
	flowItemSources = append([]string{"007", "~", "'it''s, ]'", "it's", "2024-01-05", "True", "é"}, jsonItemSources...)

	blockItemSources = append([]string{"", "a, b", "a  # c", " # c", "x\n    # below", "|\n      a\n\n      - b"},
		flowItemSources...)

	listLayouts = []listLayout{
		{"a:  1\nk: # head\n", "  - ", "\n", "\n# tail\nz: '2'", blockItemSources},
		{"k:\n# above\n", "- ", "\n", "", blockItemSources},
		{"k:  [ ", "", ",  ", " ] # c\nz: 1", flowItemSources},
		{"k: [ # c\n", "    ", ",\n", ",\n  ]", flowItemSources},
		{`{"a": 1.0, "k":[`, "", ", ", `],"z":null}`, jsonItemSources},
		{"{\n  \"k\": [\n", "    ", ",\n", "\n  ]\n}", jsonItemSources},
	}
)

// parseListWithYAML returns the items of k as the YAML library types them.
func parseListWithYAML(t *rapid.T, text string) []any {
	var document struct{ K []any }
	if err := yaml.Unmarshal([]byte(text[:ParseFrontmatter(text).closing]), &document); err != nil {
		t.Fatalf("invalid YAML in %q: %v", text, err)
	}
	return document.K
}

func TestEditingOneItemKeepsEveryOtherByteAndType(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom(listLayouts).Draw(t, "layout")
		eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
		sources := rapid.SliceOfN(rapid.SampledFrom(layout.itemSources), 2, 6).Draw(t, "items")
		text := layout.buildSource(sources, eol)
		types := parseListWithYAML(t, text)
		property := ParseFrontmatter(text).Get("k")
		assertResult := func(operation, actual string, err error, expectedSources []string, expectedTypes []any) {
			if expected := layout.buildSource(expectedSources, eol); actual != expected || err != nil {
				t.Fatalf("%s on %q: actual %q, %v; expected %q", operation, text, actual, err, expected)
			}
			if actualTypes := parseListWithYAML(t, actual); !reflect.DeepEqual(actualTypes, expectedTypes) {
				t.Fatalf("%s on %q: actual %#v, expected %#v", operation, text, actualTypes, expectedTypes)
			}
		}

		appendedSources := append(slices.Clone(sources), `"[[new]]"`)
		appendedTypes := append(slices.Clone(types), "[[new]]")
		actual, err := AddPropertyItem(text, "k", "[[new]]")
		assertResult("AddPropertyItem", actual, err, appendedSources, appendedTypes)
		actual, err = SetProperties(text, map[string]any{"k": append(property.JSON().([]any), "[[new]]")}, nil)
		assertResult("SetProperties", actual, err, appendedSources, appendedTypes)

		visibleIndex := 0
		for i := range sources {
			if types[i] == nil {
				continue
			}
			actual, err = RemovePropertyItem(text, "k", visibleIndex, property.Items[visibleIndex])
			assertResult("RemovePropertyItem", actual, err,
				slices.Delete(slices.Clone(sources), i, i+1), slices.Delete(slices.Clone(types), i, i+1))
			visibleIndex++
		}
	})
}

func TestEditingOneJSONKeyKeepsEveryOtherByte(t *testing.T) {
	valueSources := []string{`[ 1,"a" ]`, `{"x": [], "y":1.0}`, `"\ud83d\ude00"`}
	sources := rapid.SampledFrom(append(valueSources, jsonItemSources...))
	scalar := rapid.OneOf(rapid.String().AsAny(), rapid.Int32().AsAny(), rapid.Bool().AsAny())
	values := rapid.OneOf(scalar, rapid.SliceOf(scalar).AsAny(),
		rapid.MapOf(rapid.SampledFrom([]string{"x", "X", "y", `a"b`}), scalar).AsAny())
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ", ", ",\n\t"}).Draw(t, "separator")
		var members []string
		for i, source := range rapid.SliceOfN(sources, 2, 4).Draw(t, "values") {
			members = append(members, fmt.Sprintf(`"k%d": %s`, i, source))
		}
		build := func(members []string) string { return "---\n{" + strings.Join(members, separator) + "}\n---\n" }
		index := rapid.IntRange(0, len(members)).Draw(t, "index") // len(members) adds a key
		key := fmt.Sprint("k", index)
		value := values.Draw(t, "value")

		edited, err := SetProperty(build(members), key, value)
		var decoded map[string]any
		if err != nil || json.Unmarshal([]byte(strings.Trim(edited, "-\n")), &decoded) != nil {
			t.Fatalf("actual %q, %v; expected valid JSON", edited, err)
		}
		expectedJSON, _ := json.Marshal(value)
		if actualJSON, _ := json.Marshal(decoded[key]); string(actualJSON) != string(expectedJSON) {
			t.Fatalf("%s in %q is %s, expected %s", key, edited, actualJSON, expectedJSON)
		}
		removed, err := SetProperties(edited, nil, []string{key})
		expected := build(slices.Delete(members, index, min(index+1, len(members))))
		if removed != expected || err != nil {
			t.Fatalf("after removing %s: actual %q, %v; expected %q", key, removed, err, expected)
		}
	})
}
