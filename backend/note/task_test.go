package note

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func describeTasks(text string) (descriptions []string) {
	for _, task := range ParseTasks(text) {
		description := fmt.Sprintf("%d %t %s|%s", task.Line, task.IsDone, task.Text, task.Due)
		descriptions = append(descriptions, description)
	}
	return descriptions
}

func TestParseTasks(t *testing.T) {
	for text, expected := range map[string][]string{
		"- [ ] a\n* [x] b\n+ [X] c\n12) [-] d": {"1 false a|", "2 true b|", "3 true c|", "4 true d|"},
		"- a\n\t- [✓] b \n> - [ ]\tc":          {"2 true b|", "3 false c|"},
		"# H\n\t- [ ] in an outline":           {"2 false in an outline|"},

		"[ ] a\n-[ ] b\n- [] c\n- [ ]d\n- [xx] e\n- [a](b)\n- [ ] \n- f [ ] g": nil,
		"---\nk:\n- [ ] a\n---\n```\n- [ ] b\n```\n```base\n- [ ] c\n```":      nil,
		"%%\n- [ ] a\n%%\n<!--\n- [ ] b\n-->\n- [ ] c %% d %%":                 {"7 false c %% d %%|"},
		"`%%`\n- [ ] a\n\n`%%`": {"2 false a|"},

		"- [ ] a 📅 2027-01-31":                  {"1 false a 📅 2027-01-31|2027-01-31"},
		"- [ ] a (due::[[2027-02-01]])":         {"1 false a (due::[[2027-02-01]])|2027-02-01"},
		"- [ ] a\n  [due:: 2027-02-02]":         {"1 false a|2027-02-02"},
		"- [ ] a\n  - b 📅 2027-02-02":           {"1 false a|"},
		"- [ ] ✅ 2027-01-01 [due:: 2027-02-30]": {"1 false ✅ 2027-01-01 [due:: 2027-02-30]|"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			if diff := cmp.Diff(expected, describeTasks(strings.ReplaceAll(text, "\n", eol))); diff != "" {
				t.Errorf("%q with %q: %s", text, eol, diff)
			}
		}
	}
}

func TestSetTaskDoneChangesOneCharacter(t *testing.T) {
	lines := []string{"- [ ] a", "- [x] a", "  1. [/] b [ ] c", "> - [✓] d", "text", "", "```", "%%", "# H"}
	rapid.Check(t, func(t *rapid.T) {
		eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(lines)).Draw(t, "lines"), eol)
		for i, task := range ParseTasks(text) {
			edited, err := SetTaskDone(text, task.Line, task.Text, !task.IsDone)
			before := []rune(text)
			after := []rune(edited)
			if err != nil || len(before) != len(after) || ParseTasks(edited)[i].IsDone == task.IsDone {
				t.Fatalf("line %d: %q, %v", task.Line, edited, err)
			}
			changedCount := 0
			for n := range before {
				if before[n] != after[n] {
					changedCount++
				}
			}
			repeated, _ := SetTaskDone(edited, task.Line, task.Text, !task.IsDone) // compared below
			if changedCount != 1 || repeated != edited {
				t.Fatalf("line %d: %d characters changed in %q, then %q", task.Line, changedCount, edited, repeated)
			}
		}
	})
}

func TestSetTaskDoneInAChangedNote(t *testing.T) {
	for text, expected := range map[string]string{
		"- [ ] new\n- [ ] milk":        "- [ ] new\n- [x] milk",
		"- [ ] milk and eggs":          "",
		"new\n- [ ] milk\n- [ ] milk":  "",
		"- [ ] milk\n- [ ] milk":       "- [x] milk\n- [ ] milk",
		"```\n- [ ] milk\n```\n- milk": "",
	} {
		actual, err := SetTaskDone(text, 1, "milk", true)
		if actual != expected || (err != nil) != (expected == "") {
			t.Errorf("%q: actual %q, %v; expected %q", text, actual, err, expected)
		}
	}
}
