package view

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sidenote/backend/index"
)

// incrementalViews read other files in every way that the language has.
var incrementalViews = []string{
	"{filters: n > 1, views: [{sort: [n], order: [n, up], summaries: {n: Sum}, groupBy: up}]}",
	"{views: [{limit: 3, sort: [{property: n, direction: DESC}], groupBy: n, order: [n], summaries: {n: Max}}]}",
	`{filters: 'up == link("b") || link("x") == up', views: [{groupBy: n, groupOrder: [2, null, 1]}]}`,
	`{filters: 'list(up).contains(this) || n == this.n'}`,
	`{filters: 'file.hasLink(this) || this.file.hasLink(file) || file.hasLink("y")'}`,
	`{filters: 'up.asFile().properties.n > 1', formulas: {f: 'file("c").size'}, views: [{order: [formula.f]}]}`,
	`{formulas: {f: file.backlinks.length}, views: [{sort: [formula.f], order: [file.backlinks]}]}`,
	`{filters: 'n.abs() > 0', formulas: {f: up.asFile().properties.n},
summaries: {S: 'values.join("") + file("d").size'}, views: [{order: [formula.f], summaries: {formula.f: S}}]}`,
	`{filters: 'this.file.links.filter(file.links.contains(value)).length > 0 || up.linksTo(this.up)'}`,
	`{formulas: {f: 'this.file.backlinks.map(value.asFile().path)'}, views: [{order: [formula.f, file.links]}]}`,
}

var (
	randomNames = []string{"a", "b", "c", "d", "x", "y", "hidden/a", "../b", "#top"}
	randomPaths = []string{
		"a.md", "b.md", "s/b.md", "s/c.md", "s/t/d.md", "s/t/a.md", "hidden/a.md", "hidden/c.md", "hidden/x.md",
	}
)

func pickItem(random *rand.Rand, items []string) string { return items[random.IntN(len(items))] }

func generateNote(random *rand.Rand) string {
	pickName := func() string { return pickItem(random, randomNames) }
	lines := []string{"n: " + pickItem(random, []string{"1", "2", "3", "", "text"}), "up: '[[" + pickName() + "]]'"}
	if random.IntN(4) == 0 {
		lines = append(lines, pickItem(random, []string{"aliases: ", "title: "})+pickItem(random, []string{"x", "y"}))
	}
	return formatNote(lines...) + "[[" + pickName() + "]]"
}

// describeResult returns everything that can be read from result.
func describeResult(result *Result) []any {
	rows, _ := result.GetRowsBetween("", "", 100)
	return []any{result.GetTable(0, 100), result.ListGroups(), result.GetRows(0, 100), result.Columns(), rows}
}

func TestUpdatesEqualAFreshEvaluation(t *testing.T) {
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		ix := index.New()
		var results []*Result
		var previous [][]any
		for _, text := range incrementalViews {
			results = append(results, openBase(t, newSource(ix), text, "a.md"))
			previous = append(previous, describeResult(results[len(results)-1]))
		}
		for step := range 25 {
			for range 1 + random.IntN(2) {
				if path := pickItem(random, randomPaths); random.IntN(5) == 0 {
					ix.Remove(path)
				} else {
					putFile(ix, path, generateNote(random))
				}
			}
			for i, result := range results {
				revision := result.Revision()
				if err := result.Update(t.Context(), newSource(ix)); err != nil {
					t.Fatal(err)
				}
				actual := describeResult(result)
				expected := describeResult(openBase(t, newSource(ix), incrementalViews[i], "a.md"))
				if encodeJSON(t, actual) != encodeJSON(t, expected) {
					t.Fatalf("seed %d, step %d, %s:\n%s", seed, step, incrementalViews[i], cmp.Diff(expected, actual))
				}
				if result.Revision() == revision && encodeJSON(t, actual) != encodeJSON(t, previous[i]) {
					t.Fatalf("seed %d, step %d, %s changed without a new revision", seed, step, incrementalViews[i])
				}
				previous[i] = actual
			}
		}
	}
}

func TestHiddenFilesHaveNoEffect(t *testing.T) {
	isVisible := func(path string) bool { return !strings.HasPrefix(path, "hidden/") }
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 1))
		files := map[string]string{}
		for range len(randomPaths) {
			files[pickItem(random, randomPaths)] = generateNote(random)
		}
		filtered := Source{Files: newIndex(files).Filter(isVisible), Now: testNow}
		maps.DeleteFunc(files, func(path, _ string) bool { return !isVisible(path) })
		thisPath := pickItem(random, randomPaths)
		for _, text := range incrementalViews {
			actual := describeResult(openBase(t, filtered, text, thisPath))
			expected := describeResult(openBase(t, newSource(newIndex(files)), text, thisPath))
			if encodeJSON(t, actual) != encodeJSON(t, expected) {
				t.Fatalf("seed %d, %s:\n%s", seed, text, cmp.Diff(expected, actual))
			}
		}
	}
}

func TestOnlyARelevantChangeMakesARevision(t *testing.T) {
	ix := newIndex(map[string]string{"Books.md": "", "Dune.md": formatNote("in: '[[Books]]'"), "Diary.md": ""})
	source := newSource(ix)
	result := openBase(t, source, "filters: 'in == this && file.mtime < now() + \"1d\"'", "Books.md")
	for _, step := range []struct {
		name       string
		change     func()
		isRelevant bool
	}{
		{"another note", func() { putFile(ix, "Diary.md", "[[Dune]]") }, false},
		{"a new note", func() { putFile(ix, "New.md", "") }, false},
		{"the text of this", func() { putFile(ix, "Books.md", "typing") }, false},
		{"a second", func() { source.Now = source.Now.Add(time.Second) }, false},
		{"a minute", func() { source.Now = source.Now.Add(time.Minute) }, true},
		{"the types", func() { source.Types = index.PropertyTypes{"in": index.TypeMultitext} }, true},
		{"a row", func() { putFile(ix, "Dune.md", "") }, true},
	} {
		revision := result.Revision()
		step.change()
		if err := result.Update(t.Context(), source); err != nil || (result.Revision() != revision) != step.isRelevant {
			t.Errorf("%s: the revision went from %d to %d (%v)", step.name, revision, result.Revision(), err)
		}
	}
}

func TestAPartlySortedListStaysInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list rowList
	var all []*row
	for i := range 20_000 {
		if len(all) > 0 && random.IntN(4) == 0 {
			position := random.IntN(len(all))
			list.removeRow(all[position])
			all = slices.Delete(all, position, position+1)
		} else {
			all = append(all, &row{file: &index.File{Path: fmt.Sprint(i)}, sortKey: fmt.Sprint(random.IntN(500))})
			list.insertRow(all[len(all)-1])
		}
		if i%1000 == 999 {
			slices.SortFunc(all, compareRows)
			count := random.IntN(len(all) / 3)
			if list.countPreceding(all[2*count]) != 2*count || !slices.Equal(list.sortPrefix(count), all[:count]) {
				t.Fatalf("the first %d rows are out of order after %d changes", count, i)
			}
		}
	}
}
