package vaultfs

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"sidenote/test/harness"
)

var swapStrategies = map[string]swapFunc{"native": swapFiles, "hard link": swapByLink}

// commitIntercepted replaces "old\n" in n.md with "new text\n", and calls before ahead of each exchange.
func commitIntercepted(t *testing.T, f *FS, swap swapFunc, before func(swapIndex int)) error {
	s, err := f.StageWrite("n.md", f.NewTempPath("n.md"), []byte("old\n"), []byte("new text\n"))
	requireNoError(t, err)
	swapCount := 0
	return s.commitWith(func(root *os.Root, temp, rel string) error {
		before(swapCount)
		swapCount++
		return swap(root, temp, rel)
	})
}

func TestAConcurrentWriteSurvivesEitherExchange(t *testing.T) {
	appendLine := func(t *testing.T, f *FS) { requireNoError(t, appendBytes(f.Root(), "n.md", []byte("theirs\n"))) }
	overwrite := func(t *testing.T, f *FS) { harness.WriteFile(t, f.dir, "n.md", "theirs\n") }
	renameOver := func(t *testing.T, f *FS) {
		harness.WriteFile(t, f.dir, ".incoming", "theirs\n")
		requireNoError(t, os.Rename(f.ToAbsolute(".incoming"), f.ToAbsolute("n.md")))
	}
	for name, c := range map[string]struct {
		swapIndex int
		write     func(*testing.T, *FS)
		expected  string
		err       error
	}{
		"append before the first":     {0, appendLine, "new text\ntheirs\n", nil},
		"append before the second":    {1, appendLine, "new text\ntheirs\n", nil},
		"overwrite before the first":  {0, overwrite, "theirs\n", ErrChanged},
		"overwrite before the second": {1, overwrite, "theirs\n", nil},
		"rename before the first":     {0, renameOver, "theirs\n", ErrChanged},
		"rename before the second":    {1, renameOver, "theirs\n", nil},
	} {
		for strategy, swap := range swapStrategies {
			t.Run(name+" "+strategy, func(t *testing.T) {
				f := openFS(t, tree{"n.md": "old\n"})
				err := commitIntercepted(t, f, swap, func(swapIndex int) {
					if swapIndex == c.swapIndex {
						c.write(t, f)
					}
				})
				if !errors.Is(err, c.err) {
					t.Errorf("actual %v, expected %v", err, c.err)
				}
				requireEqual(t, tree{"n.md": c.expected}, readTree(t, f))
			})
		}
	}
}

func TestADescriptorOpenedDuringACommitStillReachesTheNote(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reports open descriptors")
	}
	for _, openIndex := range []int{0, 1} {
		f := openFS(t, tree{"n.md": "old\n"})
		var file *os.File
		requireNoError(t, commitIntercepted(t, f, swapFiles, func(swapIndex int) {
			if swapIndex == openIndex {
				file, _ = os.OpenFile(f.ToAbsolute("n.md"), os.O_WRONLY|os.O_APPEND, 0)
			}
		}))
		_, err := file.WriteString("late\n")
		requireNoError(t, errors.Join(err, file.Close()))
		requireEqual(t, tree{"n.md": "new text\nlate\n"}, readTree(t, f))
	}
}

func TestACommitWithoutExchangeOrHardLinksRenames(t *testing.T) {
	f := openFS(t, tree{"n.md": "old\n"})
	unsupported := func(*os.Root, string, string) error { return errors.ErrUnsupported }
	requireNoError(t, commitIntercepted(t, f, unsupported, func(int) {}))
	requireEqual(t, tree{"n.md": "new text\n"}, readTree(t, f))
}

func TestOverwritePrefixKeepsTheSuffix(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	requireNoError(t, err)
	defer root.Close()
	content := rapid.SliceOfN(rapid.Byte(), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		old := content.Draw(t, "old")
		data := content.Draw(t, "data")
		suffix := content.Draw(t, "suffix")
		err := root.WriteFile("f", append(old, suffix...), 0o600)
		err = errors.Join(err, overwritePrefix(root, "f", len(old), data))
		actual, _ := root.ReadFile("f")
		if err != nil || !bytes.Equal(actual, append(data, suffix...)) {
			t.Fatalf("actual %v, %v", actual, err)
		}
	})
}
