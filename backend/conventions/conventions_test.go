package conventions

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sidenote/test/harness"
)

var testTime = time.Date(2027, time.January, 31, 9, 5, 0, 0, time.UTC)

func loadFrom(t *testing.T, dataDirectory string, files map[string]string) (Conventions, error) {
	t.Helper()
	readText := func(rel string) string { return files[strings.TrimPrefix(rel, ".obsidian/")] }
	return Load(Source{DataDirectory: dataDirectory, ReadText: readText, RootDirectories: []string{"journals", "_templates"}})
}

func requireEqual[T any](t *testing.T, expected, actual T) {
	t.Helper()
	if difference := cmp.Diff(expected, actual); difference != "" {
		t.Errorf("(-expected +actual):\n%s", difference)
	}
}

func TestObsidiansFilesOverrideOursGroupByGroup(t *testing.T) {
	directory := t.TempDir()
	c, err := loadFrom(t, directory, nil)
	harness.Must(t, err)
	requireEqual(t, "journals/2027-01-31.md _templates A", c.Daily.GetPath(testTime)+" "+c.Templates.Directory+" "+
		c.Files.GetNewNoteDirectory("A/b.md"))

	c.Daily.Directory, c.Templates.Directory = "Days", "Forms"
	harness.Must(t, Save(directory, c))
	c, err = loadFrom(t, directory, map[string]string{"daily-notes.json": `{"format": "YYYY/MM/D MMM"}`, "app.json": "{}"})
	harness.Must(t, err)
	requireEqual(t, []string{"2027/01/31 Jan.md", "Forms", ""},
		[]string{c.Daily.GetPath(testTime), c.Templates.Directory, c.Files.GetNewNoteDirectory("A/b.md")})
	requireEqual(t, []string{"daily", "files"}, c.FromObsidian)

	_, err = loadFrom(t, directory, map[string]string{"templates.json": "{"})
	if err == nil || !strings.Contains(err.Error(), ".obsidian/templates.json") {
		t.Errorf("invalid JSON gave %v", err)
	}
}

func TestFillTemplate(t *testing.T) {
	c, _ := loadFrom(t, t.TempDir(), map[string]string{"daily-notes.json": `{"format": "YYYY/DD.MM.YY"}`})
	const template = "{{title}} {{date}} {{ Time }} {{date:dddd}} {{date+1M}} {{date-3d:D}} [[{{tomorrow}}]] {{other}}"
	requireEqual(t, "{{date}} 2027-01-31 09:05 Sunday 2027-02-28 28 [[2027/01.02.27]] {{other}}",
		c.FillTemplate(template, "{{date}}", testTime))
	requireEqual(t, "31.01.27 31.01.27 09:05 Sunday 28.02.27 28 [[01.02.27]] {{other}}",
		c.FillDailyTemplate(template, testTime))
}

func TestInsertionKeepsTheNotesValues(t *testing.T) {
	const template = "---\nstatus: Draft\ntags: [meeting, work]\norg:\nwho: me\n---\n## Agenda\n"
	insertion, err := PlanInsertion("---\nStatus: Done # yes\ntags: [work]\nwho:\n---\ntext", template)
	harness.Must(t, err)
	requireEqual(t, "---\nStatus: Done # yes\ntags: [work, meeting]\nwho: me\norg:\n---\n", insertion.NewFrontmatter)
	requireEqual(t, "## Agenda\n", insertion.Body)

	insertion, err = PlanInsertion("text", "---\na: 1 # why\n---")
	harness.Must(t, err)
	requireEqual(t, Insertion{NewFrontmatter: "---\na: 1 # why\n---\n"}, insertion)

	text, err := AppendContent("---\nstatus: Draft\n---\n# Day\n", "---\nstatus: Done\n---\nNotes.\n")
	harness.Must(t, err)
	requireEqual(t, "---\nstatus: Done\n---\n# Day\n\nNotes.\n", text)
}

func TestADayIsFoundFromItsPath(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago") // its clocks skip midnight
	harness.Must(t, err)
	rapid.Check(t, func(r *rapid.T) {
		formats := []string{"YYYY-MM-DD", "YYYY/MMMM/Do [of] MMM", "gggg-[W]ww-ddd", "YYYY年M月D日"}
		s := DailySettings{Directory: "Daily", Format: rapid.SampledFrom(formats).Draw(r, "format")}
		now := time.Date(2027, time.January, 8, rapid.IntRange(0, 23).Draw(r, "hour"), 30, 0, 0, zone)
		date := testTime.AddDate(0, 0, rapid.IntRange(-400, 400).Draw(r, "offset")).Format(time.DateOnly)
		day, err := ParseDay(date, now)
		found, isFound := s.FindDay(s.GetPath(day), now)
		if err != nil || !isFound || found.Format(time.DateOnly) != date {
			r.Fatalf("%s is %s, which was found as %v: %v", date, s.GetPath(day), found, err)
		}
	})
}

func TestRestyleLink(t *testing.T) {
	resolve := func(target string) string {
		return map[string]string{
			"My note": "B/My note.md", "B/My note": "B/My note.md", "../B/My note": "B/My note.md", "p (1).png": "p (1).png",
		}[target]
	}
	for _, c := range []struct {
		settings           FileSettings
		wikilink, expected string
	}{
		{FileSettings{}, "[[My note#H|x]]", "[[My note#H|x]]"},
		{FileSettings{LinkFormat: "absolute"}, `[[My note\|x]]`, `[[B/My note\|x]]`},
		{FileSettings{LinkFormat: "relative", UsesMarkdownLinks: true}, "[[My note#A b]]", "[My note](../B/My%20note.md#A%20b)"},
		{FileSettings{UsesMarkdownLinks: true}, "![[p (1).png]]", "![](p%20%281%29.png)"},
		{FileSettings{UsesMarkdownLinks: true}, "[[New|new one]]", "[new one](New.md)"},
		{FileSettings{UsesMarkdownLinks: true}, "[[#Top]]", "[Top](#Top)"},
	} {
		requireEqual(t, c.expected, c.settings.RestyleLink("A/a.md", c.wikilink, resolve))
	}
}
