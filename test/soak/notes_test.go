//go:build soak && linux

package soak

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/test/harness"
)

// filler makes a note span many disk blocks, and marks its end.
var filler = strings.Repeat("A line that no one changes, so that the note is long.\n", 1000) + "The end.\n"

func buildNoteText(lines ...string) string {
	return "# Note\n\n" + strings.Join(lines, "\n\n") + "\n\n" + filler
}

// readIntactNotes returns every note of the vault at dir and its trash, and fails the test for each torn note.
func readIntactNotes(t *testing.T, dir string) map[string]string {
	t.Helper()
	notes := map[string]string{}
	harness.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".md" {
			return err
		}
		text := harness.ReadFile(t, dir, name)
		notes[name] = text
		if !strings.HasPrefix(text, "# Note\n") || strings.Count(text, filler) != 1 {
			t.Errorf("%s is torn: %d bytes, starting %.40q", name, len(text), text)
		}
		return nil
	}))
	return notes
}

func assertNotes(t *testing.T, dir string, expected map[string]string) {
	t.Helper()
	actual := readIntactNotes(t, dir)
	for name, text := range expected {
		if actual[name] != text {
			t.Errorf("%s starts %.60q and has %d bytes; expected %.60q and %d", name, actual[name], len(actual[name]),
				text, len(text))
		}
	}
}

// buildLinkingNotes returns Target.md and notes that link to it, so that a move rewrites many files.
func buildLinkingNotes() map[string]string {
	notes := map[string]string{"Target.md": buildNoteText("Linked to.")}
	for n := range 20 {
		notes[fmt.Sprintf("Linker %d.md", n)] = buildNoteText(fmt.Sprintf("Number %d sees [[Target]].", n))
	}
	return notes
}
