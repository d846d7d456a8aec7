package cli_test

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestSearchCommand(t *testing.T) {
	dir := harness.CreateDir(t, map[string]string{
		"Café.md": "# Café\n\nOpens at eight.\n", "b/Walk.md": "Past the\nold CAFE.\n", "Other.md": "nothing",
	})
	home := harness.NewHome(t, "")
	for args, expected := range map[string]harness.Output{
		"cafe":           {Stdout: "Café.md:3: Opens at eight.\nb/Walk.md:2: old CAFE.\n"},
		"--limit 1 cafe": {Stdout: "Café.md:3: Opens at eight.\n", Stderr: "1 of 2 notes"},
		"--json -- cafe -eight": {
			Stdout: `{"total":1,"hits":[{"path":"b/Walk.md","title":"Walk","snippet":"old CAFE.","line":2}]}` + "\n",
		},
		"--json tea":             {Stdout: `{"total":0,"hits":[]}` + "\n"},
		"--limit 0 cafe":         {Stderr: "--limit", Code: 2},
		"--vault missing coffee": {Stderr: "missing", Code: 1},
	} {
		actual := home.Run(t, "", append([]string{"search", "--vault", dir}, strings.Fields(args)...)...)
		if actual.Stdout != expected.Stdout || actual.Code != expected.Code ||
			!strings.Contains(actual.Stderr, expected.Stderr) {
			t.Errorf("%s: actual %+v, expected %+v", args, actual, expected)
		}
	}
}

func TestSearchCommandOptions(t *testing.T) {
	dir := harness.CreateDir(t, map[string]string{
		"N 10.md": "tea\nmilk\nTea time\n", "N 9.md": "green tea\n", "Old/N 1.md": "tea\n", "tea.png": "",
		".obsidian/app.json": "\ufeff" + `{"userIgnoreFilters": ["old/"]}`,
	})
	home := harness.NewHome(t, "")
	for args, expected := range map[string]harness.Output{
		"--order name --lines tea": {
			Stdout: "N 9.md:1: green tea\nN 10.md:1: tea\nN 10.md:3: Tea time\n",
			Stderr: "1 more in the vault's excluded",
		},
		"--order name --limit 1 --include-excluded tea": {Stdout: "Old/N 1.md:1: tea\n", Stderr: "1 of 3 notes"},

		"match-case:/^T/": {Stdout: "N 10.md:3: Tea time\n"},
		"file:.png":       {Stdout: "tea.png\n"},
		"line:(tea":       {Stderr: "line:( has no closing parenthesis", Code: 2},
		"/te+/i":          {Stderr: "/te+/i was searched as plain text"},
		"--order age tea": {Stderr: `"age"`, Code: 2},
	} {
		actual := home.Run(t, "", append([]string{"search", "--vault", dir}, strings.Fields(args)...)...)
		if actual.Stdout != expected.Stdout || actual.Code != expected.Code ||
			!strings.Contains(actual.Stderr, expected.Stderr) {
			t.Errorf("%s: actual %+v, expected %+v", args, actual, expected)
		}
	}
}
