package index

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestResolvePrefersTheShortestPathUnderTheSourceDirectory(t *testing.T) {
	directory := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a/", "b/", "ab/", "a b/"}), 1, 4),
		func(names []string) string { return strings.Join(names, "") })
	rapid.Check(t, func(t *rapid.T) {
		content := files{}
		for _, d := range rapid.SliceOfN(directory, 1, 30).Draw(t, "directories") {
			content[d+"img.png"] = ""
		}
		source := directory.Draw(t, "source")
		paths := slices.SortedFunc(maps.Keys(content), compareKeys)
		expected := paths[max(slices.IndexFunc(paths, func(p string) bool { return strings.HasPrefix(p, source) }), 0)]
		if actual := buildIndex(content).Resolve(source+"Note.md", "img.png"); actual != expected {
			t.Fatalf("actual %s, expected %s", actual, expected)
		}
	})
}
