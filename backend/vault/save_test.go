package vault_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

// editorFixture is a vault with one note, in/a.md, open in an editor.
type editorFixture struct {
	*vault.Vault
	t            *testing.T
	dir, dataDir string
	opened       vault.Editable
}

func newEditorFixture(t *testing.T, content string) *editorFixture {
	f := &editorFixture{t: t, dir: harness.CreateDir(t, map[string]string{"in/a.md": content}), dataDir: t.TempDir()}
	f.reopenVault()
	t.Cleanup(func() { f.Close() })
	return f
}

func (f *editorFixture) reopenVault() {
	f.t.Helper()
	if f.Vault != nil {
		f.requireNoError(f.Close())
	}
	var err error
	f.Vault, err = vault.Open(f.dir, f.dataDir)
	f.requireNoError(err)
	f.opened, err = f.LoadEditable("in/a.md", "")
	f.requireNoError(err)
}

func (f *editorFixture) requireNoError(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *editorFixture) saveAndExpect(text string, expected vault.SaveOutcome) vault.Saved {
	f.t.Helper()
	saved, err := f.SaveNote(f.t.Context(), "in/a.md", f.opened.Hash, text)
	if err != nil || saved.Outcome != expected {
		f.t.Fatalf("actual %+v, %v; expected %s", saved, err, expected)
	}
	return saved
}

func (f *editorFixture) assertFileText(expected string) {
	f.t.Helper()
	if actual := harness.ReadFile(f.t, f.dir, "in/a.md"); actual != expected {
		f.t.Errorf("the file holds %q, expected %q", actual, expected)
	}
}

func (f *editorFixture) assertDraftAfterRestart(expected string) {
	f.t.Helper()
	f.reopenVault()
	if f.opened.Draft == nil || f.opened.Draft.Text != expected {
		f.t.Errorf("the draft is %+v, expected %q", f.opened.Draft, expected)
	}
}

func TestSavingOneLetterChangesOneLetter(t *testing.T) {
	for _, encoding := range []note.Encoding{note.UTF8, note.UTF8BOM, note.UTF16LE, note.UTF16BE} {
		for _, text := range []string{"a @\nb\n", "a\r\n@ 😀\r\n", "a\r\nb\nc @\r\nd\n\re", "a  \n\n\n@", "@"} {
			f := newEditorFixture(t, string(note.Encode(text, encoding)))
			f.saveAndExpect(strings.Replace(f.opened.Text, "@", "@x", 1), vault.SaveWritten)
			f.assertFileText(string(note.Encode(strings.Replace(text, "@", "@x", 1), encoding)))
		}
	}
}

func TestSaveMergesWithWhatChangedOnDisk(t *testing.T) {
	f := newEditorFixture(t, "costs $12 monthly\r\n")
	harness.WriteFile(t, f.dir, "in/a.md", "costs $9 monthly\r\n")
	saved := f.saveAndExpect("costs $12 yearly\n", vault.SaveMerged)
	if saved.Text != "costs $9 yearly\n" {
		t.Errorf("the editor is told %q", saved.Text)
	}
	f.assertFileText("costs $9 yearly\r\n")
	f.reopenVault()
	if f.opened.Draft != nil {
		t.Error("the draft was kept")
	}
}

func TestConflictKeepsBothAcrossARestart(t *testing.T) {
	f := newEditorFixture(t, "one a two b three\n")
	harness.WriteFile(t, f.dir, "in/a.md", "theirs a two b 3\n")
	saved := f.saveAndExpect("mine a 2 b three\n", vault.SaveConflict)
	if saved.Text != "mine a 2 b 3\n" || saved.Theirs != "theirs a 2 b 3\n" {
		t.Errorf("the choice is between %q and %q", saved.Text, saved.Theirs)
	}
	f.assertFileText("theirs a two b 3\n")
	f.assertDraftAfterRestart("mine a 2 b three\n")
	f.opened.Hash = f.opened.Draft.Base
	f.saveAndExpect(f.opened.Draft.Text, vault.SaveConflict)
}

func TestSaveNeverWritesOverBytesOfAnUnknownBase(t *testing.T) {
	f := newEditorFixture(t, "theirs\n")
	f.opened.Hash = "forgotten"
	f.saveAndExpect("mine\n", vault.SaveConflict)
	f.assertFileText("theirs\n")
}

func TestDeletedNoteKeepsItsDraftAndCanBeRecreated(t *testing.T) {
	f := newEditorFixture(t, "a\r\n")
	f.requireNoError(os.RemoveAll(filepath.Join(f.dir, "in")))
	f.saveAndExpect("a b\n", vault.SaveMissing)
	f.assertDraftAfterRestart("a b\n")
	f.requireNoError(f.RecreateNote(t.Context(), "in/a.md", f.opened.Draft.Base, f.opened.Draft.Text))
	f.assertFileText("a b\r\n")
}

