package commands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"sidenote/test/harness"
)

// trackMetadata gives a note an extended attribute and a hard link outside the vault. The function
// that it returns asserts that both names hold the expected text, and that the metadata is unchanged.
func trackMetadata(t *testing.T, vault, name string) func(step, expected string) {
	path := filepath.Join(vault, name)
	outside := t.TempDir()
	if unix.Setxattr(path, "user.tag", []byte("red"), 0) != nil {
		t.Skip("the temporary directory has no extended attributes")
	}
	harness.Must(t, os.Link(path, filepath.Join(outside, "link")))
	getMetadata := func() string {
		var stat unix.Statx_t
		harness.Must(t, unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat))
		tag := make([]byte, 3)
		_, err := unix.Getxattr(path, "user.tag", tag)
		return fmt.Sprintf("created %v, %d links, mode %o, tag %q %v", stat.Btime, stat.Nlink, stat.Mode, tag, err)
	}
	before := getMetadata()
	return func(step, expected string) {
		t.Helper()
		if after := getMetadata(); after != before {
			t.Errorf("after %s: %s; expected %s", step, after, before)
		}
		text := harness.ReadFile(t, vault, name)
		linked := harness.ReadFile(t, outside, "link")
		if text != expected || linked != expected {
			t.Errorf("after %s: the note holds %q and its hard link %q; expected %q", step, text, linked, expected)
		}
		if tempFiles, _ := filepath.Glob(filepath.Join(vault, ".sidenote-*")); len(tempFiles) > 0 {
			t.Errorf("after %s: temporary files remain: %q", step, tempFiles)
		}
	}
}

func TestToolsAndLinkUpdatesKeepFileMetadata(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Note.md": "[[Long name]]\n", "Long name.md": ""})
	assertNote := trackMetadata(t, vault, "Note.md")
	client := startMCPClient(t, harness.NewHome(t, ""), vault)

	harness.Must(t, client.runTool("append_to_note", "path", "Note.md", "text", "more"))
	appended := harness.ReadFile(t, vault, "Note.md")
	assertNote("an append", appended)
	harness.Must(t, client.runTool("move_note", "from", "Long name.md", "to", "B.md"))
	assertNote("a link update", strings.Replace(appended, "Long name", "B", 1))
}

func TestAgentEditsAndUndoKeepFileMetadata(t *testing.T) {
	model := harness.NewModel(t)
	vault := harness.CreateDir(t, map[string]string{"Note.md": "first\n"})
	home := harness.NewHome(t, model.URL)
	assertNote := trackMetadata(t, vault, "Note.md")
	model.On("Change",
		harness.CallTool("Read", "file_path", "Note.md"),
		harness.CallTool("Write", "file_path", "Note.md", "content", "second\n"),
		harness.CallEdit("Note.md", "second", "third"))

	home.MustRun(t, vault, "run", "--mode", "edit", "Change")
	assertNote("Write and Edit", "third\n")
	home.MustRun(t, vault, "undo")
	assertNote("undo", "first\n")
	home.MustRun(t, vault, "redo")
	assertNote("redo", "third\n")
}

func TestAMoveUpdatesTwoHardLinksToOneNote(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"A.md": "[[Old]]\n", "Old.md": ""})
	harness.Must(t, os.Link(filepath.Join(vault, "A.md"), filepath.Join(vault, "B.md")))
	client := startMCPClient(t, harness.NewHome(t, ""), vault)
	harness.Must(t, client.runTool("move_note", "from", "Old.md", "to", "New.md"))
	harness.Must(t, client.runTool("append_to_note", "path", "A.md", "text", "more"))
	a := harness.ReadFile(t, vault, "A.md")
	b := harness.ReadFile(t, vault, "B.md")
	if a != b || !strings.HasPrefix(a, "[[New]]") {
		t.Errorf("A.md holds %q and B.md %q", a, b)
	}
}

func assertLinesOccurOnce(t *testing.T, text, format string, lineCount int) {
	t.Helper()
	for i := range lineCount {
		line := fmt.Sprintf(format, i)
		if count := strings.Count(text, line); count != 1 {
			t.Errorf("%q occurs %d times", line, count)
		}
	}
}

func TestTwoMCPProcessesAppendWithoutARefusal(t *testing.T) {
	const appendCount = 40
	home := harness.NewHome(t, "")
	vault := harness.CreateDir(t, map[string]string{"Log.md": ""})
	formats := []string{"first %d.", "second %d."}
	var clients sync.WaitGroup
	for _, format := range formats {
		client := startMCPClient(t, home, vault)
		clients.Go(func() {
			for i := range appendCount {
				err := client.runTool("append_to_note", "path", "Log.md", "text", fmt.Sprintf(format, i))
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	clients.Wait()
	for _, format := range formats {
		assertLinesOccurOnce(t, harness.ReadFile(t, vault, "Log.md"), format, appendCount)
	}
}

func TestAnotherProgramsAppendsSurviveToolWrites(t *testing.T) {
	const appendCount = 40
	vault := harness.CreateDir(t, map[string]string{"Log.md": ""})
	client := startMCPClient(t, harness.NewHome(t, ""), vault)
	var stopped atomic.Bool
	var appender sync.WaitGroup
	externalCount := 0
	appender.Go(func() {
		for ; !stopped.Load(); externalCount++ {
			file, err := os.OpenFile(filepath.Join(vault, "Log.md"), os.O_WRONLY|os.O_APPEND, 0)
			if err != nil {
				t.Error(err)
				return
			}
			time.Sleep(5 * time.Millisecond) // as in `command >> Log.md`, the open precedes the write
			fmt.Fprintf(file, "external %d.\n", externalCount)
			file.Close()
			time.Sleep(time.Duration(externalCount%8) * 10 * time.Millisecond)
		}
	})
	for i := range appendCount {
		if err := client.runTool("append_to_note", "path", "Log.md", "text", fmt.Sprintf("tool %d.", i)); err != nil {
			t.Error(err)
		}
	}
	stopped.Store(true)
	appender.Wait()
	assertLinesOccurOnce(t, harness.ReadFile(t, vault, "Log.md"), "tool %d.", appendCount)
	assertLinesOccurOnce(t, harness.ReadFile(t, vault, "Log.md"), "external %d.", externalCount)
}
