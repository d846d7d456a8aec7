package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/note"

	"pgregory.net/rapid"
)

func TestTaskQueryIsTestedOnEachTask(t *testing.T) {
	content := files{
		"Daily.md":       "- [ ] call #work\n- [ ] Milk [due:: 2027-01-31]\n- [x] email #work\n\nprose",
		"work/Launch.md": "---\ntags: [work]\nstatus: live\n---\n- [ ] ship\n- [ ] test #work",
	}
	for query, expected := range map[string]string{
		"milk": "Milk", "launch": "ship test", "prose": "", "-milk path:daily": "call email",
		"[status:live] -ship": "test",
		"tag:work":            "call email ship test", "-tag:work": "Milk", `task-done:""`: "email", "/^[cs]/": "call ship",
		"match-case:milk": "", "line:(call work)": "call",
	} {
		selection := TaskSelection{Status: AllTasks, Query: mustParseQuery(t, query)}
		list := buildIndex(content).Filter(nil).FindTasks(selection)
		err := list.ApplyQuery(t.Context(), func(f *File) string { return content[f.Path] })
		page, _ := list.GetPageByNote(0, 10)
		var firstWords []string
		for _, task := range page {
			firstWords = append(firstWords, strings.Fields(task.Text)[0])
		}
		if actual := strings.Join(firstWords, " "); actual != expected || err != nil {
			t.Errorf("%s: actual %q, %v; expected %q", query, actual, err, expected)
		}
	}
}

func TestTaskPagesAreSlicesOfTheSortedList(t *testing.T) {
	lines := rapid.SampledFrom([]string{"- [ ] a", "- [x] b", "- [ ] 📅 2027-01-02", "- [ ] 📅 2026-12-31", "text"})
	rapid.Check(t, func(t *rapid.T) {
		ix := New()
		content := files{}
		for range 40 { // later versions replace earlier ones
			path := fmt.Sprint(rapid.IntRange(10, 30).Draw(t, "note"), ".md")
			content[path] = strings.Join(rapid.SliceOfN(lines, 0, 4).Draw(t, "lines"), "\n")
			ix.Put(new(Parser).Parse(Source{Path: path, Text: content[path]}))
			if rapid.IntRange(0, 4).Draw(t, "query between changes") == 0 {
				ix.Filter(nil).FindTasks(TaskSelection{})
			}
		}
		selection := TaskSelection{Status: OpenTasks, Pinned: []TaskLocation{{"10.md", 1}}}
		var expected []Task
		for path, text := range content {
			for _, task := range note.ParseTasks(text) {
				if !task.IsDone || selection.Pinned[0] == (TaskLocation{path, task.Line}) {
					expected = append(expected, Task{ix.GetFile(path), task.Line, task.Text, task.Due, task.IsDone})
				}
			}
		}
		offset := rapid.IntRange(0, len(expected)+1).Draw(t, "offset")
		assertPage := func(page []Task, total int) {
			expectedPage := expected[min(offset, len(expected)):min(offset+7, len(expected))]
			if total != len(expected) || !slices.Equal(page, expectedPage) {
				t.Fatalf("actual %v of %d, expected %v of %d", page, total, expectedPage, len(expected))
			}
		}
		list := ix.Filter(nil).FindTasks(selection)
		slices.SortStableFunc(expected, func(a, b Task) int { return strings.Compare(a.File.Path, b.File.Path) })
		assertPage(list.GetPageByNote(offset, 7))
		slices.SortStableFunc(expected, func(a, b Task) int {
			return cmp.Compare(cmp.Or(a.Due, "9"), cmp.Or(b.Due, "9"))
		})
		assertPage(list.GetPageByDue(offset, 7))
	})
}
