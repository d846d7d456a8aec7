package vault

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
)

// readTreeWithModes returns the mode and bytes of everything in dir, including hidden names.
func readTreeWithModes(t testingT, dir string) tree {
	contents := tree{}
	requireNoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := d.Info()
		requireNoError(t, err)
		data, _ := os.ReadFile(filepath.Join(dir, name))
		if target, err := os.Readlink(filepath.Join(dir, name)); err == nil {
			data = []byte(target)
		}
		contents[name] = info.Mode().String() + " " + string(data)
		return nil
	}))
	return contents
}

// A fuzzedVault is a small vault that random commands and tools work on. Names are few, so that they collide.
type fuzzedVault struct {
	t         *rapid.T
	v         *Vault
	wordCount int
}

var (
	fileGenerator = rapid.SampledFrom([]string{
		"a.md", "b.md", "é 库.md", "p.png", "d", "d/a.md", "d/c.md", "d/e/f.md", "g/h.bin", "g/b.md",
	})
	fuzzedDirectoryGenerator = rapid.SampledFrom([]string{"d", "d/e", "g", "empty", "a.md"})
	entryGenerator           = rapid.OneOf(fileGenerator, fuzzedDirectoryGenerator)
	formatGenerator          = rapid.SampledFrom([]string{"%s", "\ufeff%s", "%s\x00\xff", "[[a]] [[d/c]]\n%s"})
)

func newFuzzedVault(t *rapid.T) *fuzzedVault {
	base, err := os.MkdirTemp("", "undo")
	requireNoError(t, err)
	t.Cleanup(func() { os.RemoveAll(base) })
	requireNoError(t, os.Mkdir(filepath.Join(base, "notes"), 0o755))
	f := &fuzzedVault{t: t}
	f.v, err = Open(filepath.Join(base, "notes"), filepath.Join(base, "data"))
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, f.v.Close()) })
	for range rapid.IntRange(2, 8).Draw(t, "files") {
		f.writeFile(fileGenerator.Draw(t, "file"))
	}
	return f
}

func (f *fuzzedVault) generateUniqueWord() string {
	f.wordCount++
	return fmt.Sprintf("w%dw", f.wordCount)
}

// writeFile and the methods below ignore errors, as a shell script does.
func (f *fuzzedVault) writeFile(rel string) {
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(f.t, "line end")
	lines := []string{f.generateUniqueWord(), f.generateUniqueWord(), f.generateUniqueWord(), ""}
	text := fmt.Sprintf(formatGenerator.Draw(f.t, "form"), strings.Join(lines, lineEnd))
	_ = os.MkdirAll(filepath.Dir(getAbsolutePath(f.v, rel)), 0o755)
	text = rapid.SampledFrom([]string{text, text, text, "", "duplicate"}).Draw(f.t, "text")
	_ = os.WriteFile(getAbsolutePath(f.v, rel), []byte(text), 0o644)
}

// insertWord adds a line with a new word, and returns the word unless that failed.
func (f *fuzzedVault) insertWord(rel string) string {
	data, err := os.ReadFile(getAbsolutePath(f.v, rel))
	if err != nil {
		return ""
	}
	word := f.generateUniqueWord()
	lines := strings.SplitAfter(string(data), "\n")
	lines = slices.Insert(lines, rapid.IntRange(0, len(lines)-1).Draw(f.t, "line"), word+"\n")
	requireNoError(f.t, os.WriteFile(getAbsolutePath(f.v, rel), []byte(strings.Join(lines, "")), 0o644))
	return word
}

func (f *fuzzedVault) runCommand() {
	t := f.t
	toAbsolute := f.v.files.ToAbsolute
	switch rapid.IntRange(0, 7).Draw(t, "command") {
	case 0:
		f.writeFile(fileGenerator.Draw(t, "file"))
	case 1:
		f.insertWord(fileGenerator.Draw(t, "file"))
	case 2:
		_ = os.RemoveAll(toAbsolute(entryGenerator.Draw(t, "path")))
	case 3, 4:
		_ = os.Rename(toAbsolute(entryGenerator.Draw(t, "from")), toAbsolute(entryGenerator.Draw(t, "to")))
	case 5:
		_ = os.MkdirAll(toAbsolute(fuzzedDirectoryGenerator.Draw(t, "folder")), 0o750)
	case 6:
		mode := rapid.SampledFrom([]fs.FileMode{0o700, 0o755}).Draw(t, "mode")
		_ = os.Chmod(toAbsolute(entryGenerator.Draw(t, "path")), mode)
	case 7:
		_ = os.Symlink("nowhere", toAbsolute(rapid.SampledFrom([]string{"link", "g/link.md"}).Draw(t, "link")))
	}
}

