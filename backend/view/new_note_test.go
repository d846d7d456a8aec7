package view

import (
	"path"
	"testing"

	"sidenote/backend/index"
	"sidenote/backend/note"
)

func TestAPlannedNoteMatchesItsView(t *testing.T) {
	for file, filters := range map[string][]string{
		"a.base": {
			`'status == "Done" && 3 < rating && note["my key"] <= 2'`,
			`{and: ['categories.contains(link("Books"))', 'list(author).contains(this)', '!file.name.contains("T")']}`,
			`{or: ['file.hasTag("#a/b", "c")', x]}`,
			`['file.inFolder("P/Q")', 'tags.containsAll("x", "y")', 'file.hasProperty("k")', paid]`,
			`['file.hasLink(this)', 'file.links.contains(link("B"))', 'file.type.lower() == "project"']`,
			`['due > today() + "1w"', 'last > now() - "60d"', 'start < "2020-01-01"', 'code.startsWith("X")']`,
		},
		"views/a.yml": {
			`{all: [{field: type, op: equals, value: Project}, {field: lead, op: contains, value: "[[Ada]]"}]}`,
			`{any: [{field: status, op: any_of, value: [A, B]}]}`,
		},
	} {
		for _, filter := range filters {
			ix := newIndex(map[string]string{"Ada.md": formatNote("paid: false")})
			source := newSource(ix)
			source.Types = index.PropertyTypes{"paid": index.TypeCheckbox}
			result, err := tryOpenView(t, source, file, "filters: "+filter, "Ada.md")
			if err != nil {
				t.Fatal(err)
			}
			planned := result.PlanNewNote()
			text, err := note.SetProperties(planned.Body, planned.Properties, nil)
			newPath := path.Join(planned.Directory, "New.md")
			putFile(ix, newPath, text)
			if err != nil || result.Update(t.Context(), source) != nil || result.FindRow(newPath) < 0 {
				t.Errorf("%s does not match %s (%v):\n%s", filter, newPath, err, text)
			}
		}
	}
}