func TestFailedSaveNamesItsCauseAndKeepsTheDraft(t *testing.T) {
	for cause, c := range map[string]struct {
		injectFault func(f *editorFixture)
		text        string
	}{
		"read-only": {func(f *editorFixture) {
			f.requireNoError(os.Chmod(filepath.Join(f.dir, "in/a.md"), 0o444))
		}, "b"},
		"UTF-8":  {func(f *editorFixture) { harness.WriteFile(t, f.dir, "in/a.md", "caf\xe9") }, "b"},
		"20 MiB": {func(*editorFixture) {}, strings.Repeat("b", 20<<20+1)},
		"NUL":    {func(*editorFixture) {}, "b\x00"},
	} {
		f := newEditorFixture(t, "a")
		c.injectFault(f)
		before := harness.ReadFile(t, f.dir, "in/a.md")
		_, err := f.SaveNote(t.Context(), "in/a.md", f.opened.Hash, c.text)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("actual %v, expected it to name %s", err, cause)
		}
		f.assertFileText(before)
		f.assertDraftAfterRestart(c.text)
	}
}

func TestSaveSucceedsWithoutAHistory(t *testing.T) {
	f := newEditorFixture(t, "a")
	f.dataDir = filepath.Join(harness.CreateDir(t, map[string]string{"file": ""}), "file")
	f.reopenVault()
	saved := f.saveAndExpect("ab", vault.SaveWritten)
	if saved.Warning == "" {
		t.Error("nothing says that drafts are not being kept")
	}
	f.assertFileText("ab")
}

func TestNoOrderOfTypingSavingAndOutsideWritesLosesText(t *testing.T) {
	f := newEditorFixture(t, "")
	rapid.Check(t, func(r *rapid.T) {
		harness.WriteFile(t, f.dir, "in/a.md", "one two three\n\nfour five\n")
		opened, err := f.LoadEditable("in/a.md", "other")
		f.requireNoError(err)
		base, buffer := opened.Hash, opened.Text
		var added []string
		insertWord := func(text string) string {
			added = append(added, fmt.Sprintf("w%dw", len(added)))
			parts := strings.SplitAfter(text, " ")
			word := added[len(added)-1] + rapid.SampledFrom([]string{" ", "\n "}).Draw(r, "gap")
			return strings.Join(slices.Insert(parts, rapid.IntRange(0, len(parts)-1).Draw(r, "index"), word), "")
		}
		var saved vault.Saved
		steps := rapid.SliceOfN(rapid.SampledFrom([]string{"type", "outside", "save"}), 2, 8).Draw(r, "steps")
		for _, step := range append(steps, "save") {
			switch step {
			case "type":
				buffer = insertWord(buffer)
			case "outside":
				harness.WriteFile(t, f.dir, "in/a.md", insertWord(harness.ReadFile(t, f.dir, "in/a.md")))
			case "save":
				saved, err = f.SaveNote(t.Context(), "in/a.md", base, buffer)
				f.requireNoError(err)
				if saved.Outcome == vault.SaveMerged {
					buffer = saved.Text
				}
				if saved.Outcome != vault.SaveConflict {
					base = saved.Hash
				}
			}
		}
		preserved := harness.ReadFile(t, f.dir, "in/a.md")
		if saved.Outcome == vault.SaveConflict {
			preserved += buffer
		} else if preserved != buffer {
			r.Fatalf("the file has %q and the editor %q", preserved, buffer)
		}
		for _, word := range added {
			if !strings.Contains(preserved, word) {
				r.Fatalf("%q lost %s", preserved, word)
			}
		}
	})
}

func TestAttachmentDirectoryFollowsTheVault(t *testing.T) {
	for expected, files := range map[string]map[string]string{
		"Attachments": {},
		"attachments": {"attachments/a.png": ""},
		"Files/new":   {".obsidian/app.json": `{"attachmentFolderPath": "Files/new"}`},
		"in/img":      {".obsidian/app.json": `{"attachmentFolderPath": "./img"}`},
	} {
		f := newEditorFixture(t, "")
		for name, text := range files {
			harness.WriteFile(t, f.dir, name, text)
		}
		if actual, err := f.GetAttachmentDirectory(t.Context(), "in/a.md"); err != nil || actual != expected {
			t.Errorf("actual %q, %v; expected %q", actual, err, expected)
		}
	}
}