// runTurn runs a random turn, and reports whether it changed anything.
func (f *fuzzedVault) runTurn(ctx context.Context) (TurnID, bool) {
	t := f.t
	turn := f.v.BeginTurn("c", 1)
	for range rapid.IntRange(1, 5).Draw(t, "calls") {
		switch rapid.IntRange(0, 4).Draw(t, "tool") {
		case 0:
			rel := fileGenerator.Draw(t, "file")
			requireNoError(t, turn.BeginEdit(ctx, rel, nil))
			if f.insertWord(rel) == "" {
				f.writeFile(rel)
			}
			requireNoError(t, turn.EndEdit(ctx, rel))
		case 1:
			_, _ = f.v.ApplyAgentOperation(ctx, turn, Move(entryGenerator.Draw(t, "from"), entryGenerator.Draw(t, "to")))
		case 2:
			_, _ = f.v.ApplyAgentOperation(ctx, turn, Trash(entryGenerator.Draw(t, "path")))
		default:
			requireNoError(t, turn.BeginCommand(ctx, nil))
			for range rapid.IntRange(1, 4).Draw(t, "commands") {
				f.runCommand()
				if rapid.Bool().Draw(t, "watcher scans") {
					requireNoError(t, f.v.Sync(ctx))
				}
			}
			requireNoError(t, turn.EndCommand(ctx))
		}
	}
	changes, err := turn.End(ctx)
	requireNoError(t, err)
	return turn.id, len(changes.Files) > 0
}

func excludeTrash(contents tree) tree {
	maps.DeleteFunc(contents, func(rel, _ string) bool { return vaultfs.IsWithin(rel, trash.Dir) })
	return contents
}

func TestUndoGivesTheOldTreeAndRedoTheNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFuzzedVault(t)
		ctx := t.Context()
		trees := [2]tree{readTreeWithModes(t, f.v.Root())}
		id, changed := f.runTurn(ctx)
		trees[1] = excludeTrash(readTreeWithModes(t, f.v.Root()))
		if !changed {
			requireEqual(t, trees[0], trees[1])
			return
		}
		for round := range 3 {
			reversals, err := f.v.Undoer().UndoTurn(ctx, id, round == 1, undo.Selection{})
			requireNoError(t, err)
			if slices.ContainsFunc(reversals, func(r undo.Reversal) bool { return r.Outcome != undo.Restored }) {
				t.Fatal("round ", round, ": ", reversals)
			}
			requireEqual(t, trees[round%2], excludeTrash(readTreeWithModes(t, f.v.Root())))
		}
		pending, err := f.v.Reviewer().ListPending()
		requireNoError(t, err)
		requireEqual(t, nil, pending.Files)
	})
}

func TestLaterEditsSurviveUndoAndRedo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFuzzedVault(t)
		ctx := t.Context()
		id, changed := f.runTurn(ctx)
		if !changed {
			return
		}
		var typed []string
		for round := range 3 {
			for range rapid.IntRange(0, 3).Draw(t, "edits") {
				typed = append(typed, f.insertWord(fileGenerator.Draw(t, "file")))
			}
			before := readTreeWithModes(t, f.v.Root())
			reversals, err := f.v.Undoer().UndoTurn(ctx, id, round == 1, undo.Selection{})
			requireNoError(t, err)
			after := excludeTrash(readTreeWithModes(t, f.v.Root()))
			allText := fmt.Sprint(after)
			for _, word := range typed {
				if !strings.Contains(allText, word) {
					t.Fatal("round ", round, " lost ", word, ": ", reversals)
				}
			}
			for _, r := range reversals {
				previous, ok := before[r.Path]
				isChangedSince := r.Outcome == undo.Conflict && r.Reason == undo.ErrChangedSince.Error()
				if ok && isChangedSince && !strings.Contains(allText, previous) {
					t.Fatal(r, " was modified")
				}
			}
		}
	})
}
